import { buildIfStale } from './compile.js';
import { installIfStale } from './dependencies.js';
import { BIN, giveUp, runNode } from './processes.js';

const POLICY = 'examples/support-agent/holdpoint.yaml';

function show(command, introduction) {
  console.log(`\n${introduction}\n\n$ holdpoint ${command} --policy ${POLICY}\n`);
  if (!runNode([BIN, command, '--policy', POLICY]))
    giveUp('\nThe example did not pass; the reason is above.');
}

installIfStale();
buildIfStale();
show('check', "A support team keeps its AI agent's rules in one file. First, is that file sound?");
show('test', 'Next, do the rules do what the team wrote down? Each scenario runs on the real engine.');
console.log(`
Every rule held, and no model was called or paid for.
Change a rule in ${POLICY} and run "npm start" again to see a scenario catch it.`);
