# yaml-language-server: $schema=../../policy.schema.json
# The rules of a customer-support agent. The features beside this file say what they must do.
version: 1
revision: spring-launch

providers:
  main: { api: openai, base_url: 'https://models.example/v1', api_key_env: MODELS_API_KEY }

models:
  wren:
    provider: main
    tool_calling: false
    reasoning: false
    vision: false
    context_tokens: 16000
    max_output_tokens: 2000
    price: { input: 0.2, output: 0.8 }
  atlas:
    provider: main
    tool_calling: true
    reasoning: false
    vision: true
    context_tokens: 128000
    max_output_tokens: 16000
    price: { input: 3, output: 15 }
  sage:
    provider: main
    tool_calling: true
    reasoning: true
    vision: false
    context_tokens: 200000
    max_output_tokens: 32000
    price: { input: 30, output: 150 }
  archivist:
    provider: main
    tool_calling: false
    context_tokens: 1000000
    max_output_tokens: 8000
    price: { input: 1, output: 4 }
  atlas-contributor:
    provider: main
    tool_calling: true
    vision: true
    context_tokens: 128000
    price: { input: 0, output: 0 }

routing:
  tiers:
    default: { model: wren, fallbacks: [atlas] }
    refunds: { model: atlas, fallbacks: [archivist, sage], requires: { tool_calling: true } }

guards:
  cost: { input_above: 20 }
  data_policy: { model_patterns: ['*-contributor'], label: CONTRIBUTOR TIER }

tools:
  declared: tools.json

guardrails:
  max_steps: 20
  max_cost: 2
  required_confirmations: [issue_refund]

gates:
  nightly:
    settings: { live_provider: bool, region: string }
    request:
      approve_live: { type: bool, default: false }
      images: { type: int, default: 0 }
    rules:
      - code: live_provider_not_approved
        when: settings.live_provider
        require: request.approve_live
        selector: live_provider
        message: The live provider is on, but this run has no approval for it.
      - code: customer_data_leaves_the_eu
        require: settings.region == "eu"
        selector: region
        message: Customer tickets may only be processed in the "eu" region.
    summary: { most_images: request.images }
    grants: { call_caps: { image: request.images } }
