import { readFileSync } from 'node:fs';
import { relative } from 'node:path';

export const wasTried = ({ status }) => !['Ignored', 'CompileError'].includes(status);

// Stryker's Cucumber runner reports a scenario that fails with a TypeError as a runtime error.
export const wasNoticed = ({ status }) => ['Killed', 'Timeout', 'RuntimeError'].includes(status);

const brief = (code) => code.replace(/\s+/g, ' ').slice(0, 100);

function codeAt({ fileName, location: { start, end } }) {
  const lines = readFileSync(fileName, 'utf8')
    .split('\n')
    .slice(start.line - 1, end.line);
  return lines
    .with(-1, lines.at(-1).slice(0, end.column - 1))
    .join(' ')
    .slice(start.column - 1);
}

/** Prints each mutant that is missed at once, so that a run which is stopped early is still of use. */
export function missesReporter() {
  let tried = 0;
  return {
    onMutantTested(mutant) {
      if (!wasTried(mutant)) return;
      tried++;
      if (wasNoticed(mutant)) return;
      const { fileName, location, status, replacement } = mutant;
      const place = `${relative('.', fileName)}:${location.start.line}`;
      console.log(`#${tried} ${status} ${place}  ${brief(codeAt(mutant))}  →  ${brief(replacement)}`);
    },
  };
}
