import { buildConnector, type Dispatcher, EnvHttpProxyAgent, Pool } from 'undici';
import { describeError } from '../core/errors.js';
import { NotSentError } from './provider.js';

/** Whatever fails before a connection is ready, its tunnel and TLS handshake included, has sent nothing. */
function poolFor(origin: string | URL, options: Pool.Options): Pool {
  const connect = typeof options.connect === 'function' ? options.connect : buildConnector({});
  return new Pool(origin, {
    ...options,
    connect: (target, done) =>
      connect(target, (...result) =>
        result[0] ? done(new NotSentError(describeError(result[0])), null) : done(...result),
      ),
  });
}

function proxyIn(env: NodeJS.ProcessEnv): string {
  const given = (env.https_proxy || env.HTTPS_PROXY || '').trim();
  const address = given === '' || given.includes('://') ? given : `http://${given}`;
  if (address === '' || /^https?:$/.test(URL.parse(address)?.protocol ?? '')) return address;
  // The value is not shown, since it may hold a password.
  throw new NotSentError('HTTPS_PROXY is not an address such as http://proxy.example:3128');
}

/** The connections to providers. Those to an https address go through `HTTPS_PROXY`, unless `NO_PROXY` has the host. */
export function openConnections(env: NodeJS.ProcessEnv): Dispatcher {
  return new EnvHttpProxyAgent({
    httpProxy: '',
    httpsProxy: proxyIn(env),
    noProxy: env.no_proxy || env.NO_PROXY || '',
    factory: poolFor,
  });
}
