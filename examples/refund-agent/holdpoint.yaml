# yaml-language-server: $schema=../../policy.schema.json
# The limits of an agent that answers requests for refunds.
version: 1

providers:
  main: { api: openai, base_url: 'https://models.example/v1' }

models:
  atlas:
    provider: main
    tool_calling: true
    context_tokens: 128000
    max_output_tokens: 16000
    price: { input: 3, output: 15 }

routing:
  default_model: atlas

tools:
  declared: tools.json

guardrails:
  max_steps: 5
  required_confirmations: [issue_refund]
