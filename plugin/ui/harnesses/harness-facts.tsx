import { describeDownload, type HarnessListing } from '../../../core/harness-protocol.ts';
import { LOCKED_DOWN, UNRESTRICTED } from '../../../core/harnesses.ts';
import { Banner } from '../banner.tsx';

/** What a person agrees to by turning a harness on. */
export function HarnessFacts({ harness }: { harness: HarnessListing }) {
  const { command, obstacle, isLockedDown } = harness;
  return (
    <div class="vr-harness-facts">
      {command && (
        <>
          <p>On this device, Vaultroom will start:</p>
          <code>{command}</code>
          <p>
            {describeDownload(harness)} {isLockedDown && LOCKED_DOWN}
          </p>
        </>
      )}
      {!isLockedDown && <Banner tone="warning">{UNRESTRICTED}</Banner>}
      {obstacle && <Banner tone="error">{obstacle}</Banner>}
    </div>
  );
}
