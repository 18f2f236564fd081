"""Finds what an old memory was made from, and decides what today's extractor would make of that."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from memorist.pipeline.backfill.inputs import Turn, logged_turn, turns_of
from memorist.pipeline.chunking import CHUNK_CHARACTERS, Utterance
from memorist.pipeline.rules.classifier import Classifier, Sample, mean_vector
from memorist.pipeline.rules.judge import Judge
from memorist.pipeline.rules.labels import labels_of
from memorist.pipeline.rules.replies import statements_of
from memorist.pipeline.rules.statements import plain_text
from memorist.pipeline.rules.wording import Wording
from memorist.providers.embedder import Vectors
from memorist.search.encoding import Encoder
from memorist.storage.database.base import Transaction
from memorist.storage.queries import conversations, runs, sources, traces
from memorist.storage.queries.memory_records import StoredMemory
from memorist.storage.queries.sources import Origin
from memorist.text.phrases import FIRST_PERSON, QUESTION_MARK, without_lead_in
from memorist.text.replies import answer_in

# What was said often may have been pasted once, and meant another time.
_MOST_SAYINGS = 3


class Evidence(NamedTuple):
    origin: Origin | None
    """Its latest source in a run. A memory from another store has none."""
    turns: list[Turn]
    """The inputs that gave it, as far as they are still stored."""
    is_by_model: bool | None
    """Whether a language model wrote it. None if the run that would tell is not kept."""


class Verdict(NamedTuple):
    is_statement: bool = True
    """False for what an earlier release took for a fact, such as a request or pasted text."""
    may_instruct: bool = False
    corrects: str | None = None
    """For "Sorry, I meant Tuesday", the statement that it corrects."""


def gather(tx: Transaction, project_id: str, stored: Sequence[StoredMemory], *, masks: bool) -> dict[int, Evidence]:
    """Read the evidence of one user's memories, by their rows."""

    @cache
    def in_log(user_id: str | None, conversation_id: str, message_id: str) -> Turn | None:
        log = conversations.find(tx, project_id, user_id, conversation_id)
        message = log and conversations.messages_by_id(tx, log.row, [message_id]).get(message_id)
        return logged_turn(tx, log, message, masks=masks) if log and message else None

    @cache
    def in_run(run_id: str) -> list[Turn]:
        return turns_of(tx, run) if (run := runs.by_id(tx, project_id, run_id)) else []

    @cache
    def used_model(run_id: str) -> bool | None:
        if (run := runs.by_id(tx, project_id, run_id)) is None:
            return None
        return bool(run.prompt_tokens) or any(trace.get("model_calls") for trace in traces.of_run(tx, run.row))

    def turn_of(memory: StoredMemory, origin: Origin) -> Turn | None:
        if origin.message_id and (turn := in_log(memory.user_id, origin.conversation_id or "", origin.message_id)):
            return turn
        turns, words = in_run(str(origin.run_id)), _own_words(memory)
        cited = [turn for turn in turns if turn.utterance.position == origin.position] or turns
        return next((turn for turn in cited if words in turn.utterance.text), cited[0] if len(cited) == 1 else None)

    linked, found = sources.of_memories(tx, [memory.row for memory in stored]), {}
    for memory in stored:
        texts = (linked.get((memory.row, number), []) for number in range(1, memory.text_version + 1))
        of_runs = [source for of_text in texts for source in of_text if source.origin.run_id]
        # Of the several messages that a memory quotes, the speaker's own is the last.
        origins = [source.origin for source in of_runs if source.is_whole or source is of_runs[-1]][-_MOST_SAYINGS:]
        turns = [turn for origin in origins if (turn := turn_of(memory, origin))]
        is_by_model = used_model(str(of_runs[0].origin.run_id)) if of_runs else True
        found[memory.row] = Evidence(origins[-1] if origins else None, turns, is_by_model)
    return found


class Examiner:
    """Reads old input with today's extractor. Only the built-in embedder is asked, for sentences that are no memory."""

    def __init__(self, encoder: Encoder, vectors: dict[str, bytes | None]) -> None:
        self._encoder, self._vectors = encoder, vectors
        self._statements: dict[tuple[Utterance, ...], list[str]] = {}
        self._judges: dict[bool, Judge] = {
            is_chat: Classifier(self._vector_of, is_chat=is_chat) if encoder.embedder else Wording()
            for is_chat in (False, True)
        }

    def sample(self, text: str) -> Sample:
        return Sample(text, self._vector_of(text))

    def verdict_on(self, memory: StoredMemory, evidence: Evidence) -> Verdict:
        words = _own_words(memory)
        if not evidence.is_by_model:
            if verdicts := [self._as_said(memory, turn) for turn in evidence.turns if words in turn.utterance.text]:
                return next((verdict for verdict in verdicts if verdict.is_statement), verdicts[0])
            if not evidence.turns and _is_verbatim_chat(memory, evidence):
                return Verdict(bool(self._statements_in(Turn(Utterance(words, position=0), []))))
        # Its words are a model's or an editor's. They instruct only if the user did.
        return Verdict(may_instruct=any(self._instructs(turn, memory) for turn in evidence.turns))

    def _as_said(self, memory: StoredMemory, turn: Turn) -> Verdict:
        if turn.utterance.topic:
            return Verdict()
        words = _own_words(memory)
        for statement in self._statements_in(_around(words, turn)):
            before, is_whole, _ = statement.partition(words)
            if is_whole or statement.split(" … ")[-1] in words:
                is_correction = is_whole and before and self._judges[True].is_correction(plain_text(words))
                # The memory may have a request beside the statement, which must not pass for an instruction.
                may_instruct = _is_users_chat(turn) and self._is_instruction(statement, memory)
                return Verdict(True, may_instruct, before.rstrip(" …") if is_correction else None)
        return Verdict(is_statement=False)

    def _instructs(self, turn: Turn, memory: StoredMemory) -> bool:
        said = self._statements_in(_around("", turn)) if _is_users_chat(turn) else []
        return any(self._is_instruction(statement, memory) for statement in said)

    def _is_instruction(self, statement: str, memory: StoredMemory) -> bool:
        return labels_of(self.sample(statement), memory.said_at, may_instruct=True).kind == "instruction"

    def _statements_in(self, turn: Turn) -> list[str]:
        utterance, earlier = turn
        if (key := (utterance, *earlier)) not in self._statements:
            found = statements_of(utterance, earlier, self._judges[utterance.position is not None])
            self._statements[key] = [statement.text for statement in found]
        return self._statements[key]

    def _vector_of(self, text: str) -> Vectors | None:
        text = without_lead_in(text)
        if self._encoder.is_built_in and not self._vectors.get(text):
            self._vectors[text] = self._encoder.encode_all([text])[0].vectors
        return mean_vector(self._encoder, self._vectors.get(text))


def _own_words(memory: StoredMemory) -> str:
    """Return the part of a memory that its last message gave."""
    return answer_in(memory.body.content, memory.body.in_reply_to).split(" … ")[-1]


def _is_users_chat(turn: Turn) -> bool:
    return turn.utterance.role == "user" and turn.utterance.position is not None


def _is_verbatim_chat(memory: StoredMemory, evidence: Evidence) -> bool:
    """Tell whether a memory is a whole saying from a chat. A model writes of the user in the third person."""
    text, origin = memory.body.content, evidence.origin
    is_by_rules = evidence.is_by_model is False or FIRST_PERSON.search(text) or QUESTION_MARK.search(text)
    is_alone = memory.text_version == 1 and text == _own_words(memory)
    return bool(origin and origin.position is not None and is_by_rules and is_alone)


def _around(words: str, turn: Turn) -> Turn:
    """Cut a long message down to the piece that has these words, since extraction reads it in pieces too."""
    text, step = turn.utterance.text, CHUNK_CHARACTERS // 2
    if len(text) <= CHUNK_CHARACTERS:
        return turn
    at = text.index(words)
    start, end = max(at // step - 1, 0) * step, ((at + len(words)) // step + 2) * step
    return Turn(turn.utterance._replace(text=text[start:end], lead=text[:start]), [] if start else turn.earlier)
