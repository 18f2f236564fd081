"""The surface features of a sentence. Its embedding tells mostly its subject, and these tell its grammar."""

import re
from itertools import pairwise

from memorist.text.phrases import KIN, without_lead_in

# A character of Chinese, Japanese, Korean or Thai is a token by itself. Devanagari's vowel signs are not `\w`.
_TOKEN = re.compile(r"[\u0e00-\u0e7f\u3040-\u9fff\uac00-\ud7af]|[\u0900-\u0963]+|\d+|[^\W\d_]+|[?？؟¿*]")
_APOSTROPHE = re.compile("['’]")
_WISH = re.compile("souhaite|wünsche|remercie|danke (?:dir|ihnen)|j.espère|ich hoffe")
_INNER_CAPITAL = re.compile(r"[a-z] [A-Z][a-z]")
_ABOUT_SPEAKER = re.compile(
    r"(?i)\b(?:as (?:an?|someone)|being|(?:like|call|for) me|me on|from now on|(?:i|we)(?:'?m|'?ve|'re)"
    r"|(?<!do )(?<!can )(?<!should )(?:i|we) (?!can|could|should|might|need|do)\w+)\b"
)
# The embedder knows little beyond English, so other languages' courtesies are named by their stems.
_COURTESIES = {
    "<thanks>": re.compile(
        r"gracias(?! al?\b)|agrade|obrigad|merci\b|remerci|\b(?:be)?dank|grazie|ringrazi|спасиб|благодарю|дяку|谢"
        r"|ありがと|感謝|감사|고마|고맙|شكر|धन्यवाद|शुक्रिया|teşekkür|dzięk|terima kasih"
    ),
    "<greeting>": re.compile(
        r"\b(?:hola\b|buen[oa]s (?:d|t|n)|saludo|hasta (?:luego|mañana|pronto)|que tengas|oi\b|olá|bom (?:dia|fim)"
        r"|boa (?:tarde|noite)|bonjour|bonsoir|bonne (?:jour|soir|nuit)|salut\b|souhaite|hallo\b|gute[nr]? (?:t|m|a|n)"
        r"|schöne[ns] (?:t|a|w|f)|grüße|ciao|buona? ?(?:gior|sera|notte)|привет|здравств|добр[ыо]|до свид)"
        r"|你好|您好|祝|こんに|こんば|おはよ|よろしく|お世話|안녕|مرحبا|الخير|नमस्"
    ),
    "<please>": re.compile(r"p[oe]r favor|s.il (?:te|vous)|veuillez|bitte\b|пожалуйста|^请|ください|주세요|فضلك|कृपया"),
}
_MOST_CHARACTERS = 600
_COUNTS = (0, 1, 2, 3, 5, 8, 12)

# What is learnt of one word in a class then holds for the others. Any other word is a content word.
_WORD_CLASSES = {
    "I": "i im ive we weve yo eu je j ich io я мы 我 私 僕 저 أنا मैं ik soy tengo vivo sou tenho moro sono ho",
    "MY": "my our mine mi mis meu minha mon ma mes mein meine mio mia мой моя меня मेरा मेरी मेरे मुझे mijn",
    "ME": "me us myself",
    "YOU": "you u youre youve youll youd your ur yours yourself tu usted você vous du sie ты вы 你 您 आप",
    "HE": "he she hes shes his her him they theyre their them user customer client",
    "IT": "it its that thats this these those",
    "BE": "is are am was were be been being r isnt arent wasnt",
    "DO": "do does did have has had dont doesnt didnt havent hasnt",
    "CAN": "can could will would should shall might must cant wont wouldnt id ill",
    "WH": "what whats who whos where wheres when why which how hows any anyone anything "
    "cuanto cuánto cuanta cuantos donde dónde cuando cuándo cual cuál qué cómo quien quanto onde qual cadê combien où "
    "quand quel quelle comment pourquoi wie wo wann warum welche dove perché сколько где когда как почему какой 吗 哪 "
    "か 까 كم أين متى كيف هل क्या कब कहाँ कैसे",
    "A": "a an the some",
    "OF": "of in on at to for from with about by as into since after before until over near",
    "AND": "and but or because cause",
    "IF": "if suppose imagine pretend hypothetically wish fuera fosse wäre hätte avessi fossi бы لو अगर",
    "NOT": "not no",
    "VERY": "so very really such just totally definitely pretty super too much quite actually basically literally",
    "GREAT": "great good awesome amazing cool nice lovely wonderful fantastic beautiful cute fun glad happy proud "
    "helpful interesting perfect incredible brilliant gorgeous inspiring special important sweet exciting",
    "SEEMS": "sounds looks seems sound look hope bet",
    "OH": "oh ah wow hey hi hello ok okay yeah yes yep yup ya lol haha lmao omg hmm um ugh well thanks thank thx sorry "
    "btw tho also anyway congrats aw aww",
    "PLEASE": "please pls plz",
    "ALWAYS": "always never ever whenever usually every "
    "siempre nunca sempre toujours jamais immer niemals всегда никогда",
    "DAY": "yesterday today tonight tomorrow ago last next recently lately week weeks weekend month months year years "
    "monday tuesday wednesday thursday friday saturday sunday january february march april june july august "
    "september october november december summer winter",
    "KIN": KIN,
    "0": "0 two three four five six seven eight nine ten twelve twenty",
}
_CLASS_OF = {word: name for name, words in _WORD_CLASSES.items() for word in words.split()}


def surface_features(text: str) -> set[str]:
    """Name a sentence's words, its runs of word classes, how it starts and ends, and how much content it has."""
    text = without_lead_in(text)
    found = _tokens(text)
    words = ["0" if token.isdigit() else token for token in found if token not in "?？؟¿"]
    features = {*words, *map(" ".join, pairwise(["^", *words, "$"]))}
    features.update(f"-{word[-2:]}" for word in words if len(word) > 4)

    classes = ["^", *(name for name in map(_class_of, words) if name != "OH"), "$"]
    features.update("+".join(classes[at : at + size]) for size in (1, 2, 3) for at in range(len(classes)))
    content = sum(name.startswith("W_") for name in classes)
    lowered = text[:_MOST_CHARACTERS].lower()
    if courtesies := {name for name, stems in _COURTESIES.items() if stems.search(lowered)}:
        # "Thanks, I live in Kiel" goes on to say something, and "Thanks for the quick reply" does not.
        goes_on = not features.isdisjoint({"I", "MY", "ALWAYS"}) and not _WISH.search(lowered)
        features |= {"<courtesy and more>"} if goes_on else {*courtesies, "<courtesy>"}
        content = content if goes_on else 0
    features.update(f">{count}" for count in _COUNTS if content > count)
    if len(words) < len(found):
        features.add("?")
    if _INNER_CAPITAL.search(text, 0, _MOST_CHARACTERS):
        features.add("<name>")
    return features


def mentions_speaker(text: str) -> bool:
    """Tell whether a question has a word such as "my", or might have, in a language other than English."""
    return bool(_ABOUT_SPEAKER.search(text)) or any(_class_of(word) in ("MY", "KIN", "W_x") for word in _tokens(text))


def _tokens(text: str) -> list[str]:
    """Split a text into lower-case words, so that "I'm" and "im" are one word."""
    return _TOKEN.findall(_APOSTROPHE.sub("", text[:_MOST_CHARACTERS].casefold()))


def _class_of(word: str) -> str:
    if name := _CLASS_OF.get(word):
        return name
    return "W_x" if not word.isascii() else "W_ed" if word.endswith("ed") else "W_ing" if word.endswith("ing") else "W_"
