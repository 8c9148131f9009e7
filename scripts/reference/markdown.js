export const code = (text) => `\`${text}\``;

export const either = (words) => new Intl.ListFormat('en-GB', { type: 'disjunction' }).format(words);

/** The details that apply, to follow a name. */
export function inBrackets(details) {
  const text = details.filter(Boolean).join('; ');
  return text && ` (${text})`;
}
