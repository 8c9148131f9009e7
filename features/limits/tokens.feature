@in-process
Feature: What a call takes from a limit on tokens
  A limit on tokens is kept like one on money: the most that a call can use must fit before it starts.

  Background:
    Given the policy says:
      """
      models:
        atlas: { max_output_tokens: 8000, price: { input: 0, output: 100 } }
        vague: { price: { input: 0, output: 100 } }
      budgets:
        company: { max_cost: 100, per: month, when: true }
        hourly: { max_tokens: 10000, per: hour, when: true }
      """
    And the time is "2026-03-25T12:00:00Z"

  Rule: A call needs room for its input and for each of its answers

    Scenario Outline: With 10,000 tokens left, <request> is <verdict>
      When the agent asks "atlas" for this: <request>
      Then the call is <verdict>

      Examples:
        | request                                     | verdict                         |
        | 1,000 tokens in; up to 3,000 out; 3 answers | allowed                         |
        | 1,001 tokens in; up to 3,000 out; 3 answers | refused with "budget_exhausted" |
        | 10,000 tokens in; embeddings                | allowed                         |
        | 10,001 tokens in; embeddings                | refused with "budget_exhausted" |
        | 9,984 tokens in                             | allowed                         |
        | 9,985 tokens in                             | refused with "budget_exhausted" |

    Scenario Outline: With <used> tokens used, a call that states only its cost is <verdict>
      Given the agent asks "atlas" for this: <used> tokens in; embeddings
      And the provider reports this: <used> tokens in
      When the agent makes a call
      Then the call is <verdict>

      Examples:
        | used   | verdict                       |
        | 9,999  | allowed                       |
        | 10,000 | rate limited for 3600 seconds |

    Example: A call with no output limit holds the model's longest answer
      Given the agent asks "atlas" for this: 1,000 tokens in
      When the agent asks "atlas" for this: 1,001 tokens in; embeddings
      Then the call is refused with "budget_held"

    Example: A call that would just fit once the running calls end waits for them
      Given the agent asks "atlas" for this: 1 tokens in; embeddings
      When the agent asks "atlas" for this: 10,000 tokens in; embeddings
      Then the call is refused with "budget_held"

  Rule: An answer that does not fit is limited to half of what is free, and to 1,024 tokens if it can be

    Scenario Outline: Asking "<model>" for <request> is limited to <limit> tokens
      When the agent asks "<model>" for this: <request>
      Then the call's output is limited to <limit> tokens

      Examples:
        | model | request                    | limit |
        | atlas | 2,001 tokens in            | 3,999 |
        | atlas | 2,000 tokens in; 2 answers | 2,000 |
        | atlas | 8,500 tokens in            | 1,024 |
        | atlas | 9,500 tokens in            | 500   |
        | vague | 0 tokens in                | 4,096 |

    Scenario Outline: <request> just fits, and gets no limit
      When the agent asks "atlas" for this: <request>
      Then the call's output is not limited

      Examples:
        | request                     |
        | 2,000 tokens in             |
        | 9,000 tokens in; embeddings |

    Example: Tokens that are used and tokens that are held both leave less
      Given the agent asks "atlas" for this: 1,000 tokens in; embeddings
      And the provider reports this: 1,000 tokens in
      And the agent asks "atlas" for this: 3,000 tokens in; embeddings
      When the agent asks "atlas" for this: 0 tokens in
      Then the call's output is limited to 3,000 tokens
      And the plan holds $0.30

    Example: An answer is not cut very short when the next hour has room for it
      Given the agent asks "atlas" for this: 9,500 tokens in; embeddings
      And the provider reports this: 9,500 tokens in
      When the agent asks "atlas" for this: 0 tokens in
      Then the call is rate limited for 3600 seconds

    Example: A limit on money that is tighter sets the output limit
      Given a plan that may spend $0.10
      When the agent asks "atlas" for this: 5,000 tokens in
      Then the call's output is limited to 1,000 tokens

    Scenario Outline: Where the policy asks for fitting, a caller's limit of <own> becomes <sent>
      Given the policy says:
        """
        holds: { fit_output: true }
        """
      When the agent asks "vague" for this: 0 tokens in; up to <own> out
      Then the call's output is limited to <sent> tokens

      Examples:
        | own    | sent   |
        | 10,000 | 10,000 |
        | 10,001 | 5,000  |

  Rule: Every token that a call reports is counted, however late

    Scenario Outline: After a call that used 4,000 tokens, one of <tokens> is <verdict>
      Given the agent asks "atlas" for this: 8,000 tokens in; up to 1,000 out
      And <time> pass
      And the plan has spent <charged>
      And the provider reports this: 500 tokens in; 1,000 from the cache; 1,000 cached for an hour; 500 out; a further pass of 1,000 tokens in
      When the agent asks "atlas" for this: <tokens> tokens in; embeddings
      Then the call is <verdict>

      Examples:
        | time      | charged | tokens | verdict                     |
        | 2 minutes | $0.00   | 6,000  | allowed                     |
        | 2 minutes | $0.00   | 6,001  | refused with "rate_limited" |
        | 6 minutes | $0.10   | 6,000  | allowed                     |
        | 6 minutes | $0.10   | 6,001  | refused with "rate_limited" |
