import type { FastifyError, FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import { accept, type Outcome } from '../../core/refusal.js';
import { operatorOfKey, operatorOfSecret, signIn, signOut } from '../../engine/access/keys.js';
import type { Context } from '../../engine/context.js';
import { stopPlan } from '../../engine/plans/plans.js';
import { answerApproval } from '../../engine/tools/approvals.js';
import type { WireError } from '../../gateway/formats/errors.js';
import type { HeaderMap } from '../../gateway/provider.js';
import { describeFailure, type HttpReply } from '../replies.js';
import { cookieFor, formToken, isFromElsewhere, sameToken, secretIn } from './credentials.js';
import { pageReply, redirect, refusalPage, signInPage } from './layout.js';
import { showApproval } from './pages/approvals.js';
import { showBudgets } from './pages/budgets.js';
import { showHome } from './pages/home.js';
import { confirmStop, showPlan, showPlans } from './pages/plans.js';
import { showSpend } from './pages/spend.js';
import { showTasks } from './pages/tasks.js';
import { idIn, type PathName, PATHS, type Show, urlOf, type Visit } from './visit.js';

/** Runs a use case as the operator, and gives the address that shows its result. */
type Act = (visit: Visit) => Promise<Outcome<string>>;

function answer(verdict: 'granted' | 'denied'): Act {
  return async (visit) => {
    const answered = await answerApproval(visit.context, verdict, { id: idIn(visit) });
    return answered.ok ? accept(urlOf('home', { answered: answered.value.id })) : answered;
  };
}

const stop: Act = async (visit) => {
  const stopped = await stopPlan(visit.context, idIn(visit));
  return stopped.ok ? accept(urlOf('plan', { id: stopped.value.id })) : stopped;
};

export interface ConsoleHost {
  readonly context: () => Context;
  readonly keyOf: (request: FastifyRequest) => string | undefined;
  readonly respond: (request: FastifyRequest, reply: FastifyReply, answer: HttpReply) => Promise<void>;
  readonly logFailure: (error: unknown) => void;
}

type Handle = (request: FastifyRequest, headers: HeaderMap) => Promise<HttpReply>;

const PAGES: readonly (readonly [PathName, Show])[] = [
  ['home', showHome],
  ['approval', showApproval],
  ['plans', showPlans],
  ['plan', showPlan],
  ['stop', confirmStop],
  ['budgets', showBudgets],
  ['spend', showSpend],
  ['tasks', showTasks],
];

const ACTIONS: readonly (readonly [PathName, Act])[] = [
  ['grant', answer('granted')],
  ['deny', answer('denied')],
  ['stop', stop],
];

// A form is read before its sender is known, so it must be small.
const FORM_BYTES = 8192;

const UNREADABLE: WireError = { code: 'invalid_request', message: 'The form is too large, or unreadable.' };
const FORGED: WireError = {
  code: 'forbidden',
  message:
    'Nothing was changed: the form came from another site, or from an earlier sign-in. Open the console and try again.',
};

function fieldsOf({ method, url, body }: FastifyRequest): URLSearchParams {
  if (method === 'POST') return new URLSearchParams(Buffer.isBuffer(body) ? body.toString() : '');
  return new URLSearchParams(/\?.*/.exec(url)?.[0]);
}

/** The cookie is read here and nowhere else, so it gives access to the console only. */
export function addConsole(app: FastifyInstance, { context, keyOf, respond, logFailure }: ConsoleHost): void {
  function route(method: 'GET' | 'POST', place: PathName, handle: Handle): void {
    app.route({
      method,
      url: PATHS[place],
      config: { ownAccess: true },
      bodyLimit: FORM_BYTES,
      async handler(request, reply) {
        const headers = request.headers as HeaderMap;
        const forged = method === 'POST' && isFromElsewhere(headers);
        return respond(request, reply, forged ? refusalPage(FORGED) : await handle(request, headers));
      },
      errorHandler(error: FastifyError, request, reply) {
        const ours = (error.statusCode ?? 500) >= 500;
        if (ours) logFailure(error);
        void respond(request, reply, refusalPage(ours ? describeFailure(error) : UNREADABLE));
      },
    });
  }

  const asOperator =
    (handle: (visit: Visit, headers: HeaderMap) => Promise<HttpReply>): Handle =>
    async (request, headers) => {
      const secret = secretIn(headers);
      // A proxy in front may send a bearer token of its own, which must not hide the cookie.
      const sent = keyOf(request);
      const key = secret === undefined || sent?.startsWith('hp_') ? sent : undefined;
      const credential = key ?? secret;
      if (credential === undefined) return signInPage();
      const operator = await (key === undefined ? operatorOfSecret : operatorOfKey)(context(), credential);
      if (!operator.ok) return signInPage(operator.error);
      request.caller = operator.value;
      const [fields, token] = [fieldsOf(request), formToken(credential)];
      const visit = { context: { ...context(), caller: operator.value }, fields, token };
      const forged = request.method === 'POST' && !sameToken(fields.get('token') ?? '', token);
      return forged ? refusalPage(FORGED, visit) : handle(visit, headers);
    };

  for (const [place, show] of PAGES) {
    const handle = asOperator(async (visit) => {
      const screen = await show(visit);
      return screen.ok ? pageReply(screen.value, visit, place) : refusalPage(screen.error, visit);
    });
    route('GET', place, handle);
  }

  for (const [place, act] of ACTIONS) {
    const handle = asOperator(async (visit) => {
      const result = await act(visit);
      return result.ok ? redirect(result.value) : refusalPage(result.error, visit);
    });
    route('POST', place, handle);
  }

  app.get('/console', { config: { ownAccess: true } }, (request, reply) =>
    respond(request, reply, redirect(PATHS.home)),
  );
  // A refused sign-in leaves this address in the browser.
  route('GET', 'signIn', () => Promise.resolve(redirect(PATHS.home)));
  route('POST', 'signIn', async (request, headers) => {
    const secret = await signIn(context(), fieldsOf(request).get('key')?.trim() ?? '');
    return secret.ok ? redirect(PATHS.home, cookieFor(headers, secret.value)) : signInPage(secret.error);
  });

  const leave = asOperator(async (visit, headers) => {
    await signOut(visit.context, secretIn(headers) ?? '');
    return redirect(PATHS.home, cookieFor(headers));
  });
  route('POST', 'signOut', leave);
}
