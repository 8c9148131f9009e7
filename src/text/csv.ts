const STARTS_AS_TEXT = /^(?:\p{L}|$)/u;
// These start with a letter, and an English spreadsheet still takes them for a date or a truth value.
const DATE_OR_TRUTH =
  /^(?:true|false|(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?|oct(?:ober)?|(?:nov|dec)(?:ember)?)[ ./-]*\d[\d ,./:-]*)$/i;
// A spreadsheet shows such a number as it is written.
const PLAIN_NUMBER = /^[1-9]\d{0,10}$/;

/** A user's text as a field of CSV. An apostrophe goes before what a spreadsheet would take for a formula, a date or a number. */
export function csvText(text: string): string {
  const staysAsItIs = (STARTS_AS_TEXT.test(text) && !DATE_OR_TRUTH.test(text)) || PLAIN_NUMBER.test(text);
  const marked = staysAsItIs ? text : `'${text}`;
  // Where lists are written with semicolons, a spreadsheet starts a cell after each.
  const safe = marked.replace(/;(?=[\s"]*[=+\-@])/g, ";'");
  return /[",;\r\n]/.test(safe) ? `"${safe.replaceAll('"', '""')}"` : safe;
}
