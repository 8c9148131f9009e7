@files
Feature: Model catalogs
  Nobody wants to type thousands of prices, so a policy can lean on a published catalog.
  But the catalog is somebody else's word: the team's own comes first, and a doubtful price is not believed.
  Prices here are for a million tokens.

  Background:
    Given a policy file that reads "catalogs: [published.json]"

  Rule: A catalog fills in what the policy leaves out, and the policy wins where both speak

    Background:
      Given the catalog "published.json" lists:
        | model | tool calling | vision | input price | output price |
        | atlas | yes          | no     | $3.00       | $15.00       |

    Example: A catalog describes a model that the policy says nothing of
      When the policy file is checked
      Then this is known of "atlas":
        | vision | input price | output price |
        | no     | $3.00       | $15.00       |

    Example: The policy corrects one capability and one price of a catalog
      Given a policy file that reads:
        """
        catalogs: [published.json]
        models:
          atlas: { vision: true, price: { output: 9 } }
        """
      When the policy file is checked
      Then this is known of "atlas":
        | tool calling | vision | input price | output price |
        | yes          | yes    | $3.00       | $9.00        |

    Example: A window that neither the policy nor a catalog gives is unknown
      When the policy file is checked
      Then this is known of "atlas":
        | window  |
        | unknown |

  Rule: Among catalogs, the latest word on each fact counts

    Background:
      Given the catalog "published.json" lists:
        | model | vision | window |
        | atlas | yes    | 8,000  |

    Example: A second catalog that gives only a window changes only the window
      Given the catalog "newer.json" lists:
        | model | window |
        | atlas | 9,000  |
      And a policy file that reads "catalogs: [published.json, newer.json]"
      When the policy file is checked
      Then this is known of "atlas":
        | vision | window |
        | yes    | 9,000  |

    Example: A catalog that has changed is read afresh
      Given the policy file was checked before
      And the catalog "published.json" lists:
        | model | window |
        | atlas | 9,000  |
      When the policy file is checked
      Then this is known of "atlas":
        | window |
        | 9,000  |

  Rule: One price above $1,000 puts all of a model's prices in doubt, but not its capabilities

    Example: A catalog's price of exactly $1,000 is believed
      Given the catalog "published.json" lists:
        | model | input price | output price |
        | atlas | $1000.00    | $1.00        |
      When the policy file is checked
      Then this is known of "atlas":
        | input price | output price |
        | $1000.00    | $1.00        |

    Example: A catalog's price a cent above $1,000 is not believed
      Given the catalog "published.json" lists:
        | model | vision | input price | output price |
        | atlas | yes    | $1000.01    | $1.00        |
      When the policy file is checked
      Then this is known of "atlas":
        | vision | input price | output price |
        | yes    | unknown     | unknown      |

  Rule: Of a model that several vendors offer, the worst is assumed unless the policy names one

    Background:
      Given the catalog "published.json" lists these offers:
        | vendor | model | vision | window  | input price | output price |
        | acme   | atlas | yes    | 128,000 | $3.00       | $15.00       |
        | bazaar | atlas | no     | 32,000  | $4.00       | $12.00       |

    Example: The vendor that the policy names describes the model
      Given a policy file that reads:
        """
        catalogs: [published.json]
        providers: { acme: { api: openai } }
        models: { atlas: { provider: acme } }
        """
      When the policy file is checked
      Then this is known of "atlas":
        | vision | window  | input price | output price |
        | yes    | 128,000 | $3.00       | $15.00       |

    Example: With no vendor named, the worst of them is assumed
      When the policy file is checked
      Then this is known of "atlas":
        | vision  | window | input price | output price |
        | unknown | 32,000 | $4.00       | $15.00       |

    Example: With no vendor named, what one vendor leaves out is unknown
      Given the catalog "published.json" lists these offers:
        | vendor | model | vision | window  | input price | output price |
        | acme   | atlas | yes    | 128,000 | $3.00       | $15.00       |
        | bazaar | atlas | yes    |         |             |              |
      When the policy file is checked
      Then this is known of "atlas":
        | vision | window  | input price | output price |
        | yes    | unknown | unknown     | unknown      |

  Rule: A policy does not run without a catalog that it leans on

    Example: A policy whose catalog is an empty file is refused
      Given a catalog file "published.json" that reads ""
      When the policy file is checked
      Then the policy file has one error diagnostic, which says "is empty"
      And the policy file is refused whole
