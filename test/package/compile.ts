import { join } from 'node:path';
import ts from 'typescript';
import type { Consumer } from './consumer.js';

/**
 * Compiles a file of the project, and gives the errors in it and in Holdpoint's declarations. With `skipLibCheck`
 * a type from one of our development packages would silently be `any`; checking every package takes most of a minute.
 */
export function compile({ folder }: Consumer, name: string): string {
  const options = { module: ts.ModuleKind.NodeNext, strict: true, types: ['node'] };
  const host = { ...ts.createCompilerHost(options), getCurrentDirectory: () => folder };
  const program = ts.createProgram([join(folder, name)], options, host);
  const source = program.getSourceFile(join(folder, name));
  const ours = program
    .getSourceFiles()
    .filter(({ fileName }) => fileName.includes('/node_modules/holdpoint/dist/'));
  const errors = [source, ...ours].flatMap((file) => program.getSemanticDiagnostics(file));
  program.emit(source);
  return ts.formatDiagnostics([...program.getGlobalDiagnostics(), ...errors], host);
}
