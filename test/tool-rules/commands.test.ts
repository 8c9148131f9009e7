import { spawnSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { it } from 'node:test';
import { expect } from 'chai';
import fc from 'fast-check';
import { mayRun, runsOnly } from '../../src/policy/shell/commands.js';
import { within } from '../../src/policy/cel/within.js';
import { parseCommand } from '../../src/policy/shell/parse.js';
import { scratchFolder } from '../support/scratch.js';

const FORCE = [['git', 'push', '--force']];

it('finds a command in every place where a shell would run it', () => {
  const lines = [
    'g\\it pu""sh \\\n --force',
    "git $'\\x70ush' --force",
    'git {push,--force}',
    'git push "$@"',
    'git push --forc?',
    'echo `git push --force`',
    'cat <(git push --force)',
    'cat <<EOF\n$(git push --force)\nEOF',
    'echo ${x:-$(git push --force)}',
    'echo $((1 + $(git push --force)))',
    'x=$(git push --force)',
    'echo > $(git push --force)',
    'if true; then git push --force; fi',
    'f() { git push --force; }; f',
    'time git push --force &',
    'eval git push --force',
    "trap 'git push --force' EXIT",
    'timeout -s KILL 5 nice -n 3 nohup git push --force',
    'env -S "git push --force"',
    'sudo --unheard-of x git status',
    'bash -o pipefail -ec "git push --force"',
    'bash <<< "git push --force"',
    'source <(echo git push --force)',
    'echo --force | xargs git push',
    'find . -exec git push --force \\;',
    '$('.repeat(5000),
    `${'env '.repeat(100)}true`,
    ['bash', '-lc', 'git push --force'],
    ['git', 'push', '--force'],
    ['git push --force'],
    ['cd app', 'git push --force'],
    ['cd', 'app', '&&', 'git', 'push', '--force'],
    'Git.exe push --force',
    'flock /tmp/lock git push --force',
    'flock /tmp/lock -c "git push --force"',
    'ionice -c3 taskset -c 0 git push --force',
    7,
  ];
  expect(lines.filter((line) => !mayRun(FORCE, parseCommand(line)))).to.deep.equal([]);
});

it('takes no text for a command', () => {
  const lines = [
    '',
    '# git push --force',
    "cat <<'EOF'\n$(git push --force)\nEOF",
    "echo '$(git push --force)'",
    'git --force push',
    'git push --force-with-lease',
    'git add src/*.ts',
    'git push; echo --force',
    'sudo echo git push --force',
    'command -v git',
    '[ -f notes ] && export A=$B',
    'bash build.sh',
    'flock /tmp/lock git push',
    ['git', 'commit', '-m', 'git push --force'],
  ];
  expect(lines.filter((line) => mayRun(FORCE, parseCommand(line)))).to.deep.equal([]);
});

it('agrees with bash on whether a generated line runs the program', () => {
  const folder = scratchFolder();
  writeFileSync(join(folder, 'mark'), '#!/bin/sh\necho "ran $*" >&3\n', { mode: 0o755 });
  const quote = (line) => `'${line.replaceAll("'", "'\\''")}'`;
  const wrappings = [
    (line) => `true && ${line}`,
    (line) => `${line} | cat`,
    (line) => `( ${line} )`,
    (line) => `echo "$( ${line} )"`,
    (line) => `sh -c ${quote(line)}`,
    (line) => `env A=1 bash -ec ${quote(line)}`,
    (line) => `eval ${quote(line)}`,
    (line) => `for i in 1; do ${line}; done`,
    (line) => `echo ${quote(line)}`,
  ];
  const starts = fc.constantFrom('mark now', './mark -v "now"', "m'ar'k n\\ow", 'mark later');
  const lines = fc.tuple(starts, fc.array(fc.constantFrom(...wrappings), { maxLength: 4 }));
  const seen = new Set();
  for (const [start, around] of fc.sample(lines, { seed: 13, numRuns: 100 })) {
    const line = around.reduce((inner, wrap) => wrap(inner), start);
    const env = { PATH: `${folder}:${process.env.PATH}` };
    const { output } = spawnSync('bash', ['-c', line], {
      cwd: folder,
      env,
      stdio: ['ignore', 'ignore', 'ignore', 'pipe'],
    });
    const ran = /^ran .*now/.test(String(output[3]));
    seen.add(ran);
    expect(mayRun([['mark', 'now']], parseCommand(line)), line).to.equal(ran);
    if (ran) expect(runsOnly([['echo'], ['true'], ['cat']], parseCommand(line)), line).to.equal(false);
  }
  expect(seen.size).to.equal(2);
});

it('resolves a path before it compares it, and refuses to guess', () => {
  const inside = [
    ['/srv/a', '/srv/a/'],
    ['//srv/./b/../a/x', '/srv/a'],
    ['/x', '/'],
    ['src/a', '.'],
    ['./src/a', 'src'],
    ['c:/App/x', 'C:\\app'],
  ];
  const outside = [
    ['/srv/ab', '/srv/a'],
    ['/srv/a/..', '/srv/a'],
    ['../a', '.'],
    ['src/../../src', 'src'],
    ['../../x', '..'],
    ['C:\\app\\..\\x', 'C:\\app'],
  ];
  expect(inside.filter(([path, folder]) => !within(path, folder))).to.deep.equal([]);
  expect(outside.filter(([path, folder]) => within(path, folder))).to.deep.equal([]);
  for (const [path, folder] of [
    ['a', '/srv'],
    ['/srv/src', 'src'],
    ['~/a', '.'],
    ['/srv/a\\..\\..\\etc', '/srv'],
  ])
    expect(() => within(path, folder), path).to.throw('the path must');
});
