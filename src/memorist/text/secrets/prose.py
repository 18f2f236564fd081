"""Reads the secret that a sentence tells, as in "the password for the router is hunter2"."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice, takewhile
from typing import Literal, NamedTuple

from memorist.text.secrets import vocabulary as words
from memorist.text.secrets.assignments import QUOTED, is_literal
from memorist.text.secrets.labels import KEYS, PASSWORDS, UNSPACED, Label
from memorist.text.secrets.spans import MARKER, Kind, Span
from memorist.text.secrets.values import UUID, is_something_else, looks_like_password, looks_random, trimmed

_WORDS_READ = 16
_LONGEST_WORD = 300

_SIGN = r"[:=]>?|->|[-–—](?=\s)|[–—]|['’]s\b"
_WORD = re.compile(
    rf"[^\S\n]{{0,40}}(?P<word>\n\s{{0,40}}|{MARKER.pattern}|{QUOTED.pattern}|(?P<sign>{_SIGN})|(?:(?![「『])[{UNSPACED}]){{1,40}}|[「『]"
    rf"|(?:is|was|are)(?=:)|(?:(?!{MARKER.pattern})[^\s{UNSPACED}]){{1,{_LONGEST_WORD}}})"
)
# Anything else straight after a label makes it part of a name, a call or a tag.
_STARTS_PROSE = re.compile(rf"""$|[\s{UNSPACED}–—]|['’]s|-[^\W\d_]+\s|["'*)]{{0,3}}(?:[.,;!?#]?(?:\s|$)|:|#\d)""")
_IN_A_VARIABLE = re.compile(r"\$[\w:]*$")
_REST_OF_WORD = re.compile(r"[!#-&(-~]*")
# A number in groups, perhaps with a series before it or a check letter after it.
_GROUPED = re.compile(
    r"(?:[A-Z]{1,2} (?=\d\d)|[A-Z]{0,5})\d+(?:[ ./-]\d+){1,7}(?:[ -]?[A-Z](?![\w'’]| [a-z]{2}(?<=I ..)))?(?!\w)"
)
_UNSPACED_WORD = re.compile(f"[{UNSPACED}]")
_UNSPACED_LINK = re.compile(
    "(?:[是为為成：＝はがをに는은가이]|คือ|号码?|號碼?|番号|번호|[码碼]|コード)[、，：\u3000]?$|^[を를을]$"
)
_UNSPACED_STOP = re.compile("[。！？]|管理|错误|エラー|오류|用户名|账号|邮箱")
_OWNED = re.compile(
    r"""(?ix) (?:^|\s) (\S{3,100}) \ (?:
        (?:is|was|as|for|es|é|est|ist) \ (?:my|the|our|mi|minha|a|mon|mein) \ (?:\S+\ ){0,2}
      | (?:(?:is|was|as|(?:will|would|to)\ be|down\ as|es|é|como|est|comme|ist|als) \ (?:now\ |still\ )? | \( | [–—-]\ )
        (?:my|the|our|your|ur|his|her|their|\w+['’]s|tu|su|sua|votre|ton|dein|ihr) \ (?:\S+\ ){0,2}
      | (?:as|como|comme|als) \ (?:new\ )? )$"""
)
_ENDS_CLAUSE = re.compile(
    r"\s{0,9}(?:$|[.,;!?)\n–—]|- "
    r"|(?:for|to|btw|and|if|now|everywhere|number|code|on|in|at|with|from|so|but|going|as|too)\b)"
)
_ACCOUNT = re.compile(r"(?i)\b(?:user(?:name)?|login|wi-?fi|ssid)(?: is|:)? \S+(?:,| /| and) $")
_YEAR = re.compile(r"(?:19|20)\d\d")
_COMMIT = re.compile(r"[a-f\d]{40}")


class Word(NamedTuple):
    start: int
    end: int
    text: str
    """Without the punctuation or the quotation marks around it."""
    plain: str
    """In lower case, to be looked up."""
    is_quoted: bool
    ends_clause: bool


def words_from(text: str, position: int) -> Iterator[Word]:
    while match := _WORD.match(text, position):
        (start, end), position = match.span("word"), match.end()
        if quoted := next((name for name in "abcde" if match[name]), None):
            yield Word(*match.span(quoted), match[quoted], match[quoted].lower(), True, False)
            continue
        if match["word"][0] == "\n":
            yield Word(start, start, "", "", False, True)
            continue
        if end - start == _LONGEST_WORD:
            yield Word(start, end, match["word"], "", False, True)
            return
        if not (match["sign"] or MARKER.match(match["word"])):
            start, end = trimmed(text, start, end)
        plain = text[start:end].lower().replace("’", "'").rstrip("!")
        plain = plain.lstrip("-") if plain[1:].isalpha() else plain
        ends_clause = text[position - 1] in ".,;!?।،" and plain not in ("no", "nr")
        yield Word(start, end, text[start:end], "is" if plain == "'s" else plain, False, ends_clause)
        if end < position and text[position - 1] == ":" and position - match.start("word") > 1:
            position -= 1


def as_value(text: str, label: Label, word: Word) -> Span | None:
    """Return the secret that begins with this word, if it looks like the label's kind."""
    if word.is_quoted:
        return Span(word.start, word.end, label.kind) if is_literal(label, word.text) else None
    if label.kind not in (*KEYS, *PASSWORDS):
        grouped = _GROUPED.match(text, word.start, word.start + 40)
        if grouped and label.fits(grouped[0]):
            return Span(*grouped.span(), label.kind)
        number = word.text.rstrip("!")
        return Span(word.start, word.start + len(number), label.kind) if label.fits(number) else None
    if _UNSPACED_WORD.match(word.text) or not label.fits(word.text.rstrip("!")):
        return None
    rest = _REST_OF_WORD.match(text, word.end) if len(word.text) == _LONGEST_WORD else None
    return Span(word.start, rest.end() if rest else word.end, label.kind)


def values_of(text: str, label: Label, limit: int) -> list[Span]:
    """Find what the sentence gives as the label's value. `limit` is where the next label of its kind starts."""
    if not _STARTS_PROSE.match(text, label.end) or _IN_A_VARIABLE.search(text, max(0, label.start - 40), label.start):
        return []
    following = list(islice(takewhile(lambda word: word.start <= limit, words_from(text, label.end)), _WORDS_READ))
    return _before(text, label) + _after(text, label, following) or _nearby(text, label, following)


@dataclass
class _Grammar:
    """Follows a sentence from its label, through any phrase that says whose secret it is, to a verb and a value."""

    is_change: bool
    """Whether the sentence tells of a change, so that "to" leads to a value."""
    place: Literal["label", "phrase", "elsewhere", "value", "next clause"] = "label"
    is_linked: bool = False
    """Whether a verb or a sign has just tied what follows to the label."""

    def read(self, word: Word, *, is_bracketed: bool) -> bool:
        """Move past a word that is not the value. Return False if the text has turned to something else."""
        plain, place = word.plain, self.place
        if place == "value" and plain in ("and", "or", "to"):
            self.is_linked, self.place = True, "next clause"
        elif _UNSPACED_WORD.match(plain):
            self.is_linked, self.place = _UNSPACED_LINK.search(plain) is not None, "phrase"
            return not (place == "value" or _UNSPACED_STOP.search(plain) or words.OTHER_NUMBERS.search(plain))
        elif plain in words.CONJUNCTIONS:
            self.is_linked, self.place = False, "next clause"
        elif place == "value":
            self.place = "elsewhere"
        elif plain in words.COPULAS or (self.is_change and plain in words.TOWARDS):
            self.is_linked = place != "elsewhere"
        elif plain in words.FILLERS or not plain:
            pass
        elif place == "next clause":
            return plain in words.RESUMERS
        elif place == "label" and not self.is_linked:
            self.place = "phrase" if plain in words.OPENERS or is_bracketed else "elsewhere"
        elif self.is_linked:
            self.is_linked, self.place = False, "phrase" if self.is_change else "elsewhere"
        return True

    def end_clause(self, word: Word) -> None:
        if self.place != "next clause":
            self.is_linked = self.is_linked and (not word.text or word.plain in words.COPULAS)
            self.place = "next clause"


def _after(text: str, label: Label, following: list[Word]) -> list[Span]:
    """Find the values that the sentence ties to the label, such as both in "was A, and is now B"."""
    near = [*label.before, *(word.plain for word in following[:8])]
    # In Polish, "to" means "is".
    grammar = _Grammar(
        not words.CHANGES.isdisjoint(near) or text[label.start : label.end].lower() in ("hasło", "haslo")
    )
    found: list[Span] = []
    for number, word in enumerate(following):
        if found and word.start < found[-1].end:
            pass
        elif MARKER.match(word.text):
            grammar.is_linked, grammar.place = False, "value"
        elif span := _value_at(text, label, following, number, grammar):
            found.append(span)
            grammar.is_linked, grammar.place = False, "value"
        elif not grammar.read(word, is_bracketed=text[word.start - 1] == "("):
            break
        if word.ends_clause:
            grammar.end_clause(word)
    return found


def _value_at(text: str, label: Label, following: list[Word], number: int, grammar: _Grammar) -> Span | None:
    word = following[number]
    after = following[number + 1].plain if number + 1 < len(following) and not word.ends_clause else ""
    # In "the password to Office365 is", the word before the verb is not the value.
    if not (grammar.is_linked or grammar.place == "label") or (number > 0 and after in ("is", "was", "ist")):
        return None
    is_sure = grammar.is_linked and grammar.place != "next clause"
    if (is_sure or not _is_doubtful(text, label, word)) and (span := as_value(text, label, word)):
        return span
    has_no_verb = number == 0 and (after in ("है", "hai", "ہے", "است") or _follows_an_account(text, label))
    return _in_plain_words(text, label, word, following[:number]) if is_sure or has_no_verb else None


def _follows_an_account(text: str, label: Label) -> bool:
    """Tell whether the label is in a list such as "user ann, password kangaroo"."""
    return _ACCOUNT.search(text, max(0, label.start - 60), label.start) is not None


def _is_doubtful(text: str, label: Label, word: Word) -> bool:
    """Tell whether a word that no verb ties to the label is more likely a year, a count or a quotation."""
    if word.is_quoted:
        return " " in word.text and label.kind is not Kind.PASSPHRASE
    if word.start == label.end:
        return not _UNSPACED_WORD.match(text, label.end - 1)
    is_named = label.kind is Kind.PIN and (text[label.start].isupper() and text[label.start + 1].isupper())
    return _YEAR.fullmatch(word.text) is not None and not is_named


def _in_plain_words(text: str, label: Label, first: Word, between: list[Word]) -> Span | None:
    """Take ordinary words for a password, unless they say what it is like or where it is."""
    if label.kind in KEYS and label.is_sure and re.fullmatch("[A-Za-z]{16,}", first.text):
        return Span(first.start, first.end, label.kind)
    if label.kind not in PASSWORDS or not label.is_sure or not words.GENERAL.isdisjoint(label.before[-3:]):
        return None
    if first.plain in words.FILLERS or text[label.end - 1] == "s":
        return None
    if between and _UNSPACED_WORD.match(between[-1].text):
        is_word = first.text.isascii() and len(first.text) >= 4 and not is_something_else(first.text)
        return Span(first.start, first.end, label.kind) if is_word else None
    return phrase_at(text, first.start, label.kind)


def phrase_at(text: str, start: int, kind: Kind) -> Span | None:
    """Return the words from here to the end of the clause, if they are not a remark about the password."""
    phrase: list[Word] = []
    for word in islice(words_from(text, start), 25):
        is_closer = word.plain in words.CLOSERS and (kind is Kind.PASSWORD or word.plain in ("and", "but", "btw"))
        if is_closer or not word.text or word.plain in ("-", "–", "—") or MARKER.match(word.text):
            break
        if kind is Kind.PASSWORD and (word.plain in words.FUNCTION_WORDS or len(phrase) == 6):
            return None
        phrase.append(word)
        if word.ends_clause or text[word.end : word.end + 1] in "\"')}":
            break
    if not phrase or any(map(_is_no_plain_word, phrase)):
        return None
    small = [word.plain in words.FUNCTION_WORDS or word.text.isdigit() or "'" in word.plain for word in phrase]
    described = list(map(_describes, phrase))
    others = len(phrase) - sum(map(max, small, described))
    if kind is Kind.PASSPHRASE and len(phrase) >= 3:
        is_remark = (small[0] and phrase[0].plain not in ("the", "my", "i")) or (described[0] and small[1])
        is_secret = others >= 2 + small[0] and not is_remark
    else:
        is_secret = not any(small) and (others == len(phrase) or others >= 3)
    end = phrase[-1].end
    return Span(start, end, kind) if is_secret and end - start >= 4 and not text.startswith(("?", ":"), end) else None


def _is_no_plain_word(word: Word) -> bool:
    return word.plain != "password" and (is_something_else(word.text) or _UNSPACED_WORD.match(word.text) is not None)


def _describes(word: Word) -> bool:
    last = word.plain.partition("-")[2] or word.plain  # As in "super-strong".
    return not words.DESCRIPTIONS.isdisjoint((word.plain, last)) or bool(words.DESCRIPTION_ENDING.fullmatch(word.plain))


def _before(text: str, label: Label) -> list[Span]:
    """Find the value in "hunter2 is my password" and "I saved hunter2 as your password"."""
    owned = _ENDS_CLAUSE.match(text, label.end) and _OWNED.search(text, max(0, label.start - 130), label.start)
    word = next(words_from(text, owned.start(1)), None) if owned else None
    span = as_value(text, label, word) if word and not _YEAR.fullmatch(word.text) else None
    return [span] if span else []


def _nearby(text: str, label: Label, following: list[Word]) -> list[Span]:
    """Find a value that is too random to be anything else, though the sentence does not tie it to the label."""
    if not label.is_sure or label.kind not in (*KEYS, *PASSWORDS):
        return []
    for word in takewhile(lambda word: not MARKER.match(word.text), following):
        if words.OTHER_NUMBERS.search(word.text) and not looks_like_password(word.text):
            break
        is_id = UUID.fullmatch(word.text) or _COMMIT.fullmatch(word.text)
        if looks_random(word.text, 20) and not is_id and (span := as_value(text, label, word)):
            return [span]
    return []
