import * as z from 'zod';

export const headerNameSchema = z
  .string()
  .regex(/^[\w!#$%&'*+.^`|~-]+$/, { error: 'must be the name of a header, with no space or colon' });

export const holdsCredential = (name: string): boolean =>
  /^((proxy-)?authorization|(x-)?api-key|cookie)$/i.test(name);

/** Whether a header describes the connection or the body, and so is the gateway's own to set. */
export const framesRequest = (name: string): boolean =>
  /^(host|connection|keep-alive|upgrade|expect|te|(transfer|accept)-encoding|content-(length|type|encoding))$/i.test(
    name,
  );
