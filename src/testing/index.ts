export { type Driver, type DriverSetup, engineDriver } from './driver.js';
export type { MediaRun } from './media/process.js';
export { type RegisteredSteps, runAgent, runStep, scenarioOf } from './own-steps.js';
export type { AgentClient } from './real-agent.js';
export { listPhrases, type Phrase } from './phrases.js';
export { type Cucumber, registerSteps, type StepOptions } from './register.js';
export type { Scenario } from './scenario.js';
export { type ScriptedProvider, type ScriptedReply, startScriptedProvider } from './scripted/provider.js';
