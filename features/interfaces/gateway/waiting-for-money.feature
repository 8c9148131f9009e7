@interface
Feature: A call waits its turn
  Money that is held for a running call mostly comes back, so a call that needs it can wait and need not fail.
  Here 10,000 tokens out cost $1.00.

  Background:
    Given a gateway in front of scripted providers
    And the policy says:
      """
      models: { atlas: { provider: main, price: { input: 0, output: 100 } } }
      holds: { wait_seconds: 60 }
      """
    And the caller has a new operator key "olga"
    And a plan that may spend $3.00
    And $2.50 is held for a call that is still running

  Rule: A call goes on when the money that it needs is free

    Example: The running call ends cheaply
      Given the agent is kept waiting on a chat request to "atlas" with "max_tokens: 10000"
      When the running call ends at a cost of $0.40
      And the open request runs to its end
      Then the status is 200
      And the plan's whole history reads "metadata_load, call, settlement, call, settlement"

    Example: The running call uses the money
      Given the agent is kept waiting on a chat request to "atlas" with "max_tokens: 10000"
      When the running call ends at a cost of $2.50
      And the open request runs to its end
      Then the status is 402
      And the providers got 0 requests

    Example: Calls go in the order that they came
      Given the agent is kept waiting on a chat request to "atlas" with "max_tokens: 29000"
      And the agent is kept waiting on a chat request to "atlas" with "max_tokens: 28000"
      And the agent is kept waiting on a chat request to "atlas" with "max_tokens: 27000"
      When the running call fails at no cost
      And the open request runs to its end
      Then the status is 200
      And the list of requests to "main" has:
        | *.body.max_tokens | [29000, 28000, 27000] |

    Example: A call that could never fit does not wait
      When the agent sends a chat request to "atlas" with "max_tokens: 30001"
      Then the request is refused with 402 "budget_exhausted"

  Rule: A wait that ends early costs nothing, and is one refusal at most

    Example: Its time runs out
      Given the policy says:
        """
        holds: { wait_seconds: 0.6 }
        """
      When the agent sends a chat request to "atlas" with "max_tokens: 10000"
      Then the request is refused with 429 "budget_held"
      And the plan's whole history reads "metadata_load, call, call"

    Example: The caller leaves
      Given the agent is kept waiting on a chat request to "atlas" with "max_tokens: 10000"
      When the agent hangs up
      Then the log's last line soon has:
        | code | "budget_held" |
      And the plan's whole history reads "metadata_load, call"

    Example: The key is revoked
      Given the agent is kept waiting on a chat request to "atlas" with "max_tokens: 10000"
      When an operator has called key.revoke with "name: olga"
      And the open request runs to its end
      Then the status is 401
