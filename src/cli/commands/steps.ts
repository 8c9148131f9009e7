import type { Cli, CliCommand } from '../cli.js';
import type { Result } from '../result.js';

async function run(_cli: Cli, word?: string): Promise<Result> {
  const { listPhrases } = await import('../../testing/phrases.js');
  const phrases = listPhrases(word);
  const lines = phrases.flatMap(({ capability, keyword, phrase, example }, index) => [
    ...(capability === phrases[index - 1]?.capability ? [] : ['', capability]),
    `  ${keyword} ${phrase}`,
    ...(example === `${keyword} ${phrase}` ? [] : [`e.g. ${example}`.replace(/^/gm, '      ')]),
  ]);
  const none = `No phrase mentions "${word}". Leave the word out to see them all.`;
  return { json: phrases, text: phrases.length > 0 ? lines.slice(1) : [none] };
}

export const steps: CliCommand = {
  description: 'list the phrases that a scenario can use, each with an example',
  params: { '[word]': 'only the phrases that mention this' },
  run,
};
