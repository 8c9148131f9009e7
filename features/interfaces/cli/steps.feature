@interface
Feature: holdpoint steps
  Whoever writes a scenario needs to know which phrases exist, before there is any policy.

  Rule: Each phrase comes with an example, and a word narrows the list

    Example: All of them
      When I run "holdpoint steps"
      Then standard output contains "preflight runs"
      And standard output contains "e.g. Then it goes to"

    Example: Those about one thing
      When I run "holdpoint steps preflight --json"
      Then the JSON output has:
        | 0.capability | /Preflight/ |
      And standard output does not contain "it goes to"

    Example: A word that no phrase has
      When I run "holdpoint steps zeppelin"
      Then the exit status is 0
      And standard output contains 'No phrase mentions "zeppelin"'
