// Each module adds its own types to these interfaces, with `declare module`. The core never reads them by name.

/** The type of each kind of record that a module keeps. */
export interface ModuleRecords {}

/** Each module's events, as a union under the module's name. */
export interface ModuleEvents {}

/** The sections of a policy that modules read. */
export interface ModuleSettings {}

export type ModuleEvent = ModuleEvents[keyof ModuleEvents];
