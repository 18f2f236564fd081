"""Finds and masks secrets: API keys, tokens, private keys, passwords, card numbers and national ids."""

from typing import Literal

Masking = Literal["memories", "everywhere", "off"]
"""Where secrets are masked: in `"memories"` and prompts, `"everywhere"`, or nowhere (`"off"`). These are the values of
`MEMORIST_MASK_SECRETS`."""
