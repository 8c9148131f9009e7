import { readFileSync } from 'node:fs';
import { policyJsonSchema } from '../../dist/policy/schema.js';
import { commandReference } from './commands.js';
import { policyReference } from './policy.js';
import { rpcReference } from './rpc.js';
import { stepReference } from './steps.js';

const MARK = '<!-- "npm run reference" writes the rest of this page. -->';

const inRoot = (name) => new URL(`../../${name}`, import.meta.url);

/** A page keeps its introduction, which is written by hand above the mark. */
function page(topic, paragraphs) {
  const name = `docs/reference/${topic}.md`;
  const [introduction] = readFileSync(inRoot(name), 'utf8').split(MARK);
  return { name, text: `${[introduction.trimEnd(), MARK, ...paragraphs].join('\n\n')}\n` };
}

/** What each generated file should hold, by the build in dist/. */
export async function referenceFiles() {
  const files = [
    { name: 'policy.schema.json', text: `${JSON.stringify(policyJsonSchema(), null, 2)}\n` },
    page('policy', policyReference()),
    page('commands', commandReference()),
    page('rpc', await rpcReference()),
    page('steps', stepReference()),
  ];
  return files.map((entry) => ({ ...entry, file: inRoot(entry.name) }));
}
