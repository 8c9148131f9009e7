import { listPhrases, PUBLISHED_STEPS } from './phrases.js';

const INTRODUCTION = `# Steps

Every phrase that \`holdpoint test\` understands, by example. This page is generated from the table that
registers them. Any phrase may follow \`Given\`, \`When\`, \`Then\`, \`And\` or \`But\`. Text goes in double or
single quotes, counts may have commas (\`150,000\`), and money starts with \`$\`.
`;

/** The text of docs/steps.md. */
export function stepReference(): string {
  const sections = Object.keys(PUBLISHED_STEPS).map((name) => {
    const examples = listPhrases().flatMap(({ capability, example }) => (capability === name ? example : []));
    return `## ${name}\n\n\`\`\`gherkin\n${examples.join('\n')}\n\`\`\`\n`;
  });
  return [INTRODUCTION, ...sections].join('\n');
}
