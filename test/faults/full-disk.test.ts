import { join } from 'node:path';
import { it } from 'node:test';
import { closing, scratchFolder } from '../support/scratch.js';
import { chance, SCALE } from './support/chance.js';
import { DISKS } from './support/disk.js';
import { newDrill, PATIENCE } from './support/drill.js';

if (DISKS.length === 0)
  it('keeps the books on a full disk', { skip: 'needs unshare and nsenter, or prlimit, from util-linux' });

for (const { name, open } of DISKS) {
  it(`refuses calls under ${name}, and goes on once there is room`, PATIENCE, async (test) => {
    const folder = scratchFolder();
    const drill = await newDrill(test, join(folder, 'state.db'));
    const disk = closing(test, await open(folder, 32 + 8 * SCALE));
    const server = await drill.serve({ through: disk.through });
    const load = drill.loadOn([server]);
    const random = chance('disk');

    for (let round = 0; round < 2 * SCALE; round++) {
      await load.more(5 + random.below(20));
      disk.fill(server.child.pid);
      await load.more(10, 'store_unavailable');
      disk.free(server.child.pid);
    }
    await load.more(10);
    await drill.stop();
    disk.copyOut();
    await drill.judge();
  });
}
