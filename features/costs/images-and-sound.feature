Feature: What images and sound cost
  Some models bill by the image or the minute, some by the token, and some report both.
  The dearer way is held, and only one way is charged. Prices of tokens are for a million.

  Background:
    Given the policy says:
      """
      models:
        easel: { price: { per_image: 0.04, images: { hd/1024x1024: 0.08, 512x512: 0.02 } } }
        either: { price: { input: 10, output_image: 100, per_image: 0.50 } }
        scribe: { price: { per_audio_minute: 0.06 } }
      """
    And a plan that may spend $10.00

  Rule: An image is held at the price of its size and quality, and one with no price is refused

    Scenario Outline: Two images of <kind> hold <held>
      When the agent starts a call to "easel" with:
        | images                | 2         |
        | options.image_quality | <quality> |
        | options.image_size    | <size>    |
      Then the plan holds <held>

      Examples:
        | kind           | quality  | size      | held  |
        | no stated kind |          |           | $0.08 |
        | the usual kind | standard | 1024x1024 | $0.08 |
        | high quality   | hd       |           | $0.16 |
        | a small size   |          | 512x512   | $0.04 |

    Example: An image of a size that has no price is refused
      When the agent starts a call to "easel" with:
        | images             | 2         |
        | options.image_size | 4096x4096 |
      Then the call is refused with "price_unknown"

  Rule: Where a model has a price by the image and one by the token, the dearer is held

    Scenario Outline: Two images of up to <tokens> tokens each hold <held>
      When the agent starts a call to "either" with:
        | images               | 2        |
        | options.image_tokens | <tokens> |
      Then the plan holds <held>

      Examples:
        | tokens | held  |
        | 1,000  | $1.00 |
        | 5,000  | $1.00 |
        | 8,000  | $1.60 |

  Rule: Images are paid for once: by the token if the model and its reply allow, and else by the image

    Scenario Outline: "<model>" is charged <cost> for <what>
      Given the agent starts a call to "<model>" with:
        | images | 3 |
      When the running call ends with this usage:
        | images        | <made>   |
        | input_tokens  | <input>  |
        | output_tokens | <output> |
      Then the call is charged <cost>

      Examples:
        | model  | made | input | output | what                         | cost  |
        | easel  | 2    | 500   | 900    | the images that it made      | $0.08 |
        | easel  |      | 500   |        | the images that were ordered | $0.12 |
        | either | 2    | 1,000 | 3,000  | its tokens                   | $0.31 |
        | either | 2    |       |        | the images that it made      | $1.00 |

  Rule: Sound that is priced by the minute is held and charged by its length alone

    Example: Two minutes are held
      When the agent starts a call to "scribe" with:
        | audio_seconds | 120 |
      Then the plan holds $0.12

    Example: One minute is charged, whatever its tokens
      Given the agent starts a call to "scribe" with:
        | audio_seconds | 120 |
      When the running call ends with this usage:
        | seconds       | 60  |
        | input_tokens  | 900 |
        | output_tokens | 90  |
      Then the call is charged $0.06
