/** What a model is told in place of the message's images. Nothing when it sees them all. */
export function unseenImages(count: number): string[] {
  if (count === 0) return [];
  const images = count === 1 ? 'an image' : `${count} images`;
  return [`[The message has ${images} that you cannot see, because this model takes no images. Say so if it matters.]`];
}
