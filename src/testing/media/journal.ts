import { existsSync, mkdirSync, mkdtempSync, readdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { outputOf, refuseNames } from '../../modules/media/domain/names.js';
import type { Policy } from '../../core/policy.js';
import { accept } from '../../core/refusal.js';
import { suggestion } from '../../core/suggest.js';
import type { Provider, ProviderReply, ProviderRequest } from '../../gateway/provider.js';
import { folderOf } from '../../modules/media/disk.js';
import { mediaStatus, readOutput } from '../../modules/media/journal.js';
import type { ProcessedFile } from '../../modules/media/process.js';
import type { Output } from '../../modules/media/domain/output.js';
import type { MediaStatus } from '../../modules/media/domain/status.js';
import { planIdOf } from '../../modules/media/run.js';
import { triage, type Triage } from '../../modules/media/triage/index.js';
import { actionKind, record } from '../actions.js';
import { earlier, expectThat, succeeded } from '../expect.js';
import { type MediaReply, type Replies, repliesOf } from '../replies.js';
import type { Scenario } from '../scenario.js';
import { transcriptions } from '../scripted/other-calls.js';
import { replyInProcess } from '../scripted/render.js';

const PROCESSING = actionKind('run over the journal', 'When the journal is processed');

const GOOD = {
  // With no usage, the engine charges what it held, which is the price of the piece's length.
  sound: { text: 'The meeting has moved to Friday.', usage: null },
  frame: { text: '{"description": "An editor is open."}', usage: { input: 1000, output: 1000 } },
};

/** Stands in for every provider of a policy, in this process and with no key. */
class ScriptedModels implements Provider {
  asked = 0;
  readonly #policy: () => Policy;
  readonly #replies: Replies;

  constructor(policy: () => Policy, replies: Replies) {
    this.#policy = policy;
    this.#replies = replies;
  }

  #take(id: unknown, { settings }: ProviderRequest): MediaReply {
    const { models, providers } = this.#policy();
    return this.#replies.take((name) => {
      const model = models.find(name);
      return model?.id === id && providers.get(model?.provider ?? '') === settings;
    });
  }

  send(request: ProviderRequest): Promise<ProviderReply> {
    return replyInProcess(request, ++this.asked, (fields, format) => {
      const part = format === transcriptions ? 'sound' : 'frame';
      return { ...GOOD[part], ...this.#take(fields.model, request)[part] };
    });
  }
}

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
    const error = pending && { code: pending.reason_code, message: pending.message ?? '' };
    record(scenario, PROCESSING, error ? { ok: false, error } : accept(null));
  }
}
