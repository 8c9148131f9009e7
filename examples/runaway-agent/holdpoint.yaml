# yaml-language-server: $schema=../../policy.schema.json
# The limits of a research agent that does not know when to stop.
version: 1

providers:
  # agent.js replaces this address with that of a scripted provider.
  main: { api: openai, base_url: 'https://models.example/v1' }

models:
  atlas:
    provider: main
    tool_calling: true
    context_tokens: 128000
    max_output_tokens: 16000
    price: { input: 3, output: 15 }

routing:
  tiers:
    default: atlas

tools:
  declared: tools.json

guardrails:
  max_cost: 0.25
  max_steps: 20
  max_repeats: 3
