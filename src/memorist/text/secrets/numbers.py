"""Finds card numbers and national ids by their shape and check digits, where no label names them."""

import re
from collections.abc import Callable, Iterator
from itertools import cycle

from memorist.text.secrets.spans import Kind, Span
from memorist.text.secrets.vocabulary import OTHER_NUMBERS

_START = r"(?<![A-Za-z\d_+#])(?<![A-Za-z\d][-./])"
_END = r"(?![A-Za-z\d_]|[-.]\d|-[A-Za-z\d]{4})"
_GAP = r"(?:[ \t\u00a0\u2009\u202f\u3000]{1,2}| ?[-–.] ?)"
_CARD = re.compile(
    rf"(?=\d){_START}(?=(\d{{13,19}}|\d{{4}}{_GAP}\d{{6}}{_GAP}\d{{4,5}}|\d{{4}}(?:{_GAP}\d{{4}}){{2}}{_GAP}\d{{1,4}}"
    rf"|\d{{8}} \d{{8}}|\d{{6}} \d{{13}}){_END}({_GAP}\d{{3}}{_END})?)"
)
# Each issuer's prefixes, and the lengths of its numbers.
_ISSUERS = re.compile(
    r"""(?x) 4(?:\d{12}|\d{15}|\d{18})                          # Visa
    | (?:5[1-5]\d\d|222[1-9]|22[3-9]\d|2[3-6]\d\d|27[01]\d|2720)\d{12}   # Mastercard
    | 3[47]\d{13}                                               # American Express
    | 3(?:0[0-5]|[689]\d)\d{11}(?:\d\d)?                        # Diners Club
    | (?:35\d\d|220[0-4]|5[06-8]\d\d|6\d{3}|8[12]\d\d|9792)\d{12}(?:\d{3})?   # JCB, Maestro, Discover and others
    """
)
_EXPIRY = r"(?:(?i:exp[a-z.]{0,8}|valid thru)(?: date)?:? )?\d\d? ?[/|-] ?(?:20)?\d\d"
_CODE_AFTER_CARD = re.compile(
    rf"[\s,;|/]{{1,3}}(?:{_EXPIRY}[\s,;|/]{{1,3}}(?:(?:and )?(?:code|cid|CID):? )?)?(\d{{3,4}})"
    rf"(?=$|[\n,;|)]|\.(?!\d)| {_EXPIRY}| [^\W\d])"
)
_EXPIRES = re.compile(rf"[\s,;|]{{1,3}}(?:{_EXPIRY}(?![\d/-])|(?i:cv[vc]))")
_NAMES_A_SECRET = re.compile(
    r"(?i)(?<!library )(?<!loyalty )(?<!membership )(?<!sim )(?:card|\bcc\b|visa|amex|\bpa(?:y|id)|charge|tarjeta|carte"
    r"|karte|cart[ãa]|карт|卡|カード|카드|\bssn|social|(?:national|tax|resident).id)"
)
_NAMED_AFTER = re.compile(r" (?:is|was) (?:my|the|our) \w+")
_NAMES_NOTHING = re.compile(r"(?i)(?:and )?(?:(?:the |its )?(?:number|no\.?)(?: is| was)?|it['’]?s|it is):?")
_LONGEST_LEAD = len("Sure, it is ")
_CLAUSE = re.compile(r"[.!?;,] |\n(?=.)|[。，]")


def passes_luhn(digits: str) -> bool:
    doubled = (sum(divmod(int(digit) * weight, 10)) for digit, weight in zip(reversed(digits), cycle((1, 2))))
    return sum(doubled) % 10 == 0


def _passes_verhoeff(number: str) -> bool:
    """Multiply the permuted digits in the dihedral group of order 10."""
    product = 0
    for place, digit in enumerate(map(int, reversed(number))):
        for _ in range(place % 8):
            digit = (1, 5, 7, 6, 2, 8, 3, 0, 9, 4)[digit]
        turn = (product + digit if product < 5 else product - digit) % 5
        product = turn + 5 * ((product < 5) != (digit < 5))
    return product == 0


def _is_cpf(number: str) -> bool:
    def check(count: int) -> int:
        return sum(int(digit) * (count + 1 - place) for place, digit in enumerate(number[:count])) * 10 % 11 % 10

    return number[9:] == f"{check(9)}{check(10)}"


def _is_dni(number: str) -> bool:
    return "TRWAGMYFPDXBNJZSQVHLCKE"[int(number[:-1].translate(str.maketrans("XYZ", "012"))) % 23] == number[-1]


def _is_chinese_id(number: str) -> bool:
    values = [10 if digit in "Xx" else int(digit) for digit in number]
    return sum(value * 2 ** (17 - place) for place, value in enumerate(values)) % 11 == 1


def _is_french_nir(number: str) -> bool:
    return 97 - int(number[:13]) % 97 == int(number[13:])


_BIRTHDAY = r"\d\d(?:0[1-9]|1[0-2])(?:0[1-9]|[12]\d|3[01])"
# A shape with no check is distinctive enough alone.
_IDS: dict[str, tuple[str, Callable[[str], bool] | None]] = {
    "ssn": (r"(?!000|666)\d{3}-(?!00)\d\d-(?!0000)\d{4}", None),
    "nino": (r"[A-CEGHJ-PR-TW-Z][A-CEGHJ-NPR-TW-Z](?: \d\d \d\d \d\d |\d{6})[A-D]", None),
    "sin": (r"[1-79]\d\d-\d{3}-\d{3}", passes_luhn),
    "aadhaar": (r"(?<!\d )[2-9]\d{3}[ -]\d{4}[ -]\d{4}(?! \d\d)", _passes_verhoeff),
    "cpf": (r"\d{3}\.\d{3}\.\d{3}-\d\d", _is_cpf),
    "dni": (r"(?:\d{8}|[XYZ]-?\d{7})-?[A-Z]", _is_dni),
    "chinese": (rf"[1-8]\d{{5}}(?:19|20){_BIRTHDAY}\d{{3}}[\dXx]", _is_chinese_id),
    "nir": (r"[12] \d\d [01]\d \d\d \d{3} \d{3} \d\d", _is_french_nir),
    "korean": (rf"{_BIRTHDAY}-[1-4]\d{{6}}", None),
    "codice_fiscale": (r"[A-Z]{6}\d\d[A-EHLMPR-T]\d\d[A-Z]\d{3}[A-Z]", None),
    "curp": (rf"[A-Z]{{4}}{_BIRTHDAY}[HM][A-Z]{{5}}[A-Z\d]\d", None),
    "swiss": (r"756\.\d{4}\.\d{4}\.\d\d", None),
}
_ID = re.compile(
    rf"(?=[A-Z\d]){_START}(?:{'|'.join(f'(?P<{name}>{shape})' for name, (shape, _) in _IDS.items())}){_END}"
)
# Every shape here has six digits close together.
_MANY_DIGITS = re.compile(r"\d(?:\D{0,3}\d){5}")


def find(text: str, asked: str) -> Iterator[Span]:
    """Find secret numbers. `asked` is the previous message, which names a number that is given alone."""
    if not _MANY_DIGITS.search(text):
        return
    for match in _ID.finditer(text):
        check = _IDS[str(match.lastgroup)][1]
        if (check is None or check(re.sub(r"\W", "", match[0]))) and not _is_named_otherwise(
            text, *match.span(), asked
        ):
            yield Span(*match.span(), Kind.NATIONAL_ID)
    done = 0
    for match in _CARD.finditer(text):
        start = match.start()
        end = next((end for end in (match.end(1), match.end(2)) if end > 0 and _is_card(text[start:end])), 0)
        if (
            end
            and start >= done
            and not _is_in_a_longer_number(text, start, end, done)
            and not _is_named_otherwise(text, start, end, asked)
        ):
            yield Span(start, done := end, Kind.CARD)
            if (code := _CODE_AFTER_CARD.match(text, end)) and (len(code[1]) == 3 or text[start] == "3"):
                yield Span(*code.span(1), Kind.CVV)


def _is_card(number: str) -> bool:
    digits = "".join(str(int(digit)) for digit in number if digit.isdecimal())
    return _ISSUERS.fullmatch(digits) is not None and passes_luhn(digits)


def _is_in_a_longer_number(text: str, start: int, end: int, last_card_end: int) -> bool:
    """Tell whether these groups of digits go on from others, as in an IBAN or a tracking number."""
    is_grouped = not text[start:end].isdigit()
    follows_a_group = re.search(
        r"(?:\b[A-Z]{2}\d\d|\b[A-Z]{2}\d\d [A-Z]{4}|(?<![/\d])\d{4}) $", text[max(0, start - 11) : start]
    )
    return is_grouped and follows_a_group is not None and start != last_card_end + 1


def asks_for_another_number(asked: str) -> bool:
    names = (re.match(r"(?i) (?:number|no|id|#)", asked[match.end() :]) for match in OTHER_NUMBERS.finditer(asked))
    return any(names) and not _NAMES_A_SECRET.search(asked)


def _is_named_otherwise(text: str, start: int, end: int, asked: str) -> bool:
    """Tell whether the nearest word that names the number calls it an order number, or the like."""
    if named := _NAMED_AFTER.match(text, end):
        return OTHER_NUMBERS.search(named[0]) is not None
    *earlier, clause = _CLAUSE.split(text[max(0, start - 80) : start].rstrip())
    if earlier and _NAMES_NOTHING.fullmatch(clause):
        clause = f"{earlier[-1]} {clause}"
    if _EXPIRES.match(text, end):
        return False
    if start <= _LONGEST_LEAD and asks_for_another_number(asked):
        clause = f"order {clause}"
    clause = re.sub(r"(?<=[a-z])(?=[A-Z][a-z])", " ", clause)
    other = max((match.end() for match in OTHER_NUMBERS.finditer(clause)), default=0)
    secret = max((match.end() for match in _NAMES_A_SECRET.finditer(clause)), default=0)
    if other and re.match(r" (?:number|no|id)\.? (?:for|of|on) ", clause[other:]):
        return True
    # In "order it with 4111…", the word does not name the number.
    return other > secret and not re.search(r"(?i)\b(?:with|using|use)\b", clause[other:])
