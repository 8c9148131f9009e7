import { createHmac, hash, timingSafeEqual } from 'node:crypto';
import { SIGN_IN_SECONDS } from '../../modules/access/sign-in.js';
import type { HeaderMap } from '../../gateway/provider.js';

const COOKIE = 'holdpoint_console';
const SECRET = new RegExp(`(?:^|; *)${COOKIE}=([\\w-]+)(?:;|$)`);

export function secretIn({ cookie = '' }: HeaderMap): string | undefined {
  return SECRET.exec(cookie)?.[1];
}

/** Without a secret, it removes the cookie. */
export function cookieFor(headers: HeaderMap, secret?: string): string {
  // Believing these headers is safe: a false one only makes the sender's own cookie stricter.
  const secure = [headers['x-forwarded-proto'], headers.origin].some((each) => each?.startsWith('https'));
  const seconds = secret === undefined ? 0 : SIGN_IN_SECONDS;
  return `${COOKIE}=${secret ?? ''}; Max-Age=${seconds}; Path=/; HttpOnly; SameSite=Strict${secure ? '; Secure' : ''}`;
}

/** The CSRF token. It derives from the credential, so every server agrees on it and the store does not reveal it. */
export function formToken(credential: string): string {
  return createHmac('sha256', credential).update('console form').digest('base64url');
}

export function sameToken(sent: string, expected: string): boolean {
  return timingSafeEqual(hash('sha256', sent, 'buffer'), hash('sha256', expected, 'buffer'));
}

/** SameSite alone would let in another port or subdomain. A client that sends neither header is no browser. */
export function isFromElsewhere({ 'sec-fetch-site': site, origin, host }: HeaderMap): boolean {
  if (site !== undefined) return site !== 'same-origin';
  return origin !== undefined && !(URL.canParse(origin) && new URL(origin).host === host);
}
