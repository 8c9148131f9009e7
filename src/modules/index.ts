// Every module that has records or events. The engine takes all that this file exports.
export { access } from './access/domain/module.js';
export { alerts } from './alerts/domain/module.js';
export { media } from './media/domain/module.js';
export { notify } from './notify/domain/module.js';
export { retention } from './retention/domain/module.js';
export { tasks } from './tasks/domain/module.js';
