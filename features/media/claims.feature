@in-process
Feature: One process at a time works on a recording
  Two processes on one recording would pay for it twice. A process that dies must not keep it for ever.

  Background:
    Given the first process has claimed "audio.flac" for 10 minutes

  Rule: A claim keeps others out until it lapses or is let go

    Scenario Outline: After <time>, another process <verdict> claim the recording
      When <time> pass
      Then another process <verdict> claim "audio.flac"

      Examples:
        | time        | verdict |
        | 599 seconds | cannot  |
        | 600 seconds | can     |

    Example: A claim that was let go is free at once
      Given the first process has let its claim go
      Then the first process cannot renew its claim
      And another process can claim "audio.flac"

    Example: A renewed claim lasts for its whole time again
      Given 9 minutes pass
      And the first process can renew its claim
      When 9 minutes pass
      Then another process cannot claim "audio.flac"

  Rule: A process whose claim was taken over has no more say

    Background:
      Given 10 minutes pass
      And the second process has claimed "audio.flac" for 10 minutes

    Example: A lost claim cannot be renewed
      Then the first process cannot renew its claim

    Example: Letting go of a lost claim frees nothing
      When the first process has let its claim go
      Then another process cannot claim "audio.flac"
