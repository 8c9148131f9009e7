import { collect } from '../../engine/collect.js';
import type { WebhookView } from '../../modules/notify/outbox.js';
import type { CliCommand } from '../cli.js';
import { openEngine } from '../engine.js';
import { accepted } from '../failure.js';
import { type Columns, listed } from '../layout.js';
import { EXIT } from '../result.js';

const COLUMNS: Columns<WebhookView> = {
  ID: ({ id }) => id,
  STATUS: ({ status }) => status,
  RECEIVER: ({ receiver }) => receiver,
  EVENT: ({ type }) => type,
  ATTEMPTS: ({ attempts }) => attempts,
  NEXT: ({ next_attempt_at }) => next_attempt_at,
  ERROR: ({ error }) => error,
};

const list: CliCommand = {
  description: 'list the messages that are not yet delivered, oldest first',
  params: { '--status <status>': { help: 'only those with this status', choices: ['waiting', 'failed'] } },
  async run(cli, { status }: { status?: WebhookView['status'] }) {
    const all = await collect((await openEngine(cli)).webhooks.list());
    const wanted = all.filter((webhook) => webhook.status === (status ?? webhook.status));
    return listed(wanted, `The outbox has no ${status ? `${status} ` : ''}message.`, COLUMNS);
  },
};

const retry: CliCommand = {
  description: 'make a message due now, with all of its attempts',
  params: { '[id]': "the message's id (default: every failed one)" },
  async run(cli, id?: string) {
    const { webhooks } = await openEngine(cli);
    const none = 'The outbox has no failed message.';
    if (id !== undefined) return listed([accepted(await webhooks.retry(id))], none, COLUMNS);
    const failed = (await collect(webhooks.list())).filter(({ status }) => status === 'failed');
    const outcomes = await Promise.all(failed.map((webhook) => webhooks.retry(webhook.id)));
    const retried = outcomes.flatMap((outcome) => (outcome.ok ? [outcome.value] : []));
    return listed(retried, none, COLUMNS);
  },
};

const send: CliCommand = {
  description: 'send what is due, where no server does',
  async run(cli) {
    const attempts = await (await openEngine(cli, { policy: true })).sendWebhooks();
    const shown = await listed(attempts, 'No message is due.', {
      ID: ({ id }) => id,
      RESULT: ({ result }) => result,
      RECEIVER: ({ receiver }) => receiver,
      EVENT: ({ type }) => type,
      ERROR: ({ error }) => error,
    });
    return {
      ...shown,
      status: attempts.every(({ result }) => result === 'delivered') ? EXIT.ok : EXIT.refused,
    };
  },
};

export const webhook: CliCommand = {
  description: 'see, retry and send the messages under notify',
  commands: { list, retry, send },
};
