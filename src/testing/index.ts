export { type Driver, type DriverSetup, engineDriver } from './driver.js';
export { listPhrases, type Phrase } from './phrases.js';
export { type Cucumber, type RegisteredSteps, registerSteps, type StepOptions } from './register.js';
export type { Scenario } from './scenario.js';
