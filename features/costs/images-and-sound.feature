@in-process
Feature: What images and sound cost
  Some models bill by the image or the minute, some by the token, and some report both.
  The dearer way is held, and only one way is charged. Prices of tokens are for a million.

  Background:
    Given the policy says:
      """
      models:
        easel: { price: { per_image: 0.04, images: { hd/1024x1024: 0.08, 512x512: 0.02 } } }
        painter: { price: { input: 10, output_image: 100 } }
        either: { price: { input: 10, output_image: 100, per_image: 0.50 } }
        sketcher: { price: { input: 10, output: 100, per_image: 0.04 } }
        muralist: { price: { input: 10, output: 10, output_image: 100 } }
        gallery: { price: { input: 10, output_image: 100, images: { hd/1024x1024: 0.90, 1024x1024: 0.70 } } }
        chatty: { price: { input: 10, output: 10, output_image: 100, per_image: 0.50 } }
        typist: { price: { input: 10, output: 10, per_audio_minute: 0.06 } }
        hearer: { price: { input_audio: 100, output: 10, per_audio_minute: 6 } }
        scribe: { price: { per_audio_minute: 0.06 } }
        listener: { price: { input: 10, input_audio: 100, output: 10 } }
      """
    And a plan that may spend $10.00

  Rule: Images and sound are held at the dearer of their prices

    Scenario Outline: Asking "<model>" for <request> holds <held>
      When the agent asks "<model>" for this: <request>
      Then the plan holds <held>

      Examples:
        | model    | request                                                                          | held     |
        | easel    | 2 images                                                                         | $0.08    |
        | easel    | 2 images; image quality "hd"                                                     | $0.16    |
        | easel    | 2 images; image size "512x512"                                                   | $0.04    |
        | painter  | 2 images                                                                         | $2.20    |
        | painter  | 2 images; up to 1,000 tokens an image; a prompt of 1,000 tokens                  | $0.21    |
        | either   | 2 images; up to 1,000 tokens an image                                            | $1.00    |
        | either   | 2 images; up to 8,000 tokens an image                                            | $1.60    |
        | sketcher | 1,000 tokens in; up to 100 out; 2 images in the answer                           | $0.10    |
        | muralist | 1,000 tokens in; up to 100 out; 2 images in the answer                           | $0.02    |
        | scribe   | 120 seconds of sound                                                             | $0.12    |
        | listener | 100 seconds of sound                                                             | $0.36416 |
        | listener | 99 seconds of sound; a prompt of 1,000 tokens                                    | $0.4608  |
        | hearer   | 10 seconds of sound                                                              | $1.00    |
        | easel    | 2 images; image size "1024x1024"; image quality "standard"                       | $0.08    |
        | gallery  | 1 image; up to 1,000 tokens an image; image quality "hd"                         | $0.10    |
        | gallery  | 1 image; up to 1,000 tokens an image; image size "1024x1024"                     | $0.10    |
        | gallery  | 1 image; up to 1,000 tokens an image; image quality "hd"; image size "1024x1024" | $0.90    |
        | chatty   | 1,000 tokens in; up to 100 out; 2 images in the answer                           | $1.02    |

    Example: An image of a size that has no price is refused
      When the agent asks "easel" for this: 2 images; image size "4096x4096"
      Then the call is refused with "price_unknown"

  Rule: What is reported both as units and as tokens is paid for once

    Scenario Outline: "<model>" is charged <charged> for <usage>
      Given the agent asks "<model>" for this: <request>
      When the provider reports this: <usage>
      Then the call is charged <charged>

      Examples:
        | model    | request                        | usage                                                       | charged               |
        | easel    | 3 images                       | 2 images; 500 tokens in; 900 out                            | exactly $0.08         |
        | easel    | 3 images                       | 500 tokens in                                               | exactly $0.12         |
        | either   | 2 images                       | 2 images; 1,000 tokens in; 3,000 out                        | exactly $0.31         |
        | either   | 2 images                       | 2 images                                                    | exactly $1.00         |
        | sketcher | 1,000 tokens in; up to 100 out | 2 images; 1,000 tokens in; 300 out; 200 of them drawn       | exactly $0.10         |
        | muralist | 1,000 tokens in; up to 100 out | 2 images; 300 out; 200 of them drawn                        | exactly $0.021        |
        | muralist | 1,000 tokens in; up to 100 out | 2 images; 300 out; 100 of them reasoning; 50 of them spoken | an estimated $0.0165  |
        | scribe   | 120 seconds of sound           | 60 seconds of sound; 900 tokens in; 90 out                  | exactly $0.06         |
        | listener | 100 seconds of sound           | 60 seconds of sound; 1,000 tokens in; 100 out               | exactly $0.101        |
        | listener | 100 seconds of sound           | 1,000 tokens in; 500 of them heard; 100 out                 | exactly $0.056        |
        | listener | 100 seconds of sound           | 60 seconds of sound                                         | an estimated $0.36416 |
        | typist   | 100 seconds of sound           | 1,000 tokens in; 100 out                                    | exactly $0.011        |
        | chatty   | 1,000 tokens in; up to 100 out | 2 images; 300 out; 200 of them drawn                        | exactly $0.021        |
        | chatty   | 1,000 tokens in; up to 100 out | 2 images; 300 out                                           | exactly $1.003        |
        | chatty   | 1,000 tokens in; up to 100 out | 300 out                                                     | exactly $0.003        |
        | painter  | 2 images                       | 1,000 tokens in; 3,000 out                                  | exactly $0.31         |
        | painter  | 2 images                       | 2 images                                                    | an estimated $2.20    |

  Rule: Every image counts towards the plan's cap, however it was made

    Scenario Outline: Under a cap of 2 images, another is <verdict> after <usage>
      Given a plan with these guardrails:
        | call_caps.image | 2 |
      And the agent asks "<model>" for this: <request>
      And the provider reports this: <usage>
      When the agent asks "easel" for this: 1 image
      Then the call is <verdict>

      Examples:
        | model    | request                                                | usage                     | verdict                 |
        | easel    | 1 image                                                | 2 images                  | refused with "call_cap" |
        | sketcher | 1,000 tokens in; up to 100 out                         | 100 out; 2 images         | refused with "call_cap" |
        | sketcher | 1,000 tokens in; up to 100 out; 2 images in the answer | 100 out                   | allowed                 |
        | muralist | 1,000 tokens in; up to 100 out; 2 answers              | 100 out; 50 of them drawn | refused with "call_cap" |
        | muralist | 1,000 tokens in; up to 100 out                         | 100 out; 50 of them drawn | allowed                 |
        | sketcher | 1,000 tokens in; up to 100 out                         | 100 out; 1 image          | allowed                 |
        | easel    | 2 images                                               | 1 image                   | refused with "call_cap" |
        | easel    | 1 image                                                | 1 image                   | allowed                 |

    Example: A chat that could draw more images than the cap is refused
      Given a plan with these guardrails:
        | call_caps.image | 2 |
      When the agent asks "muralist" for this: 1,000 tokens in; up to 100 out; 3 answers
      Then the call is refused with "call_cap"

    Scenario Outline: Under a cap of 2 images, another is <verdict> when a chat that may draw 2 <end>
      Given a plan with these guardrails:
        | call_caps.image | 2 |
      And the agent asks "sketcher" for this: 1,000 tokens in; up to 100 out; 2 images in the answer
      And <event>
      When the agent asks "easel" for this: 1 image
      Then the call is <verdict>

      Examples:
        | end             | event                                             | verdict                 |
        | is running      | 1 second passes                                   | refused with "call_cap" |
        | reports nothing | the running call ends without saying what it used | refused with "call_cap" |
        | fails           | the running call fails at no cost                 | allowed                 |

    Example: A chat that draws two images is one chat call
      Given a plan with these guardrails:
        | call_caps.chat | 2 |
      And the agent asks "sketcher" for this: 1,000 tokens in; up to 100 out; 2 images in the answer
      And the provider reports this: 100 out; 2 images
      When the agent makes a call
      Then the call is allowed

    Scenario Outline: A chat that cannot draw goes on when more images were made than the cap
      Given a plan with these guardrails:
        | call_caps.image | 1 |
      And the agent asks "easel" for this: 1 image
      And the provider reports this: 2 images
      When the agent asks "<model>" for this: <request>
      Then the call is allowed

      Examples:
        | model    | request                        |
        | sketcher | 1,000 tokens in; up to 100 out |
        | muralist | 1,000 tokens in; embeddings    |

    Example: A transcription counts towards the cap on transcriptions
      Given a plan with these guardrails:
        | call_caps.transcription | 1 |
      And the agent asks "scribe" for this: 60 seconds of sound
      When the agent asks "scribe" for this: 60 seconds of sound
      Then the call is refused with "call_cap"
