"""Measures recall and extraction in five languages, with the built-in embedder and with others."""

import argparse
import csv
import time
from collections import defaultdict
from itertools import product
from pathlib import Path
from statistics import mean, median

from memorist import Memorist
from memorist.testing import MockServer

TEXTS = Path(__file__).with_name("languages.tsv")
MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"


def read_texts(path):
    """Return each language's texts by kind. The nth question asks about the nth fact."""
    texts = defaultdict(lambda: defaultdict(list))
    with path.open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file, delimiter="\t"):
            kind = row.pop("kind")
            for language, text in row.items():
                texts[language][kind].append(text)
    return texts


def load(client, language, texts):
    """Save each fact and pleasantry as a conversation of the language's user, as the guides teach."""
    for number, text in enumerate(texts["fact"] + texts["pleasantry"]):
        said = [{"role": "user", "content": text}]
        client.runs.wait(client.conversations.append(str(number), said, user_id=language, remember=True).run_id)


def score_recall(client, language, facts, asked):
    """Put one language's questions to the user of `language`. Return a list of results for each measure."""
    results = defaultdict(list)
    for question, fact in zip(asked["question"], facts, strict=True):
        started, prompt = time.perf_counter(), client.recall(question, user_id=language).text
        results["seconds"].append(time.perf_counter() - started)
        results["in prompt"].append(fact in prompt)
        results["entries"].append(prompt.count("\n- "))
        results["first"].append(fact in client.recall(question, user_id=language, limit=1).text)
    results["nothing"] = [not client.recall(question, user_id=language).text for question in asked["unrelated"]]
    return results


def score_extraction(client, texts):
    """Return the shares of facts kept whole, of questions and requests dropped, and of pleasantries dropped."""

    def memories(text):
        changes = client.memories.dry_run([{"role": "user", "content": text}], user_id="reader").changes
        return [change.content for change in changes]

    return (
        mean(memories(text) == [text] for text in texts["fact"]),
        mean(not memories(text) for text in texts["question"] + texts["unrelated"]),
        mean(not memories(text) for text in texts["pleasantry"]),
    )


def report(client, texts):
    rows = defaultdict(lambda: defaultdict(list))
    for language in texts:
        load(client, language, texts[language])
    for stored, asked in product(texts, repeat=2):
        for measure, results in score_recall(client, stored, texts[stored]["fact"], texts[asked]).items():
            rows[stored if stored == asked else "Across languages"][measure] += results
    print(f"{'':18}in prompt  first  entries  unrelated: nothing   facts kept, questions and pleasantries dropped")
    for name in (*texts, "Across languages"):
        row = {measure: mean(results) for measure, results in rows[name].items()}
        recall = f"{row['in prompt']:9.0%}{row['first']:7.0%}{row['entries']:9.1f}{row['nothing']:20.0%}"
        extraction = score_extraction(client, texts[name]) if name in texts else ()
        print(f"{name:18}{recall}", *(f"{share:8.0%}" for share in extraction))
    print(f"A recall takes {median(each for row in rows.values() for each in row['seconds']) * 1000:.0f} ms.")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("embedders", nargs="*", default=["minilm", MULTILINGUAL], help="each as MEMORIST_EMBEDDER")
    parser.add_argument("--texts", type=Path, default=TEXTS, help="labelled texts, as in the default file")
    arguments = parser.parse_args()
    for embedder in arguments.embedders:
        print(f"\n{embedder}")
        with MockServer(embedder=embedder), Memorist() as client:
            report(client, read_texts(arguments.texts))


if __name__ == "__main__":
    main()
