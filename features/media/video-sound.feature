@files @media
Feature: The sound of a video
  A meeting with its camera off is all sound, but transcribing every video costs money.
  So the policy chooses, and an outcome never hides that speech was left unheard.

  Background:
    Given the policy says:
      """
      providers:
        main: { api: openai, base_url: "https://models.example/v1" }
      models:
        scribe: { provider: main, price: { per_audio_minute: 0.60 } }
        atlas: { provider: main, vision: true, context_tokens: 100000, price: { input: 10, output: 0 } }
      routing:
        tiers: { default: atlas }
      media:
        transcribe_model: scribe
        follow_up: [{ prompt: Summarise this segment. }]
      """

  Rule: Unless the policy asks, a video's speech is not transcribed, and its outcome says so

    Example: A meeting with its camera off has no transcript
      Given the recording "meeting.mp4" is a video with speech
      And the recording "screen.mp4" shows 1 screen
      When the journal is processed
      Then the recording "meeting.mp4" was sent to "atlas"
      And the recording "meeting.mp4" has speech left unheard
      And each follow-up task mentions "The speech in meeting.mp4 was not transcribed"
      But the recording "screen.mp4" has no speech left unheard

  Rule: With transcribe_video, a video is both transcribed and described

    Example: A meeting's words and picture both reach its follow-up
      Given the policy says:
        """
        media: { transcribe_video: true }
        """
      And the recording "meeting.mp4" is a video with speech
      When the journal is processed
      Then the recording "meeting.mp4" was sent to "scribe, atlas"
      And the recording "meeting.mp4" has 2 answers on file
      And the recording "meeting.mp4" has no speech left unheard
      And each follow-up task mentions "Transcript of meeting.mp4"
      And each follow-up task mentions "On screen in meeting.mp4"

    Example: A redo adds an earlier video's transcript, and pays for nothing twice
      Given the recording "meeting.mp4" is a video with speech
      And the journal was processed
      And the policy now says:
        """
        media: { transcribe_video: true }
        """
      And an operator asks for a redo
      When an operator asks for a redo
      Then the recording "meeting.mp4" has 2 answers on file
      And the recording "meeting.mp4" has no speech left unheard
      And the models were asked 2 times in all

    Example: A video's speech is transcribed though its whole picture is masked
      Given the policy says:
        """
        media: { transcribe_video: true }
        """
      And the recording "masked.mp4" is a masked video with speech
      When the journal is processed
      Then the recording "masked.mp4" is analyzed
      And the recording "masked.mp4" was sent to "scribe"
