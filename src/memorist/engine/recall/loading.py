"""Loads the words of the pinned memories and of the best turns, as far as they may be quoted."""

from datetime import date

import numpy as np

from memorist.engine.recall.items import Item, MemoryText, Passage
from memorist.engine.recall.selection import RecallScope
from memorist.models.times import microseconds
from memorist.search.ranking.candidates import CandidateSet, Places, Scores
from memorist.search.ranking.recall import Ranking
from memorist.storage.queries import searchable
from memorist.storage.queries.memory_records import Content, StoredMemory


def load_pinned(scope: RecallScope, pinned: list[StoredMemory]) -> list[Passage]:
    """Return each pinned memory as one whole passage. One that is too large still competes in parts."""
    if not pinned:
        return []
    contents = scope.quoter.memories({memory.row: Content.of(memory) for memory in pinned})
    pool = CandidateSet(scope.memories.segments, scope.memories.masks)
    indexed = Item.from_index(pool, np.flatnonzero(np.isin(pool.rows, list(contents)))) if pool.size else ()
    items, passages = {item.order[-1]: item for item in indexed}, []
    for memory in pinned:
        # The index lacks a text that has no keyword and no vector.
        item = items.get(memory.row) or Item(memory.dated_at.date(), (microseconds(memory.dated_at), 0, memory.row))
        text, question, *_ = contents[memory.row]
        item.is_pinned, item.memories = True, [MemoryText(memory.row, text, question)]
        passages += [Passage(item, text, 0, 0, item.memories[0])] if text else []
    return passages


def load_memories(
    scope: RecallScope, pool: CandidateSet, places: Places, cosines: Scores | None = None
) -> dict[int, Passage]:
    """Return these memories in order, by row, each as one whole passage of an item of its own."""
    if not len(places):
        return {}
    rows, passages = pool.rows[places].tolist(), {}
    contents = scope.quoter.memories(scope.memories.contents(scope.quoter.tx, rows))
    for place, row, item, standing in zip(
        places.tolist(), rows, Item.from_index(pool, places), scope.standings(pool, places), strict=True
    ):
        if row in contents and contents[row].text:
            text, question, *_ = contents[row]
            item.cosine, item.turn = 0 if cosines is None else float(cosines[place]), -1
            item.memories = [memory := MemoryText(row, text, question, item.cosine, standing=standing)]
            if scope.current.without_own_memories(item):
                passages[row] = Passage(item, text, 0, 0, memory, cosine=item.cosine)
    return passages


def load_turns(scope: RecallScope, ranking: Ranking, longest_whole: int) -> dict[int, Item]:
    """Return an item for each leading turn, and for the questions and answers that go with those, by turn."""
    turns, pool, quoter = ranking.turns, ranking.turns.pool, scope.quoter
    wanted = sorted({*ranking.leading.tolist(), *ranking.questions, *ranking.questions.values()})
    leads, remembered = turns.lead[wanted], ranking.memories_of(wanted)
    messages = quoter.messages(pool.rows[leads[turns.is_logged[wanted]]].tolist())
    contents = quoter.memories(scope.memories.contents(quoter.tx, pool.rows[remembered].tolist()))
    vectors = searchable.vectors_of(quoter.tx, [row for row in contents if len(contents[row].text) > longest_whole])
    items = dict(zip(wanted, Item.from_index(pool, leads), strict=True))
    standings = scope.standings(pool, remembered)
    for place, row, standing in zip(remembered.tolist(), pool.rows[remembered].tolist(), standings, strict=True):
        if row in contents and contents[row].text:
            item, event_day = items[int(turns.of_candidate[place])], int(pool.trait("event_day")[place])
            cosine = 0 if turns.cosines is None else float(turns.cosines[place])
            other_day = None if event_day == item.day.toordinal() else date.fromordinal(event_day)
            item.memories.append(
                MemoryText(
                    row, contents[row].text, contents[row].in_reply_to, cosine, vectors.get(row), other_day, standing
                )
            )
    roles = turns.is_in_role(np.array(wanted, np.intp)).tolist()
    for (turn, item), row, is_in_role in zip(items.items(), pool.rows[leads].tolist(), roles, strict=True):
        item.is_in_role = is_in_role
        item.turn, item.score, item.is_passed_over = turn, float(ranking.scores[turn]), bool(turns.is_passed_over[turn])
        item.cosine = 0 if ranking.cosines is None else float(ranking.cosines[turn])
        item.question = items[ranking.questions[turn]] if turn in ranking.questions else None
        if turns.is_logged[turn] and row in messages:
            item.message, item.text, item.encoded = messages[row]
        elif turns.is_logged[turn]:
            # The message is withheld. Its current memories can still be recalled, by their own match.
            item.cosine = max((memory.cosine for memory in item.memories), default=0)
        item.memories = scope.current.without_own_memories(item)
    return items
