@in-process @media
Feature: Recordings obey the model rules
  A recording is as private as anything that an agent sends.
  The rules on where data may go hold for the models that transcribe and describe it too.

  Background:
    Given the policy says:
      """
      providers: { main: { api: openai, base_url: "https://models.example/v1" } }
      models: { scribe: { provider: main, price: { per_audio_minute: 0.60 } } }
      model_rules: [{ name: no_training, require: '!model.trains_on_data' }]
      media: { transcribe_model: scribe }
      """
    And the recording "audio.flac" holds speech

  Rule: A recording waits rather than go to a forbidden model

    Example: A transcriber that is known not to train on it gets the recording
      Given the policy says:
        """
        models: { scribe: { trains_on_data: false } }
        """
      When the journal is processed
      Then the recording "audio.flac" was sent to "scribe"

    Example: A transcriber of which that is not known gets nothing
      When the journal is processed
      Then the recording "audio.flac" is left pending with "model_forbidden"
      And the models were asked 0 times in all
