@interface
Feature: holdpoint serve
  A supervisor must learn at once, from the exit status, that the server cannot start.

  Background:
    Given a file "holdpoint.yaml" with "version: 1"

  Rule: It does not start unless it can serve

    Example: The policy has a fault
      Given a file "holdpoint.yaml" with "guardrails: { max_stpes: 5 }"
      When I run "holdpoint serve --port 0" as a program
      Then the exit status is 2
      And standard error contains "max_stpes"
      And standard output is empty

    Scenario Outline: The port is <port>
      When I run "holdpoint serve --port <port>" as a program
      Then the exit status is 2
      And standard error contains "--port"

      Examples:
        | port  |
        | http  |
        | 65536 |
