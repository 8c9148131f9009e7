import { existsSync, mkdirSync, mkdtempSync, readdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { outputOf, refuseNames } from '../../core/media/names.js';
import { suggestion } from '../../core/suggest.js';
import { folderOf } from '../../media/disk.js';
import { mediaStatus, readOutput } from '../../media/journal.js';
import { planIdOf } from '../../media/plan.js';
import type { ProcessedFile } from '../../media/process.js';
import type { Output } from '../../media/records/output.js';
import type { MediaStatus } from '../../media/records/status.js';
import { triage, type Triage } from '../../media/triage/index.js';
import { earlier, expectThat, succeeded } from '../expect.js';
import { repliesOf } from '../replies.js';
import type { Scenario } from '../scenario.js';
import { ScriptedModels } from './models.js';

/** What the steps can check about the latest run. */
interface LatestRun {
  readonly processed: readonly ProcessedFile[];
  readonly asked: number;
  readonly changed: readonly string[];
}

/** One scenario's journal: a temporary folder with one segment. */
export class Journal {
  readonly segment = { day: '20260301', key: 'desk', segment: '090000_300' };
  /** In the order in which they were last written. */
  readonly names = new Set<string>();
  readonly models: ScriptedModels;
  readonly root = mkdtempSync(join(tmpdir(), 'holdpoint-journal-'));
  readonly folder = folderOf(this.root, this.segment);
  latestRun?: LatestRun;
  readonly #scenario: Scenario;

  constructor(scenario: Scenario) {
    this.#scenario = scenario;
    this.models = new ScriptedModels(() => scenario.policy.policy, repliesOf(scenario));
    scenario.cleanups.push(() => rmSync(this.root, { recursive: true, force: true }));
  }

  add(name: string, content: Uint8Array): void {
    const badName = refuseNames([name]);
    expectThat(!badName, badName?.error.message ?? '');
    mkdirSync(this.folder, { recursive: true });
    writeFileSync(join(this.folder, name), content);
    this.names.delete(name);
    this.names.add(name);
  }

  get latestName(): string {
    return earlier([...this.names].at(-1), 'Given the recording "audio.flac" holds speech');
  }

  /** A mistyped name would otherwise pass for a recording that was deleted, or sent nowhere. */
  #known(name: string): string {
    expectThat(this.names.has(name), `No step added a recording "${name}".${suggestion(name, this.names)}`);
    return name;
  }

  pathOf(name: string): string {
    return join(this.folder, this.#known(name));
  }

  planOf(name: string): string {
    return planIdOf(this.segment, this.#known(name));
  }

  outputOf(name: string): Promise<Output> {
    return readOutput(join(this.folder, outputOf(this.#known(name))));
  }

  triage(name: string): Promise<Triage> {
    return triage(this.pathOf(name));
  }

  async status(): Promise<MediaStatus> {
    return succeeded(await mediaStatus(this.root, this.segment.day));
  }

  /** Each file by name, with a value that changes when the file is written. */
  #stamps(): Map<string, string> {
    const names = existsSync(this.folder) ? readdirSync(this.folder) : [];
    return new Map(
      names.map((name) => {
        const { ino, size, mtimeMs } = statSync(join(this.folder, name));
        return [name, `${ino} ${size} ${mtimeMs}`];
      }),
    );
  }

  async process({ redo = false, runs = 1 } = {}): Promise<void> {
    const [scenario, before, asked] = [this.#scenario, this.#stamps(), this.models.asked];
    const run = { journal: this.root, provider: this.models, redo };
    const reports = await Promise.all(Array.from({ length: runs }, () => scenario.driver.processMedia(run)));
    const processed = reports.flatMap((report) => succeeded(report).processed);
    const after = this.#stamps();
    const names = [...new Set([...before.keys(), ...after.keys()])];
    const changed = names.filter((name) => before.get(name) !== after.get(name));
    this.latestRun = { processed, asked: this.models.asked - asked, changed };
    const pending = processed.find(({ state }) => state === 'pending');
    scenario.refusal = pending ? { code: pending.reason_code, message: pending.message ?? '' } : null;
  }
}
