Feature: Delivering messages
  A receiver may be down, slow or gone. No message is lost for that, and none is kept for ever.

  Background:
    Given the policy says:
      """
      guardrails: { required_confirmations: [issue_refund] }
      notify: [{ url_env: OPS_URL, secret_env: OPS_SECRET }]
      """
    And the agent uses the tool "issue_refund" with "amount: 10"

  Rule: A message is sent until it is taken, and then no more

    Example: The receiver takes it
      When the outbox is sent after 0 seconds
      And the outbox is sent after 1 day
      Then the receiver has had 1 request
      And the outbox is empty

    Example: Holdpoint restarts before it is sent
      Given Holdpoint restarts
      When the outbox is sent after 0 seconds
      Then the receiver has had 1 request

    Example: Several servers send at the same moment
      When 5 servers send the outbox at once
      Then the receiver has had 1 request

    Example: The first retry comes within five seconds
      Given the receiver answers with the status 500
      And the outbox is sent after 0 seconds
      When the outbox is sent after 4 seconds
      Then the receiver has had 2 requests

    Example: A retry waits for its time
      Given the receiver answers with the status 500
      And the outbox is sent after 0 seconds
      When the outbox is sent after 1 second
      Then the receiver has had 1 request

    Example: A server dies while it sends
      Given a server has taken the message and died
      When the outbox is sent after 30 seconds
      Then the receiver has had 1 request

    Example: A server is still sending
      Given a server has taken the message and died
      When the outbox is sent after 29 seconds
      Then the receiver has had 0 requests

  Rule: Only the policy chooses the address

    Example: The receiver redirects
      Given the receiver answers with the status 307
      When the outbox is sent after 0 seconds
      Then the receiver has had 1 request
      And the outbox holds:
        | status  | error                                         |
        | waiting | It answered 307. A redirect is never followed. |

  Rule: A message that nobody takes is shown as failed, for a week

    Example: The receiver is down for a day
      Given the receiver answers with the status 503
      When the outbox is sent every hour for 30 hours
      Then the outbox holds:
        | status | attempts | error            |
        | failed | 10       | It answered 503. |

    Example: The receiver says that it is gone
      Given the receiver answers with the status 410
      When the outbox is sent every hour for 2 hours
      Then the outbox holds:
        | status | attempts |
        | failed | 1        |

    Example: An operator has it sent again
      Given the receiver answers with the status 410
      And the outbox is sent after 0 seconds
      And the receiver answers with the status 204
      When an operator retries the failed messages
      And the outbox is sent after 0 seconds
      Then the receiver has had 2 requests
      And the outbox is empty

    Example: A week passes
      Given the receiver answers with the status 410
      And the outbox is sent after 0 seconds
      When the outbox is sent after 7 days
      Then the outbox is empty

  Rule: What is decided with no policy at hand is addressed by whoever sends it

    Example: An operator answers from a machine that has only the store
      Given the outbox is sent after 0 seconds
      And an operator with no policy grants the request
      When the outbox is sent after 0 seconds
      Then the receiver has had 2 requests
      And the outbox is empty

    Example: No receiver wants it
      Given the outbox is sent after 0 seconds
      And the policy says:
        """
        notify: [{ url_env: OPS_URL, events: [budget.alert] }]
        """
      And an operator with no policy grants the request
      When the outbox is sent after 0 seconds
      Then the receiver has had 1 request
      And the outbox is empty

  Rule: A decision and its message are kept together, or not at all

    Example: The message cannot be written
      When the store cannot keep the message of a second request
      Then there is 1 approval and 1 message
