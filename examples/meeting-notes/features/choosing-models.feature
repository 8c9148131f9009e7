Feature: Models for notes and screens
  The small models do the everyday work, and the dear one only what they cannot take.

  Rule: What is too long for its own model goes to "sage", which reads no images

    Example: Long notes go to "sage"
      Given the task is 16,001 tokens long
      When a "notes" task is routed
      Then it goes to "sage"

    Example: A long text about screens goes to "sage"
      Given the task is 128,001 tokens long
      When a "screens" task is routed
      Then it goes to "sage"

    Example: Notes with an image are blocked
      Given the task includes an image
      When a "notes" task is routed
      Then it is blocked

    Example: Notes too long for "sage" are blocked
      Given the task is 200,001 tokens long
      When a "notes" task is routed
      Then it is blocked

  Rule: Each model is charged at its own price

    Scenario Outline: A thousand tokens in and out of "<model>" cost <cost>
      When "<model>" reports this usage:
        | input_tokens  | 1000 |
        | output_tokens | 1000 |
      Then it costs <cost>

      Examples:
        | model | cost   |
        | wren  | $0.001 |
        | atlas | $0.018 |
        | sage  | $0.18  |
