import { subscribe, unsubscribe } from 'node:diagnostics_channel';
import { serve } from '../../dist/serve.js';
import { METHODS } from '../../dist/server/rpc/methods.js';

/** Every route must say who may use it, so a setting that this does not know is an error. */
function accessOf(url, { open, ownAccess, roles } = {}) {
  if (open) return 'no key';
  if (ownAccess) return "the console's sign-in";
  if (roles) return roles.join(', ');
  throw new Error(`The route ${url} does not say who may use it. Give it "roles", "open" or "ownAccess".`);
}

/** Starts a real server and hears its routes being added, so that none can be missed. */
async function routes() {
  const found = [];
  const listen = ({ fastify }) =>
    fastify.addHook('onRoute', ({ method, url, config }) => {
      if (method !== 'HEAD') found.push(`${url}  ${method}  (${accessOf(url, config)})`);
    });
  subscribe('fastify.initialization', listen);
  try {
    await (await serve({ policy: { document: {} }, store: 'memory', port: 0 })).close();
  } finally {
    unsubscribe('fastify.initialization', listen);
  }
  return found.sort();
}

export async function httpReport() {
  const methods = [...METHODS.keys()].sort();
  return ['// Routes', ...(await routes()), '', '// Methods of POST /rpc', ...methods].join('\n');
}
