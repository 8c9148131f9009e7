// A transpiler for ts-node: its own swc transpiler, with each file's output kept until the file changes.
const { hash } = require('node:crypto');
const { mkdirSync, readFileSync, renameSync, writeFileSync } = require('node:fs');
const { join } = require('node:path');

const FOLDER = join(__dirname, '..', 'node_modules', '.cache', 'ts-node');

function readEntry(file) {
  try {
    return JSON.parse(readFileSync(file, 'utf8'));
  } catch {
    return undefined;
  }
}

/** Written whole, since test processes run side by side. */
function writeEntry(file, entry) {
  mkdirSync(FOLDER, { recursive: true });
  writeFileSync(`${file}.${process.pid}`, JSON.stringify(entry));
  renameSync(`${file}.${process.pid}`, file);
}

/** ts-node appends the map to the code on every load, and a stack trace needs no copy of the source. */
function withLeanMap({ outputText, sourceMapText }) {
  return {
    outputText,
    sourceMapText: JSON.stringify({ ...JSON.parse(sourceMapText), sourcesContent: undefined }),
  };
}

exports.create = (options) => {
  const versions = ['@swc/core', 'ts-node'].map((name) => require(`${name}/package.json`).version);
  const settings = JSON.stringify([versions, options.service.config.options, options.nodeModuleEmitKind]);
  let swc;
  return {
    transpile(source, { fileName }) {
      const file = join(FOLDER, hash('sha1', settings + fileName));
      const digest = hash('sha1', source);
      const kept = readEntry(file);
      if (kept?.digest === digest) return kept.output;
      swc ??= require('ts-node/transpilers/swc').create(options);
      const output = withLeanMap(swc.transpile(source, { fileName }));
      writeEntry(file, { digest, output });
      return output;
    },
  };
};
