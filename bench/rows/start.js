import { execFileSync } from 'node:child_process';
import { compare, figure, secondsFor } from '../parts/compare.js';
import { CLI, inRepository } from '../parts/setup.js';

const cwd = inRepository('examples/shot-aware-backgrounds');
// An empty environment, since a variable such as NODE_EXTRA_CA_CERTS slows every start and would flatter the ratio.
const timeOf =
  (...args) =>
  async () =>
    1000 * (await secondsFor(() => execFileSync(process.execPath, args, { cwd, env: {}, stdio: 'ignore' })));

export async function measure() {
  const contenders = {
    'holdpoint preflight': timeOf(
      CLI,
      'preflight',
      'render',
      '--settings',
      'settings.env',
      '--request',
      'request.yaml',
    ),
    'node -e 0': timeOf('-e', '0'),
  };
  const times = await compare('The CLI, start to exit', 'ms', contenders, 21);
  figure("times Node's own start", times['holdpoint preflight'] / times['node -e 0']);
}
