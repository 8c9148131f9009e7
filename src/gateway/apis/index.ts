import type { HeaderMap } from '../provider.js';
import { anthropic } from './anthropic/index.js';
import type { ProviderApi } from './api.js';
import { openai } from './openai/index.js';

export const APIS: readonly ProviderApi[] = [openai, anthropic];

/** What most hosts and clients speak. */
export const USUAL_API = openai;

export const apiNamed = (name: string | undefined): ProviderApi =>
  APIS.find((api) => api.name === name) ?? USUAL_API;

/** The API whose errors the sender of a request expects. */
export const apiOf = (path: string, headers: HeaderMap): ProviderApi =>
  APIS.find((api) => api.isCalledBy?.(path, headers)) ?? USUAL_API;
