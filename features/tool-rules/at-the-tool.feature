@in-process
Feature: Tool rules where the tool runs
  A person at the keyboard can answer sooner than an operator, and a tool that can never run is better not offered.

  Rule: A user who is at hand stands in for one operator, and for no more

    Background:
      Given the policy says:
        """
        tools:
          rules:
            - { name: payments, tool: pay, decision: ask }
            - { name: transfers, tool: transfer, decision: ask, approvers: 2 }
        """
      And the agent works in the run "r-1"

    Example: The user is asked about a payment, which counts as made
      When the hook checks "pay" with the user at hand
      Then the user is asked about "payments", and no operator is
      And the run counts 1 tool call

    Example: The user is not asked about a search
      When the hook checks "search" with the user at hand
      Then the tool call is allowed

    Example: A transfer that needs two operators waits for them
      When the hook checks "transfer; pay" with the user at hand
      Then the tool call waits for approval from 2 operators
      And the run counts 0 tool calls

    Example: The user cannot overturn an operator's denial
      Given the hook checks "pay"
      And an operator denies the request
      When the hook checks "pay" with the user at hand
      Then the tool call is refused with "forbidden"

  Rule: A tool is hidden from the model only if no call of it could pass

    Scenario Outline: Under a default of <default>, "<tool>" is <verdict>
      Given the policy says:
        """
        guardrails: { required_confirmations: [deploy] }
        tools:
          default: <default>
          rules:
            - { name: reading, tool: [read, erase], decision: allow }
            - { name: no_erasing, tool: erase, decision: deny }
            - { name: night, tool: call, when: key == "night-shift", decision: deny }
            - { name: late_mail, tool: [mail, read], after: fetch_page, decision: deny }
            - { name: no_pushing, tool: Bash, runs: [git push], decision: deny }
            - { name: one_text, tool: text, more_than: 1, decision: deny }
        """
      Then the tool "<tool>" is <verdict>

      Examples:
        | default | tool   | verdict |
        | allow   | erase  | hidden  |
        | allow   | search | offered |
        | allow   | call   | offered |
        | allow   | mail   | offered |
        | allow   | Bash   | offered |
        | allow   | text   | offered |
        | deny    | read   | offered |
        | deny    | deploy | offered |
        | deny    | search | hidden  |
        | deny    | mail   | hidden  |

  Rule: A tool that goes by several names is restricted under any of them, and allowed only under all

    Scenario Outline: Under a default of deny, a reply with "<reply>" is <verdict>
      Given the policy says:
        """
        tools:
          default: deny
          rules:
            - { name: known, tool: [click, look, read, view, wipe], decision: allow }
            - { name: no_desktop, tool: desktop, decision: deny }
            - { name: no_erasing, tool: erase, decision: deny }
            - { name: no_reading_after_mail, tool: read, after: mailbox, decision: deny }
        """
      And the agent works in the run "r-1"
      When the model's reply asks for "<reply>"
      Then the tool call is <verdict>

      Examples:
        | reply                       | verdict                           |
        | read (also view)            | allowed                           |
        | read (also write)           | denied by "tools.default"         |
        | wipe (also erase)           | denied by "no_erasing"            |
        | click of browser            | allowed                           |
        | click of desktop            | denied by "no_desktop"            |
        | look; look of mailbox; read | denied by "no_reading_after_mail" |
