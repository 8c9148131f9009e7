/** Why a rule cannot be evaluated. Its message reaches the audit trail, so it never quotes an argument. */
export class RuleError extends Error {}
