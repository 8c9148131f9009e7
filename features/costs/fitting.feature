Feature: Budgets that can really be spent
  A coding agent asks for the model's whole output on every call, and uses a hundredth of it.
  A policy can lower that limit to what can be paid, in place of refusing. Here 10,000 tokens out cost $1.00.

  Background:
    Given the policy says:
      """
      models:
        atlas: { price: { input: 0, output: 100 } }
        reader: { context_tokens: 100000, price: { input: 10, output: 0 } }
      routing: { default_model: atlas }
      holds: { fit_output: true }
      """
    And a plan that may spend $3.00

  Rule: An output limit is lowered only if it does not fit, and then leaves half for other calls

    Example: A limit that fits to the token is kept
      When the agent starts a call to "atlas" with 0 tokens in and up to 30,000 out
      Then the call's output is limited to 30,000 tokens

    Example: A limit of one token more is lowered
      When the agent starts a call to "atlas" with 0 tokens in and up to 30,001 out
      Then the call's output is limited to 15,000 tokens
      And the plan holds $1.50

    Example: A second fitted call runs beside the first
      Given the agent starts a call to "atlas" with 0 tokens in and up to 128,000 out
      When the agent starts a call to "atlas" with 0 tokens in and up to 128,000 out
      Then the call's output is limited to 7,500 tokens

    Example: A policy that does not ask for fitting refuses the call
      Given the policy says:
        """
        holds: { fit_output: false }
        """
      When the agent starts a call to "atlas" with 0 tokens in and up to 30,001 out
      Then the call is refused with "budget_exhausted"

  Rule: An answer is cut below 1,024 tokens only when the money is really running out

    Example: Money that is only held is waited for
      Given $2.95 is held for a call that is still running
      When the agent starts a call to "atlas" with 0 tokens in and up to 128,000 out
      Then the call is refused with "budget_held"

    Example: The last five cents buy 500 tokens
      Given the agent has spent $2.95
      When the agent starts a call to "atlas" with 0 tokens in and up to 128,000 out
      Then the call's output is limited to 500 tokens

    Example: Fewer than 16 tokens are not worth a call
      Given the agent has spent $2.9985
      When the agent starts a call to "atlas" with 0 tokens in and up to 128,000 out
      Then the call is refused with "budget_exhausted"

    Example: A call that would take the very last cent waits for held money too
      Given $1.00 is held for a call that is still running
      When the agent makes a call that could cost $3.00
      Then the call is refused with "budget_held"

  Rule: No more input is held than the model can take

    Example: A bound of half a window is held as it is
      When the agent starts a call to "reader" with 50,000 tokens in and up to 10 out
      Then the plan holds $0.50

    Example: A bound of four windows is held as one
      When the agent starts a call to "reader" with 400,000 tokens in and up to 10 out
      Then the plan holds $1.00
