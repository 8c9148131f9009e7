import type { Readable, Writable } from 'node:stream';
import type { Command } from 'commander';
import type { Environment } from '../policy/configuration.js';
import type { Result } from './result.js';

/** All that the CLI knows of its process, so that a test can stand in for it. */
export interface ProcessContext {
  readonly stdin: Readable;
  readonly stdout: Writable;
  readonly stderr: Writable;
  readonly cwd: string;
  readonly env: Environment;
}

/** What a command is given: its process context and the options that every command takes. */
export interface Cli extends ProcessContext {
  /** As it was typed, for messages. */
  readonly policyName: string;
  /** Absolute. */
  readonly policyFile: string;
  readonly store: string | undefined;
  readonly json: boolean;
}

/** Makes a commander action of a handler, which gets the command's arguments and then its options. */
export type ActionFactory = <Arguments extends unknown[]>(
  handler: (cli: Cli, ...parsed: Arguments) => Result | Promise<Result>,
) => (...parsed: Arguments) => Promise<void>;

/** Every command's file is loaded at each start, so it imports what is heavy inside its handler. */
export type AddCommand = (program: Command, action: ActionFactory) => void;
