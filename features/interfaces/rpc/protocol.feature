@interface
Feature: JSON-RPC 2.0, to the letter
  Any JSON-RPC client library should work against POST /rpc with no special cases.

  Background:
    Given a gateway in front of scripted providers
    And the caller has a new operator key "olga"

  Rule: A response repeats the id of its request

    Scenario Outline: The id is <id>
      When the caller posts to "/rpc":
        """
        {"jsonrpc": "2.0", "id": <id>, "method": "plan.list"}
        """
      Then the response has:
        | id     | <id> |
        | result | []   |

      Examples:
        | id   |
        | 7    |
        | 0    |
        | 1.5  |
        | "7"  |
        | ""   |
        | null |

    Example: The id is too large for a double
      When the caller posts to "/rpc":
        """
        {"jsonrpc": "2.0", "id": 12345678901234567891, "method": "plan.list"}
        """
      Then the reply contains "12345678901234567891"

  Rule: Each fault has its standard error

    Example: A tool's argument is given twice, so nobody knows which value the tool would use
      When the caller posts to "/rpc":
        """
        {"jsonrpc": "2.0", "id": 1, "method": "tool.check", "params": {"plan": "p", "calls": [{"name": "pay", "arguments": {"sum": 150, "sum": 1}}]}}
        """
      Then the response has:
        | id         | 1      |
        | error.code | -32602 |

    Scenario Outline: <fault>
      When the caller posts to "/rpc":
        """
        <body>
        """
      Then the response has:
        | id         | <id>   |
        | error.code | <code> |

      Examples:
        | fault                       | body                                                                       | code   | id   |
        | Broken JSON                 | {"jsonrpc": "2.0", "method": "foobar, "params": "bar", "baz]               | -32700 | null |
        | A broken batch              | [{"jsonrpc": "2.0", "method": "plan.list", "id": 1}, {"jsonrpc"            | -32700 | null |
        | No body                     |                                                                            | -32700 | null |
        | Not an object               | 4                                                                          | -32600 | null |
        | Null                        | null                                                                       | -32600 | null |
        | An empty batch              | []                                                                         | -32600 | null |
        | A number for a method       | {"jsonrpc": "2.0", "method": 1, "params": "bar"}                           | -32600 | null |
        | No version                  | {"method": "plan.list"}                                                    | -32600 | null |
        | Another version             | {"jsonrpc": "1.0", "method": "plan.list"}                                  | -32600 | null |
        | An object for an id         | {"jsonrpc": "2.0", "id": {}, "method": "plan.list"}                        | -32600 | null |
        | A string for params         | {"jsonrpc": "2.0", "method": "plan.list", "params": "all"}                 | -32600 | null |
        | An unknown method           | {"jsonrpc": "2.0", "id": "1", "method": "foobar"}                          | -32601 | "1"  |
        | A method of every object    | {"jsonrpc": "2.0", "id": 1, "method": "constructor"}                       | -32601 | 1    |
        | A missing param             | {"jsonrpc": "2.0", "id": 1, "method": "session.get", "params": {}}         | -32602 | 1    |
        | A param of the wrong type   | {"jsonrpc": "2.0", "id": 1, "method": "plan.show", "params": {"id": 4}}    | -32602 | 1    |
        | A param that does not exist | {"jsonrpc": "2.0", "id": 1, "method": "plan.list", "params": {"limt": 4}}  | -32602 | 1    |
        | Params by position          | {"jsonrpc": "2.0", "id": 1, "method": "plan.show", "params": ["monday"]}   | -32602 | 1    |
        | A refusal of ours           | {"jsonrpc": "2.0", "id": 1, "method": "plan.show", "params": {"id": "no"}} | -32000 | 1    |

  Rule: A notification is carried out, and never answered

    Example: It succeeds
      When the caller posts to "/rpc":
        """
        {"jsonrpc": "2.0", "method": "plan.load", "params": {"id": "p", "metadata": {"counters": {"steps": 4}}}}
        """
      Then the status is 204
      And the plan "p" has taken 4 steps

    Scenario Outline: <what>
      When the caller posts to "/rpc":
        """
        <body>
        """
      Then the status is 204
      And the reply is empty

      Examples:
        | what                     | body                                                                             |
        | Its method is unknown    | {"jsonrpc": "2.0", "method": "foobar"}                                           |
        | Its params are wrong     | {"jsonrpc": "2.0", "method": "plan.show"}                                        |
        | A batch has nothing else | [{"jsonrpc": "2.0", "method": "plan.list"}, {"jsonrpc": "2.0", "method": "foo"}] |

  Rule: Each request in a batch is answered by itself

    Example: A mixture
      When the caller posts to "/rpc":
        """
        [ { "jsonrpc": "2.0", "id": "1", "method": "plan.list" },
          { "jsonrpc": "2.0", "method": "plan.list" },
          { "foo": "boo" },
          { "jsonrpc": "2.0", "id": 2, "method": "foo.get" },
          { "jsonrpc": "2.0", "id": 3, "method": "plan.show", "params": { "id": "no" } },
          { "jsonrpc": "2.0", "id": 4, "method": "approval.list" } ]
        """
      Then the response has:
        | length       | 5      |
        | 0.id         | "1"    |
        | 0.error      | absent |
        | 1.id         | null   |
        | 1.error.code | -32600 |
        | 2.id         | 2      |
        | 2.error.code | -32601 |
        | 3.id         | 3      |
        | 3.error.code | -32000 |
        | 4.id         | 4      |
        | 4.error      | absent |

    Example: A batch of one is still a batch
      When the caller posts to "/rpc":
        """
        [1]
        """
      Then the response has:
        | length       | 1      |
        | 0.id         | null   |
        | 0.error.code | -32600 |

    Example: Batches do not nest
      When the caller posts to "/rpc":
        """
        [[{"jsonrpc": "2.0", "id": 1, "method": "plan.list"}], 2]
        """
      Then the response has:
        | length       | 2      |
        | 0.id         | null   |
        | 0.error.code | -32600 |
        | 1.id         | null   |
        | 1.error.code | -32600 |
