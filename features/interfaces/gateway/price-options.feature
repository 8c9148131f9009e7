@interface
Feature: Nothing in a request gets past the hold
  A request can name more models, or ask for something that costs more. Each is admitted and held like the rest.
  Here 10,000 tokens out cost $0.10 on "atlas" and "sonata", and $1.00 on "grand" and "opera".

  Background:
    Given a gateway in front of scripted providers
    And the policy says:
      """
      models:
        atlas:
          provider: main
          max_output_tokens: 50000
          price: { input: 0, output: 10, per_search: 0.01, service_tiers: { priority: { input: 0, output: 20 } } }
        sonata:
          provider: claude
          max_output_tokens: 50000
          price: { input: 0, output: 10, per_search: 0.01, speeds: { fast: 6 }, regions: { us: 1.1 } }
        grand: { provider: main, id: vendor/grand, max_output_tokens: 20000, price: { input: 0, output: 100 } }
        opera: { provider: claude, max_output_tokens: 20000, price: { input: 0, output: 100 } }
        reader: { provider: claude, context_tokens: 100000, price: { input: 10, output: 0 } }
        painter: { provider: main, price: { input: 0, output: 10, output_image: 30 } }
        sketcher: { provider: main, price: { per_image: 0.04, images: { hd/1024x1024: 0.08 } } }
        vague: { provider: main, price: { input: 0, output: 1 } }
      """

  Rule: The hold covers every model and option that the request names

    Scenario Outline: <what>
      Given a plan that may spend $3.00
      And "<provider>" will reply with "pause: start"
      When the agent starts a <api> request to "<model>" with "max_tokens: 10000, <fields>"
      Then the plan holds <held>

      Examples:
        | what                          | api      | provider | model  | fields                                                   | held  |
        | The dearest model of a list   | chat     | main     | atlas  | models: [grand]                                          | $1.00 |
        | A fallback beside the first   | messages | claude   | sonata | fallbacks: [{ model: opera }]                            | $1.10 |
        | A fallback with its own limit | messages | claude   | sonata | fallbacks: [{ model: opera, max_tokens: 20000 }]         | $2.10 |
        | Each use of an advisor        | messages | claude   | sonata | tools: [{ model: opera, max_tokens: 2000, max_uses: 3 }] | $0.70 |
        | The priority tier             | chat     | main     | atlas  | service_tier: priority                                   | $0.20 |
        | Fast mode                     | messages | claude   | sonata | speed: fast                                              | $0.60 |
        | A region                      | messages | claude   | sonata | inference_geo: us                                        | $0.11 |
        | Answers that are thrown away  | chat     | main     | atlas  | best_of: 4                                               | $0.40 |
        | Each search                   | messages | claude   | sonata | tools: [{ type: web_search_20250305, max_uses: 5 }]      | $0.15 |
        | A thread at the provider      | messages | claude   | reader | thread: { type: continue }                               | $1.00 |
        | A cache that lives an hour    | messages | claude   | reader | thread: { type: continue }, cache_control: { ttl: 1h }   | $2.00 |

    Example: A tool that the client runs adds only its definition
      Given a plan that may spend $3.00
      And "claude" will reply with "pause: start"
      When the agent starts a messages request to "reader" with "tools: [{ type: computer_20251124, name: computer }]"
      Then the plan holds $0.0363

  Rule: A further model is admitted like the request's own

    Example: It is sent under its id
      When the agent sends a chat request to "atlas" with "models: [grand]"
      Then the request to "main" contains '"models":["vendor/grand"]'

    Scenario Outline: <what>
      When the agent sends a chat request to "atlas" with "models: <models>"
      Then the request is refused with <status> "<code>"
      And the providers got 0 requests

      Examples:
        | what                        | models     | status | code            |
        | The policy does not know it | [stranger] | 404    | unknown_model   |
        | It is another provider's    | [opera]    | 404    | unknown_model   |
        | The list is something else  | grand      | 400    | invalid_request |
        | An entry is something else  | [{ a: 1 }] | 400    | invalid_request |

    Example: A guarded model needs consent
      Given the policy says:
        """
        guards: { cost: { output_above: 50 } }
        """
      When the agent sends a chat request to "atlas" with "models: [vendor/grand]"
      Then the request is refused with 403 "consent_required"
      And the providers got 0 requests

    Scenario Outline: A model rule refuses <what>
      Given the policy says:
        """
        model_rules: [{ name: no_opera, require: 'model.name != "opera"' }]
        """
      When the agent sends a messages request to "sonata" with "<fields>"
      Then the request is refused with 403 "model_forbidden"
      And the providers got 0 requests

      Examples:
        | what                     | fields                                            |
        | a fallback               | fallbacks: [{ model: opera }]                     |
        | an advisor               | tools: [{ type: advisor_20260301, model: opera }] |
        | the provider's own picks | fallbacks: default                                |

  Rule: A tool that is defined inside the conversation counts like one under "tools"

    Scenario Outline: A model rule refuses an advisor in <place>
      Given the policy says:
        """
        model_rules: [{ name: no_opera, require: 'model.name != "opera"' }]
        """
      When the agent sends a messages request to "sonata" with "messages: [{ role: system, content: [<block>] }]"
      Then the request is refused with 403 "model_forbidden"
      And the providers got 0 requests

      Examples:
        | place           | block                                                                            |
        | a tool_addition | { type: tool_addition, tool: { definition: { model: opera } } }                  |
        | a compaction    | { type: compaction, tool_changes: [{ tool: { definition: { model: opera } } }] } |

    Example: Its model is sent under its id
      When the agent sends a responses request to "atlas" with "input: [{ type: additional_tools, tools: [{ type: image_generation, model: grand }] }]"
      Then the request to "main" contains '"model":"vendor/grand"'

    Example: Its searches are held
      Given a plan that may spend $3.00
      And "main" will reply with "pause: start"
      When the agent starts a responses request to "atlas" with "max_output_tokens: 10000, input: [{ type: additional_tools, tools: [{ type: web_search }] }]"
      Then the plan holds $0.20

    Example: A hosted one is held as the whole window
      Given a plan that may spend $0.99
      When the agent sends a messages request to "reader" with "messages: [{ role: system, content: [{ type: tool_addition, tool: { definition: { type: web_fetch_20250910 } } }] }]"
      Then the request is refused with 402 "budget_exhausted"

    Example: One that draws is refused under an image cap
      Given the policy says:
        """
        guardrails: { call_caps: { image: 1 } }
        """
      When the agent sends a responses request to "atlas" with "input: [{ type: additional_tools, tools: [{ type: image_generation }] }]"
      Then the request is refused with 403 "call_cap"

  Rule: Under a money limit, an option with no known price is refused

    Scenario Outline: <fields>
      Given a plan that may spend $3.00
      When the agent sends an <api> request to "<model>" with "<fields>"
      Then the request is refused with 402 "price_unknown"
      And the reply contains "<remedy>"
      And the providers got 0 requests

      Examples:
        | api      | model    | fields                       | remedy                 |
        | chat     | grand    | service_tier: priority       | service_tiers.priority |
        | messages | opera    | speed: fast                  | speeds.fast            |
        | messages | opera    | inference_geo: us            | regions.us             |
        | chat     | grand    | modalities: [text, audio]    | output_audio           |
        | chat     | grand    | modalities: [text, image]    | per_image              |
        | chat     | grand    | web_search_options: {}       | per_search             |
        | image    | sketcher | quality: hd, size: 1792x1024 | images.hd/1792x1024    |
        | messages | sonata   | fallbacks: default           | Name each of them      |

    Example: A search tool that is only offered passes, and a search that it makes is an estimate
      Given a plan that may spend $3.00
      And "main" will reply, sending:
        """
        {"output": [{"type": "web_search_call", "action": {"type": "search"}}], "usage": {"input_tokens": 5, "output_tokens": 5}}
        """
      When the agent sends a responses request to "grand" with "tools: [{ type: web_search }]"
      Then the reply comes from "grand"
      And the latest charge is marked as estimated

    Example: OpenRouter's search tool needs no fee, as the reply states what it cost
      Given a plan that may spend $3.00
      When the agent sends a chat request to "grand" with "tools: [{ type: 'openrouter:web_search' }]"
      Then the reply comes from "grand"

    Example: With no money limit it goes through
      When the agent sends a chat request to "grand" with "service_tier: priority"
      Then the reply comes from "grand"
      And the reply's headers have:
        | x-holdpoint-cost-estimated | "true" |

  Rule: Images that are made through chat count against the image cap

    Background:
      Given the policy says:
        """
        guardrails: { call_caps: { image: 1 } }
        """
      And "main" will reply, sending:
        """
        { "choices": [{ "message": { "images": [{}] } }], "usage": { "prompt_tokens": 1, "completion_tokens": 1290 } }
        """
      And the agent has sent a chat request to "painter" with "modalities: [text, image]"

    Example: The next image is refused
      When the agent sends a chat request to "painter" with "modalities: [text, image]"
      Then the request is refused with 403 "call_cap"

    Example: Text still goes through
      When the agent sends a chat request to "painter" with "modalities: [text]"
      Then the reply comes from "painter"

  Rule: What the gateway adds to a request is what the provider takes

    Example: A provider that reads only max_tokens, and takes no stream_options
      Given the policy says:
        """
        providers: { main: { output_limit_key: max_tokens, stream_usage: false } }
        """
      And a plan that may spend $1.00
      When the agent sends a streamed chat request to "grand"
      Then the request to "main" has:
        | body.max_tokens            | 10000  |
        | body.max_completion_tokens | absent |
        | body.stream_options        | absent |

    Example: The caller's limit is repeated under the key that the provider reads
      Given the policy says:
        """
        providers: { main: { output_limit_key: max_tokens } }
        """
      When the agent sends a chat request to "grand" with "max_completion_tokens: 500"
      Then the request to "main" has:
        | body.max_tokens | 500 |

    Example: A model with no known maximum gets a limit that any model takes
      Given a plan that may spend $3.00
      When the agent sends a chat request to "vague"
      Then the request to "main" has:
        | body.max_completion_tokens | 4096 |
