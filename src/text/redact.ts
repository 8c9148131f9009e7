// A shorter key is a placeholder such as "none", and removing that word would damage replies.
const SHORTEST_SECRET = 8;

export const isSecret = (key: string | undefined): key is string =>
  key !== undefined && key.length >= SHORTEST_SECRET;

export function redact(text: string, key: string | undefined): string {
  return isSecret(key) ? text.replaceAll(key, '[redacted]') : text;
}
