"""Times `recall` over 10,000 messages and their memories, as ratios within one run. It needs about 3 GB of disk."""

import argparse
import shutil
import tempfile
from functools import partial
from pathlib import Path

from benchmarks import data
from benchmarks.speed import BATCH, OTHER_USERS, add_other_users, ratio, searching
from benchmarks.timing import medians, print_table
from memorist import Memorist
from memorist.evaluation.cases import ConversationCase
from memorist.evaluation.loader import load

MESSAGES = 10_000
QUERIES = 300
USER = "main"


def store(client: Memorist, users: list[data.User], count: int) -> None:
    """Append the users' conversations under one user, until that user has `count` messages."""
    left = count
    for user in users:
        for name, messages in user.conversations.items():
            if taken := messages[:left]:
                load(client, ConversationCase(user_id=USER, conversation_id=f"{user.id}-{name}", messages=taken))
                left -= len(taken)
    if left:
        raise SystemExit(f"The data has {count - left:,} messages, and {count:,} are needed.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--locomo", type=Path, required=True)
    parser.add_argument("--longmemeval", type=Path, required=True)
    parser.add_argument("--messages", type=int, default=MESSAGES, help="how many messages the user has")
    parser.add_argument("--others", type=int, default=OTHER_USERS, help="how many other users have 1,000 memories each")
    given = parser.parse_args()
    pairs, longmemeval = list(data.locomo(given.locomo)), list(data.longmemeval(given.longmemeval))
    # LoCoMo's conversations are stored first, so that its questions have something to recall.
    questions = [question.text for user in pairs for question in user.questions]
    queries = questions[:: max(len(questions) // QUERIES, 1)][:QUERIES]
    with tempfile.TemporaryDirectory() as folder:
        small, large = Path(folder) / "small.db", Path(folder) / "large.db"
        with Memorist.embedded(small) as client:
            store(client, pairs + longmemeval, given.messages)
        shutil.copy(small, large)
        with Memorist.embedded(large) as crowded:
            add_other_users(crowded, data.sentences(longmemeval, 2 * given.others), given.others)
        with Memorist.embedded(small) as client, Memorist.embedded(large) as crowded:
            recall, among_others = (partial(each.recall, user_id=USER) for each in (client, crowded))
            memories, answered = client.memories.count(user_id=USER), sum(bool(recall(each).text) for each in queries)
            times = medians({"search": searching(client, USER), "alone": recall, "crowded": among_others}, queries)
    alone = f"`recall` over {given.messages:,} messages and their {memories:,} memories, against `memories.search`"
    others = f"The same `recall` among {given.others * BATCH:,} memories of others"
    rows = [
        ratio(alone, "within 2.5x", times["alone"], times["search"]),
        ratio(others, "within 1.2x", times["crowded"], times["alone"]),
    ]
    print_table(("Work", "Target", "Result", "Medians"), rows)
    print(f"\n{answered} of the {len(queries)} queries recalled something.")


if __name__ == "__main__":
    main()
