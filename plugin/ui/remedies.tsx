import type { Offline } from './connection.ts';

/** What may get a bridge going, besides the button: a page to visit, and a setting to correct. */
export function Remedies({ link, field, action }: Offline) {
  if (!link && !field) return null;
  return (
    <div class="vr-remedies">
      {link && (
        <a href={link.url} target="_blank" rel="noopener noreferrer" class="external-link">
          {link.label}
        </a>
      )}
      {field && (
        <input
          type="text"
          aria-label={field.label}
          placeholder={field.label}
          spellcheck={false}
          defaultValue={field.read()}
          onInput={({ currentTarget }) => field.save(currentTarget.value)}
          onKeyDown={({ key, isComposing }) => key === 'Enter' && !isComposing && action?.run()}
        />
      )}
    </div>
  );
}
