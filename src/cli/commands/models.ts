import type { AddCommand } from '../cli.js';
import { addModelsList } from './models-list.js';
import { addModelsPull } from './models-pull.js';

export const addModels: AddCommand = (program, action) => {
  const models = program.command('models').description('list the known models, or download a catalog');
  addModelsList(models, action);
  addModelsPull(models, action);
};
