Feature: How a pick of a model may be written
  A pick is the text that a user typed, and a guard's pattern is text that an owner typed.

  Background:
    Given the policy says:
      """
      providers: { bazaar: { api: openai } }
      models: { atlas: {}, wren: {}, haggle: { provider: bazaar } }
      guards:
        custom: [{ name: resellers, when: pick.provider == "bazaar", message: Bazaar is outside our contract. }]
      """
    And a session on "atlas"

  Rule: A provider may be given in any of the usual ways

    Scenario Outline: A custom guard sees that the pick "<pick>" is on Bazaar
      When the user picks "<pick>"
      Then the question mentions "Bazaar is outside our contract."

      Examples:
        | pick                     |
        | wren --provider=bazaar   |
        | --provider 'bazaar' wren |
        | haggle --provider=       |

  Rule: A pick that cannot be read is refused, and the old model stays

    Scenario Outline: A pick that <case> is refused
      When the user picks "<pick>"
      Then the pick is refused with "<code>"
      And the refusal mentions "<cause>"
      And the session is on "atlas"

      Examples:
        | case                      | pick                           | code            | cause              |
        | is empty                  |                                | invalid_request | names no model     |
        | has only a provider       | --provider bazaar              | invalid_request | names no model     |
        | has an unknown flag       | wren --turbo                   | invalid_request | --turbo            |
        | breaks off                | wren --provider                | invalid_request | no name after it   |
        | has a flag for a provider | wren --provider --turbo        | invalid_request | no name after it   |
        | names two providers       | wren --provider a --provider=b | invalid_request | given twice        |

    Example: A name with two letters swapped gets a suggestion
      Given the policy does not know "wrne"
      When the user picks "wrne"
      Then the refusal mentions "Did you mean wren?"

  Rule: A star in a pattern stands for any text, and letter case does not matter

    Scenario Outline: The pattern "<pattern>" <verdict> the model "<model>"
      Given these models:
        | model   |
        | <model> |
      And a model named like "<pattern>" counts as training on the data
      When the user picks "<model>"
      Then the user <is asked> to confirm

      Examples:
        | pattern     | model         | verdict | is asked     |
        | free        | FREE          | catches | is asked     |
        | free        | freedom       | misses  | is not asked |
        | Free-*      | free-chat     | catches | is asked     |
        | free-*      | carefree-chat | misses  | is not asked |
        | *-free      | chat-free-2   | misses  | is not asked |
        | *free*      | free          | catches | is asked     |
        | *-free-*    | chat-free-2   | catches | is asked     |
        | *-free-*    | chat-paid-2   | misses  | is not asked |
        | *free*free* | chat-free     | misses  | is not asked |
        | free*free   | free          | misses  | is not asked |
