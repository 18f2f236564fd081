"""Labels a statement with its kind and its subject, and says whether it announces a change and when it lapses."""

from datetime import datetime, timedelta
from typing import NamedTuple

from memorist.models.kinds import MemoryKind
from memorist.pipeline.rules.classifier import Sample, opens_with_self
from memorist.pipeline.rules.clauses import with_reasons
from memorist.pipeline.rules.instructions import is_standing_instruction
from memorist.pipeline.rules.wording import is_request
from memorist.storage.queries.memory_records import Status
from memorist.text.endings import announces_ending, denies_ending
from memorist.text.languages import is_english
from memorist.text.lapses import lapse_of, names_a_time
from memorist.text.phrases import FIRST_PERSON, pattern
from memorist.text.subjects import REPLY_SUBJECTS, SENSITIVE, SINGLE_VALUED, relatives_in

_KINDS: dict[str, MemoryKind] = {
    "instruction": "instruction",
    "profile": "profile",
    "task": "plan",
    "appointment": "plan",
    "event": "event",
    "state": "event",
}
_USUAL_LIFE = {"state": timedelta(days=14), "appointment": timedelta(days=30)}
_LAPSES_FROM = 0.55
_CHANGE_FROM = 0.5
_SENSITIVE_FROM = 0.3
_PRIVATE_FROM = 0.33
_FAINT_FROM = 0.12
_ALLERGY_FROM = 0.4
_IMPERSONAL_FROM = 0.8
_PLAUSIBLE_FROM = 0.15
_CLEAR_FROM = 0.5
_PLAIN_TASK_FROM, _PLAIN_SUBJECT_FROM = 0.75, 0.7
_SURE_FROM = 0.35
_RECURS = pattern(
    r"\b(?:every|weekly|monthly|daily|usually|always|birthday is|anniversary is"
    r"|(?:mon|tues|wednes|thurs|fri|satur|sun)days)\b"
)
_ALLERGY = pattern(
    r"all?[eé]rg|anaphyla|c(?:oe|e)l[ií]ac|intoleran|epi-?pen|(?<!you )\breacts? (?:badly )?to|\bhives\b"
    r"|throat (?:closes?|swells?)|closes my throat|过敏|アレルギー"
)
_SURELY_ABOUT = {
    "allergy": _ALLERGY,
    "access": pattern(r"wheelchair|disability|mobility aid|guide dog|(?:'m|am) (?:\w+ )?(?:blind|deaf|disabled)\b"),
    "home": pattern(
        r"\b(?:i|we)(?:'ve|'m|'re| have| am| are)? (?:just |now |recently )?"
        r"(?:live in|living in|based in|relocated to)\b"
    ),
    "job": pattern(r"\bi(?: now)? work (?:at|as|for)\b"),
}
# The classifier misses these in a long statement, or among harmless words.
_DIAGNOSIS = pattern(
    r"\b(?:ivf|hiv|ptsd|adhd|ocd|chemo\w*|cancer|tumou?r|dialysis|rehab|miscarr\w+|abortion|pregnan\w+|diagnosed"
    r"|depress(?:ion|ed)|bipolar|schizo\w+|suicid\w+|epilep\w+|diabet\w+|therapist|psychiatr\w+"
    r"|autis\w+|dys(?:lex|prax|calcul)i\w+|parkinson'?s|alzheimer'?s|dementia|sclerosis|(?:heart|kidney|liver) failure"
    r"|had a (?:stroke(?! of)|heart attack)|panic attacks?|eating disorder|anorexi\w+|bulimi\w+"
    r"|sober|sobriety|an alcoholic(?! \w)|alcoholism|(?:quit|stopped|gave up) drinking(?! \w))\b"
)
_CONFIDENCE = pattern(
    r"\b(?:(?:had|having) an affair|cheat(?:ed|ing) on (?:me|him|her|my)|secretly|between you and me"
    r"|(?:nobody|no one) (?:\w+ ){0,2}knows(?! (?:how|what|why|where|when|who))|(?:not|n'?t) told (?:anyone|anybody)"
    r"|(?:is|am|was|'s|'m) in (?:prison|jail)|on parole|(?:was|got|been) arrested|(?:am|'m|went) bankrupt)\b"
)
_POSSESSIONS = ("study", "pet", "family", "partner", "vehicle", "tech", "job", "home", "diet")
_POINTS_ELSEWHERE = pattern(r"^(?:[\w']+ ){0,3}(?:it|(?:one|that|this)(?= (?:in|for|since|at|on)\b|\W*$))\b")
_LASTING_CHANGES = ("home", "job", "partner", "diet", "medicine", "name")
_FOR_NOW = pattern(
    r"\b(?:today|tonight|this (?:week|weekend|morning)|at the moment|right now|atm"
    r"|(?:thru|through|till?|until) \w+day"
    r"|an? (?:\w+ )?(?:cold|headache|fever)(?! \w))\b"
)


class Labels(NamedTuple):
    kind: MemoryKind
    sensitive: bool
    subject: str
    """The plausible subjects, the likeliest first, with spaces between them. In doubt, "other" is the first."""
    is_change: bool
    current_until: datetime | None

    @property
    def status(self) -> Status:
        return Status(self.subject, self.is_change, self.current_until)


def names_allergy(text: str) -> bool:
    return _ALLERGY.search(text) is not None


def labels_of(sample: Sample, said_at: datetime, *, may_instruct: bool, kind: MemoryKind | None = None) -> Labels:
    """Label a statement. Only a user's own words `may_instruct`. A `kind` is given if a caller or a model chose it."""
    text, chances = sample.text, {"access": 0.0} | sample.probabilities("subjects")
    chances |= {name: 1 for name, words in _SURELY_ABOUT.items() if words.search(text)}
    chances |= {name: max(chances[name], _PLAUSIBLE_FROM) for name in relatives_in(text)}
    if names_diagnosis := _DIAGNOSIS.search(text) is not None:
        chances["health"] = max(chances["health"], _SENSITIVE_FROM)
    is_surely_sensitive = names_diagnosis or _CONFIDENCE.search(text) is not None
    # The subject tells an unknown drug or charge, and the wording tells a rift or a secret, which has no such subject.
    privacy = (sum(chances[name] for name in SENSITIVE) + sample.probabilities("privacy")["private"]) / 2
    # An instruction goes into every prompt, so it must not hold a confidence.
    confides = is_surely_sensitive or (privacy >= _CLEAR_FROM and any(with_reasons(text)))
    sort = _sort_of(sample, chances, kind, may_instruct=may_instruct and not confides)
    is_change = announces_ending(text) or sample.probabilities("changes")["change"] >= _CHANGE_FROM
    is_change = is_change and not denies_ending(text)
    if is_change and not kind and sort != "instruction":
        # A move is over in a day, but it says where the speaker lives. The end of a task is no task.
        is_lasting = max(chances[name] for name in _LASTING_CHANGES) >= _CLEAR_FROM and sort != "task"
        is_lasting = is_lasting and not is_request(text)
        sort = "profile" if is_lasting else "event" if sort == "task" and announces_ending(text) else sort
    ranked = sorted(chances, key=chances.__getitem__, reverse=True)
    subjects = [name for name in ranked if chances[name] >= _PLAUSIBLE_FROM] or ["other"]
    if sort != "instruction":
        subjects = [name for name in subjects if name not in REPLY_SUBJECTS] or ["other"]
    if chances[subjects[0]] < _SURE_FROM:
        subjects = list(dict.fromkeys(["other", *subjects]))
    is_sensitive = sort != "instruction" and (is_surely_sensitive or privacy >= _PRIVATE_FROM)
    likeliest = next(name for name in ranked if name in SENSITIVE)
    if is_sensitive and likeliest not in subjects and chances[likeliest] >= _FAINT_FROM:
        subjects.append(likeliest)
    return Labels(
        _KINDS[sort],
        is_sensitive,
        " ".join(subjects),
        is_change,
        lapse_of(text, said_at, _USUAL_LIFE[sort]) if sort in _USUAL_LIFE else None,
    )


def _sort_of(sample: Sample, subjects: dict[str, float], kind: MemoryKind | None, *, may_instruct: bool) -> str:
    """Choose one of the keys of `_KINDS`."""
    sorts, roles = sample.probabilities("kinds"), sample.probabilities("sentences")
    if kind is None and may_instruct and is_standing_instruction(sample.text, sample.probabilities):
        return "instruction"
    allowed = {
        name: chance for name, chance in sorts.items() if _KINDS[name] == kind or (not kind and name != "instruction")
    }
    sort = max(allowed, key=allowed.__getitem__)
    # "I am a collector" reads like the background of a piece of work, but that was ruled out when it was kept.
    worth = roles["fact"] + roles["aside"] + roles["instruction"] + roles["material"] * opens_with_self(sample.text)
    sureness = max((subjects | {"other": 0}).values())
    is_plain_task = sort == "task" and allowed[sort] >= _PLAIN_TASK_FROM and roles["chatter"] < _CLEAR_FROM
    is_clear = worth >= _CLEAR_FROM or is_plain_task or (worth >= _PLAUSIBLE_FROM and sureness >= _LAPSES_FROM)
    # A phrase such as "poor thing" has a subject too, but it says nothing of anyone.
    if sort == "profile" and is_english(sample.text) and not FIRST_PERSON.search(sample.text):
        says_who = is_clear and max(subjects[name] for name in SINGLE_VALUED) >= _PLAIN_SUBJECT_FROM
        is_clear = (worth >= _IMPERSONAL_FROM or says_who) and not _POINTS_ELSEWHERE.search(sample.text)
    if not kind and (names_allergy(sample.text) or (is_clear and subjects["allergy"] >= _ALLERGY_FROM)):
        return "profile"
    # A fact that a request mentions in passing is recalled for its like, and is neither a task nor in the profile.
    if not kind and sort not in _USUAL_LIFE and is_request(sample.text):
        return "event"
    if not kind and sort in _USUAL_LIFE and _RECURS.search(sample.text):
        return "profile"
    # "I have a dog" has the form of "I have a cold".
    is_lasting = max(subjects[name] for name in _POSSESSIONS) >= _LAPSES_FROM and not names_a_time(sample.text)
    if allowed.get("state", 0) >= _PLAUSIBLE_FROM and sort == "profile" and _FOR_NOW.search(sample.text):
        return "profile" if is_lasting else "state"
    if not kind and sort == "state" and is_lasting:
        return "profile"
    # What was kept in doubt is only something that was said, which stays out of the profile and the list of plans.
    if not kind and sort not in _USUAL_LIFE and not is_clear:
        return "event"
    # A fact that lapses by mistake is lost, so in doubt it lasts.
    if sort in _USUAL_LIFE and allowed[sort] < _LAPSES_FROM * sum(allowed.values()):
        return "task" if sort == "appointment" else "event"
    return sort
