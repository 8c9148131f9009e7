@in-process
Feature: A tool call that is checked twice is still one call
  The gateway checks a tool call in the model's reply, and a hook checks it again where it runs.
  It must not count twice or need two approvals. The id that it had in the reply says which call it is.

  Background:
    Given the policy says:
      """
      tools:
        rules:
          - { name: payments, tool: pay, decision: ask }
          - { name: one_text, tool: send_sms, more_than: 1, decision: deny }
          - { name: no_mail_after_web, tool: send_email, after: fetch_page, decision: deny }
          - { name: no_upload_after_shell, tool: upload, after: Bash, decision: deny }
          - { name: large_credits, tool: credit, args: { amount: double }, when: args.amount > 50, decision: deny }
      """
    And the agent works in the run "r-1"

  Rule: The hook does not count a call that the gateway has counted

    Scenario Outline: After a reply with two calls, checking "<checked>" makes <count> in all
      Given the model's reply asks for "search as a; edit as b"
      When the hook checks "<checked>"
      Then the run counts <count> tool calls

      Examples:
        | checked                  | count |
        | search as a              | 2     |
        | edit as b; search as a   | 2     |
        | search as c              | 3     |
        | search                   | 3     |
        | search as a; search as a | 3     |

    Example: An id is good for one check, and leaves the other ids good
      Given the model's reply asks for "search as a; edit as b"
      And the hook checks "search as a; read"
      And the hook checks "edit as b"
      When the hook checks "search as a"
      Then the run counts 4 tool calls

    Example: A subagent's hook knows the calls of the whole run
      Given the model's reply asks for "search as a"
      And its subagent "scout" takes over
      When the hook checks "search as a"
      Then the run counts 1 tool call

    Example: The last call that a plan may make passes the hook too
      Given every plan has these guardrails:
        | max_tool_calls | 1 |
      And the model's reply asks for "search as a"
      When the hook checks "search as a"
      Then the tool call is allowed

    Scenario Outline: A call that <later> others have followed is counted <times>
      Given the model's reply asks for "search as a"
      And the model's reply asks for <later> further tools
      When the hook checks "search as a"
      Then the run counts <count> tool calls

      Examples:
        | later | times | count |
        | 31    | once  | 32    |
        | 32    | again | 34    |

    Example: Every call of one long reply is known to the hook
      Given the model's reply asks for 40 further tools
      When the hook checks "tool_0 as further-0"
      Then the run counts 40 tool calls

    Example: Calls that only the hook sees do not make it forget one from a reply
      Given the model's reply asks for "search as a"
      And the hook checks 32 further tools
      When the hook checks "search as a"
      Then the run counts 33 tool calls

  Rule: A rule on order or counts keeps its first answer, and any other is asked again

    Scenario Outline: After a reply with "<reply>", the hook's check of "<checked>" is <verdict>
      Given the model's reply asks for "<reply>"
      When the hook checks "<checked>"
      Then the tool call is <verdict>

      Examples:
        | reply                       | checked                     | verdict                       |
        | send_sms as a               | send_sms as a               | allowed                       |
        | send_sms as a               | send_sms as b               | denied by "one_text"          |
        | send_sms as a; search as b  | send_sms as b               | denied by "one_text"          |
        | credit as a with amount: 10 | credit as a with amount: 99 | denied by "large_credits"     |
        | fetch_page as a; note as b  | send_email as b             | denied by "no_mail_after_web" |

    Example: Mail that was allowed before a web page was read still goes
      Given the model's reply asks for "send_email as a"
      And the model's reply asks for "fetch_page as b"
      When the hook checks "send_email as a"
      Then the tool call is allowed

    Scenario Outline: Under a limit of two texts, a text that was checked twice and <more> leave the next <verdict>
      Given the policy says:
        """
        tools: { rules: [{ name: two_texts, tool: [send_sms, text], more_than: 2, decision: deny }] }
        """
      And the model's reply asks for "send_sms as a; <other>"
      And the hook checks "<name> as a"
      When the hook checks "send_sms"
      Then the tool call is <verdict>

      Examples:
        | name     | other    | more         | verdict |
        | send_sms | search   | a search     | allowed |
        | text     | search   | a search     | allowed |
        | text     | send_sms | another text | denied  |

    Example: The name that a call has at the hook is remembered too
      Given the model's reply asks for "search as a; exec_command as b"
      And the hook checks "Bash as b"
      When the hook checks "upload"
      Then the tool call is denied by "no_upload_after_shell"

    Example: Under a limit of two texts, one that is checked again leaves room for a new one beside it
      Given the policy says:
        """
        tools: { rules: [{ name: two_texts, tool: send_sms, more_than: 2, decision: deny }] }
        """
      And the model's reply asks for "send_sms as a"
      When the hook checks "send_sms as a; send_sms"
      Then the tool call is allowed

  Rule: An operator's grant covers the hook's check, for the rules that were asked about

    Background:
      Given the model's reply asks for "pay as a"
      And an operator grants the request
      And the model's reply asks for "pay as a; search as b"

    Example: A granted payment runs
      When the hook checks "pay as a"
      Then the tool call is allowed

    Example: A payment under the id of a search waits
      When the hook checks "pay as b"
      Then the tool call waits for approval

    Example: A granted payment waits again when a second rule asks about it
      Given the policy is changed to say:
        """
        tools: { rules: [{ name: payments, tool: pay, decision: ask }, { name: audits, tool: pay, decision: ask }] }
        """
      When the hook checks "pay as a"
      Then the tool call waits for approval

    Example: A search that a rule allowed waits when that rule has come to ask
      Given the policy is changed to say:
        """
        tools: { rules: [{ name: searches, tool: search, decision: allow }] }
        """
      And the model's reply asks for "search as c"
      And the policy is changed to say:
        """
        tools: { rules: [{ name: searches, tool: search, decision: ask }] }
        """
      When the hook checks "search as c"
      Then the tool call waits for approval
