"""Masks secrets: API keys, tokens, private keys, passwords, card numbers and national ids."""

from typing import Literal

from memorist.text.secrets.documents import mask_json, mask_model
from memorist.text.secrets.history import LOOK_BACK, History
from memorist.text.secrets.text import mask

__all__ = ["LOOK_BACK", "History", "Masking", "mask", "mask_json", "mask_model"]

Masking = Literal["memories", "everywhere", "off"]
"""Where secrets are masked: in `"memories"` and recalled excerpts, `"everywhere"`, or nowhere (`"off"`). These are the
values of `MEMORIST_MASK_SECRETS`."""
