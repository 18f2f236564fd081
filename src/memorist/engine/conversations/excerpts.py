"""Reads a stretch of a conversation for a model that is not in it, such as one that calls a tool."""

import numpy as np

from memorist.engine.quoting import Quoter
from memorist.engine.recall.rendering import CUT
from memorist.engine.serializers import as_excerpt
from memorist.engine.services import Caller, Services
from memorist.models import tokens
from memorist.models.reads import ReadRequest
from memorist.models.recall import Excerpt, ExcerptPage, ExcerptRequest
from memorist.search.ranking.candidates import CandidateSet
from memorist.storage.database.base import in_batches
from memorist.storage.queries import conversations
from memorist.text.traits import log_thread_of


def read_excerpts(caller: Caller, services: Services, request: ExcerptRequest) -> ExcerptPage:
    with services.database.read() as tx:
        quoter = Quoter(tx, services, caller, ReadRequest.model_construct(**dict(request)))
        log = conversations.find(tx, caller.project_id, quoter.user_id, request.conversation_id)
        pool = CandidateSet(quoter.read_log(services.encoder.query("", "bm25")), quoter.message_masks())
        is_own = pool.trait("thread") == log_thread_of(request.conversation_id) if pool.size else np.zeros(0, bool)
        # A conversation that is out of scope reads as one that does not exist.
        if not (log and is_own.any()):
            return ExcerptPage(excerpts=[], has_more=False, last_sequence=0)
        places = np.flatnonzero(is_own & (pool.trait("position") < (request.before or np.inf)))
        rows = pool.rows[places[np.argsort(-pool.trait("position")[places])]].tolist()
        excerpts, room = list[Excerpt](), request.max_tokens
        for batch in in_batches(rows, request.limit + 1):
            found = quoter.messages(batch)
            for message, text, _ in (found[row] for row in batch if row in found):
                # A token is at least a byte. No message may take more than half of the budget.
                if is_cut := tokens.estimate(text) > (most := request.max_tokens // 2):
                    text = f"{text.encode()[: most - 4].decode(errors='ignore')} {CUT}"
                if len(excerpts) == request.limit or (room := room - tokens.estimate(text)) < 0:
                    return ExcerptPage(excerpts=excerpts[::-1], has_more=True, last_sequence=log.last_sequence)
                excerpts.append(as_excerpt(message, text, is_cut))
    return ExcerptPage(excerpts=excerpts[::-1], has_more=False, last_sequence=log.last_sequence)
