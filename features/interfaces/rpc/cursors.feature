@interface
Feature: Paging by cursor over RPC
  A store grows without end, and an offset reads all that it skips. A cursor goes on from where the last page ended.

  Background:
    Given a gateway in front of scripted providers
    And the caller has a new operator key "olga"
    And the caller has called tool.check with "plan: b, calls: [{ name: search }]"
    And the caller has called tool.check with "plan: c, calls: [{ name: search }]"
    And the caller has called tool.check with "plan: d, calls: [{ name: search }]"

  Rule: Each page gives the cursor of the next, until there is no more

    Example: A null cursor asks for the first page
      When the caller calls plan.list with "cursor: null, limit: 2"
      Then the result has:
        | items.length | 2   |
        | items.0.id   | "b" |

    # The trail starts with the making of two keys.
    Example: The last page has no cursor, even when it is full
      Given the caller has called audit.export with "cursor: null, limit: 4"
      When the caller calls audit.export with "cursor: <cursor>, limit: 1"
      Then the result has:
        | items.length | 1    |
        | items.0.plan | "d"  |
        | next_cursor  | null |

    Example: A plan that is added between two pages makes none appear twice
      Given the caller has called plan.list with "cursor: null, limit: 2"
      And the caller has called tool.check with "plan: a, calls: [{ name: search }]"
      When the caller calls plan.list with "cursor: <cursor>"
      Then the result has:
        | items.length | 1   |
        | items.0.id   | "d" |

  Rule: A cursor works only in the list that gave it

    Example: A cursor that was made up
      When the caller calls plan.list with "cursor: b"
      Then the method is refused with "invalid_request"

    Example: The cursor of all entries, used for one plan's
      Given the caller has called audit.export with "cursor: null, limit: 1"
      When the caller calls audit.export with "cursor: <cursor>, plan: c"
      Then the method is refused with "invalid_request"

    Example: A cursor and an offset together
      When the caller calls plan.list with "cursor: null, offset: 1"
      Then the method is refused with "invalid_request"
