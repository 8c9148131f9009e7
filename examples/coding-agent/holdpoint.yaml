# yaml-language-server: $schema=../../policy.schema.json
# Rules for a team's coding agents, for `holdpoint hook`, `holdpoint mcp` and the gateway alike.
# They catch mistakes, and are no sandbox. To use the gateway, add your providers and models.
version: 1

tools:
  declared: [claude-code, codex, opencode, filesystem-tools.json]
  rules:
    # The shell is Bash to Claude Code and to Codex's hook, exec_command to Codex's model, and bash to opencode.
    - name: force_push
      tool: &shell [Bash, exec_command]
      runs: ['git push --force', 'git push -f', 'git push --force-with-lease']
      decision: deny
      message: &forced A forced push can destroy other people's work. Push to a new branch.
    # A pattern under runs takes whole words, so +BRANCH, -uf and --force-with-lease=BRANCH need a condition.
    - name: force_push_too
      tool: *shell
      runs: ['git push']
      args: &line
        command: { type: string, default: '' }
        cmd: { type: string, default: '' }
      when: >-
        [args.command, args.cmd].exists(line,
          line.matches(r"\bpush\b[^;&|\n]*\s[\x22']?(\+\w|-[a-z]*f[a-z]*(\s|$)|--force-with-lease=)"))
      decision: deny
      message: *forced
    - name: discarding_work
      tool: *shell
      runs: ['git reset --hard', 'rm -rf', 'rm -fr', 'rm -Rf', 'rm -r -f']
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
      tool: [Write, Edit, write_file, edit_file, move_file, apply_patch]
      args:
        file_path: { type: string, default: '' }
        filePath: { type: string, default: '' }
        path: { type: string, default: '' }
        source: { type: string, default: '' }
        destination: { type: string, default: '' }
      when: >-
        [args.file_path, args.filePath, args.path, args.source, args.destination].exists(path,
          path.matches(r"(?i)(^|[/\\])\.env($|[./\\ ])") && !path.endsWith("/.env.example"))
      decision: deny
      message: &secrets People keep secrets in .env files, and edit them themselves.
    # Codex and opencode name the files inside the patch.
    - name: no_env_patches
      tool: apply_patch
      args:
        command: { type: string, default: '' }
        patchText: { type: string, default: '' }
      when: >-
        [args.command, args.patchText].exists(patch, patch.split(".env.example").exists(part,
          part.matches(r"(?im)^\s*\*\*\* (\w+ File|Move to): (.*[/\\ ])?\.env($|[.\s])")))
      decision: deny
      message: *secrets
    - name: env_files_by_shell
      tool: *shell
      args: *line
      when: >-
        [args.command, args.cmd].exists(line, line.split(".env.example").exists(part,
          part.matches(r"(?i)(^|[\s/<>=\x22'])\.env\b")))
      decision: ask
      message: This command may change or print a file of secrets.

guardrails:
  max_tool_calls: 1000
  max_repeats: 10
