import type { TierReport } from '../../core/routing/route.js';
import type { Cli, CliCommand } from '../cli.js';
import { limitsOf } from '../input.js';
import { counted, table } from '../layout.js';
import { EXIT, type Result } from '../result.js';

function tierLines(tiers: Readonly<Record<string, TierReport>>): string[] {
  const rows = Object.entries(tiers).map(([name, { model, mode, capabilities }]) => {
    const { status, missing } = capabilities;
    return [name, model, mode, missing.length > 0 ? `${status}: ${missing.join(', ')}` : status];
  });
  return rows.length > 0 ? [...table([['TIER', 'MODEL', 'MODE', 'CAPABILITIES'], ...rows]), ''] : [];
}

async function run(cli: Cli): Promise<Result> {
  const { checkPolicy, formatDiagnostic } = await import('../../policy/check.js');
  const { diagnostics, warnings, tiers } = checkPolicy({ file: cli.policyFile }, await limitsOf(cli));
  const count = (wanted: string): number => diagnostics.filter(({ severity }) => severity === wanted).length;
  const [errors, blocked] = [count('error'), count('blocked')];
  const ok = errors + blocked === 0;
  const found = [
    errors > 0 && counted(errors, 'error'),
    blocked > 0 && counted(blocked, 'blocked tier'),
    count('warning') > 0 && counted(count('warning'), 'warning'),
  ].filter(Boolean);
  return {
    status: errors > 0 ? EXIT.badInput : ok ? EXIT.ok : EXIT.refused,
    json: { ok, blocked: blocked > 0, diagnostics, warnings, tiers },
    text: [
      ...diagnostics.map((diagnostic) => formatDiagnostic(cli.policyName, diagnostic)),
      ...(diagnostics.length > 0 ? [''] : []),
      ...tierLines(tiers),
      `${cli.policyName} ${ok ? 'passes' : 'fails'} the check${found.length > 0 ? `: ${found.join(', ')}` : ''}.`,
    ],
  };
}

export const check: CliCommand = {
  description: "report every fault in the policy, and whether each tier's model is up to it",
  run,
};
