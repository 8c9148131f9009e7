@interface
Feature: holdpoint serve
  A supervisor starts the server, reads where it listens, and stops it with a signal.

  Background:
    Given a file "holdpoint.yaml" with "version: 1"

  Rule: It binds to loopback unless told otherwise, and says where

    Scenario Outline: It is started with <options>
      When I start "holdpoint serve <options>"
      Then the server has printed only "listening on http://<host>:<port>"
      And the server answers "/healthz" with 200 to the key "none"

      Examples:
        | options                   | host      |
        | --port 0                  | 127.0.0.1 |
        | --port 0 --host localhost | localhost |

  Rule: Keys made and revoked at the command line count at once

    Example: A key's whole life, beside a running server
      Given I start "holdpoint serve --port 0"
      And I have run "holdpoint key create ann --role agent --json"
      And the printed key is kept as ann
      And the server answers "/v1/models" with 200 to the key "<ann>"
      When I run "holdpoint key revoke ann"
      Then the server answers "/v1/models" with 401 to the key "<ann>"

  Rule: A signal ends it cleanly

    Scenario Outline: <signal>
      Given I start "holdpoint serve --port 0"
      And the server answers "/v1/models" with 401 to the key "none"
      When the server is sent <signal>
      Then the exit status is 0
      And standard error is JSON lines

      Examples:
        | signal  |
        | SIGTERM |
        | SIGINT  |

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

    Example: The port is taken
      Given I start "holdpoint serve --port 0"
      When I run "holdpoint serve --port <port>" as a program
      Then standard error contains "--port"
      And standard output is empty

    Example: It cannot say where it listens
      When I run "holdpoint serve --port 0" with an output that cannot be written
      Then the exit status is 3
      And standard error contains "The output cannot be written"
