import { hash } from 'node:crypto';
import { DEFAULT_LIMITS, type Limits } from '../../core/limits.js';
import { accept, type Outcome, refuse } from '../../core/refusal.js';
import { findJsonFault } from '../formats/json.js';
import { normalizeText, refuseText } from '../formats/syntax.js';
import { asEntry, type CatalogIndex } from './facts.js';
import { indexLiteLlm } from './litellm.js';
import { indexModelsDev } from './models-dev.js';

export interface Catalog extends CatalogIndex {
  readonly format: 'litellm' | 'models.dev';
  /** SHA-256 of its content, whatever the layout. */
  readonly digest: string;
}

export function parseCatalog(
  source: string,
  name: string,
  limits: Limits = DEFAULT_LIMITS,
): Outcome<Catalog> {
  const text = normalizeText(source);
  const remedy = "A catalog is LiteLLM's model_prices_and_context_window.json or models.dev's api.json.";
  if (text.trim() === '') return refuse('invalid_request', `${name} is empty. ${remedy}`);
  const fault = findJsonFault(text, limits);
  if (fault) return refuseText(name, text, fault);

  const data = asEntry(JSON.parse(text));
  const [liteLlm, modelsDev] = [indexLiteLlm(data), indexModelsDev(data)];
  if (liteLlm.size + modelsDev.size === 0)
    return refuse('invalid_request', `${name} lists no models. ${remedy}`);
  const digest = hash('sha256', JSON.stringify(data));
  // The majority decides, so that one odd entry cannot change how the rest are read.
  return accept(
    modelsDev.size > liteLlm.size
      ? { ...modelsDev, format: 'models.dev', digest }
      : { ...liteLlm, format: 'litellm', digest },
  );
}
