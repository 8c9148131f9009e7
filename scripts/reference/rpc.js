import { subscribe, unsubscribe } from 'node:diagnostics_channel';
import * as z from 'zod';
import { OPERATIONS } from '../../dist/operations/table.js';
import { serve } from '../../dist/serve.js';
import { code, either } from './markdown.js';

const keysOf = (roles) => `${either(roles)} key`;

function describeMethod({ name, summary, input, roles, rolesWith = {} }) {
  const { properties = {}, required = [] } = z.toJSONSchema(input, { io: 'input', unrepresentable: 'any' });
  const optional = Object.keys(properties).filter((param) => !required.includes(param));
  const params = [...required, ...optional.map((param) => `${param}?`)];
  const restricted = Object.entries(rolesWith).map(
    ([param, needed]) => ` ${code(param)} needs an ${keysOf(needed)}.`,
  );
  return {
    access: keysOf(roles),
    line: `- ${code(`${name}(${params.join(', ')})`)}: ${summary}${restricted.join('')}`,
  };
}

/** Every route must say who may use it, so a setting that this does not know is an error. */
function accessOf(url, { open, roles } = {}) {
  if (open) return undefined;
  if (roles) return keysOf(roles);
  throw new Error(`The route ${url} does not say who may use it. Give it "roles", "open" or "ownAccess".`);
}

/** Starts a real server and hears its routes being added, so that none can be missed. */
async function routes() {
  const found = [];
  function note({ method, url, config }) {
    // The console's pages, which check their own access, are for browsers and not for programs.
    if (method === 'HEAD' || config?.ownAccess) return;
    found.push({ access: accessOf(url, config), line: code(`${method} ${url}`) });
  }
  const listen = ({ fastify }) => fastify.addHook('onRoute', note);
  subscribe('fastify.initialization', listen);
  try {
    await (await serve({ policy: { document: {} }, store: 'memory', port: 0 })).close();
  } finally {
    unsubscribe('fastify.initialization', listen);
  }
  return found;
}

/** The entries' lines, under a phrase for the key that they need. */
function byAccess(entries) {
  const groups = new Map();
  for (const { access, line } of entries) {
    const phrase = access ? `With an ${access}` : 'With no key';
    groups.set(phrase, [...(groups.get(phrase) ?? []), line]);
  }
  return [...groups];
}

export async function rpcReference() {
  const methods = [...OPERATIONS.values()].filter(({ local }) => !local).map(describeMethod);
  const routeLines = byAccess(await routes()).map(([phrase, lines]) => `- ${phrase}: ${lines.join(', ')}`);
  return [
    '## Methods',
    ...byAccess(methods).flatMap(([phrase, lines]) => [`### ${phrase}`, lines.join('\n')]),
    '## Routes',
    routeLines.join('\n'),
  ];
}
