/** The most bytes to pass to one call, well within any engine's limit on arguments. */
const CHUNK = 0x2000;

/** Works without `Buffer`, since plans also run in browsers. */
export function toBase64(bytes: Uint8Array): string {
  let binary = "";
  for (let at = 0; at < bytes.length; at += CHUNK) binary += String.fromCharCode(...bytes.subarray(at, at + CHUNK));
  return btoa(binary);
}
