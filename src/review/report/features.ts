import { type Content, html, type Html } from '../../text/html.js';
import type { EngineAnswer } from './answers.js';
import { type Example, examplesIn, type OutlineSection, type ShownStep } from './outline.js';
import type { Status } from './runs.js';
import { counted } from '../../testing/words.js';

const MARKS: Record<Status, string> = { passed: '✓ Passes', failed: '✗ Fails', skipped: '– Skipped' };
const MOST_ANSWERS = 8;

function prose(description: string): Content {
  return description.split(/\n\s*\n/).map((text) => text.trim() && html`<p class="prose">${text.trim()}</p>`);
}

/** Groups equal answers. A long list is cut in the middle, since a limit is usually met at its end. */
function answerList(answers: readonly EngineAnswer[]): Content {
  const counts = new Map<string, { answer: EngineAnswer; times: number }>();
  for (const answer of answers) {
    const key = JSON.stringify(answer);
    counts.set(key, { answer, times: (counts.get(key)?.times ?? 0) + 1 });
  }
  const lines = [...counts.values()].map(
    ({ answer: { decision, reason, rule }, times }) =>
      html`<div class="answer">
        <b>${decision}${times > 1 && ` (${times} times)`}</b>
        <pre>${reason}</pre>
        ${rule && html`<small>Decided by ${rule}</small>`}
      </div>`,
  );
  const extra = lines.length - MOST_ANSWERS;
  if (extra > 0)
    lines.splice(
      MOST_ANSWERS / 2,
      extra,
      html`<div class="answer">… and ${counted(extra, 'other answer')}</div>`,
    );
  return lines;
}

function step({ keyword, text, table, block, status, answers = [] }: ShownStep): Html {
  const rows = table?.map(
    (cells) =>
      html`<tr>
        ${cells.map((cell) => html`<td>${cell}</td>`)}
      </tr>`,
  );
  return html`<li class="${status}">
    <span class="step"><b>${keyword}</b> ${text}</span>
    ${status === 'failed' && html`<b class="bad">✗ Fails here</b>`}
    ${status === 'skipped' && html`<small>(not reached)</small>`}
    ${
      rows &&
      html`<div class="scroll" tabindex="0">
        <table>
          ${rows}
        </table>
      </div>`
    }
    ${block !== undefined && html`<pre class="block">${block}</pre>`} ${answerList(answers)}
  </li>`;
}

function example(
  { id, name, description, row, place, status, failure, steps }: Example,
  open: boolean,
): Html {
  return html`<details class="example ${status}" id="${id}" ${(open || status === 'failed') && 'open'}>
    <summary>
      <span class="mark">${MARKS[status]}</span> ${name} ${row && html`<small>${row}</small>`}
    </summary>
    ${prose(description)}
    <ol>
      ${steps.map(step)}
    </ol>
    ${failure !== undefined && html`<pre class="failure">${failure}</pre>`}
    <small class="place">${place}</small>
  </details>`;
}

function body(section: OutlineSection, open: boolean): Content {
  const { description, background, examples, rules } = section;
  const rule = (inner: OutlineSection): Html =>
    html`<section class="group">
      <h3><small>Rule</small> ${inner.name}</h3>
      ${body(inner, open)}
    </section>`;
  return [
    prose(description),
    background.length > 0 &&
      html`<details class="background" ${open && 'open'}>
        <summary>Before each example</summary>
        <ol>
          ${background.map(step)}
        </ol>
      </details>`,
    examples.map((one) => example(one, open)),
    rules.map(rule),
    examples.length + rules.length === 0 && html`<p><i>No example of this ran.</i></p>`,
  ];
}

export function featureSections(features: readonly OutlineSection[], open: boolean): Content {
  return features.map(
    (feature, index) =>
      html`<section class="group" id="feature-${index + 1}">
        <h2>${feature.name}</h2>
        ${body(feature, open)}
      </section>`,
  );
}

export function featureLinks(features: readonly OutlineSection[]): Content {
  return features.map((feature, index) => {
    const examples = examplesIn(feature);
    const failed = examples.filter(({ status }) => status === 'failed').length;
    const tally =
      failed > 0
        ? html`<small class="bad">✗ ${failed} failing</small>`
        : html`<small>${counted(examples.length, 'example')}</small>`;
    return html`<li><a href="#feature-${index + 1}">${feature.name}</a> ${tally}</li>`;
  });
}
