@interface
Feature: The engine's other use cases over RPC
  The capability features run through these methods too. What is left to say is their shape on the wire.

  Background:
    Given a gateway in front of scripted providers
    And the policy says:
      """
      models:
        atlas: { provider: main, vision: false, price: { input: 10, output: 100 } }
      routing: { tiers: { default: atlas } }
      guardrails: { required_confirmations: [refund] }
      gates:
        nightly:
          request: { images: int }
          rules: [{ code: too_many_images, require: request.images <= 10 }]
      """

  Rule: A question that was answered is a result, even when the answer is no

    Example: A preflight fails
      When the caller calls preflight with "gate: nightly, request: { images: 11 }"
      Then the result has:
        | ok              | false             |
        | failures.0.code | "too_many_images" |

    Example: A route is blocked, by what a request body needs
      When the caller calls route with "tier: default, request: { messages: [{ role: user, content: [{ type: image_url, image_url: { url: 'data:image/png;base64,AA' } }] }] }"
      Then the result has:
        | source  | "capability_blocked" |
        | missing | ["vision"]           |

    Example: Money is a decimal string
      When the caller calls cost with "model: atlas, usage: { prompt_tokens: 1000, completion_tokens: 100 }"
      Then the result has:
        | cost | "0.02" |

  Rule: A tool check passes, or says what stands in the way

    Example: It passes
      When the caller calls tool.check with "plan: monday, calls: [{ name: search }]"
      Then the result has:
        | allowed | true |

    Example: It needs confirmation
      When the caller calls tool.check with "plan: monday, calls: [{ name: refund }]"
      Then the method is refused with "confirmation_required"
      And the reply contains '"approval_id":"<approval>"'
      And the approvals are:
        | status  |
        | pending |
      And the reply has:
        | error.data.rule | "guardrails.required_confirmations" |

    Example: The grant records whose key asked and whose answered
      Given the caller calls tool.check with "plan: monday, calls: [{ name: refund }]"
      And the caller has a new operator key "olga"
      When the caller calls approval.grant with "id: <approval>, expires_in_seconds: 60"
      Then the result has:
        | status       | "granted"                  |
        | requested_by | "ann"                      |
        | decided_by   | "olga"                     |
        | expires_at   | "2026-03-02T09:01:00.000Z" |

  Rule: A list comes in pages of at most 1,000

    Background:
      Given the caller has called tool.check with "plan: a, calls: [{ name: search }]"
      And the caller has called tool.check with "plan: b, calls: [{ name: search }]"
      And the caller has called tool.check with "plan: c, calls: [{ name: search }]"

    Example: A page in the middle
      When the caller calls plan.list with "offset: 1, limit: 1"
      Then the result has:
        | length | 1   |
        | 0.id   | "b" |

    Example: A page that is too long
      When the caller calls plan.list with "limit: 1001"
      Then the response has:
        | id         | 1      |
        | error.code | -32602 |
