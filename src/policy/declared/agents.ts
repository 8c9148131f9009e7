// The tools of the coding agents that `tools.declared` knows by name, with their main arguments.
// They list no values, since those change with each release. A team adds what is missing in a file of its own.

type Arguments = Readonly<Record<string, 'string' | 'integer' | 'number' | 'boolean' | 'array' | 'object'>>;

/** Null stands for arguments that are not listed here. */
type AgentTools = Readonly<Record<string, Arguments | null>>;

const unlisted = (...names: string[]): AgentTools => Object.fromEntries(names.map((name) => [name, null]));

const CLAUDE_SHELL: Arguments = {
  command: 'string',
  description: 'string',
  timeout: 'number',
  run_in_background: 'boolean',
  dangerouslyDisableSandbox: 'boolean',
};

const CLAUDE_CODE: AgentTools = {
  Bash: CLAUDE_SHELL,
  PowerShell: CLAUDE_SHELL,
  Read: { file_path: 'string', offset: 'integer', limit: 'integer', pages: 'string' },
  Write: { file_path: 'string', content: 'string' },
  Edit: { file_path: 'string', old_string: 'string', new_string: 'string', replace_all: 'boolean' },
  MultiEdit: { file_path: 'string', edits: 'array' },
  NotebookEdit: {
    notebook_path: 'string',
    cell_id: 'string',
    new_source: 'string',
    cell_type: 'string',
    edit_mode: 'string',
  },
  Glob: { pattern: 'string', path: 'string' },
  Grep: {
    pattern: 'string',
    path: 'string',
    glob: 'string',
    type: 'string',
    output_mode: 'string',
    head_limit: 'integer',
    multiline: 'boolean',
  },
  WebFetch: { url: 'string', prompt: 'string' },
  WebSearch: { query: 'string', allowed_domains: 'array', blocked_domains: 'array' },
  Agent: {
    description: 'string',
    prompt: 'string',
    subagent_type: 'string',
    model: 'string',
    run_in_background: 'boolean',
  },
  Skill: { skill: 'string', args: 'string' },
  TodoWrite: { todos: 'array' },
  ...unlisted('Artifact', 'AskUserQuestion', 'LSP', 'Monitor', 'SendMessage', 'ToolSearch'),
  // WebSearch makes a request of its own, in which the provider runs this tool.
  ...unlisted('web_search'),
  ...unlisted('EnterPlanMode', 'ExitPlanMode', 'EnterWorktree', 'ExitWorktree'),
  ...unlisted('TaskCreate', 'TaskGet', 'TaskList', 'TaskOutput', 'TaskStop', 'TaskUpdate'),
  ...unlisted('CronCreate', 'CronDelete', 'CronList', 'ListMcpResourcesTool', 'ReadMcpResourceTool'),
};

const ESCALATION: Arguments = { workdir: 'string', sandbox_permissions: 'string', justification: 'string' };

const CODEX: AgentTools = {
  // Its hook calls every shell tool Bash, and gives a patch as `command`. OpenAI's own patch tool has a `path`.
  Bash: { command: 'string' },
  exec_command: { cmd: 'string', shell: 'string', tty: 'boolean', yield_time_ms: 'number', ...ESCALATION },
  shell_command: { command: 'string', timeout_ms: 'number', ...ESCALATION },
  shell: { command: 'array', timeout_ms: 'number', ...ESCALATION },
  write_stdin: { session_id: 'integer', chars: 'string', yield_time_ms: 'number' },
  apply_patch: { command: 'string', input: 'string', path: 'string' },
  update_plan: { plan: 'array', explanation: 'string' },
  view_image: { path: 'string' },
  ...unlisted('exec', 'wait', 'web_search', 'request_user_input'),
  ...unlisted('spawn_agent', 'send_input', 'wait_agent', 'resume_agent', 'close_agent'),
  ...unlisted('list_mcp_resources', 'list_mcp_resource_templates', 'read_mcp_resource'),
};

const OPENCODE: AgentTools = {
  bash: { command: 'string', description: 'string', timeout: 'number', workdir: 'string' },
  read: { filePath: 'string', offset: 'integer', limit: 'integer' },
  write: { filePath: 'string', content: 'string' },
  edit: { filePath: 'string', oldString: 'string', newString: 'string', replaceAll: 'boolean' },
  apply_patch: { patchText: 'string' },
  glob: { pattern: 'string', path: 'string' },
  grep: { pattern: 'string', path: 'string', include: 'string' },
  webfetch: { url: 'string', format: 'string', timeout: 'number' },
  task: { description: 'string', prompt: 'string', subagent_type: 'string' },
  skill: { name: 'string' },
  todowrite: { todos: 'array' },
  ...unlisted('websearch', 'question', 'lsp'),
};

/** The tools as MCP would list them. */
function listed(tools: AgentTools): object[] {
  return Object.entries(tools).map(([name, given]) => {
    const properties = Object.entries(given ?? {}).map(([key, type]) => [key, { type }] as const);
    return { name, ...(given && { inputSchema: { properties: Object.fromEntries(properties) } }) };
  });
}

export const AGENT_TOOLS: ReadonlyMap<string, readonly object[]> = new Map([
  ['claude-code', listed(CLAUDE_CODE)],
  ['codex', listed(CODEX)],
  ['opencode', listed(OPENCODE)],
]);
