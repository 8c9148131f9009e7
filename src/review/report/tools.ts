import type { ToolDecision, ToolRule } from '../../core/tools/rules.js';
import { type Content, html, type Html } from '../../text/html.js';
import { counted } from '../../testing/words.js';
import { type PolicyFacts, table } from './policy.js';

const OUTCOMES: Readonly<Record<ToolDecision, string>> = {
  allow: 'is allowed',
  ask: 'waits for approval',
  deny: 'is denied',
};

function conditionsOf({ when, after, runs, more_than, per }: ToolRule): Content {
  const scope = per ? html`for one value of <code>${per.source}</code>` : 'in one run';
  const conditions = [
    when && html`<code>${when.source}</code>`,
    after && `after ${after.join(' or ')}`,
    runs && `it runs ${runs.map((words) => `"${words.join(' ')}"`).join(' or ')}`,
    more_than !== undefined && html`beyond ${counted(more_than, 'call')} ${scope}`,
  ].filter(Boolean);
  return conditions.length === 0
    ? 'always'
    : conditions.map((condition, index) => [index > 0 && ', and ', condition]);
}

export const hasToolRules = ({ policy: { tools } }: PolicyFacts): boolean =>
  tools.rules.length > 0 || tools.default !== 'allow';

export function toolSection({ policy: { tools } }: PolicyFacts): Html {
  const rows = tools.rules.map((rule) => [
    html`<b>${rule.name}</b>`,
    rule.tools.join(', '),
    conditionsOf(rule),
    `${OUTCOMES[rule.decision]}${rule.approvers > 1 ? ` from ${rule.approvers} operators` : ''}`,
    rule.message ?? 'none',
  ]);
  return html`<section class="group" id="tools">
    <h2>Tool rules</h2>
    <p class="prose">
      Where several rules apply, a denial beats an approval, and an approval beats an allow. A call that no
      rule applies to ${OUTCOMES[tools.default]}.
    </p>
    ${rows.length > 0 && table(['Rule', 'Tools', 'When', 'The call', 'Message'], rows)}
  </section>`;
}
