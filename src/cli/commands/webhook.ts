import { Option } from 'commander';
import { collect } from '../../engine/collect.js';
import type { WebhookView } from '../../modules/notify/outbox.js';
import type { AddCommand, Cli } from '../cli.js';
import { EXISTING_STORE, withEngine } from '../engine.js';
import { accepted } from '../failure.js';
import { listing } from '../layout.js';
import type { Result } from '../result.js';

function shown(webhooks: WebhookView[], none: string): Result {
  const rows = webhooks.map(({ id, status, receiver, type, attempts, next_attempt_at, error }) => [
    id,
    status,
    receiver ?? '-',
    type,
    attempts,
    next_attempt_at ?? '-',
    error ?? '-',
  ]);
  const headings = ['ID', 'STATUS', 'RECEIVER', 'EVENT', 'ATTEMPTS', 'NEXT', 'ERROR'];
  return { json: webhooks, text: listing(headings, rows, none) };
}

async function list(cli: Cli, { status }: { status?: WebhookView['status'] }): Promise<Result> {
  const all = await withEngine(cli, EXISTING_STORE, ({ webhooks }) => collect(webhooks.list()));
  const wanted = all.filter((webhook) => webhook.status === (status ?? webhook.status));
  return shown(wanted, `The outbox has no ${status ? `${status} ` : ''}message.`);
}

async function retry(cli: Cli, id: string | undefined): Promise<Result> {
  const retried = await withEngine(cli, EXISTING_STORE, async ({ webhooks }) => {
    if (id !== undefined) return [accepted(await webhooks.retry(id))];
    const failed = (await collect(webhooks.list())).filter(({ status }) => status === 'failed');
    const outcomes = await Promise.all(failed.map((webhook) => webhooks.retry(webhook.id)));
    return outcomes.flatMap((outcome) => (outcome.ok ? [outcome.value] : []));
  });
  return shown(retried, 'The outbox has no failed message.');
}

async function send(cli: Cli): Promise<Result> {
  const attempts = await withEngine(cli, { policy: true, makesStore: false }, (engine) =>
    engine.sendWebhooks(),
  );
  const rows = attempts.map(({ id, result, receiver, type, error }) => [
    id,
    result,
    receiver,
    type,
    error ?? '-',
  ]);
  return {
    json: attempts,
    text: listing(['ID', 'RESULT', 'RECEIVER', 'EVENT', 'ERROR'], rows, 'No message is due.'),
    status: attempts.every(({ result }) => result === 'delivered') ? 0 : 1,
  };
}

export const addWebhook: AddCommand = (program, action) => {
  const webhook = program.command('webhook').description('see, retry and send the messages under notify');
  webhook
    .command('list')
    .description('list the messages that are not yet delivered, oldest first')
    .addOption(new Option('--status <status>', 'only those with this status').choices(['waiting', 'failed']))
    .action(action(list));
  webhook
    .command('retry')
    .description('make a message due now, with all of its attempts')
    .argument('[id]', "the message's id (default: every failed one)")
    .action(action(retry));
  webhook.command('send').description('send what is due, where no server does').action(action(send));
};
