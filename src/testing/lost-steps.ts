import type { Background, Examples, Feature, Rule, Scenario } from '@cucumber/messages';

type Section = Feature | Rule | Background | Scenario | Examples;

function innerSections(section: Section): readonly Section[] {
  if ('examples' in section) return section.examples;
  if (!('children' in section)) return [];
  return section.children.flatMap(
    (child) => ('rule' in child && child.rule) || (child.background ?? child.scenario ?? []),
  );
}

/**
 * What would be passed over without a word. Gherkin takes a line with a mistyped keyword for prose, and
 * an outline with no rows for nothing at all, so the scenario would pass or vanish unchecked.
 */
export function findLostSteps(file: string, section: Section, isStep: (text: string) => boolean): string[] {
  const place = `${file}:${section.location.line}`;
  const lost = section.description
    .split('\n')
    .map((line) => line.trim())
    .find((line) => isStep(line) || isStep(line.replace(/^\S+\s+/, '')));
  const rowless =
    'examples' in section &&
    section.examples.length > 0 &&
    section.examples.every(({ tableBody }) => tableBody.length === 0);
  return [
    ...(lost === undefined
      ? []
      : [
          `Below ${place}, "${lost}" was read as prose and never ran. Check the spelling and capital of its keyword, and of the heading above it.`,
        ]),
    ...(rowless ? [`${place}: "${section.name}" has no row under Examples, so it never ran. Add one.`] : []),
    ...innerSections(section).flatMap((inner) => findLostSteps(file, inner, isStep)),
  ];
}
