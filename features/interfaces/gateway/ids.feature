@interface
Feature: Ids in headers
  A header carries only ASCII safely, and an id may be any text.
  An id that came back as another plan would escape its plan's limits.

  Background:
    Given a gateway in front of scripted providers
    And the policy says:
      """
      models:
        atlas: { provider: main, price: { input: 0, output: 100 } }
      """

  Rule: The plan header of a reply names the same plan when it is sent back

    Scenario Outline: The plan <id> is sent back as <header>
      Given requests have the header "x-holdpoint-plan" set to "<typed>"
      And the agent has sent a chat request to "atlas"
      And the reply's headers have:
        | x-holdpoint-plan | "<header>" |
      And requests have the header "x-holdpoint-plan" set to "<header>"
      When the agent sends a chat request to "atlas"
      Then the reply's headers have:
        | x-holdpoint-plan | "<header>" |
      And the plans are:
        | id   |
        | <id> |

      Examples:
        | typed         | id        | header         |
        | café          | café      | caf%C3%A9      |
        | 50% à moi     | 50% à moi | 50% %C3%A0 moi |
        | a%20b         | a%20b     | a%20b          |
        | 100%EA        | 100%EA    | 100%25EA       |
        | caf%25C3%25A9 | caf%C3%A9 | caf%25C3%25A9  |

    Example: The header is sent back as a child's parent
      Given requests have the header "x-holdpoint-plan" set to "café"
      And the agent has sent a chat request to "atlas"
      And the reply's headers have:
        | x-holdpoint-plan | "caf%C3%A9" |
      And requests have the header "x-holdpoint-parent-plan" set to "caf%C3%A9"
      And requests have the header "x-holdpoint-plan" set to "child"
      When the agent sends a chat request to "atlas"
      Then the status is 200
      And the plans are:
        | id    |
        | café  |
        | child |

  Rule: A plan whose own id looks encoded is still reached by that id

    Example: The plan was opened as caf%C3%A9, and no plan café exists
      Given the caller has called tool.check with "plan: caf%C3%A9, calls: [{ name: search, arguments: {} }]"
      And requests have the header "x-holdpoint-plan" set to "caf%C3%A9"
      When the agent sends a chat request to "atlas"
      Then the status is 200
      And the plans are:
        | id        |
        | caf%C3%A9 |
