import type { Needs } from '../../core/routing/capabilities.js';
import { type Prompt, readPrompt } from './prompt.js';
import { TextLength } from '../tokens.js';

// The least that these take, so that a request that fits is never refused.
const TOKENS_PER_MESSAGE = 1;
const TOKENS_PER_IMAGE = 85;

export function promptNeeds({
  texts,
  messages,
  images,
  tools,
}: Prompt): Required<Pick<Needs, 'tool_calling' | 'vision' | 'length'>> {
  return {
    tool_calling: tools,
    vision: images > 0,
    length: new TextLength(texts, messages * TOKENS_PER_MESSAGE + images * TOKENS_PER_IMAGE),
  };
}

/** What the body of an OpenAI chat, OpenAI responses or Anthropic messages request needs of a model. */
export function requestNeeds(body: Readonly<Record<string, unknown>>): Needs {
  return promptNeeds(readPrompt(body));
}
