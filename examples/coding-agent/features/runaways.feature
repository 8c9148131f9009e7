Feature: A run that goes nowhere is stopped
  A stuck agent repeats itself for hours, and nobody is watching.
  Two limits end such a run, and an ordinary day's work stays well within them.

  Rule: The same call is made at most ten times in a row

    Example: The tenth time
      Given the agent has used the tool "Bash" with "command: npm test" 9 times
      When the agent runs the command "npm test"
      Then the tool call is allowed

    Example: The eleventh time
      Given the agent has used the tool "Bash" with "command: npm test" 10 times
      When the agent runs the command "npm test"
      Then the tool call is refused with "repeat_limit"

  Rule: A run has 1,000 tool calls

    Example: The last one
      Given the agent has used 999 different tools
      When the agent runs the command "ls"
      Then the tool call is allowed

    Example: One more
      Given the agent has used 1,000 different tools
      When the agent runs the command "ls"
      Then the tool call is refused with "tool_call_limit"
