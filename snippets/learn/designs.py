from memorist import Memorist
from memorist.testing import SampleUser

client, noor = Memorist(), SampleUser("demo-noor-designs")
user, history = {"user_id": noor.user_id}, noor.messages()
noor.store(client)


def whole_history(question):
    return "\n".join(message["content"] for message in history)


def window(question):
    return "\n".join(message["content"] for message in history[-30:])


def message_search(question):
    found = client.conversations.search(question, limit=10, **user)
    return "\n".join(message.content for message in found)


def fact_search(question):
    found = client.memories.search(question, limit=10, **user)
    return "\n".join(memory.content for memory in found)


def profile_recall(question):
    return client.recall(question, asked_at=noor.asked_at, **user).text


def score(design):
    needed, rules, stale, unwanted, tokens = [], [], [], [], []
    for question in noor.questions:
        prompt = design(question.text)
        needed += [phrase in prompt for phrase in question.needed]
        rules += [phrase in prompt for phrase in question.instructions]
        for old, new in question.outdated.items():
            stale.append(old in prompt and new not in prompt)
        unwanted += [phrase in prompt for phrase in question.unwanted]
        tokens.append(len(prompt) / 4)  # About right for English.
    shares = [sum(hits) / len(hits) for hits in (needed, rules, stale, unwanted)]
    return *(f"{share:.0%}" for share in shares), round(sum(tokens) / len(tokens))


ROW = "{:<15}{:>8}{:>14}{:>8}{:>10}{:>8}"
print(ROW.format("Design", "Needed", "Instructions", "Stale", "Unwanted", "Tokens"))
#> Design           Needed  Instructions   Stale  Unwanted  Tokens
for design in [whole_history, window, message_search, fact_search, profile_recall]:
    print(ROW.format(design.__name__, *score(design)))
    #> whole_history      100%          100%      0%      100%    5100
    #> window              38%            0%      0%        7%    1147
    #> message_search      72%            8%     27%       37%     451
    #> fact_search         69%           25%      9%        2%     137
    #> profile_recall      86%          100%     18%        5%     275

client.erase(**user)  # Clean up.
