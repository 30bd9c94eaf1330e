import { Copy, TriangleAlert } from 'lucide';
import { useState } from 'preact/hooks';
import { ActionButton } from './action-button.tsx';

export function CopyButton({ text, label }: { text: string; label: string }) {
  const [isRefused, setRefused] = useState(false);
  return (
    <ActionButton
      icon={isRefused ? TriangleAlert : Copy}
      label={isRefused ? 'The clipboard is not available' : label}
      done="Copied"
      run={(view) => view.navigator.clipboard.writeText(text).then(() => setRefused(false))}
      onFailure={() => setRefused(true)}
    />
  );
}
