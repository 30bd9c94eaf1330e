import { FLAG, TEXT, type Command } from './command.ts';
import { login as signIn } from './login.ts';
import { openHere, placeOf, withSession } from './reach.ts';
import { readSecret, write } from './terminal.ts';

export const model: Command = {
  usage: '[PROVIDER | PROVIDER/MODEL [--key] [--base-url URL] [--router]]',
  summary: "Set the vault's model, or list providers and their models",
  details: `The model's name goes into Vaultroom.md. The key and the address stay on this device.

  --key           ask for the provider's key, or read it from stdin
  --base-url URL  the server of provider local, such as http://localhost:11434/v1;
                  or, with --key, a gateway to another provider
  --router        use it for decisions and summaries, and leave the agents' model`,
  options: { key: FLAG, 'base-url': TEXT, router: FLAG },
  takesWords: true,
  async run(call) {
    const [name, ...rest] = call.words;
    if (rest.length > 0)
      throw new Error('Give one model. --key takes no value: it asks for the key, or reads it from stdin.');
    const baseUrl = call.option('base-url');
    if (name?.includes('/')) {
      const key = call.flag('key') ? await readSecret('Key: ') : undefined;
      if (key === '') throw new Error('No key was given. Type it when asked, or pipe it in.');
      return withSession(call, {}, async (session) => {
        const isRouter = call.flag('router');
        await session.request('setModel', { model: name, key, baseUrl, isRouter });
        if (isRouter) return call.print({ model: name }, `Decisions and summaries now use ${name}.`);
        const { model: used, harness } = await session.request('room', {});
        const others = `Agents on Pi now use ${name}. For the others to use it too, run "vaultroom harness default pi".`;
        call.print({ model: name }, harness ? others : `Agents now use ${name}.`);
        if (used !== name) write(process.stderr, `VAULTROOM_MODEL is set to ${used}, and wins until it is unset.\n`);
      });
    }
    if (call.flag('key') || baseUrl)
      throw new Error('Name the model as <provider>/<model id>. "vaultroom model <provider>" lists them.');

    await withSession(call, {}, async (session) => {
      const [room, { providers }] = await Promise.all([session.request('room', {}), session.request('providers', {})]);
      if (name === undefined) {
        const lines = providers.map(
          ({ id, name: label, ready }) => `  ${id.padEnd(28)}${label}${ready ? ' (set up)' : ''}`,
        );
        const listed = providers.map(({ id, name: label, ready }) => ({ id, name: label, ready }));
        return call.print(
          { model: room.model, providers: listed },
          [`Model: ${room.model ?? 'none'}`, 'Providers:', ...lines].join('\n'),
        );
      }
      const provider = providers.find(({ id }) => id === name.toLowerCase());
      if (!provider) throw new Error(`There is no provider "${name}". "vaultroom model" lists them.`);
      call.print(provider, provider.models.map(({ id }) => `${provider.id}/${id}`).join('\n') || 'It lists no models.');
    });
  },
};

export const login: Command = {
  usage: 'PROVIDER',
  summary: 'Sign in to a provider that has a login, or needs more than a key',
  takesWords: true,
  async run(call) {
    const [provider, ...rest] = call.words;
    if (provider === undefined || rest.length > 0) throw new Error('Name one provider. "vaultroom model" lists them.');
    const bridge = await openHere(call, placeOf(call));
    await signIn(await bridge.models(), provider).finally(() => bridge.close());
    call.print({ provider }, `Signed in. "vaultroom model ${provider}" lists its models.`);
  },
};
