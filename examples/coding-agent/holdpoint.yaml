# yaml-language-server: $schema=../../policy.schema.json
# Rules for a team's coding agents, for `holdpoint hook`, `holdpoint mcp` and the gateway alike.
# They catch mistakes, and are no sandbox. To use the gateway, add your providers and models.
version: 1

tools:
  rules:
    # The shell is Bash to Claude Code and to Codex's hook, exec_command to Codex's model, and bash to opencode.
    - name: force_push
      tool: &shell [Bash, exec_command]
      runs: ['git push --force', 'git push -f', 'git push --force-with-lease']
      decision: deny
      message: A forced push can destroy other people's work. Push to a new branch.
    - name: discarding_work
      tool: *shell
      runs: ['git reset --hard', 'rm -rf', 'rm -fr']
      decision: ask
      message: This discards work that may not be committed.
    - name: releases
      tool: *shell
      runs: ['npm publish', 'terraform apply']
      decision: ask
      approvers: 2
      message: Two people approve a release.
    - name: no_self_approval
      tool: *shell
      runs: ['holdpoint approval grant', 'npx holdpoint approval grant']
      decision: deny
      message: Only a person grants an approval.

    # Each client has its own name for a file's path. write_file, edit_file and move_file are the MCP filesystem server's.
    - name: no_env_files
      tool: [Write, Edit, write_file, edit_file, move_file]
      args:
        file_path: { type: string, default: '' }
        filePath: { type: string, default: '' }
        path: { type: string, default: '' }
        destination: { type: string, default: '' }
      when: >-
        [args.file_path, args.filePath, args.path, args.destination].exists(path,
          path.matches(r"(?i)(^|[/\\])\.env($|[./\\ ])") && !path.endsWith("/.env.example"))
      decision: deny
      message: People keep secrets in .env files, and edit them themselves.

guardrails:
  max_tool_calls: 1000
  max_repeats: 10
