// The MCP connector cannot be made to ask before a call, so only the tools that no rule could stop stay enabled.
import { prefixOfServer } from '../../../core/tools/names.js';
import { fieldsOf, itemsOf, type JsonFields, textIn } from '../common/fields.js';
import { type HostedPart, passes } from '../common/hosted-offer.js';
import { offeredTools } from '../common/offered-tools.js';

const UNLISTED = '*';

/** The part that enables a server's tools of these `names`. */
function partFor(
  given: JsonFields,
  server: unknown,
  names: readonly string[],
  enablingOnly: (names: readonly string[]) => JsonFields,
): HostedPart {
  const prefix = prefixOfServer(textIn(server));
  const tools = [...new Set(names)].map((name) => ({ name: prefix + name, isRemote: true }));
  return {
    given,
    tools,
    revised(outlooks) {
      const kept = tools
        .filter((tool) => passes(outlooks, tool))
        .map(({ name }) => name.slice(prefix.length));
      if (kept.length === tools.length) return given;
      const listed = kept.filter((name) => name !== UNLISTED);
      return listed.length > 0 ? { ...given, ...enablingOnly(listed) } : undefined;
    },
  };
}

/** A request need not list a server's tools. Those that the policy allows by name can stay when the rest must go. */
function anyOf(server: unknown, allowed: () => readonly string[]): string[] {
  const prefix = prefixOfServer(textIn(server));
  const named = allowed().filter((name) => name.startsWith(prefix) && !name.includes('*'));
  return [UNLISTED, ...named.map((name) => name.slice(prefix.length))];
}

function toolsetPart(given: JsonFields, allowed: () => readonly string[]): HostedPart {
  const { mcp_server_name: server } = given;
  const [configs, usual] = [fieldsOf(given.configs), fieldsOf(given.default_config)];
  const pinned = itemsOf(given.tools).map(({ name }) => textIn(name));
  const names = [...anyOf(server, allowed), ...pinned, ...Object.keys(configs)].filter(
    (name) => (fieldsOf(configs[name]).enabled ?? usual.enabled) !== false,
  );
  return partFor(given, server, names, (kept) => ({
    default_config: { ...usual, enabled: false },
    configs: Object.fromEntries(kept.map((name) => [name, { ...fieldsOf(configs[name]), enabled: true }])),
  }));
}

/** The connector's first version has no toolsets, and lists the tools with the server. */
function serverPart(given: JsonFields, allowed: () => readonly string[]): HostedPart {
  const { enabled, allowed_tools } = fieldsOf(given.tool_configuration);
  const isListed = Array.isArray(allowed_tools) && allowed_tools.length > 0;
  const names = isListed ? allowed_tools.map(textIn) : anyOf(given.name, allowed);
  return partFor(given, given.name, enabled === false ? [] : names, (kept) => ({
    tool_configuration: { enabled: true, allowed_tools: kept },
  }));
}

export function connectedServers(fields: JsonFields, allowed: () => readonly string[]): HostedPart[] {
  const toolsets = offeredTools(fields)
    .filter(({ type }) => type === 'mcp_toolset')
    .map((toolset) => toolsetPart(toolset, allowed));
  const servers = itemsOf(fields.mcp_servers).map((given): HostedPart => {
    const own = toolsets.filter((toolset) => toolset.given.mcp_server_name === given.name);
    if (own.length === 0) return serverPart(given, allowed);
    return {
      given,
      tools: [],
      revised: (outlooks) => (own.some((part) => part.revised?.(outlooks)) ? given : undefined),
    };
  });
  return [...toolsets, ...servers];
}
