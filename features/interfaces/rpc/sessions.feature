@interface
Feature: Sessions over RPC
  A chat front end in any language switches models through these methods, and scripts against their shapes.

  Background:
    Given a gateway in front of scripted providers
    And the policy says:
      """
      models:
        atlas: { provider: main, price: { input: 3, output: 15 } }
        wren: { provider: main, price: { input: 1, output: 5 } }
        sage: { provider: spare, price: { input: 30, output: 150 } }
      guards: { cost: { input_above: 20 } }
      """
    And the caller has a new agent key "chat" with "speaks_for_user: true"
    And the caller has called session.create with "model: atlas"

  Rule: A session is described the same way by each method

    Scenario Outline: <method>
      When the caller calls <method> with "session_id: <session>"
      Then the result has:
        | model                | "atlas"   |
        | running              | <running> |
        | pending_model_switch | null      |
        | notices              | []        |

      Examples:
        | method      | running |
        | session.get | false   |
        | turn.start  | true    |
        | turn.end    | false   |

  Rule: A pick is answered with a result, even when it asks for consent

    Example: It needs none
      When the caller calls config.set with "session_id: <session>, key: model, value: wren"
      Then the result has:
        | key              | "model" |
        | value            | "wren"  |
        | deferred         | false   |
        | confirm_required | false   |
        | confirm_message  | ""      |

    Example: It needs consent
      When the caller calls config.set with "session_id: <session>, key: model, value: sage"
      Then the result has:
        | confirm_required | true  |
        | deferred         | false |
      And the reply contains "$30.00"

    Example: It is confirmed during a turn
      Given the caller has called turn.start with "session_id: <session>"
      And the caller has called config.set with "session_id: <session>, key: model, value: sage --provider spare, confirm_expensive_model: true"
      When the caller calls session.get with "session_id: <session>"
      Then the result has:
        | model                | "atlas"                                                                                                           |
        | pending_model_switch | { "raw": "sage --provider spare", "model": "sage", "display_provider": "spare", "confirm_expensive_model": true } |

  Rule: A refusal is an error with our code

    Example: An unknown model
      When the caller calls config.set with "session_id: <session>, key: model, value: sgae"
      Then the method is refused with "unknown_model"

    Example: An unknown session
      When the caller calls session.get with "session_id: nowhere"
      Then the method is refused with "not_found"

    Example: A second turn
      Given the caller has called turn.start with "session_id: <session>"
      When the caller calls turn.start with "session_id: <session>"
      Then the method is refused with "conflict"

    Example: A setting other than the model is a fault in the params
      When the caller calls config.set with "session_id: <session>, key: colour, value: wren"
      Then the response has:
        | id         | 1      |
        | error.code | -32602 |

  Rule: A turn whose client has vanished times out

    Scenario Outline: After <seconds> of its 60 seconds
      Given the caller has called turn.start with "session_id: <session>, timeout_seconds: 60"
      And <seconds> seconds pass
      When the caller calls session.get with "session_id: <session>"
      Then the result has:
        | running | <running> |

      Examples:
        | seconds | running |
        | 59      | true    |
        | 60      | false   |
