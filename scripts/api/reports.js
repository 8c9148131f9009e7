import { cliReport } from './cli.js';
import { httpReport } from './http.js';
import { typesReport } from './types.js';

const HEADING = '// Written by "npm run api". A change here is a change to what users depend on.';

/** The text of each file in api/, from the build in dist/. */
export async function apiReports() {
  const reports = { 'library.txt': typesReport(), 'cli.txt': cliReport(), 'http.txt': await httpReport() };
  return Object.entries(reports).map(([name, text]) => ({
    file: new URL(`../../api/${name}`, import.meta.url),
    name: `api/${name}`,
    text: `${HEADING}\n\n${text}\n`,
  }));
}
