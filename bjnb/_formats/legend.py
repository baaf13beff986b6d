"""What the notes around a chart say that its codes mean.

A *definition* ties a code to words, in either order: `**D** = double`, `Double (D)`, or two cells
of a table. Every other sentence is a *remark*. A clear definition is followed. A remark or an
unclear definition changes nothing, but the chart is refused if a cell would be read against it.
"""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from bjnb._formats.labels import hands, play, upcards
from bjnb._formats.tables import Line
from bjnb._formats.words import actions, plain

_MOST_CODES = 200  # Far more spellings than a chart has. It bounds the work.
_ASIDES = re.compile(  # Words that name an action or a number, but neither a play nor a hand.
    r"dealer (?:\w+ )?(?:hit|stand)s?(?: on)?(?: all| any)?(?: soft)?(?: 17s?)?|\b[hs]17\b"
    r"|(?:one|1)(?: \w+)? card\W{0,3}(?:(?:and|then|you|must|only)\W{1,2})*stand|hit once"
    r"|\bno (?:double|surrender)"
    r"|\d(?:-\d|\+| or more)?[ -](?:card|deck)s?|\d:\d|\dx\b|50 ?%|1/2"
)
_DENIALS = re.compile(  # "Do not hit", but not "if not, hit", whose comma may be lost.
    r"(\b(?:if|when|where)\b.*)|(?:\b(?:no|not|cannot|never)|n't) (?:more )?(?:hit|stand|split)"
)
_SYNONYMS = {"draw": "hit", "hold": "stand", "pass": "stand"}
# Words that bring in a fallback, that set any condition, and that say a play is not allowed.
_ELSE = re.compile(r"\b(?:else|otherwise|unless|if not|sinon|sonst|si no|senão|altrimenti)\b")
_IF = re.compile(
    rf"{_ELSE.pattern}|\b(?:if|when|where|or|instead|fall\w*|cards|(?:can)?not)\b|n't|/"
)
_BARRED = re.compile(
    rf"{_ELSE.pattern}|\b(?:(?:dis)?allow|permit|possible|(?:un)?available|offered|unable"
    r"|can't|cannot|may not|fall(?:s|ing)? ?back)|(?:three|3\+?|more) cards"
)
_ONLY_WITH_DAS = re.compile(r"\b(?:if|when|only)\b(?!.{0,60}\bnot?\b).{1,40}\bdas\b")
_SOME_HANDS = re.compile(r"\d|\b(?:soft|hard|except|count)\b")  # As against every hand.
_STANDING_HANDS = re.compile(r"1[789]|\b[a8]\W?[78]\b")  # Whose usual fallback is not to hit.

_INITIAL = re.compile(r"(?<!\w)([a-z]{0,9})(?:[(\[]|\*\*)([a-z]{1,3})(?:[)\]]|\*\*)([a-z]{2,9})")
_DRESS = re.compile(r"&\w{2,8};|\.{2,}|[~…*_`\"“”\[\]{}|│]|(?<![a-z])'|'(?![a-z])")
_FALLS_TO = r"(?:(\b[dr]) ?(?:=|[-=]>|→|becomes|falls back to) ?[dr]?|\b(?:else|otherwise) )"
# A letter that stands for a fallback: "(H if not allowed)", "if you can't, H".
_IF_BARRED = r"(?:if|when|where) (?:\w+ ){0,3}(?:not|cannot|\w+n't|unable)\b"
_AFTER_IF = (
    rf"(\b{_IF_BARRED}(?: \w+){{0,3}}?[ ,:]+(?:then )?|\bfallback:? "
    r"|\bdouble(?: down)?(?:[ ,(]+or | ?/ ?)|\bd\W+double \()"
)
_BEFORE_IF = rf"(?= {_IF_BARRED}| otherwise\b)"
_ENDS = r"(?= ?(?:[).,;]|$)| [a-z]{1,3} ?=)"  # A comma is lost between cells.
_REWORDINGS = {
    r"doubl\w{1,3}(?: down)?[ -]after[ -](?:a )?split\w*": "das",
    rf"{_FALLS_TO}h\b(?! ?=)": r"\1 else hit",
    rf"{_FALLS_TO}s\b(?! ?=)": r"\1 else stand",
    rf"{_AFTER_IF}h{_ENDS}|(?<=.{{4}})\bh{_BEFORE_IF}": r"\1 hit",
    rf"{_AFTER_IF}s{_ENDS}|(?<=.{{4}})(?<!')\bs{_BEFORE_IF}": r"\1 stand",
    r"^(\W{0,3}[a-z]{1,2})\. ": r"\1 ",
    r"\b(?:red|orange|yellow|green|blue|purple|pink|white|gr[ae]y)\b": "",
}
_SHORT_WORD = re.compile(r"(?<![\w'])(?:[dpruy]/[hspdn]|[a-z]{1,4})(?![\w'])(?=( ?=)?)")
_LINK = re.compile(  # What may come between a code and its words.
    r"(?:[^\w.]|(?:means?|is|are|stands for|for|to|indicates|denotes|always|you|should)\b)*"
)
_FULL_STOP = re.compile(r"\.(?: |$)(?!\(?(?:(?:hit|stand) )?(?:if|when|otherwise|else|or)\b)")
_UNFINISHED = re.compile(
    r"(?:\([^()]*|\b(?:else|or|if|then)|(?<!hit )(?<!stand )(?<!\b[hs] )\botherwise)$"
)
_CONTINUATION = re.compile(r"\W*(?:else|otherwise|or|if not)\b|\((?!\w{1,3}\))")


class Statement(NamedTuple):
    """A definition or a remark, in lower case."""

    place: str
    code: str  # That it is about; "" if it names none.
    words: str
    defines: bool = False


class Gloss(NamedTuple):
    """One thing that a note says of a code."""

    code: str  # As `play` gives it.
    clear: bool


def read_legend(notes: list[Line], texts: Iterable[str]) -> dict[str, dict[Gloss, str]]:
    """What the notes say, and where, of each of the texts that a chart's cells hold.

    >>> note = Line("line 9", ["- **D** = Double (hit if you may not)"])
    >>> read_legend([note], ["D", "H"])
    {'D': {Gloss(code='Dh', clear=True): 'line 9'}, 'H': {}}
    """
    legend: dict[str, dict[Gloss, str]] = {text: {} for text in texts}
    spelt = {text: plain(text).removesuffix(".") for text in legend if not re.search(r"\d", text)}
    if len(spelt) > _MOST_CODES:
        raise ValueError(f"the cells hold over {_MOST_CODES} different texts; use H, S, D, P and R")
    for said in _statements(notes, set(spelt.values())):
        for text in spelt:
            if _is_about(said.code, spelt[text]) and (meaning := _meaning(play(text), said)):
                legend[text].setdefault(meaning, said.place)
    return legend


def _is_about(code: str, text: str) -> bool:
    """Whether a statement on a code bears on a cell. `D` speaks for `Dbl`, and so does a remark."""
    return code == text or (play(text) in ("D", "R") and (not code or play(code) == play(text)))


def _meaning(usual: str | None, said: Statement) -> Gloss | None:
    """What a statement adds to a code's usual meaning. It is refused if it gives another."""
    words = _DENIALS.sub(r"\1", _ASIDES.sub(" ", said.words))
    words = re.sub("^[a-z]+", lambda first: _SYNONYMS.get(first[0], first[0]), words)
    named = actions(words)
    if not said.defines:
        return _remark(usual, said, named, words) if usual in ("D", "R") else None
    if not usual:
        return _spelt_out(named, words)
    if usual in ("P", "Y") and _needs_das(named, words):
        return _spelt_out(named, words) or Gloss("Y/N", False)
    if named and not _agrees(usual, named, conditional=bool(_IF.search(said.words))):
        raise ValueError(
            f"{said.place}: the legend says that {said.code.capitalize()} is "
            f"{said.words.strip(' ,;=:()'):.60}; "
            "use H, S, D, P and R for hit, stand, double, split and surrender"
        )
    return _fallback(usual, named, words, defined=True) if usual in ("D", "R") else None


def _agrees(usual: str, named: list[str], *, conditional: bool) -> bool:
    """Whether a definition that names these actions leaves a code its usual action."""
    if usual in ("H", "S"):
        return named[0] == usual and not (named[1:] and conditional)
    if usual == "N":
        return named[0] not in "PR"
    if usual in ("P", "Y", "Y/N"):
        return named[0] in ("PR" if usual == "Y" else "P")
    own, fallback = usual[0], usual[1:].upper()
    if fallback and set(named) - {own} and fallback not in named:
        return False
    return named[0] == own or (conditional and (own in named or named[0] in "HS"))


def _remark(letter: str, said: Statement, named: list[str], words: str) -> Gloss | None:
    """What a sentence suggests that a bare D or R comes to."""
    if said.code:
        foreign = not named and "(" in words and len(re.findall(r"\w+", words)) > 3
        return Gloss(f"{letter}h", False) if foreign else _fallback(letter, named, words)
    footnote = len(named) == 1 and re.search(r"\bif (?:not|you can(?:not|'t))", words)
    fallbacks = {"H", "S"} & set(named)
    one = len(fallbacks) == 1 or (fallbacks and _ELSE.search(words))
    if (letter in named or footnote) and one and _BARRED.search(said.words):
        title = re.match(r"\W*(\w+)(?: down)? ?[=:]", words)  # "Double: ..." defines the word.
        return _fallback(letter, named, words, defined=bool(title and play(title[1]) == letter))
    return None


def _fallback(letter: str, named: list[str], words: str, *, defined: bool = False) -> Gloss | None:
    """What a bare D or R comes to, given the actions in the words about it."""
    others = [other for other in named if other in ("HSP" if letter == "R" else "HS")]
    hits = Gloss(f"{letter}h", False)
    if len(others) != 1:  # Several fallbacks, or perhaps one in words that are not known here.
        return hits if others or _ELSE.search(words) else None
    if not _SOME_HANDS.search(words) and (defined or others != ["P"]):
        as_fallback = _IF.search(words) or play(words.strip(" ,;=:"))
        return Gloss(letter + others[0].lower(), defined and bool(as_fallback))
    if others != ["H"]:
        return Gloss(letter, False)  # Some hands stand or split, as they usually do.
    only_low_hands = re.search(r"\d|hard", words) and not _STANDING_HANDS.search(words)
    return None if only_low_hands and not defined else hits


def _spelt_out(named: list[str], words: str) -> Gloss | None:
    """The code that a definition spells out, if it does so plainly."""
    code = "".join(named).capitalize()
    if _needs_das(named, words):
        code, whole = "Y/N" if code == "P" else code, True
    elif code[:1] in ("D", "R"):
        whole = bool(_IF.search(words)) if named[1:] else not _ELSE.search(words)
    else:
        whole = len(named) == 1 and not _IF.search(words)
    return Gloss(code, True) if whole and play(code) and not _SOME_HANDS.search(words) else None


def _needs_das(named: list[str], words: str) -> bool:
    """Whether a definition is of a split that depends on doubling after it."""
    has_fallback = named[1:] and re.search(r"\bdas\b", words) and _IF.search(words)
    return named[:1] == ["P"] and bool(has_fallback or _ONLY_WITH_DAS.search(words))


def _statements(notes: list[Line], codes: set[str]) -> Iterator[Statement]:
    """What the notes say. `codes` are any that the chart uses besides the usual ones."""
    for place, text in _texts(notes):
        found, pieces = _cut_at_codes(_reworded(text), codes)
        if _words_come_first(found, pieces):
            *pieces, tail = pieces
            pieces[0] = re.sub(r"^.*(?:\. |:(?=.*[a-z]))", "", pieces[0])  # A title such as "Key:".
            pieces[-1] += tail
        else:
            yield from (Statement(place, "", words) for words in _FULL_STOP.split(pieces.pop(0)))
        for code, piece in _paired(found, pieces):
            words, *remarks = _FULL_STOP.split(piece)
            words = _LINK.sub("", words, count=1)
            yield Statement(place, code, words, bool(code) and _defines(words))
            yield from (Statement(place, "", remark) for remark in remarks)


def _texts(notes: list[Line]) -> list[tuple[str, str]]:
    """The notes as plain text, with what a legend spreads over two lines brought together."""
    rows = [[*filter(None, map(_undressed, "|".join(note.cells).split("|")))] for note in notes]
    texts: list[tuple[str, str]] = []
    for (place, _), cells, below in zip(notes, rows, [*rows[1:], []], strict=False):
        text = " ".join(cells)
        if _explains(below, cells) or (len(cells) > 2 and _explains(cells, below)):
            texts += [(place, f"{a} = {b}") for a, b in zip(cells, below, strict=True)]
            below.clear()
        elif texts and _runs_on(texts[-1][1], text):
            texts[-1] = texts[-1][0], f"{texts[-1][1]} {text}"
        elif cells and not _is_about_one_cell(cells):
            texts.append((place, text))
    return texts


def _undressed(cell: str) -> str:
    """A cell without emphasis, quotes or brackets. `(S)plit` becomes `s = split`."""
    text = _INITIAL.sub(r"\2 = \1\2\3", plain(f"| {cell}"))
    return " ".join(_DRESS.sub(" ", text).split())


def _reworded(text: str) -> str:
    """Text in which a code or an action is not a part of some other phrase."""
    for pattern, words in _REWORDINGS.items():
        text = re.sub(pattern, words, text)
    return text


def _explains(words: list[str], codes: list[str]) -> bool:
    """Whether one row holds codes alone, and another the words for each."""
    skip = len(codes) > 2  # The first cells may be headings.
    return 0 < len(codes) == len(words) and all(
        _SHORT_WORD.fullmatch(code) and not actions(code) and actions(meaning)
        for code, meaning in zip(codes[skip:], words[skip:], strict=True)
    )


def _runs_on(text: str, following: str) -> bool:
    """Whether a sentence goes on in the next line."""
    return len(text) < 1000 and bool(_UNFINISHED.search(text) or _CONTINUATION.match(following))


def _is_about_one_cell(cells: list[str]) -> bool:
    """Whether a row begins with a hand and an upcard, as in a table of a counter's plays."""
    hand, *rest = re.split(r" vs?\.? | against ", cells[0]) + cells[1:]
    return bool(rest and hands(hand) and upcards(rest[0]))


def _cut_at_codes(text: str, codes: set[str]) -> tuple[list[str], list[str]]:
    """The codes in a text, and the pieces before, between and after them."""
    found, pieces, start = [], [], 0
    for match in _SHORT_WORD.finditer(text):
        word, before_equals = match[0], match[1]
        lone_letter = len(word) == 1 and word not in "aiv"
        english = actions(word) or word in ("yes", "no") or (word in {"up", "us"} - codes)
        if not english and (play(word) or word in codes or lone_letter or before_equals):
            found.append(word)
            pieces.append(text[start : match.start()])
            start = match.end()
    return found, [*pieces, text[start:]]


def _words_come_first(codes: list[str], pieces: list[str]) -> bool:
    """Whether a note reads `hit = H, stand = S` rather than `H = hit, S = stand`."""
    if not codes or not actions(pieces[0]) or pieces[1].lstrip().startswith("="):
        return False
    before, after = (
        sum(actions(piece)[:1] == [_action(code)] for code, piece in zip(codes, side, strict=False))
        for side in (pieces, pieces[1:])
    )
    return before > after or (before == after and not actions(pieces[-1]))


def _paired(codes: list[str], pieces: list[str]) -> Iterator[tuple[str, str]]:
    """Each code with its words. `D or Dh = ...` share theirs; `H, S: hit, stand` is a remark."""
    listed: list[str] = []
    for code, piece in zip(codes, pieces, strict=True):
        listed.append(code)
        if re.fullmatch(r"[ ,/]*(?:(?:or|and) )?", piece):
            continue
        named = actions(piece)
        if len(set(map(_action, listed))) == 1:
            yield from ((each, piece) for each in listed)
        else:
            its_own = named[:1] == [_action(code)] or not (named[1:] or "/" in piece)
            yield code if its_own else "", piece
        listed.clear()


def _defines(words: str) -> bool:
    """Whether the words beside a code begin as a definition does."""
    opening = re.match(r"(?:(?:late|early|pairs?|only) )?([a-z]*)", words)
    first = opening[1] if opening else ""
    return bool(actions(first) or play(first)) or first in ("if", "when", "draw", "hold", "pass")


def _action(code: str) -> str:
    """The letter of a code's usual action."""
    return (play(code) or "?")[0]
