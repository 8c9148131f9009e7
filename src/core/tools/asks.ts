/** A provider's question whether it may make a call to a hosted server. A later request answers it. */
export interface ProviderAsk {
  readonly id: string;
  /** The id by which a request carries on from the reply that asked. */
  readonly reply?: string;
  /** The id of the call, once the provider has made it. */
  readonly ran_as?: string;
}

export interface AllowedAsk extends ProviderAsk {
  readonly name: string;
  readonly fingerprint: string;
}
