import { defineParameterType } from '@cucumber/cucumber';
import { requestFor } from '../test/server/support/requests.js';
import { eventually } from '../test/server/support/waiting.js';
import { fieldsIn } from './site.js';

defineParameterType({
  name: 'request',
  regexp:
    /an? (streamed )?(chat|responses|messages|embeddings|image|transcription) request to "([^"]*)"(?: with "([^"]*)")?/,
  async transformer(streamed, api, model, typed) {
    return requestFor(api, model, { ...(streamed && { stream: true }), ...(await fieldsIn(this, typed)) });
  },
});

// The last part of a step, which may be left out: `with "name: ann, role: agent"`.
defineParameterType({
  name: 'with-fields',
  regexp: /(?: with "[^"]*")?/,
  useForSnippets: false,
  transformer(words) {
    return fieldsIn(this, words?.split('"')[1]);
  },
});

// A check is made once. With "soon" it is repeated until it holds, for what a request under way has yet to bring.
defineParameterType({
  name: 'soon',
  regexp: /(?: soon)?/,
  useForSnippets: false,
  transformer: (word) => (word ? eventually : (check) => check()),
});
