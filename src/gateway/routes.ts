import type { Endpoint } from './apis/api.js';
import { APIS } from './apis/index.js';
import { countTokens } from './count-tokens.js';
import type { Route } from './gateway.js';
import { forward } from './pipeline.js';

interface ServedRoute extends Route, Pick<Endpoint, 'refusalStream'> {
  readonly serve: typeof forward;
}

/** What may be posted below `/v1`. */
export const GATEWAY_ROUTES: readonly ServedRoute[] = APIS.flatMap((api) =>
  api.endpoints.flatMap((endpoint) => {
    const { path, counting, refusalStream } = endpoint;
    const route = { api, endpoint, path, refusalStream, serve: forward };
    return counting ? [route, { api, endpoint, path: counting.path, serve: countTokens }] : route;
  }),
);

export const routeAt = (path: string): ServedRoute | undefined =>
  GATEWAY_ROUTES.find((route) => path.endsWith(`/v1${route.path}`));
