import { Option } from 'commander';
import { APPROVAL_STATUSES, OPEN_STATUSES, type OpenStatus } from '../../core/approvals/approval.js';
import { collect } from '../../engine/collect.js';
import type { ApprovalFilter, ApprovalView } from '../../engine/tools/approvals.js';
import { visible } from '../../text/printable.js';
import { nonEmpty, seconds } from '../arguments.js';
import type { AddCommand, Cli } from '../cli.js';
import { EXISTING_STORE, withEngine } from '../engine.js';
import { accepted } from '../failure.js';
import { listing } from '../layout.js';
import { withPolicyIfAny } from '../optional-policy.js';
import type { Result } from '../result.js';

function statusText({ status, approvers, granted_by }: ApprovalView): string {
  return status === 'pending' && approvers > 1
    ? `pending (${granted_by.length} of ${approvers} grants)`
    : status;
}

function shown(approvals: ApprovalView[]): Result {
  const hasMessages = approvals.some(({ message }) => message !== null);
  const rows = approvals.map((approval) => [
    approval.id,
    statusText(approval),
    approval.plan,
    approval.action,
    visible(JSON.stringify(approval.arguments)),
    ...(hasMessages ? [approval.message ?? '-'] : []),
  ]);
  const headings = ['ID', 'STATUS', 'PLAN', 'ACTION', 'ARGUMENTS', ...(hasMessages ? ['WHY'] : [])];
  return { json: approvals, text: listing(headings, rows, 'There are no such approvals.') };
}

async function list(cli: Cli, filter: ApprovalFilter): Promise<Result> {
  return shown(await withEngine(cli, EXISTING_STORE, ({ approvals }) => collect(approvals.list(filter))));
}

async function grant(
  cli: Cli,
  id: string,
  { expiresIn, operator, ifStatus }: { expiresIn?: number; operator?: string; ifStatus?: OpenStatus },
): Promise<Result> {
  const options = { expires_in_seconds: expiresIn, operator, if_status: ifStatus };
  return shown([accepted(await withPolicyIfAny(cli, ({ approvals }) => approvals.grant(id, options)))]);
}

async function deny(cli: Cli, id: string, { operator }: { operator?: string }): Promise<Result> {
  return shown([
    accepted(await withEngine(cli, EXISTING_STORE, ({ approvals }) => approvals.deny(id, { operator }))),
  ]);
}

export const addApproval: AddCommand = (program, action) => {
  const approval = program.command('approval').description('see and answer what agents are waiting for');
  approval
    .command('list')
    .description('list the requests, oldest first')
    .addOption(new Option('--status <status>', 'only those with this status').choices(APPROVAL_STATUSES))
    .option('--plan <id>', "only this plan's", nonEmpty)
    .action(action(list));
  approval
    .command('grant')
    .description('allow that action, with those arguments, once')
    .argument('<id>', "the approval's id")
    .option('--expires-in <seconds>', 'how long the grant is good for (default: an hour)', seconds)
    .option('--operator <name>', 'who grants it, where a rule needs several (default: cli)', nonEmpty)
    .addOption(new Option('--if-status <status>', 'only if it still has this status').choices(OPEN_STATUSES))
    .action(action(grant));
  approval
    .command('deny')
    .description('refuse a request, or take back a grant that is not yet used')
    .argument('<id>', "the approval's id")
    .option('--operator <name>', 'who denies it (default: cli)', nonEmpty)
    .action(action(deny));
};
