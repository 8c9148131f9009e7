@interface
Feature: The coverage of a policy
  A rule that never decided a scenario could be wrong, or gone, with every scenario still green.

  Background:
    Given a file "holdpoint.yaml" with:
      """
      routing: { tiers: { plan: sage } }
      guardrails:
        max_steps: 2
        call_caps: { image: 0 }
      """
    And a file "features/limits.feature" with:
      """
      Feature: Limits
        Example: A third step
          Given the agent has made 2 calls
          When the agent makes a call
          Then the call is refused with "step_limit"
      """

  Rule: A run ends with the rules that decided nothing, and still passes

    Example: Each is shown by its place in the file
      When I run "holdpoint test"
      Then the exit status is 0
      And standard output contains "Coverage: 1 of 3 rules decided a scenario."
      And standard output contains "holdpoint.yaml:1:21  routing.tiers.plan"
      And standard output contains "holdpoint.yaml:4:16  guardrails.call_caps.image"

    Example: A script gets their paths
      When I run "holdpoint test --json"
      Then the JSON output is:
        """
        {
          "ok": true, "passed": 1, "failed": 0, "problems": [], "untested": [], "survivors": [], "untried": [],
          "uncovered": ["routing.tiers.plan", "guardrails.call_caps.image"]
        }
        """

  Rule: Only the policy's own rule counts

    Example: The scenario's plan has a limit of its own
      Given a file "features/limits.feature" with:
        """
        Feature: Limits
          Example: A plan with no steps
            Given a plan that may take 0 steps
            When the agent makes a call
            Then the call is refused with "step_limit"
        """
      When I run "holdpoint test"
      Then the exit status is 0
      And standard output contains "holdpoint.yaml:3:3  guardrails.max_steps"

  Rule: A name from the policy cannot steer the terminal

    Example: A tool with an escape in its name
      Given a file "holdpoint.yaml" with:
        """
        guardrails: { max_steps: 2, required_confirmations: ["pay\e[2J"] }
        """
      When I run "holdpoint test --mutate"
      Then standard output contains "guardrails.required_confirmations[0] (pay"
      And the terminal gets no control characters
