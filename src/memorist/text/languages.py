"""Tells what a query asks for in Spanish, German, Chinese and Japanese, as `mentions.py` does in English."""

import re

# Not "was", "me" or "in", which other languages have too.
_ENGLISH = re.compile(
    r"\b(?:the|what|where|when|who|which|how|why|are|my|our|your?|and|does|did|with|about|for|should|can|this|that"
    r"|(?-i:I)|i'm|i've)\b",
    re.I,
)
_OTHER_SCRIPT = re.compile("[¿\u0370-\u1dff\u3040-\ud7ff]")
_MOST_WORDS_IN_A_NAME = 2


def _any_of(spanish: str, german: str, chinese: str, japanese: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{spanish}|{german})\b|{chinese}|{japanese}", re.IGNORECASE)


# Spanish and Japanese leave out "I", so verbs and words for one's own family stand for it.
PERSONAL = _any_of(
    r"yo|m[ií]s?|mí[oa]s?|conmigo|nos|nuestr[oa]s?|(?<=¿)me|(?:qué|que|quién|cómo|dónde|cuándo|cuál|cuánto) me"
    r"|soy|estoy|voy|tengo|hago|dije|fui|hice|tuve|estuve|he \w+do|\w{2,}(?<!últ)[aei]mos"
    r"|(?:dónde|cuándo|cómo|qué|cuánt[oa]s?)(?: \w+)? (?:viv|trabaj|estudi|habl|toc|jueg|practic|us|tom|conduzc|prefier"
    r"|necesit|quier|suel|llev|pag|guard|le|com|beb)o|(?:dónde|cuándo|cómo|qué)(?: \w+)? \w{3,}[éí](?<!aquí)(?<!café)",
    r"ich|mich|mein(?:e[mnrs]?)?|wir|uns|unser(?:e[mnrs]?)?|(?:von|zu|bei|mit) mir",
    r"(?<![给給帮幫诉訴自])我(?![国國])|咱",
    r"私(?![立鉄])|わたし|僕|ぼく|俺|自分の|うちの|我が家|家族|っけ|(?<!れ)[てで]いますか|^(?:妻|夫|娘|息子|[母父兄姉弟妹]|祖[母父])[のはが]",
)
ADVICE = _any_of(
    r"recom(?:i[eé]nd|end)\w+|sug(?:i[eé]r|er)\w+|consejos?|aconsej\w+|ideas|recetas?|deber[ií]a(?:mos)?|debo"
    r"|(?<!cómo )(?:puedo|podemos)|planea|planifica|búscame|propón\w*",
    r"empf[ie]+hl\w*|vorschl[aä]g\w*|schlage? .{1,60} vor|tipps?|ideen|rezepte?|ratschl[aä]g\w*"
    r"|(?<!wie )(?:soll(?:te)?n?|sollen|kann|können|darf) (?:ich|wir)",
    r"推[荐薦]|建[议議]|食[谱譜]|菜[谱譜]|我[们們]?(?:[应應]?[该該]|能|可以)|什[么麼].{0,4}好[呢？?]|[帮幫]我(?:[选選挑找]|安排|[计計]划)",
    r"お(?:すす|勧|薦)め|オススメ|提案|アドバイス|レシピ|(?:ほう|方)がいい|たらいい|ばいい|べき|[よおこごそとのぼもろ]うかな|ても(?:大丈夫|いい)",
)
ALL_ABOUT_ME = _any_of(
    r"(?:sabes|recuerdas) (?:de|sobre) m[ií](?=\W*$)|qui[eé]n soy",
    r"(?:weißt|weisst) du (?:\w+ )?(?:über mich|von mir)|wer bin ich",
    r"我是[谁誰]|(?:[关關][于於]我|[对對]我)[，,]?你?(?:都|有)?(?:知道|了解|[记記]得)|(?:知道|了解|[记記]得)(?:[关關][于於])?我的?(?:什[么麼]|哪些|多少)\W*$",
    r"(?:私|わたし|僕|俺)(?:について|のこと).{0,6}(?:知って|覚えて)|(?:私|わたし|僕|俺)は誰(?:です)?か?\W*$",
)


def is_english(query: str) -> bool:
    """Tell whether a query has a common English word, or is a word or two of ASCII, as a name or a code is."""
    if query.isascii() and len(query.split()) <= _MOST_WORDS_IN_A_NAME:
        return True
    return bool(_ENGLISH.search(query)) and not _OTHER_SCRIPT.search(query)
