import { Given, Then, When } from '@cucumber/cucumber';
import { expect } from 'chai';
import { scenarioState } from '../src/testing/scenario.js';
import { gatewayOf } from './gateway-state.js';
import { scenarioOf } from './world.js';

// Just enough of a browser to follow links and send forms. test/console drives a real one.
const browsers = scenarioState(() => ({
  status: 0,
  path: '',
  markup: '',
  cookie: '',
  oldCookie: '',
  setCookie: '',
  headers: {},
}));
const browserOf = (world) => browsers(scenarioOf(world));

const decoded = (markup: string) => markup.replace(/&#(\d+);/g, (_all, code) => String.fromCharCode(code));
const textOf = (markup: string) =>
  decoded(markup.replace(/<head>.*<\/head>|<[^>]*>/gs, '').replace(/\s+/g, ' '));

export const pageText = (world): string => textOf(browserOf(world).markup);

export async function go(world, path: string, form?: Record<string, string>, headers = {}) {
  const browser = browserOf(world);
  const response = await fetch(gatewayOf(world).server.url + path, {
    redirect: 'manual',
    headers: { cookie: browser.cookie, ...browser.headers, ...headers },
    ...(form && { method: 'POST', body: new URLSearchParams(form) }),
  });
  const setCookie = response.headers.get('set-cookie');
  if (setCookie)
    Object.assign(browser, { setCookie, oldCookie: browser.cookie, cookie: setCookie.split(';')[0] });
  Object.assign(browser, { path, status: response.status, markup: await response.text() });
  if (response.status === 303) await go(world, response.headers.get('location'));
}

const signIn = (world, name: string) =>
  go(world, '/console/sign-in', { key: gatewayOf(world).keys.get(name) });

function linkTo(world, label: string): string | undefined {
  const links = [...browserOf(world).markup.matchAll(/<a\s[^>]*href="([^"]*)".*?<\/a\s*>/gs)];
  const link = links.find(([whole]) => textOf(whole).trim() === label);
  return link && decoded(link[1]);
}

When('the browser opens {string}', function (path) {
  return go(this, path);
});

When('the browser opens {string} with its old cookie', function (path) {
  return go(this, path, undefined, { cookie: browserOf(this).oldCookie });
});

When('{string} is fetched with the key {string}', function (path, name) {
  return go(this, path, undefined, { authorization: `Bearer ${gatewayOf(this).keys.get(name)}` });
});

When('the browser signs in as {string}', function (name) {
  return signIn(this, name);
});

Given('the page stays open while the browser signs in again as {string}', async function (name) {
  const { markup } = browserOf(this);
  await signIn(this, name);
  browserOf(this).markup = markup;
});

Given('the browser sends {string} as {string}', function (header, value) {
  browserOf(this).headers[header] = value;
});

function formWith(world, label: string) {
  const forms = [...browserOf(world).markup.matchAll(/<form\s[^>]*action="([^"]*)".*?<\/form>/gs)];
  return forms.find(([whole]) => textOf(/<button.*/s.exec(whole)[0]).trim() === label);
}

function press(world, label: string, typed = {}) {
  const found = formWith(world, label);
  expect(found, `a button "${label}"`).to.be.an('array');
  const fields = [...found[0].matchAll(/name="(\w+)"\s+value="([^"]*)"/g)];
  const given = Object.fromEntries(fields.map(([, name, value]) => [name, decoded(value)]));
  return go(world, found[1], { ...given, ...typed });
}

const textsOf = (markup: string, element: RegExp): string[] =>
  [...markup.matchAll(element)].map(([whole]) => textOf(whole.replaceAll('</t', ' </t')).trim());

const tableRows = (world): string[] =>
  textsOf(/<tbody>.*?<\/tbody>/s.exec(browserOf(world).markup)?.[0] ?? '', /<tr.*?<\/tr>/gs);

When('the operator presses {string}', function (label) {
  return press(this, label);
});

When('the operator signs in on that page as {string}', function (name) {
  return press(this, 'Sign in', { key: gatewayOf(this).keys.get(name) });
});

When('the operator sets {string} to {string}', function (limit, value) {
  return press(this, 'Set the limit', { limit, value });
});

Then('the page has no button {string}', function (label) {
  expect(browserOf(this).status).to.equal(200);
  expect(formWith(this, label)).to.equal(undefined);
});

Then('the page lists {string}', function (names) {
  expect(textsOf(browserOf(this).markup, /<h3.*?<\/h3>/gs).join(', ')).to.equal(names);
});

Then('the table has the rows {string}', function (rows) {
  expect(tableRows(this)).to.deep.equal(rows.split('; '));
});

Then('the table starts with the rows {string}', function (rows) {
  expect(tableRows(this)).to.include.ordered.members(rows.split('; '));
});

Then('the download is:', function (text) {
  expect(browserOf(this).markup).to.equal(`${text}\n`);
});

Then('the browser is at {string}', function (start) {
  expect(browserOf(this).path.slice(0, start.length)).to.equal(start);
});

Then('the browser is at exactly {string}', function (path) {
  expect(browserOf(this)).to.include({ path, status: 200 });
});

When('the operator follows {string}', function (label) {
  expect(linkTo(this, label), `a link "${label}"`).to.be.a('string');
  return go(this, linkTo(this, label));
});

Then('the console answers {int} with {string}', function (status, text) {
  expect(pageText(this)).to.contain(text);
  expect(browserOf(this).status).to.equal(status);
});

Then('the page says {string}', function (text) {
  expect(pageText(this)).to.contain(text);
});

Then('the page says {string} and then {string}', function (first, second) {
  const text = pageText(this);
  expect(text).to.contain(first);
  expect(text.slice(text.indexOf(first))).to.contain(second);
});

Then('the page does not say {string}', function (text) {
  expect(browserOf(this).status).to.equal(200);
  expect(pageText(this)).not.to.contain(text);
});

Then('paging on shows each of the {int} once, over {int} pages', async function (count, pages) {
  const seen: string[][] = [];
  for (;;) {
    seen.push(pageText(this).match(/item-\d+/g) ?? []);
    const next = linkTo(this, 'Next page');
    if (!next || seen.length > pages) break;
    await go(this, next);
  }
  expect(seen).to.have.length(pages);
  expect(seen.flat()).to.have.members(Array.from({ length: count }, (_, index) => `item-${index}`));
});

Then('the browser has no cookie', function () {
  expect(browserOf(this).cookie).to.equal('');
});

Then('the cookie is Secure', function () {
  expect(browserOf(this).setCookie).to.match(/; Secure/);
});

Then('the cookie is HttpOnly and SameSite, and neither it nor the key is stored', async function () {
  const { setCookie, cookie } = browserOf(this);
  expect(setCookie).to.contain('; HttpOnly').and.contain('; SameSite=Strict').and.not.contain('Secure');
  const records = await this.store.list('sign_in', { limit: 9 });
  expect(records).to.have.length(1);
  const kept = JSON.stringify(records) + gatewayOf(this).log;
  expect(kept).not.to.contain(cookie.split('=')[1]);
  expect(kept + cookie).not.to.contain(gatewayOf(this).keys.get('desk'));
});

Then('the cookie opens none of {string}', async function (routes) {
  const { cookie } = browserOf(this);
  for (const [method, path] of routes.split(', ').map((route) => route.split(' '))) {
    for (const headers of [{ cookie }, { authorization: `Bearer ${cookie.split('=')[1]}` }]) {
      const response = await fetch(gatewayOf(this).server.url + path, { method, headers });
      expect([response.status, (await response.json()).error.code]).to.deep.equal([401, 'invalid_key']);
    }
  }
});
