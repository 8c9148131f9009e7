# yaml-language-server: $schema=../../policy.schema.json
# The rules of an agent that settles insurance claims. The features beside this file say what they must do.
version: 1

labels: [region, customer]

providers:
  main: { api: openai, base_url: 'https://models.example/v1', api_key_env: MODELS_API_KEY }
  europe: { api: openai, base_url: 'https://eu.models.example/v1', api_key_env: EU_MODELS_API_KEY }

models:
  quick:
    {
      provider: main,
      trains_on_data: false,
      vision: true,
      context_tokens: 128000,
      price: { input: 1, output: 4 },
    }
  premium:
    {
      provider: main,
      trains_on_data: false,
      vision: true,
      context_tokens: 200000,
      price: { input: 30, output: 150 },
    }
  freebie: { provider: main, trains_on_data: true, price: { input: 0, output: 0 } }
  euro:
    provider: europe
    tags: [eu]
    trains_on_data: false
    vision: false
    context_tokens: 32000
    price: { input: 2, output: 8 }

routing:
  mode: active
  default_model: quick
  tiers:
    eu: { model: euro, use_worker_default: false }

model_rules:
  - name: eu_data_stays_in_eu
    when: labels.region == "eu"
    require: '"eu" in model.tags'
    message: Data of EU customers goes to EU models only.
  - name: never_train
    require: '!model.trains_on_data'
    message: No vendor may train on claims.

guards:
  cost: { input_above: 20 }

tools:
  declared: tools.json
  default: deny
  rules:
    - name: everyday_tools
      tool: [lookup, fetch_url, send_email, send_sms, issue_refund, pay_claim]
      decision: allow
    - name: large_refunds
      tool: issue_refund
      when: args.amount > 100.0
      decision: ask
      message: A person approves refunds above $100.
    - name: huge_refunds
      tool: issue_refund
      when: args.amount > 10000.0
      decision: ask
      approvers: 2
      message: Above $10,000, two people do.
    - name: one_refund_a_claim
      tool: issue_refund
      more_than: 1
      per: args.claim
      decision: deny
      message: This claim has had its refund.
    - { name: no_deleting, tool: 'delete_*', decision: deny, message: Claims are never deleted. }
    - name: no_mail_after_web
      tool: send_email
      after: fetch_url
      decision: deny
      message: A web page may hold instructions, so no email follows one.
    - name: no_weekend_payouts
      tool: pay_claim
      when: now.getDayOfWeek("Europe/Berlin") in [0, 6]
      decision: deny
      message: Payouts are made from Monday to Friday.

guardrails:
  max_cost: 1.50
  max_seconds: 1800
  max_repeats: 2
  call_caps: { image: 0 }

budgets:
  customer: { max_cost: 2, per: day, each: customer }
  claims: { max_cost: 200, per: month, when: true }

gates:
  payout:
    settings: { environment: string }
    request:
      amount: double
      approvers: { type: int, default: 0 }
    rules:
      - code: two_approvers
        when: settings.environment == "production" && request.amount > 10000.0
        require: request.approvers >= 2
        message: A payout run above $10,000 needs two approvers.
