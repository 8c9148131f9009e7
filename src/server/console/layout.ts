import { hash } from 'node:crypto';
import type { WireError } from '../../gateway/formats/errors.js';
import { html, Html } from '../../text/html.js';
import { visible } from '../../text/printable.js';
import { type HttpReply, STATUSES } from '../replies.js';
import { actionForm, navLink, notice, words } from './parts.js';
import { STYLE } from './style.js';
import { type ConsolePage, type PathName, PATHS, type Visit } from './visit.js';

const STYLE_ELEMENT = new Html(`<style>${STYLE}</style>`);

const HEADERS = {
  'content-type': 'text/html; charset=utf-8',
  'content-security-policy': `default-src 'none'; style-src 'sha256-${hash('sha256', STYLE, 'base64')}'; form-action 'self'; frame-ancestors 'none'; base-uri 'none'`,
  'x-frame-options': 'DENY',
  'x-content-type-options': 'nosniff',
  // With no-referrer, a browser would send our own forms with a null Origin.
  'referrer-policy': 'same-origin',
  'cache-control': 'no-store',
};

const MENU: readonly (readonly [PathName, string])[] = [
  ['home', 'Now'],
  ['plans', 'Plans'],
  ['budgets', 'Budgets'],
  ['spend', 'Spend'],
  ['tasks', 'Tasks'],
];

function menu(visit: Visit, here?: PathName): Html {
  return html`<nav aria-label="Console">
      ${MENU.map(([place, label]) => navLink(label, PATHS[place], place === here))}
    </nav>
    <div class="row">
      <span class="soft">${visit.context.caller.name}</span>
      ${actionForm(visit, 'signOut', html`<button>Sign out</button>`)}
    </div>`;
}

export function pageReply({ title, body }: ConsolePage, visit?: Visit, here?: PathName): HttpReply {
  const page = html`<!doctype html>
    <html lang="en">
      <head>
        <meta charset="utf-8" />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        <title>${visible(title)} · Holdpoint</title>
        ${STYLE_ELEMENT}
      </head>
      <body>
        <a class="skip" href="#main">Skip to the content</a>
        <header>
          <div class="row spread"><strong>Holdpoint</strong> ${visit && menu(visit, here)}</div>
        </header>
        <main id="main">${body}</main>
      </body>
    </html>`;
  return { status: 200, headers: HEADERS, body: page.markup };
}

export function redirect(location: string, cookie?: string): HttpReply {
  return {
    status: 303,
    headers: { ...HEADERS, location, ...(cookie && { 'set-cookie': cookie }) },
    body: '',
  };
}

export function refusalPage(refusal: WireError, visit?: Visit): HttpReply {
  const title = 'That did not work';
  const body = html`<h1>${title}</h1>
    ${notice(words(refusal.message), true)}
    <p><a href="${PATHS.home}">Back to the console</a></p>`;
  return { ...pageReply({ title, body }, visit), status: STATUSES[refusal.code], refusal };
}

export function signInPage(refusal?: WireError): HttpReply {
  const body = html`<div class="narrow">
    <h1>Sign in</h1>
    ${refusal && notice(words(refusal.message), true)}
    <form class="card" method="post" action="${PATHS.signIn}">
      <p><label for="key">Operator key</label></p>
      <p class="row">
        <input id="key" name="key" type="password" autocomplete="current-password" required autofocus />
        <button>Sign in</button>
      </p>
      <p class="soft">To make one: <code>holdpoint key create NAME --role operator</code></p>
    </form>
  </div>`;
  const { code = 'invalid_key' } = refusal ?? {};
  const headers = { ...HEADERS, 'www-authenticate': 'Bearer' };
  return { ...pageReply({ title: 'Sign in', body }), headers, status: STATUSES[code], refusal: { code } };
}
