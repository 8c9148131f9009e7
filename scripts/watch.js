// Runs scenarios again after each save. `npm run watch -- FILE[:LINE]` names them; otherwise they are those
// of the feature that was saved last.
import { existsSync, readdirSync, watch } from 'node:fs';
import { join } from 'node:path';
import { installIfStale } from './dependencies.js';
import { CUCUMBER, ROOT, runNode } from './processes.js';

const FOLDERS = ['features', 'src', 'steps', 'test'];
// An editor's save is often several writes.
const QUIET_MILLISECONDS = 100;

const named = process.argv.slice(2);
const watched = new Set();
let chosen = named;
let timer;

function run() {
  // The scenarios of the CLI start the built program.
  if (chosen.length > 0 && runNode(['scripts/build.js'])) runNode([CUCUMBER, ...chosen]);
  watchNewFolders();
  console.log(
    `\n${chosen.length > 0 ? `Save a file to run ${chosen.join(' ')} again` : 'Save a feature to run it'}. Ctrl+C ends this.`,
  );
}

function onSave(file) {
  if (named.length === 0 && file.endsWith('.feature') && existsSync(join(ROOT, file))) chosen = [file];
  clearTimeout(timer);
  timer = setTimeout(run, QUIET_MILLISECONDS);
}

/** One watcher for each folder: on Linux, a recursive one loses a file that an editor replaces. */
function watchNewFolders() {
  const visit = (folder) => {
    if (!watched.has(folder))
      watch(join(ROOT, folder), (_event, name) => {
        // A name with no dot may be a new folder.
        if (/\.(feature|ts)$|^[^.]+$/.test(name ?? '')) onSave(join(folder, name));
      });
    watched.add(folder);
    for (const entry of readdirSync(join(ROOT, folder), { withFileTypes: true }))
      if (entry.isDirectory()) visit(join(folder, entry.name));
  };
  FOLDERS.forEach(visit);
}

installIfStale();
watchNewFolders();
run();
