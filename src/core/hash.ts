import { hash } from 'node:crypto';
import { canonicalJson } from './json.js';

export function sha256(text: string): string {
  return hash('sha256', text);
}

/** The same for equal values, whatever the order of their keys. */
export function fingerprintOf(value: unknown): string {
  return sha256(canonicalJson(value));
}
