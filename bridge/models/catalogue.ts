import type { Api, Model, Provider } from '@earendil-works/pi-ai';
import { registerLazyBedrockProvider } from '@earendil-works/pi-ai/lazy-bedrock-provider';
import { registerLazyOAuthFlows } from '@earendil-works/pi-ai/lazy-oauth';
import { builtinProviders } from '@earendil-works/pi-ai/providers/all';

// Without these, Pi looks for the code in files beside its own, which a bundle does not have.
registerLazyBedrockProvider();
registerLazyOAuthFlows();
// On Node 20 the AWS client warns about its own later versions, which are not the one in the bundle.
process.env.AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED ??= 'true';

/** Pi's providers of chat models, without Anthropic's subscription login. */
export const CATALOGUE: Provider[] = builtinProviders()
  .filter((provider) => provider.getModels().length > 0)
  .map((provider) =>
    provider.id === 'anthropic' ? { ...provider, auth: { apiKey: provider.auth.apiKey } } : provider,
  );

export function findProvider(id: string): Provider {
  const provider = CATALOGUE.find((known) => known.id === id);
  if (provider) return provider;
  const near = nearest(id, CATALOGUE).join(', ');
  const others = 'For Ollama, LM Studio, llama.cpp and other OpenAI-compatible servers, use local/<model id>.';
  throw new Error(`There is no provider "${id}". The nearest are ${near}. ${others}`);
}

export function findModel(provider: Provider, id: string): Model<Api> {
  const model = provider.getModels().find((known) => known.id === id);
  if (model) return model;
  const near = nearest(id, provider.getModels()).map((known) => `${provider.id}/${known}`);
  throw new Error(
    `${provider.name} has no model "${id}" in the catalogue. Choose another; the nearest are ${near.join(', ')}.`,
  );
}

/** The three ids that share the most pairs of letters with `typed`, for their length. */
function nearest(typed: string, candidates: readonly { id: string }[]): string[] {
  const pairs = (text: string) => Array.from(text, (_, at) => text.slice(at, at + 2).toLowerCase());
  const wanted = new Set(pairs(typed));
  return candidates
    .map(({ id }) => ({
      id,
      score: new Set(pairs(id).filter((pair) => wanted.has(pair))).size / (id.length + typed.length),
    }))
    .sort((a, b) => b.score - a.score)
    .slice(0, 3)
    .map(({ id }) => id);
}
