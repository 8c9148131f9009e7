@in-process
Feature: The bounds of a hold
  A hold must cover what a request does not show, and last as long as its call does.
  Prices are for a million tokens.

  Background:
    Given these models:
      | model    | window  | longest output | input price | output price |
      | atlas    | 50,000  | 8,000          | $10         | $100         |
      | windowed | 50,000  | unknown        | $10         | $100         |
      | vague    | unknown | unknown        | $10         | $100         |
      | reader   | unknown | unknown        | $10         | $0           |

  Rule: What a request leaves open is bounded by what is known of its model

    Scenario Outline: Asking "<model>" for <request> holds <held>
      When the agent asks "<model>" for this: <request>
      Then the plan holds <held>

      Examples:
        | model    | request                                      | held    |
        | atlas    | 1,000 tokens in; up to 0 out; hosted tools   | $0.50   |
        | vague    | 1,000 tokens in; up to 0 out; hosted tools   | $2.00   |
        | vague    | 300,000 tokens in; up to 0 out; hosted tools | $3.00   |
        | atlas    | 60,000 tokens in; up to 0 out                | $0.50   |
        | atlas    | 60,000 tokens in; embeddings                 | $0.60   |
        | atlas    | 0 tokens in                                  | $0.80   |
        | windowed | 0 tokens in                                  | $5.00   |
        | vague    | 0 tokens in                                  | $0.4096 |

  Rule: An output limit is added only where it helps, and is never uselessly short

    Scenario Outline: With <money> left, a call to "<model>" is limited to <tokens> tokens
      Given a plan that may spend <money>
      When the agent asks "<model>" for this: 0 tokens in
      Then the call's output is limited to <tokens> tokens

      Examples:
        | money   | model | tokens |
        | $0.0016 | atlas | 16     |
        | $0.7999 | atlas | 7,999  |
        | $10.00  | vague | 4,096  |

    Example: A call is refused when fewer than 16 tokens of output would fit
      Given a plan that may spend $0.0015
      When the agent asks "atlas" for this: 0 tokens in
      Then the call is refused with "budget_exhausted"

    Example: A call waits for held money rather than be cut below 1,024 tokens
      Given a plan that may spend $1.00
      And $0.90 is held for a call that is still running
      When the agent asks "atlas" for this: 0 tokens in
      Then the call is refused because only $0.10 is free

    Example: A call that fits is cut to what is free beside a hold
      Given a plan that may spend $1.00
      And $0.50 is held for a call that is still running
      When the agent asks "atlas" for this: 0 tokens in
      Then the call's output is limited to 5,000 tokens

    Example: A call whose input alone is too dear is refused
      Given a plan that may spend $0.005
      When the agent asks "reader" for this: 1,000 tokens in
      Then the call is refused with "budget_exhausted"

    Example: An embedding has no output to limit
      Given a plan that may spend $0.01
      When the agent asks "atlas" for this: 1,000 tokens in; embeddings
      Then the call's output is not limited

    Example: A model whose output is free gets no output limit
      Given a plan that may spend $1.00
      When the agent asks "reader" for this: 1,000 tokens in
      Then the call's output is not limited

  Rule: A call that shows it is alive keeps its hold for five more minutes

    Background:
      Given $1.00 is held for a call that is still running

    Scenario Outline: <seconds> seconds after a renewal, the plan holds <held>
      Given 4 minutes pass
      And the running call shows that it is alive
      When <seconds> seconds pass
      Then its hold is renewed
      And the plan holds <held>

      Examples:
        | seconds | held  |
        | 299     | $1.00 |
        | 300     | $0.00 |

    Example: A call that has ended cannot renew its hold
      Given the running call ends at a cost of $0.40
      When the running call shows that it is alive
      Then its hold is not renewed

    Example: A call that was charged for its silence cannot renew its hold
      Given 6 minutes pass
      And the plan has spent $1.00
      When the running call shows that it is alive
      Then its hold is not renewed

    Example: A silent call that turns out to have failed costs nothing
      Given 6 minutes pass
      And the plan has spent $1.00
      When the running call fails at no cost
      Then the plan has spent $0.00
      And the spend for "by: [plan]" is:
        | plan |

    Example: Several servers that find a silent call together charge it once
      Given 6 minutes pass
      When 3 servers look for silent calls at once
      Then the plan has spent $1.00
      And the plan holds $0.00

    Scenario Outline: A call that <deed> just as a server finds it silent is not charged its hold
      Given 6 minutes pass
      When a server finds the call silent, and just then it <deed>
      Then the plan has spent <spent>
      And the plan holds <held>

      Examples:
        | deed                   | spent | held  |
        | shows that it is alive | $0.00 | $1.00 |
        | fails at no cost       | $0.00 | $0.00 |

  Rule: A call must say enough for its cost to have a bound

    Scenario Outline: The call <call> is <verdict>
      When a program asks for the call { model: atlas, <call> }
      Then the call is <verdict>

      Examples:
        | call                                  | verdict                        |
        | max_output_tokens: 10                 | refused with "invalid_request" |
        | input_tokens: 10, choices: 0          | refused with "invalid_request" |
        | input_tokens: 10, choices: 10001      | refused with "invalid_request" |
        | input_tokens: 10, hold_seconds: 0     | refused with "invalid_request" |
        | input_tokens: 10, hold_seconds: 86400 | allowed                        |
        | input_tokens: 10, hold_seconds: 86401 | refused with "invalid_request" |
        | audio_seconds: -1                     | refused with "invalid_request" |
        | input_tokens: 10, kind: transcription | allowed                        |

    Example: A call for pictures that gives no number makes one for each answer
      Given a plan with these guardrails:
        | call_caps.image | 2 |
      When a program asks for the call { model: atlas, kind: image, input_tokens: 10, choices: 3 }
      Then the call is refused with "call_cap"
