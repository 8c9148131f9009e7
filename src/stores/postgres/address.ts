import { StoreUnavailableError } from '../../engine/store.js';

export interface Address {
  readonly url: string;
  /** For messages: it has no password, and no parameters, which may hold one. */
  readonly name: string;
  readonly connectMilliseconds: number;
}

const CONNECT_SECONDS = 10;

export function addressOf(url: string): Address {
  // A later "@" means that a "/", "?" or "#" cut the password short, and the rest would be shown.
  if (!URL.canParse(url) || /^[^/]*\/\/[^/?#]*[/?#].*@/s.test(url)) {
    throw new StoreUnavailableError(
      'The store\'s URL cannot be read. Write postgres://USER:PASSWORD@HOST:PORT/DATABASE, and percent-encode any "@", "/", "?" or "#" inside a part.',
    );
  }
  const { protocol, username, host, pathname, searchParams } = new URL(url);
  const seconds = Number(searchParams.get('connect_timeout'));
  return {
    url,
    name: `${protocol}//${username && `${username}@`}${host}${pathname}`,
    connectMilliseconds: (seconds > 0 ? seconds : CONNECT_SECONDS) * 1000,
  };
}
