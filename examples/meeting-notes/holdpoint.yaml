# yaml-language-server: $schema=../../policy.schema.json
# What happens to a team's recorded meetings. Its scenarios need ffmpeg and the media packages.
version: 1

providers:
  main: { api: openai, base_url: 'https://models.example/v1', api_key_env: MODELS_API_KEY }

models:
  scribe: { provider: main, price: { per_audio_minute: 0.06 } }
  atlas: { provider: main, vision: true, context_tokens: 128000, price: { input: 3, output: 15 } }
  sage: { provider: main, vision: false, context_tokens: 200000, price: { input: 30, output: 150 } }
  wren: { provider: main, vision: false, context_tokens: 16000, price: { input: 0.2, output: 0.8 } }

routing:
  default_model: sage
  tiers: { screens: atlas, notes: wren }

media:
  journal: journal
  preserve_all: false
  transcribe_model: scribe
  describe_tier: screens
  follow_up: [{ prompt: List the decisions., tier: notes }]
