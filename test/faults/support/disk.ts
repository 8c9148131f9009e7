import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { copyFileSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { scratchFolder } from '../../support/scratch.js';

/** The disk under a folder, as a program that is started `through` it sees it. */
interface Disk {
  readonly through: string[];
  fill(pid: number): void;
  free(pid: number): void;
  /** Leaves in the folder what the program wrote. */
  copyOut(): void;
  close(): void;
}

const MOUNT = [
  '--map-root-user',
  '--mount',
  'sh',
  '-c',
  'mount -t tmpfs -o size="$1" drill "$0" && echo && cat',
];

function copyFiles(from: string, to: string): void {
  for (const name of readdirSync(from)) copyFileSync(join(from, name), join(to, name));
}

/** The mount is in a namespace of its own, and so is gone once its processes are, however the test ends. */
async function smallTmpfs(folder: string, mebibytes: number): Promise<Disk> {
  const keeper = spawn('unshare', [...MOUNT, folder, `${mebibytes}m`], {
    stdio: ['pipe', 'pipe', 'inherit'],
  });
  await once(keeper.stdout, 'data');
  const inside = `/proc/${keeper.pid}/root${folder}`;
  copyFiles(folder, inside);
  return {
    through: ['nsenter', `--target=${keeper.pid}`, '--user', '--mount', '--preserve-credentials', '--wd=.'],
    fill() {
      try {
        writeFileSync(join(inside, 'ballast'), Buffer.alloc(mebibytes << 20));
      } catch (error) {
        if (error.code !== 'ENOSPC') throw error;
      }
    },
    free: () => rmSync(join(inside, 'ballast')),
    copyOut: () => copyFiles(inside, folder),
    close: () => void keeper.stdin.end(),
  };
}

async function fileSizeLimit(): Promise<Disk> {
  const limit = (bytes: string) => (pid: number) =>
    void execFileSync('prlimit', [`--pid=${pid}`, `--fsize=${bytes}:`]);
  return { through: [], fill: limit('4096'), free: limit('unlimited'), copyOut() {}, close() {} };
}

const works = (command: string, ...args: string[]) => spawnSync(command, args).status === 0;

/** The ways to run out of space that this machine allows. */
export const DISKS = [
  works('unshare', ...MOUNT, scratchFolder(), '1m') &&
    works('nsenter', '--version') && { name: 'a full tmpfs', open: smallTmpfs },
  works('prlimit', '--version') && { name: 'a limit on file size', open: fileSizeLimit },
].filter((disk) => disk !== false);
