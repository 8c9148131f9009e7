import { accept } from '../../../core/refusal.js';
import type { TaskStatus } from '../../../core/tasks/status.js';
import type { TaskView } from '../../../core/tasks/task.js';
import { taskPage } from '../../../engine/console/reads.js';
import { html, type Html } from '../../../text/html.js';
import { dotted, list, navLink, pager, planLink, tag, time, words } from '../parts.js';
import { pagingOf, type Show, urlOf } from '../visit.js';

const TONES: Partial<Record<TaskStatus, string>> = { completed: 'good', failed: 'bad' };
const DUE = { show: 'due' };

function taskRow(task: TaskView): Html {
  const { id, status, waiting_for, attempts, model, result, error } = task;
  const facts = dotted(
    html`Added ${time(task.created_at)}`,
    model && words(model),
    attempts > 0 && `attempt ${attempts}`,
    // Before its first attempt, the plan may not exist.
    attempts > 0 && html`plan ${planLink(task.plan_id)}`,
  );
  const answer = typeof result === 'string' ? result : JSON.stringify(result, null, 2);
  return html`<div class="row spread">
      <h3>${words(id)}</h3>
      ${tag(waiting_for ? `waiting for ${waiting_for}` : status, TONES[status])}
    </div>
    <p>${words(task.prompt, 300)}</p>
    ${error && html`<p><strong>Error:</strong> ${words(error)}</p>`}
    ${
      result !== null &&
      html`<details>
        <summary>Result</summary>
        <pre>${words(answer)}</pre>
      </details>`
    }
    <p class="soft">${facts}</p>`;
}

export const showTasks: Show = async (visit) => {
  const due = visit.fields.get('show') === DUE.show;
  const page = await taskPage(visit.context, due, pagingOf(visit));
  const body = html`<h1>Tasks</h1>
    <nav aria-label="Which tasks">
      ${navLink('All, by id', urlOf('tasks'), !due)}
      ${navLink('Next up and running', urlOf('tasks', DUE), due)}
    </nav>
    ${list(page, taskRow, 'There are no tasks here.')} ${pager(visit, page, 'tasks', due ? DUE : {})}`;
  return accept({ title: 'Tasks', body });
};
