import { When } from '@cucumber/cucumber';
import { FormBrowser } from '../test/server/support/form-browser.js';
import { serverOf } from './server.js';
import { filled, siteOf } from './site.js';

/** The browser sends the headers that steps have set, and never the caller's key. */
async function browse(world: object, act: (browser: FormBrowser) => Promise<void>): Promise<void> {
  const { url } = await serverOf(world);
  const site = siteOf(world);
  await act((site.browser ??= new FormBrowser(url, site.headers)));
  site.exchange = site.browser.page;
}

When('the browser opens {string}', function (path) {
  return browse(this, async (browser) => browser.open(await filled(this, path)));
});

When('the browser signs in as {string}', function (name) {
  return browse(this, (browser) => browser.signIn(siteOf(this).placeholders.get(name)));
});

When('the operator follows {string}', function (label) {
  return browse(this, (browser) => browser.follow(label));
});

When('the operator presses {string}{with-fields}', function (label, fields) {
  return browse(this, (browser) => browser.press(label, fields));
});
