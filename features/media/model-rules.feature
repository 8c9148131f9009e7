@in-process @media
Feature: Recordings obey the model rules
  A recording is as private as anything that an agent sends.

  Rule: A recording waits rather than go to a forbidden model

    Example: The transcriber is not known to keep away from training
      Given the policy says:
        """
        providers: { main: { api: openai, base_url: "https://models.example/v1" } }
        models: { scribe: { provider: main, price: { per_audio_minute: 0.60 } } }
        model_rules: [{ name: no_training, require: '!model.trains_on_data' }]
        media: { transcribe_model: scribe }
        """
      And the recording "audio.flac" holds speech
      When the journal is processed
      Then the recording "audio.flac" is left pending with "model_forbidden"
      And the models were asked 0 times in all
