import { fileURLToPath } from 'node:url';
import ts from 'typescript';

/** A value, and the type from an official SDK that it should have. */
export interface Sample {
  type: string;
  value: unknown;
}

// It exists only in memory; its place here is what lets it import the SDKs.
const FILE = fileURLToPath(new URL('samples.ts', import.meta.url));
const PREAMBLE = [
  "import type OpenAI from 'openai';",
  "import type Anthropic from '@anthropic-ai/sdk';",
  // The SDK works out `output_text` by itself; the API does not send it.
  "type WireResponse = Omit<OpenAI.Responses.Response, 'output_text'>;",
  "type OnWire<E> = E extends { response: unknown } ? Omit<E, 'response'> & { response: WireResponse } : E;",
  'type WireResponseEvent = OnWire<OpenAI.Responses.ResponseStreamEvent>;',
].join(' ');

const OPTIONS: ts.CompilerOptions = {
  strict: true,
  noEmit: true,
  skipLibCheck: true,
  target: ts.ScriptTarget.ES2023,
  module: ts.ModuleKind.NodeNext,
  types: [],
};

/**
 * What TypeScript has against each sample. The SDKs' types are generated from the providers' API
 * descriptions, and a literal is also checked for fields that its type lacks.
 */
export function typeFaults(samples: Sample[]): Map<Sample, string> {
  const lines = samples.map(
    ({ type, value }, index) => `const s${index}: ${type} = ${JSON.stringify(value)};`,
  );
  const source = ts.createSourceFile(FILE, [PREAMBLE, ...lines].join('\n'), {
    languageVersion: ts.ScriptTarget.ES2023,
    impliedNodeFormat: ts.ModuleKind.ESNext,
  });
  const disk = ts.createCompilerHost(OPTIONS);
  const program = ts.createProgram([FILE], OPTIONS, {
    ...disk,
    getSourceFile: (name, ...rest) => (name === FILE ? source : disk.getSourceFile(name, ...rest)),
  });
  const faults = new Map<Sample, string>();
  for (const { start = 0, messageText } of ts.getPreEmitDiagnostics(program, source)) {
    const message = ts.flattenDiagnosticMessageText(messageText, '\n');
    const sample = samples[source.getLineAndCharacterOfPosition(start).line - 1];
    if (!sample) throw new Error(`The SDKs' types did not load: ${message}`);
    faults.set(sample, message);
  }
  return faults;
}
