// What the composer shows of its uploads.
import { X } from 'lucide';
import { useEffect, useRef } from 'preact/hooks';
import { Banner } from '../banner.tsx';
import { IconButton } from '../icon.tsx';
import { useStore } from '../store.ts';
import { uploadsOf } from '../uploads.ts';

const PREVIEW_HEIGHT = 112;

export function UploadBanners({ conversation }: { conversation: string }) {
  const uploads = uploadsOf(conversation);
  const { waiting, errors } = useStore(uploads);
  return (
    <>
      {errors.length > 0 && (
        <Banner tone="error" action={{ label: 'Dismiss', run: () => uploads.set({ ...uploads.value, errors: [] }) }}>
          Not uploaded. {errors.join(' ')}
        </Banner>
      )}
      {waiting[0] && (
        <Banner tone="busy">
          Uploading {waiting[0].name}
          {waiting.length > 1 && ` and ${waiting.length - 1} more`}…
        </Banner>
      )}
    </>
  );
}

interface Props {
  conversation: string;
  text: string;
  onChange: (text: string) => void;
}

/** The uploaded images that the draft still links. */
export function Previews({ conversation, text, onChange }: Props) {
  const shown = useStore(uploadsOf(conversation)).images.filter(({ link }) => text.includes(link));
  if (shown.length === 0) return null;
  return (
    <div class="vr-chips">
      {shown.map(({ link, file }) => (
        <div key={link} class="vr-preview">
          <Picture file={file} />
          <IconButton
            icon={X}
            label={`Remove ${file.name}`}
            onClick={() => onChange(text.replaceAll(`${link} `, '').replaceAll(link, ''))}
          />
        </div>
      ))}
    </div>
  );
}

/** A canvas needs no address, which the page's content policy would refuse. */
function Picture({ file }: { file: File }) {
  const canvas = useRef<HTMLCanvasElement>(null);
  useEffect(() => {
    createImageBitmap(file, { resizeHeight: PREVIEW_HEIGHT, resizeQuality: 'medium' }).then(
      (bitmap) => {
        if (!canvas.current) return;
        Object.assign(canvas.current, { width: bitmap.width, height: bitmap.height });
        canvas.current.getContext('bitmaprenderer')?.transferFromImageBitmap(bitmap);
      },
      // The frame stays empty. The agent says if it cannot see the image either.
      () => undefined,
    );
  }, [file]);
  return <canvas ref={canvas} role="img" aria-label={file.name} />;
}
