"""What the built-in extractor asks about a sentence. The classifier answers, or else rules of English wording."""

from typing import Protocol


class Judge(Protocol):
    def within(self, sentences: list[str], *, has_paste: bool) -> "Judge":
        """Return the judge for the message that has these sentences of the speaker's own."""

    def is_correction(self, sentence: str) -> bool:
        """Tell whether a sentence corrects what the speaker has just said, as "sorry, I meant Tuesday" does."""

    def is_task(self, sentence: str) -> bool:
        """Tell whether a statement says what the speaker has to do."""

    def is_instruction(self, sentence: str) -> bool:
        """Tell whether a sentence sets a rule for all later answers."""

    def is_worth_keeping(self, sentence: str) -> bool:
        """Tell whether a sentence holds a fact or a standing instruction."""

    def is_question(self, sentence: str) -> bool:
        """Tell whether a sentence without a question mark asks something."""

    def is_personal(self, question: str) -> bool:
        """Tell whether a question's answer is worth keeping, which that of "Anything else?" is not."""

    def is_answer(self, reply: str) -> bool:
        """Tell whether a reply to a question answers it, which "hold on" does not."""
