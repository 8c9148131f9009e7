@interface
Feature: The server takes only as many bodies as it has memory for
  A server that ran out of memory would cut every stream. So a body that does not fit waits briefly,
  and is then turned away with a refusal that clients retry.

  Background:
    Given a gateway in front of scripted providers
    And the policy says:
      """
      models:
        atlas: { provider: main, price: { input: 0, output: 100 }, fallbacks: [wren] }
        wren: { provider: spare, price: { input: 0, output: 100 } }
      """
    And the size limits are set to "inflight_bytes=100000"

  Rule: Bodies that wait for their replies may take inflight_bytes between them

    Background:
      Given a call with a body of 60000 bytes is waiting for "main"

    Example: A body that just fits
      When the agent sends a plain body of 40000 bytes
      Then the status is 200

    Example: One byte more
      When the agent sends a plain body of 40001 bytes
      Then the request is refused with 503 "overloaded"
      And the reply says how many seconds to wait
      And the reply contains "raise inflight_bytes in HOLDPOINT_LIMITS"
      And "main" got 1 request
      And the plan's whole history reads "call"

    Scenario Outline: A <form> body counts as well
      When the agent sends a <form> body of 50000 bytes
      Then the status is 503
      And the reply contains "overloaded"

      Examples:
        | form       |
        | chunked    |
        | compressed |
        | JSON-RPC   |

    Example: A short body of many values counts as what they take once parsed
      When the agent sends a body of 2000 empty objects
      Then the request is refused with 503 "overloaded"

  Rule: A full server can still be told to stop a plan, grant an approval or settle a call

    Example: A short RPC request needs no room
      Given a call with a body of 100000 bytes is waiting for "main"
      When the agent sends a JSON-RPC body of 4096 bytes
      Then there is a result

  Rule: Only body_bytes makes a body too large for good

    Scenario Outline: A <form> body that is larger than inflight_bytes goes by itself
      When the agent sends a <form> body of 300000 bytes
      Then the status is 200

      Examples:
        | form       |
        | plain      |
        | chunked    |
        | compressed |

    Example: A chunked body is cut off at body_bytes
      Given the size limits are set to "body_bytes=200000"
      When the agent sends a chunked body of 200001 bytes
      Then the request is refused with 413 "too_large"

  Rule: A body gives up its room once no fallback can need it

    Example: A fallback gets the whole body
      Given "main" will reply with "status: 500"
      When the agent sends a plain body of 90000 bytes
      Then the reply comes from "wren"

    Example: Its stream has begun
      Given "main" will reply with "pause: middle"
      And a stream with a body of 90000 bytes has begun
      When the agent sends a plain body of 90000 bytes
      Then the status is 200

    Example: Its sender left half way
      Given the agent has sent half of a body of 90000 bytes, and hung up
      When the agent sends a plain body of 90000 bytes
      Then the status is 200
