# A sound policy with many kinds of key, for tests that spoil one key at a time.
version: 1
revision: autumn-prices
labels: [region]

providers:
  main: { api: openai, base_url: 'https://api.openai.com/v1', api_key_env: OPENAI_API_KEY }

models:
  atlas:
    provider: main
    id: gpt-4o
    tool_calling: true
    reasoning: false
    vision: true
    context_tokens: 128000
    max_output_tokens: 16000
    trains_on_data: false
    price: { input: 3, output: 15, cache_read: 0.30, tiers: [{ above_tokens: 100000, input: 6 }] }
  euro: { provider: main, tags: [eu] }
  scribe: { provider: main, price: { per_audio_minute: 0.006 } }

routing:
  mode: active
  default_model: atlas
  tiers:
    default: atlas
    plan: { model: atlas, fallbacks: [euro], requires: { tool_calling: true, min_context_tokens: 128000 } }

model_rules:
  - { name: eu_only, when: labels.region == "eu", require: '"eu" in model.tags' }

guards:
  cost: { input_above: 20, output_above: 100 }
  data_policy: { model_patterns: ['*-contributor'], label: CONTRIBUTOR TIER }
  custom:
    - { name: resellers, when: 'pick.provider == "bazaar"', message: Bazaar is outside our contract. }

guardrails: { max_steps: 50, max_cost: 5, call_caps: { image: 0 }, required_confirmations: [issue_refund] }

budgets:
  support: { max_cost: 100, per: day, time_zone: Europe/Berlin }

gates:
  nightly:
    settings: { live_provider: bool }
    request:
      approve_live: { type: bool, default: false }
      images: { type: int, default: 0 }
    rules:
      - code: live_provider_not_approved
        when: settings.live_provider
        require: request.approve_live
        selector: live_provider
        message: The live provider is on, but this run has no approval for it.
    summary: { most_images: request.images }
    grants: { call_caps: { image: request.images } }

media:
  journal: journal
  preserve_all: true
  transcribe_model: scribe
  describe_tier: default
  follow_up: [{ prompt: Summarise this segment., tier: default }]
