const STARTS_AS_TEXT = /^(?:\p{L}|$)/u;
// A spreadsheet shows such a number as it is written.
const PLAIN_NUMBER = /^[1-9]\d{0,10}$/;

/** A user's text as a field of CSV. An apostrophe goes before what a spreadsheet would take for a formula, a date or a number. */
export function csvText(text: string): string {
  const marked = STARTS_AS_TEXT.test(text) || PLAIN_NUMBER.test(text) ? text : `'${text}`;
  // Where lists are written with semicolons, a spreadsheet starts a cell after each.
  const safe = marked.replace(/;(?=[\s"]*[=+\-@])/g, ";'");
  return /[",;\r\n]/.test(safe) ? `"${safe.replaceAll('"', '""')}"` : safe;
}
