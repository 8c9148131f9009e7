/**
 * The console's one script, which keeps the list of pending approvals up to date. It only reads: every action is
 * a plain form. It adds cards at the end and leaves answered ones in place, so that no button moves.
 */
export const LIVE_SCRIPT = `
const list = document.getElementById('waiting');
const [count, pages] = ['count', 'pages'].map((id) => document.getElementById(id));
const cardsIn = (parent) => new Map([...parent.children].map((card) => [card.dataset.id, card]));

function showCount(text) {
  if (count.textContent !== text) count.textContent = text;
  document.title = list.dataset.title + text + ' · Holdpoint';
}

function update(fresh) {
  const [shown, waiting] = [cardsIn(list), cardsIn(fresh.getElementById('waiting'))];
  for (const [id, card] of shown) {
    card.classList.toggle('gone', !waiting.has(id));
    if (document.hidden && !waiting.has(id)) card.remove();
  }
  for (const [id, card] of waiting) if (!shown.has(id)) list.append(card);
  const links = fresh.getElementById('pages');
  if (!pages.isEqualNode(links)) pages.replaceChildren(...links.childNodes);
  showCount(fresh.getElementById('count').textContent);
}

function underStillPointer(change) {
  const pointed = [...document.querySelectorAll(':hover')].at(-1);
  const before = pointed?.getBoundingClientRect().top;
  change();
  if (pointed?.checkVisibility()) scrollBy(0, pointed.getBoundingClientRect().top - before);
}

async function look() {
  try {
    const reply = await fetch(list.dataset.source, { signal: AbortSignal.timeout(20000) });
    const fresh = new DOMParser().parseFromString(await reply.text(), 'text/html');
    if (reply.status === 401) underStillPointer(() => showCount(' (signed out)'));
    else underStillPointer(() => update(fresh));
  } catch {
    underStillPointer(() => showCount(' (not up to date)'));
  }
  setTimeout(look, 3000);
}
setTimeout(look, 3000);
`;
