import logging

from memorist import Memorist, UnavailableError
from memorist.testing import MockServer

# An answer should not wait long for its memories.
client = Memorist(timeout=1, max_retries=0)
SYSTEM = {"role": "system", "content": "You are a helpful assistant."}


def build_prompt(user_id, history, question):
    try:
        text = client.recall(question, user_id=user_id).text
    except UnavailableError as error:
        logging.warning("Answering without memory: %s", error)
        text = ""
    with_notes = f"{text}\n\n{question}".lstrip()
    return [SYSTEM, *history, {"role": "user", "content": with_notes}]


with MockServer() as server:  # This stages the outage for the example.
    server.fail("timeout", times=None)
    for message in build_prompt("demo-yara", [], "What should I cook tonight?"):
        print(f"[{message['role']}] {message['content']}")
        #> [system] You are a helpful assistant.
        #> [user] What should I cook tonight?
