@interface
Feature: holdpoint worker
  Queued work runs with nobody watching, so a slow provider or a broken program must not hang it or hide a cost.
  A worker sends each task to its provider, or hands it to a program.

  Background:
    Given scripted providers
    And a file "holdpoint.yaml" with:
      """
      providers: <providers>
      models:
        atlas: { provider: main, id: atlas-2, vision: true, price: { input: 3, output: 15 } }
        wren: { provider: spare, vision: false, price: { input: 1, output: 1 } }
        sage: { provider: claude, max_output_tokens: 8000, price: { input: 30, output: 150 } }
      routing:
        tiers:
          default: atlas
          steady: { model: atlas, fallbacks: [sage] }
          look: { model: wren, requires: { vision: true } }
      """

  Rule: By default the prompt goes to the provider, and is paid for by the task's plan

    Scenario Outline: On <provider>
      Given I have run "holdpoint task add --id a --prompt 'Say hello.' --model <model>"
      When I run "holdpoint worker --drain --json"
      Then the JSON output is:
        """
        { "completed": 1, "failed": 0 }
        """
      And the request to "<provider>" has:
        | path | "<path>" |
      And the request to "<provider>" contains "Say hello."
      And the output of "holdpoint task show a --json" has:
        | 0.result | "Hello there, and welcome." |
      And the output of "holdpoint plan show task:a --json" has:
        | spent | "<cost>" |
        | held  | "0.00"   |
        | steps | 1        |

      Examples:
        | provider | model | path                 | cost   |
        | main     | atlas | /v1/chat/completions | 0.0045 |
        | claude   | sage  | /v1/messages         | 0.045  |

    Example: The tier falls back to a model with another API
      Given I have run "holdpoint task add --id a --prompt Hello --tier steady"
      And "main" will reply with "status: 503"
      When I run "holdpoint worker --drain"
      Then the output of "holdpoint task show a --json" has:
        | 0.status   | "completed" |
        | 0.model    | "sage"      |
        | 0.attempts | 1           |
      And the request to "claude" has:
        | path | "/v1/messages" |

    Scenario Outline: The provider answers <status> once
      Given I have run "holdpoint task add --id a --prompt Hello"
      And "main" will reply with "status: <status>"
      When I run "holdpoint worker --drain"
      Then the exit status is 0
      And "main" got <tries> requests
      And the output of "holdpoint task show a --json" has:
        | 0.status     | "<outcome>" |
        | 0.error_code | <code>      |

      Examples:
        | status | tries | outcome   | code             |
        | 429    | 2     | completed | null             |
        | 500    | 2     | completed | null             |
        | 400    | 1     | failed    | "provider_error" |

    Scenario Outline: <trouble>
      Given I have run "holdpoint task add --id a --prompt Hello"
      And "main" will reply with "<reply>"
      When I run "holdpoint worker --drain --max-attempts 1 <option>"
      Then the output of "holdpoint task show a --json" has:
        | 0.error_code | "<code>" |
      And the output of "holdpoint plan show task:a --json" has:
        | held | "0.00" |

      Examples:
        | trouble              | reply         | option         | code                 |
        | It hangs up          | cut: start    |                | provider_unavailable |
        | It never answers     | pause: start  | --timeout 0.2  | runner_timeout       |
        | Its answer is longer | text: abcdefg | --max-output 6 | output_too_large     |

  Rule: A blocked task reaches neither provider nor program

    Background:
      Given I have run "holdpoint task add --id a --prompt Hello --tier look"

    Example: The provider
      When I run "holdpoint worker --drain"
      Then the exit status is 0
      And standard output contains "0 completed, 1 failed"
      And the providers got 0 requests

    Example: A program
      When I run "holdpoint worker --drain --exec 'touch ran'"
      Then nothing exists at "ran"
      And the output of "holdpoint task show a --json" has:
        | 0.error_code | "capability_blocked" |

    Scenario Outline: <option> lets it run
      When I run "holdpoint worker --drain <option> <model>"
      Then the output of "holdpoint task show a --json" has:
        | 0.status | "completed" |
        | 0.model  | "<model>"   |

      Examples:
        | option          | model |
        | --default-model | atlas |
        | --model         | wren  |

  Rule: A program gets the task as JSON on standard input, and its output is the result

    Background:
      Given I have run "holdpoint task add --id a --prompt '$(touch spliced); `touch spliced`'"

    Example: The prompt never meets the shell
      When I run "holdpoint worker --drain --exec 'cat > task.json; printf done'"
      Then the file "task.json" contains '"prompt":"$(touch spliced); `touch spliced`"'
      And the file "task.json" contains '"model_id":"atlas-2"'
      And nothing exists at "spliced"
      And the providers got 0 requests
      And the output of "holdpoint task show a --json" has:
        | 0.result | "done" |

    Scenario Outline: <behaviour>
      When I run "holdpoint worker --drain --max-attempts 2 --exec '<program>' <option>"
      Then the output of "holdpoint task show a --json" has:
        | 0.error_code | <code>     |
        | 0.attempts   | <attempts> |

      Examples:
        | behaviour             | program          | option         | code               | attempts |
        | It fails once         | ! mkdir tried    |                | null               | 2        |
        | It always fails       | exit 1           |                | "runner_failed"    | 2        |
        | It rejects the task   | exit 65          |                | "runner_failed"    | 1        |
        | Its child never ends  | sleep 600 & wait | --timeout 0.1  | "runner_timeout"   | 2        |
        | Its output just fits  | printf 123456    | --max-output 6 | null               | 1        |
        | Its output has no end | yes              |                | "output_too_large" | 1        |

    Example: Its complaint is kept
      Given I have run "holdpoint worker --drain --exec 'echo No such customer >&2; exit 65'"
      When I run "holdpoint task show a --json"
      Then the JSON output has:
        | 0.error | /No such customer/ |

  Rule: A worker says little, and checks its options before it claims anything

    Example: An empty queue is drained at once
      When I run "holdpoint worker --drain"
      Then the exit status is 0
      And standard output contains "0 completed, 0 failed"

    Example: There is no progress line in a pipe
      Given I have run "holdpoint task add --prompt Hello"
      When I run "holdpoint worker --drain"
      Then standard error is empty
      And the terminal gets no control characters

    Scenario Outline: <option>
      Given I have run "holdpoint task add --id a --prompt Hello"
      When I run "holdpoint worker --drain <option>"
      Then the exit status is 2
      And the output of "holdpoint task show a --json" has:
        | 0.status | "queued" |

      Examples:
        | option          |
        | --concurrency 0 |
        | --lease soon    |
        | --timeout 0     |
