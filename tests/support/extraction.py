"""The built-in extractor's statements, for a text that is read alone."""

from memorist.pipeline.chunking import Utterance
from memorist.pipeline.rules.replies import statements_of
from memorist.pipeline.rules.wording import Wording


def find_statements(text, judge=None):
    """Return the statements in a text, in its own words. Without a judge, rules of wording decide."""
    return [statement.text for statement in statements_of(Utterance(text), [], judge or Wording())]
