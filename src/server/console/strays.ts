import type { FastifyRequest } from 'fastify';
import type { WireError } from '../../gateway/apis/errors.js';
import type { HttpReply } from '../replies.js';
import { refusalPage } from './layout.js';

const NO_PAGE: WireError = { code: 'not_found', message: 'There is no page at this address.' };

/** A refusal outside the console as a page, if a person's browser asked. Programs keep their JSON. */
export function pageForBrowser(
  { headers, url, is404 }: FastifyRequest,
  error: WireError,
): HttpReply | undefined {
  // Some HTTP libraries accept text/html by default, so that alone does not count on the gateway's routes.
  const isBrowser =
    headers['sec-fetch-dest'] === 'document' ||
    (headers.accept?.includes('text/html') && !/^\/(v1\/|rpc|ingest)/.test(url));
  return isBrowser ? refusalPage(is404 ? NO_PAGE : error) : undefined;
}
