import { createProgram } from '../../dist/cli/program.js';

function details({ mandatory, argChoices, defaultValue }) {
  const parts = [
    mandatory && 'required',
    argChoices && `one of ${argChoices.join(', ')}`,
    defaultValue !== undefined && `default ${JSON.stringify(defaultValue)}`,
  ].filter(Boolean);
  return parts.length > 0 ? `  (${parts.join('; ')})` : '';
}

function describeArgument(argument) {
  const name = argument.name() + (argument.variadic ? '...' : '');
  return `  ${argument.required ? `<${name}>` : `[${name}]`}${details(argument)}`;
}

function describe(command, parents) {
  const path = [...parents, command.name()];
  const own = [
    path.join(' '),
    ...command.registeredArguments.map(describeArgument),
    ...command.options.map((option) => `  ${option.flags}${details(option)}`),
  ];
  return [own.join('\n'), ...command.commands.flatMap((child) => describe(child, path))];
}

export function cliReport() {
  return describe(createProgram({}, {}), []).join('\n\n');
}
