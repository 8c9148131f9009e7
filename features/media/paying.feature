@files @media
Feature: Paying once for each answer
  Models give bad answers, providers go down, budgets run out and machines crash.
  None of that may lose an answer that was paid for, or buy it a second time.

  Background:
    Given a journal whose models charge $0.01 for each answer

  Rule: A bad answer is tried five times in all, as one step

    Example: The fifth answer is good
      Given the segment has "screen.mp4" with 1 screen
      And the journal's policy sets "guardrails.max_steps" to "1"
      And "atlas" will answer in prose
      And "atlas" will answer in another shape
      And "atlas" will answer with no words
      And "atlas" will answer up to its token limit
      When the day is processed
      Then "screen.jsonl" records "analyzed" with "ok" by "describe"
      And the plan of "screen.mp4" has taken 1 step and spent $0.05

    Example: The fifth is bad too
      Given the segment has "screen.mp4" with 2 screens
      And "atlas" will answer well
      And "atlas" will answer up to its token limit 5 times
      When the day is processed
      Then the run fails, saying "--redo"
      And "screen.jsonl" records "failed" with "analysis_failed" by "describe"
      And "screen.jsonl" has 1 row
      And the models were asked 6 times in all

    Example: Three bad answers before an outage and two after it are the five tries
      Given the segment has "audio.flac" with speech
      And "scribe" will answer with a web page 3 times
      And "scribe" will answer that it is down
      And "scribe" will answer with a web page 2 times
      And the day was processed
      When the day is processed again
      Then "audio.jsonl" records "failed" with "analysis_failed" by "transcribe"

    Example: A code fence and further keys do no harm
      Given the segment has "screen.mp4" with 2 screens
      And "atlas" will answer in a code fence
      And "atlas" will answer with further keys
      When the day is processed
      Then "screen.jsonl" has 2 rows
      And the models were asked 2 times in all

    Example: A redo pays only for the missing row
      Given the segment has "screen.mp4" with 2 screens
      And "atlas" will answer well
      And "atlas" will answer in prose 5 times
      And the day was processed
      When the day is processed with --redo
      Then "screen.jsonl" records "analyzed" with "ok" by "describe"
      And "screen.jsonl" has 2 rows
      And the plan of "screen.mp4" has taken 2 steps and spent $0.07

  Rule: An outage or a refusal leaves the file pending, and a later run goes on from there

    Background:
      Given the segment has "screen.mp4" with 2 screens

    Scenario Outline: The provider answers <answer>
      Given "atlas" will answer <answer>
      When the day is processed
      Then the run <ends>, saying "The provider answered"
      And the day is blocked by "screen=pending"

      Examples:
        | answer                | ends              |
        | that it is down       | reports an outage |
        | that the key is wrong | fails             |

    Example: The tier has a fallback
      Given the journal's policy sets "routing.tiers.look" to "{ model: atlas, fallbacks: [wren, sage] }"
      And "atlas" will answer that it is down
      When the day is processed
      Then "screen.jsonl" has the row "An editor is open." from "sage"

    Example: The provider is back after the plan's time has run out
      Given the journal's policy sets "guardrails.max_seconds" to "1800"
      And "atlas" will answer well
      And "atlas" will answer that it is down
      And the day was processed
      When the day is processed 2 hours later
      Then "screen.jsonl" has 2 rows
      And the plan of "screen.mp4" has taken 2 steps and spent $0.02

    Example: The observer's budget covers one frame
      Given the journal's policy sets "budgets.recordings" to "{ max_cost: 0.015, per: total }"
      And the observer "desk" has the budget "recordings"
      When the day is processed
      Then the run fails, saying "budgets.recordings"
      And the day is blocked by "screen=pending"
      And the models were asked 1 time in all

    Example: Running again gets round no limit, and raising it does
      Given the journal's policy sets "guardrails.max_cost" to "0.015"
      And the day was processed
      And the day was processed again
      And the day is blocked by "screen=pending"
      And the journal's policy sets "guardrails.max_cost" to "1"
      When the day is processed again
      Then "screen.jsonl" has 2 rows
      And the models were asked 2 times in all

  Rule: A policy that names no fit model leaves the file pending, and is told which line to mend

    Example: No model transcribes
      Given the segment has "audio.flac" with speech
      And the journal's policy has no "media.transcribe_model"
      When the day is processed
      Then the run fails, saying "transcribe_model"
      And that run asked no model and changed nothing in the journal

    Example: The tier's model cannot see
      Given the segment has "screen.mp4" with 1 screen
      And the journal's policy sets "media.describe_tier" to "default"
      When the day is processed
      Then the run fails, saying "media.describe_tier"
      And that run asked no model and changed nothing in the journal

  Rule: Two runs do not pay twice

    Background:
      Given the segment has "screen.mp4" with 2 screens
      And the journal's policy sets "media.follow_up" to "[{ prompt: Summarise. }]"

    Example: Both are alive
      When two runs process the day at once
      Then the models were asked 2 times in all
      And 1 follow-up task was queued

    Example: One was killed, and only the answer that never came is asked for again
      Given a run was killed while it waited for its second answer
      When the day is processed
      Then "screen.jsonl" has 2 rows
      And the models were asked 3 times in all
      And the segment holds only "screen.mp4, screen.jsonl"
