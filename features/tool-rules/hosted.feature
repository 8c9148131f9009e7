Feature: Tools that a provider runs obey the rules
  A provider can search the web, run code or call an MCP server by itself, in the middle of a reply.
  The agent never gets such a call to check, so the rules must act before the provider does.

  Background:
    Given the policy says:
      """
      providers:
        openai: { api: openai }
        anthropic: { api: anthropic }
      models:
        atlas: { provider: openai }
        sonata: { provider: anthropic }
      labels: [tier]
      """

  Rule: A hosted tool that a rule would stop is not offered to the model

    Scenario Outline: The decision is <decision>, and the model is <model>
      Given the policy says:
        """
        tools: { rules: [{ name: searching, tool: web_search, decision: <decision> }] }
        """
      When "<model>" tries the hosted tool "web_search"
      Then the hosted tool is taken out of the offer by "searching"

      Examples:
        | decision | model  |
        | deny     | atlas  |
        | ask      | sonata |

    Scenario Outline: Only searching is allowed, and the model tries <tool>
      Given the policy says:
        """
        tools: { default: deny, rules: [{ name: searching, tool: web_search, decision: allow }] }
        """
      When "atlas" tries the hosted tool "<tool>"
      Then the hosted tool <outcome>

      Examples:
        | tool           | outcome                   |
        | web_search     | runs                      |
        | code_execution | is taken out of the offer |

  Rule: Nobody sees the arguments in time, so a rule on them stops the tool unless something else rules it out

    Scenario Outline: A harmless page for a <tier> customer
      Given the policy says:
        """
        tools:
          rules:
            - name: no_intranet_on_trial
              tool: web_fetch
              args: { url: string }
              when: args.url.contains("intranet") && labels.tier == "trial"
              decision: deny
        """
      And the label "tier" is "<tier>"
      When "sonata" tries the hosted tool "web_fetch" with "url: example.com"
      Then the hosted tool <outcome>

      Examples:
        | tier  | outcome                   |
        | trial | is taken out of the offer |
        | paid  | runs                      |

  Rule: A hosted tool that ran counts like any other

    Background:
      Given the policy says:
        """
        tools:
          rules:
            - { name: no_mail_after_web, tool: send_email, after: web_search, decision: deny }
            - { name: two_searches, tool: web_search, more_than: 2, decision: deny }
        """
      And "atlas" has used the hosted tool "web_search"

    Example: No mail follows the provider's search
      When the agent uses the tool "send_email"
      Then the tool call is denied by "no_mail_after_web"

    Example: A replay sees the search too
      When the agent uses the tool "send_email"
      Then the tool call is denied
      When the traffic is replayed
      Then 0 of 1 tool call would change

    Example: The second search runs
      When "sonata" tries the hosted tool "web_search"
      Then the hosted tool runs

    Example: The third is not offered
      Given "sonata" has used the hosted tool "web_search"
      When "atlas" tries the hosted tool "web_search"
      Then the hosted tool is taken out of the offer by "two_searches"

  Rule: Each call to a hosted MCP server is decided before it runs

    Background:
      Given the policy says:
        """
        tools:
          default: deny
          rules:
            - { name: reading, tool: mcp__crm__find_customer, decision: allow }
            - { name: refunds, tool: mcp__crm__refund, decision: allow }
            - { name: large_refunds, tool: refund, args: { amount: int }, when: args.amount > 100, decision: ask }
        """

    Example: A tool that no rule allows is denied
      When "atlas" tries the hosted tool "mcp__crm__delete_customer"
      Then the tool call is denied

    Example: A refund of $100 runs
      When "atlas" tries the hosted tool "mcp__crm__refund" with "amount: 100"
      Then the hosted tool runs

    Example: A refund of $101 waits for a person
      When "atlas" tries the hosted tool "mcp__crm__refund" with "amount: 101"
      Then the tool call waits for approval

    Example: Anthropic cannot ask, so it gets no tool that a rule could stop
      When "sonata" tries the hosted tool "mcp__crm__refund" with "amount: 100"
      Then the hosted tool is taken out of the offer by "large_refunds"

    Example: It keeps a tool that is always allowed
      When "sonata" tries the hosted tool "mcp__crm__find_customer"
      Then the hosted tool runs
