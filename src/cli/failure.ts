import type { ConfigurationError, Environment } from '../policy/configuration.js';
import { describeError } from '../core/errors.js';
import type { Outcome, Refusal, RefusalCode } from '../core/refusal.js';
import { EXIT, type ExitStatus, failed, type Failure, type Result } from './result.js';

/** Ends a command early, from any depth. */
export class CommandFailure extends Error {
  override readonly name = 'CommandFailure';
  readonly status: ExitStatus;
  readonly failure: Failure;

  constructor(status: ExitStatus, failure: Failure) {
    super(failure.message);
    this.status = status;
    this.failure = failure;
  }
}

const BAD_INPUT: ReadonlySet<RefusalCode> = new Set(['invalid_request', 'too_large']);

export function refusal(error: Refusal): CommandFailure {
  return new CommandFailure(BAD_INPUT.has(error.code) ? EXIT.badInput : EXIT.refused, error);
}

export function badInput(message: string): CommandFailure {
  return refusal({ code: 'invalid_request', message });
}

export function outage(code: string, message: string): CommandFailure {
  return new CommandFailure(EXIT.outage, { code, message });
}

/** The value of an outcome. A refusal ends the command with the status that fits it. */
export function accepted<T>(outcome: Outcome<T>): T {
  if (outcome.ok) return outcome.value;
  throw refusal(outcome.error);
}

const WRONG_PATH = new Set(['EACCES', 'EEXIST', 'EISDIR', 'ELOOP', 'ENAMETOOLONG', 'ENOTDIR', 'EPERM']);

/** A bad path is bad input; a full or failing disk is an outage. */
export function cannotWrite(name: string, cause: unknown): CommandFailure {
  const start = `${name} cannot be written: ${describeError(cause)}.`;
  return WRONG_PATH.has((cause as NodeJS.ErrnoException).code ?? '')
    ? badInput(`${start} Check the path and its permissions.`)
    : outage('write_failed', `${start} Check the disk and its free space.`);
}

export function describeBug(error: unknown, env: Environment): string {
  const start = `Holdpoint failed unexpectedly: ${describeError(error)}`;
  if (env.HOLDPOINT_DEBUG && error instanceof Error) return `${start}\n${error.stack}`;
  return `${start}\nRun the command again with HOLDPOINT_DEBUG=1, and report what it prints.`;
}

// Errors are matched by name, because importing their classes would load most of the program at every start.
const OUTAGES = ['StoreUnavailableError', 'ArchiveError', 'MediaToolError'];

export function failureOf(error: unknown, env: Environment): Result {
  if (error instanceof CommandFailure) return failed(error.status, error.failure);
  const { name, code, message, diagnostics } = Object(error) as ConfigurationError;
  if (name === 'ConfigurationError')
    return failed(EXIT.badInput, { code, message, ...(diagnostics.length > 0 && { faults: diagnostics }) });
  if (OUTAGES.includes(name)) return failed(EXIT.outage, { code, message });
  return failed(EXIT.outage, { code: 'internal_error', message: describeBug(error, env) });
}
