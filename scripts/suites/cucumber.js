import { HOW_TO_INSTALL } from '../postgres/programs.js';
import { CUCUMBER } from '../processes.js';

/** Undefined, ambiguous and pending steps are failures too. */
function statusOf(steps) {
  if (steps.some((status) => status !== 'PASSED' && status !== 'SKIPPED')) return 'failed';
  return steps.includes('SKIPPED') ? 'skipped' : 'passed';
}

function read(messages) {
  const all = (kind) => messages.flatMap((message) => message[kind] ?? []);
  const byId = (kind) => new Map(all(kind).map((item) => [item.id, item]));
  const [pickles, cases, attempts] = ['pickle', 'testCase', 'testCaseStarted'].map(byId);
  const steps = new Map([...attempts.keys()].map((id) => [id, []]));
  for (const step of all('testStepFinished'))
    steps.get(step.testCaseStartedId).push(step.testStepResult.status);
  const tests = all('testCaseFinished')
    .filter(({ willBeRetried }) => !willBeRetried)
    .map(({ testCaseStartedId: id }) => {
      const { uri, name } = pickles.get(cases.get(attempts.get(id).testCaseId).pickleId);
      return { name: `${uri}: ${name}`, status: statusOf(steps.get(id)) };
    });
  return { tests, finished: all('testRunFinished').length > 0 };
}

/** A suite for each profile that cucumber.js exports. The default one is the longest, so it comes in `parts`. */
export async function cucumberSuites(parts) {
  const { default: specification, ...depths } = await import('../../cucumber.js');
  const suite = (profile, { worldParameters }, ...options) => ({
    name: `features, ${profile} profile`,
    args: (file) => [CUCUMBER, '--profile', profile, '--format', `"message":"${file}"`, ...options],
    read,
    skip: () =>
      worldParameters?.store === 'postgres' && !process.env.HOLDPOINT_TEST_POSTGRES && HOW_TO_INSTALL,
  });
  return [
    ...Array.from({ length: parts }, (_, index) => ({
      ...suite('default', specification, '--shard', `${index + 1}/${parts}`),
      name: `features, default profile, part ${index + 1} of ${parts}`,
      quick: true,
    })),
    ...Object.entries(depths).map(([profile, settings]) => suite(profile, settings)),
  ];
}
