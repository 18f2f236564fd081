"""Stores the site's own pages as documents, and counts how often the site's search queries recall a right page."""

import argparse
import tempfile
from pathlib import Path
from statistics import median

import yaml

from memorist import Memorist, Recall

ROOT = Path(__file__).parent.parent
GROUP = "handbook"
UNRELATED = """\
What is the capital of Peru?
Suggest a main course for Saturday.
Who won the World Cup in 2018?
Write a haiku about autumn.
How do I get red wine out of a carpet?
What is 17 times 23?
My knee hurts when I run.
Translate "good morning" into Italian.
How far away is the Moon?
Is it going to rain tomorrow?
Tell me a joke about penguins.
Which mortgage should I choose?
Explain photosynthesis.
I'm bored.
How long do I boil an egg?
Who painted The Night Watch?
Recommend a film for tonight.
Why is my tomato plant turning yellow?
What are the rules of cricket?
Help me write a toast for my brother's wedding.""".splitlines()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--site", type=Path, default=ROOT / "site", help="The built site.")
    parser.add_argument("--verbose", action="store_true", help="Print each query that missed.")
    options = parser.parse_args()
    pages = {path.parent.relative_to(options.site).as_posix(): path for path in sorted(options.site.rglob("index.md"))}
    # Some queries are answered only by one entry of the API reference, which is no page.
    labelled = yaml.safe_load((ROOT / "tests/site/search_queries.yml").read_text())
    queries = {str(query): right for query, answers in labelled.items() if (right := pages.keys() & answers)}
    with tempfile.TemporaryDirectory() as folder, Memorist.embedded(Path(folder) / "db") as client:
        topic = {"topic_name": "Pages", "description": "The site's pages.", "scoping": {"user_scoped": False}}
        client.groups.put(GROUP, topics=[topic])
        stored = [client.documents.put(name, path.read_text(), group=GROUP) for name, path in pages.items()]
        print(f"{len(stored)} pages gave {sum(each.chunks for each in stored):,} chunks.")
        recalled = {query: client.recall(query, group=GROUP) for query in [*queries, *UNRELATED]}
        edits = [_edited(client, name, path.read_text()) for name, path in pages.items()]
    cited = {query: _pages_of(each) for query, each in recalled.items()}
    for label, top in (("first", 1), ("among the first three pages", 3), ("anywhere in 1,000 tokens", len(pages))):
        found = sum(bool(right.intersection(cited[query][:top])) for query, right in queries.items())
        print(f"A right page is cited {label}: {found} of {len(queries)} queries.")
    print(f"Pages cited for a query, median: {median(len(cited[query]) for query in queries):g}.")
    print(f"Unrelated messages that recall nothing: {sum(not cited[each] for each in UNRELATED)} of {len(UNRELATED)}.")
    print(f"Chunks embedded after a paragraph is added to a page: median {median(edits):g}, most {max(edits)}.")
    for query, names in cited.items() if options.verbose else ():
        if not queries[query].intersection(names) if query in queries else names:
            print(f"  {query}: {', '.join(names)}")


def _pages_of(recalled: Recall) -> list[str]:
    return list(dict.fromkeys(memory.document.name for memory in recalled.memories if memory.document))


def _edited(client: Memorist, name: str, text: str) -> int:
    """Store a page again with a new paragraph in its middle, and return how many chunks that embedded."""
    paragraphs = text.split("\n\n")
    paragraphs.insert(len(paragraphs) // 2, "This paragraph was added after the page was first stored.")
    return client.documents.put(name, "\n\n".join(paragraphs), group=GROUP).embedded


if __name__ == "__main__":
    main()
