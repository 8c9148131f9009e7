import { type Effect, rulesOn, type ToolRule } from '../../core/rules/rule.js';
import { type Content, html, type Html } from '../../text/html.js';
import { type PolicyFacts, table } from './policy.js';

const OUTCOMES: Readonly<Record<Effect, string>> = {
  allow: 'is allowed',
  ask: 'waits for approval',
  deny: 'is denied',
};

function conditionsOf({ conditions }: ToolRule): Content {
  if (conditions.length === 0) return 'always';
  return conditions.map(({ shorthand, written }, index) => [
    index > 0 && ', and ',
    shorthand?.words ?? html`<code>${Object.values(written).map(String)}</code>`,
  ]);
}

export const hasToolRules = ({ policy }: PolicyFacts): boolean =>
  rulesOn(policy, 'tool').length > 0 || policy.tools.default !== 'allow';

export function toolSection({ policy }: PolicyFacts): Html {
  const rows = rulesOn(policy, 'tool').map((rule) => [
    html`<b>${rule.name}</b>`,
    rule.tools.join(', '),
    conditionsOf(rule),
    `${OUTCOMES[rule.effect]}${rule.approvers > 1 ? ` from ${rule.approvers} operators` : ''}`,
    rule.message ?? 'none',
  ]);
  return html`<section class="group" id="tools">
    <h2>Tool rules</h2>
    <p class="prose">
      Where several rules apply, a denial beats an approval, and an approval beats an allow. A call that no
      rule applies to ${OUTCOMES[policy.tools.default]}.
    </p>
    ${rows.length > 0 && table(['Rule', 'Tools', 'When', 'The call', 'Message'], rows)}
  </section>`;
}
