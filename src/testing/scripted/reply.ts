export interface ScriptedUsage {
  /** All input tokens, the cached ones included. For a transcription, seconds. */
  input: number;
  output: number;
  cached?: number;
}

export interface ScriptedReply {
  /** Serve only a request for this model id. */
  model?: string;
  /** What the model says or, with `status`, the error's message. */
  text?: string;
  /** Arguments given as a string are sent as they are, valid JSON or not. */
  tools?: { name: string; arguments: object | string }[];
  /** Default: 10 in and 5 out. With null, none is reported. */
  usage?: ScriptedUsage | null;
  /** From 400 up, the reply is an error in the shape of the API that was called. */
  status?: number;
  headers?: Record<string, string>;
  /** The exact body; it is labelled as an event stream if the request streams. */
  raw?: string;
  /** Write the body in packets of this size. */
  packetBytes?: number;
  /** Wait before the status line (`start`), or half way through the body (`middle`). */
  pause?: { at: 'start' | 'middle'; until: Promise<unknown> };
  /** Destroy the socket at that point, after any pause there. */
  cut?: 'start' | 'middle';
}
