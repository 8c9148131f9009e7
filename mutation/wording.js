// Tells Stryker which code only explains a decision, so that its mutants are left out.
const NAMES = /^(message|reason|details|describe\w*|remedyFor|suggestion|howToRaise)$/;

const isProse = (text) => /\w[.,:]? | \w/.test(text);

function isWording(path) {
  const { node } = path;
  if (path.isStringLiteral()) return isProse(node.value);
  if (path.isTemplateLiteral()) return node.quasis.some(({ value }) => isProse(value.raw));
  if (path.isObjectProperty()) return NAMES.test(node.key.name ?? '');
  if (path.isVariableDeclarator() || path.isFunctionDeclaration()) return NAMES.test(node.id?.name ?? '');
  // The second argument of `refuse` is its message.
  return path.listKey === 'arguments' && path.key === 1 && path.parent.callee.name === 'refuse';
}

export const wording = { shouldIgnore: (path) => (isWording(path) ? 'It only words a message.' : undefined) };
