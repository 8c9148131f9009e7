const line = (record) => `${JSON.stringify(record)}\n`;

/** Writes a line for each test, and one for the end of the run. */
export default async function* report(events) {
  for await (const { type, data } of events) {
    if (type === 'test:plan' && data.nesting === 0) yield line({ finished: true });
    if (type !== 'test:pass' && type !== 'test:fail') continue;
    const { name, details } = data;
    const excuse = data.skip ?? data.todo;
    if (excuse !== undefined) {
      yield line({ name: typeof excuse === 'string' ? `${name} (${excuse})` : name, status: 'skipped' });
    } else if (type === 'test:fail') {
      // A group that fails only through its tests would count them twice.
      if (details.error.failureType !== 'subtestsFailed') yield line({ name, status: 'failed' });
    } else if (details.type !== 'suite') {
      yield line({ name, status: 'passed' });
    }
  }
}
