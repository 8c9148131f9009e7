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
