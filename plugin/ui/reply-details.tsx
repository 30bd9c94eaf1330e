import { REASONS, type Meta, type Usage } from '../../core/message.ts';
import { formatCost } from '../../core/money.ts';

/** The line under a reply: whether it is whole, why its agent answered, and what it took. */
export function ReplyDetails({ meta: { cut, model, usage, why, confidence } }: { meta: Meta }) {
  const reason = Object.entries(REASONS).find(([name]) => name === why)?.[1];
  const sureness = confidence === undefined ? '' : ` (${Math.round(confidence * 100)}%)`;
  const facts = [
    reason && reason + sureness,
    model,
    usage && formatTokens(usage),
    usage?.cost && formatCost(usage.cost),
  ].filter(Boolean);
  if (!cut && facts.length === 0) return null;
  return (
    <div class="vr-message-foot">
      {cut && <span class="vr-cut">{cut === 'stopped' ? 'Stopped' : 'Cut off at the model’s output limit'}</span>}
      {facts.length > 0 && <span>{facts.join(' · ')}</span>}
    </div>
  );
}

/** Empty when the server counted nothing. */
function formatTokens({ input, output, cacheRead = 0, cacheWrite = 0 }: Usage): string {
  const read = input + cacheRead + cacheWrite;
  return read + output > 0 ? `${read.toLocaleString()} tokens in, ${output.toLocaleString()} out` : '';
}
