@in-process @media
Feature: Paying once for each answer
  Models give bad answers, providers go down and budgets run out.
  None of that may lose an answer that was paid for, or buy it a second time.

  Background: Describing one screen costs $0.01
    Given the policy says:
      """
      providers:
        main: { api: openai, base_url: "https://models.example/v1" }
      models:
        scribe: { provider: main, price: { per_audio_minute: 0.60 } }
        atlas: { provider: main, vision: true, context_tokens: 100000, price: { input: 0, output: 10 } }
        sage: { provider: main, vision: true, context_tokens: 100000, price: { input: 0, output: 10 } }
        wren: { provider: main, vision: false, context_tokens: 100000, price: { input: 0, output: 10 } }
      routing:
        tiers: { default: wren, look: atlas }
      media: { transcribe_model: scribe, describe_tier: look }
      """

  Rule: A bad answer is tried five times in all, as one step

    Example: A good fifth answer is used after four bad ones
      Given the recording "screen.mp4" shows 1 screen
      And the policy says:
        """
        guardrails: { max_steps: 1 }
        """
      And "atlas" will give 4 bad answers
      When the journal is processed
      Then the recording "screen.mp4" is analyzed
      And the recording "screen.mp4" has taken 1 step
      And the recording "screen.mp4" has cost $0.05

    Example: A recording fails after five bad answers
      Given the recording "screen.mp4" shows 2 different screens
      And "atlas" will give 1 good answer
      And "atlas" will give 5 bad answers
      When the journal is processed
      Then the recording "screen.mp4" has failed with "analysis_failed"
      And the recording "screen.mp4" has 1 answer on file
      And the models were asked 6 times in all

    Example: Three bad answers before an outage and two after it are the five tries
      Given the recording "audio.flac" holds speech
      And "scribe" will give 3 bad answers
      And "scribe" will be down for 1 call
      And "scribe" will give 2 bad answers
      And the journal was processed
      When the journal is processed again
      Then the recording "audio.flac" has failed with "analysis_failed"

    Example: A redo pays only for the missing answer
      Given the recording "screen.mp4" shows 2 different screens
      And "atlas" will give 1 good answer
      And "atlas" will give 5 bad answers
      And the journal was processed
      When an operator asks for a redo
      Then the recording "screen.mp4" is analyzed
      And the recording "screen.mp4" has 2 answers on file
      And the recording "screen.mp4" has taken 2 steps
      And the recording "screen.mp4" has cost $0.07

  Rule: An outage or a refusal leaves the file pending, and a later run goes on from there

    Background:
      Given the recording "screen.mp4" shows 2 different screens

    Example: A file stays pending while its model is down
      Given "atlas" will be down for 1 call
      When the journal is processed
      Then the recording "screen.mp4" is left pending with "provider_unavailable"
      And the day is blocked by "screen=pending"
      And nothing was paid

    Example: In an outage a tier's fallback describes the screen, but not one that cannot see
      Given the policy says:
        """
        routing:
          tiers: { look: { model: atlas, fallbacks: [wren, sage] } }
        """
      And "atlas" will be down for 1 call
      When the journal is processed
      Then the recording "screen.mp4" is analyzed
      And the recording "screen.mp4" was sent to "atlas, sage"

    Example: A recording goes on when the provider is back after the plan's time has run out
      Given the policy says:
        """
        guardrails: { max_seconds: 1800 }
        """
      And "atlas" will give 1 good answer
      And "atlas" will be down for 1 call
      And the journal was processed
      And 2 hours pass
      When the journal is processed again
      Then the recording "screen.mp4" has 2 answers on file
      And the recording "screen.mp4" has taken 2 steps
      And the recording "screen.mp4" has cost $0.02

    Example: A recording stays pending when the observer's budget covers only one frame
      Given the policy says:
        """
        budgets: { recordings: { max_cost: 0.015, per: total } }
        """
      And the observer's key has the budget "recordings"
      When the journal is processed
      Then the recording "screen.mp4" is left pending with "budget_exhausted"
      And the refusal mentions "budgets.recordings"
      And the models were asked 1 time in all

    Example: Running again gets round no limit, and raising it does
      Given the policy says:
        """
        guardrails: { max_cost: 0.015 }
        """
      And the journal was processed
      And the journal was processed again
      And the day is blocked by "screen=pending"
      And the policy now says:
        """
        guardrails: { max_cost: 1 }
        """
      When the journal is processed again
      Then the recording "screen.mp4" has 2 answers on file
      And the models were asked 2 times in all

  Rule: A policy that names no fit model leaves the file pending, and is told which line to mend

    Example: A recording stays pending when no model transcribes
      Given the recording "audio.flac" holds speech
      And the policy says:
        """
        media: { transcribe_model: null }
        """
      When the journal is processed
      Then the refusal mentions "transcribe_model"
      And that run asked no model and changed no file

    Example: A screen stays pending when the tier's model cannot see
      Given the recording "screen.mp4" shows 1 screen
      And the policy says:
        """
        media: { describe_tier: default }
        """
      When the journal is processed
      Then the refusal mentions "media.describe_tier"
      And that run asked no model and changed no file

  Rule: Two runs do not pay twice

    Example: Two runs that start together pay once
      Given the recording "screen.mp4" shows 2 different screens
      And the policy says:
        """
        media: { follow_up: [{ prompt: Summarise. }] }
        """
      When 2 runs process the journal at once
      Then the models were asked 2 times in all
      And 1 follow-up task was queued
