import { OPERATORS } from '../core/permissions.js';
import { accept } from '../core/refusal.js';
import { listWebhooks, retryWebhook } from '../modules/notify/outbox.js';
import { action, byId, listing, noParams } from './operation.js';

export const WEBHOOKS = [
  listing({
    name: 'webhook.list',
    summary: 'Lists the messages that are not yet delivered, oldest first.',
    roles: OPERATORS,
    local: true,
    input: noParams,
    list: (context) => accept(listWebhooks(context)),
  }),
  action({
    name: 'webhook.retry',
    summary: 'Makes a message due now, with all of its attempts.',
    roles: OPERATORS,
    local: true,
    input: byId,
    positional: ['id'],
    run: (context, { id }) => retryWebhook(context, id),
  }),
];
