/** Waits for `work`, but no longer than `ms`. */
export async function within(ms: number, work: Promise<void> | undefined): Promise<void> {
  if (ms === Infinity || !work) return work;
  let timer: NodeJS.Timeout | undefined;
  await Promise.race([work, new Promise((resolve) => (timer = setTimeout(resolve, ms)))]).finally(() =>
    clearTimeout(timer),
  );
}
