// The declarations that each entry point exports, and every one of ours that those mention.
import { join, relative } from 'node:path';
import ts from 'typescript';
import { readJson } from './files.js';
import { ROOT } from './processes.js';

const DIST = join(ROOT, 'dist');
const printer = ts.createPrinter({ removeComments: true });

function entryPoints() {
  const { name, exports } = readJson('package.json');
  return Object.entries(exports).flatMap(([path, { types }]) =>
    types ? { name: name + path.slice(1), file: join(ROOT, types) } : [],
  );
}

const isOurs = (node) => !relative(DIST, node.getSourceFile().fileName).startsWith('..');
const statementOf = (node) => (ts.isVariableDeclaration(node) ? node.parent.parent : node);
const isTopLevel = (node) => node.parent !== undefined && ts.isSourceFile(node.parent);

/** Without paths or comments, so that moving or describing a type changes nothing. */
function print(node) {
  return printer
    .printNode(ts.EmitHint.Unspecified, node, node.getSourceFile())
    .replace(/^(export )?(declare )?/, '')
    .replace(/import\("\.[^"]*"\)\./g, '');
}

function declarations() {
  const entries = entryPoints();
  const options = { module: ts.ModuleKind.NodeNext, types: [], noLib: true };
  const program = ts.createProgram(
    entries.map(({ file }) => file),
    options,
  );
  const checker = program.getTypeChecker();
  const reached = new Set();

  function reach(symbol) {
    const target = symbol.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol;
    for (const statement of (target.declarations ?? []).map(statementOf)) {
      if (!isTopLevel(statement) || !isOurs(statement) || reached.has(statement)) continue;
      reached.add(statement);
      visit(statement);
    }
  }
  function visit(node) {
    const symbol = ts.isIdentifier(node) && checker.getSymbolAtLocation(node);
    if (symbol) reach(symbol);
    ts.forEachChild(node, visit);
  }

  const lists = entries.map(({ name, file }) => {
    const exported = checker.getExportsOfModule(checker.getSymbolAtLocation(program.getSourceFile(file)));
    exported.forEach(reach);
    return [`// import … from '${name}'`, ...exported.map((symbol) => symbol.name).sort()].join('\n');
  });
  const nameOf = (node) => (node.name ?? node.declarationList.declarations[0].name).text;
  const printed = [...reached]
    .map((node) => [nameOf(node), print(node)].join('\0'))
    .sort()
    .map((keyed) => keyed.split('\0')[1]);
  return [...lists, '// Those, and the types that they expose', ...printed].join('\n\n');
}

const HEADING = '// Written by "npm run api". A change here is a change to what users depend on.';

export const REPORT_FILE = join(ROOT, 'api', 'library.txt');

/** What that file should hold, by the build in dist/. */
export const apiReport = () => `${HEADING}\n\n${declarations()}\n`;
