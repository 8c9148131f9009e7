@interface
Feature: holdpoint spend and budget list
  An operator takes what was spent to a spreadsheet.

  Rule: Spend and budgets come out in forms that other programs read safely

    Example: A plan's name stays text in the CSV
      Given a file "holdpoint.yaml" with "{ routing: { default_model: atlas }, budgets: { company: { max_cost: 5, when: true } } }"
      And the policy in this folder is in force
      And the agent works on the plan "007"
      And the agent has spent $0.25
      When I run "holdpoint spend --by plan,budget --since 1d --csv"
      Then standard output contains "'007,company,1,0.25,0.00"
      When I run "holdpoint budget list --json"
      Then the JSON output has:
        | 0.name  | "company" |
        | 0.limit | "5.00"    |
