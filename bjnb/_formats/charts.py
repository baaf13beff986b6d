"""Charts as people save them. `docs/chart-files.md` says what is read and what is refused.

`tables` cuts a file into lines of cells, `layouts` sorts those into entries and notes, and `legend`
finds what the notes say of the codes. Here they become one chart, with no gap and no disagreement.
"""

import contextlib
import itertools
import os
import re

from bjnb._formats import labels
from bjnb._formats.labels import count_plays, hands, heading, play, role, upcards
from bjnb._formats.layouts import Entry, sort_lines, unsplit_pairs
from bjnb._formats.legend import Gloss, read_legend
from bjnb._formats.stored import MARKER, VERSIONS
from bjnb._formats.tables import Line, Sheet, read_file, sheet_of
from bjnb._formats.words import actions, plain
from bjnb._game import notation
from bjnb._game.notation import Cell, Heading, Row, Sections, cell_name, is_doubled, row_name
from bjnb._support.checks import brief, warn

Given = dict[Cell, dict[str, Entry]]  # The first entry of each play in each cell.

_WIDEST = 1000  # Cells in a line. It bounds the work.
_SPLIT_WITH_DAS = {"H": "Ph", "S": "Ps", "Dh": "Pd", "Ds": "Pd"}
_OBVIOUS_ENDS = [  # Rows that may be left out, from the outermost in, and their play.
    ("hard", (4, 5, 6, 7, 8), "H"),
    ("hard", (21, 20, 19, 18), "S"),
    ("soft", (12,), "H"),
    ("soft", (21, 20), "S"),
    ("pairs", (5,), "N"),
    ("pairs", (10,), "N"),
]
# Labels that hold together where spaces set cells apart.
_ONE_LABEL = rf"(?i)\bvs? (?:hard |soft |(?=[hs]?\d|[at]\b))|\b(?:{labels.PAGE}) (?=hard|soft)"


def parse_chart(text: str) -> Sections:
    """The chart in some text.

    >>> rows = {"4-16": "H", "17+": "S", "A2-A9": "D", "22-AA": "N"}
    >>> text = "hand 2-6 7-A\\n" + "\\n".join(f"{row} {c} {c}" for row, c in rows.items())
    >>> parse_chart(text)["soft"][18, 2]
    'Ds'
    """
    return _chart([sheet_of(text, "a chart to parse")])


def read_chart(path: str | os.PathLike[str], sheet: str | None = None) -> Sections:
    """The chart in a file, or in one sheet of a workbook."""
    return read_file(path, sheet, _chart)


def _chart(sheets: list[Sheet]) -> Sections:
    """The chart in some sheets."""
    versions = {found for sheet in sheets for found in MARKER.findall("\n".join(sheet.lines))}
    if later := versions - set(VERSIONS):
        raise ValueError(
            f"this chart has format version {min(later):.20}, and this bjnb reads versions "
            f"{' and '.join(VERSIONS)}; upgrade bjnb"
        )
    sheets = [Sheet([MARKER.sub("hand", line) for line in s.lines], s.name) for s in sheets]
    try:
        return _assemble([_lines(sheet) for sheet in sheets], bool(versions))
    except ValueError:
        if len(sheets) == 1 and not sheets[0].name and "\t" in "".join(sheets[0].lines):
            with contextlib.suppress(ValueError):  # Tabs may line columns up, as spaces do.
                return _assemble([_spaced(sheets[0])], bool(versions))
        raise


def _lines(sheet: Sheet) -> list[Line]:
    """A sheet's lines, cut by the separator that sets the most plays apart."""
    if sheet.name:
        return sheet.records("\t")
    # Spaces count for half, as they also set apart the words within other cells.
    cuts = [(sheet.records(separator), 1.0) for separator in ",;\t|│"] + [(_spaced(sheet), 0.5)]
    plays = [w * sum(count_plays(row.cells) for row in cut if row.cells[1:]) for cut, w in cuts]
    return cuts[plays.index(max(plays))][0]


def _spaced(sheet: Sheet) -> list[Line]:
    """A sheet's lines, cut at their spaces unless they are sentences."""
    texts = (" ".join(text.replace("|", " ").split()) for text in sheet.lines)
    glued = [text and re.sub(_ONE_LABEL, lambda m: m[0].replace(" ", "_"), text) for text in texts]
    return [
        Line(place, [" ".join(words)] if _is_prose(words) else words)
        for place, words in Sheet(glued).records(" ")
    ]


def _is_prose(words: list[str]) -> bool:
    """Whether words that spaces set apart are a sentence rather than cells."""
    if words[:3] == ["Basic", "strategy", "for"]:  # Its rules may name any number of cards.
        return True
    cells = [word for word in words if play(word) or upcards(word) or word == "-"]
    others = {plain(w) for w in words if not (play(w) or upcards(w) or hands(w) or heading(w))}
    strange = [word for word in others if re.search(r"[^\W\d]{3}", word) and not role(word)]
    return len(cells) < 8 and (len(strange) > 1 or any("deck" in word for word in strange))


def _assemble(sheets: list[list[Line]], stored: bool) -> Sections:
    """The chart that some lines make. They are `stored` if they had the format's marker."""
    if wide := [line.place for lines in sheets for line in lines if len(line.cells) > _WIDEST]:
        raise ValueError(f"{wide[0]} has more than {_WIDEST:,} cells")
    entries, notes = sort_lines(sheets)
    given, surrenders = _by_cell(entries, notes)
    if not given:
        raise ValueError(
            "found no chart: it needs plays such as H and S, under a header of upcards (2 to 10 "
            "and A) with a row for each hand, or in columns for hand, upcard and play"
        )
    _refuse_s_for_split(given)
    if not stored and not any("cards" in plain(" ".join(note.cells)) for note in notes):
        _refuse_steps(given)
    columns = notation.UPCARDS if isinstance(next(iter(given))[2], int) else notation.DEALER_TOTALS
    if odd := next((cell for cell in (*given, *surrenders) if cell[2] not in columns), None):
        raise ValueError(f"{cell_name(odd)} mixes columns of upcards with the dealer's totals")
    pages = {cell[0].rpartition(" ")[0] for cell in given}
    names = [*notation.CHART_ROWS, *(n for n in notation.PAGE_SECTIONS if n[:-5] in pages)]
    rows = [(name, row) for name in names for row in notation.rows_of(name)]
    given |= _by_cell(_left_out(rows, columns, given, notes), [])[0]
    codes: dict[Cell, str] = {}
    for cell in ((*row, column) for row in rows for column in columns):  # Pairs follow totals.
        code = _agreed(cell, given, codes)
        surrender = cell in surrenders and _agreed(cell, surrenders, codes) == "R"
        codes[cell] = _surrender_else(cell, code) if surrender else code
    _warn_of_ranges(entries, codes)
    if not any(code[0] == "R" for code in codes.values()):
        _warn_of_surrenders(notes)
    return {name: {at[1:]: code for at, code in codes.items() if at[0] == name} for name in names}


def _by_cell(entries: list[Entry], notes: list[Line]) -> tuple[Given, Given]:
    """The plays of each cell: in the main tables, and in those that only mark surrenders."""
    legend = read_legend(notes, (entry.text for entry in entries))
    given: Given = {}
    surrenders: Given = {}
    for entry in entries:
        for (section, row), upcard in itertools.product(entry.rows, entry.upcards):
            cell = section, row, upcard
            if entry.only_surrender:
                table, code = surrenders, "R" if play(entry.text) in ("R", "Y") else "-"
            else:
                table, code = given, _code(cell, entry, legend[entry.text])
            table.setdefault(cell, {}).setdefault(code, entry)
    return given, surrenders


def _refuse_s_for_split(given: Given) -> None:
    """Refuse a pair table that never splits, if its S stands beside N or another word for stand."""
    pairs = [
        (cell, *found) for cell in given if cell[0] == "pairs" for found in given[cell].items()
    ]
    if any(code[0] in "PY" for _, code, _ in pairs):
        return
    stands = {plain(plays["S"].text) for plays in given.values() if "S" in plays}
    if len(stands) > 1 or any(code == "N" for _, code, _ in pairs):
        for cell, _, entry in pairs:
            if plain(entry.text) == "s":
                raise ValueError(
                    f"{entry.place}: {cell_name(cell)} holds {brief(entry.text)}, which may mean "
                    "split or stand; write P for split, or Stand"
                )


def _refuse_steps(given: Given) -> None:
    """Refuse a code such as S4, whose number may be an index or a footnote."""
    for cell, plays in given.items():
        for entry in (plays[code] for code in plays if notation.steps_of(code)[1:]):
            raise ValueError(
                f"{entry.place}: {cell_name(cell)} holds {brief(entry.text)}; if its number counts "
                "cards, add a note that says so, such as 'S4 stands, but hits with 4 cards or more'"
            )


def _left_out(
    rows: list[Row], columns: tuple[Heading, ...], given: Given, notes: list[Line]
) -> list[Entry]:
    """Entries for the rows that go without saying. Any other missing row is refused."""
    present = {cell[:2] for cell in given}
    ends = {row: "S" for row in rows if is_doubled(row[0])}
    for page, (section, run, code) in itertools.product(("", "free "), _OBVIOUS_ENDS):
        for n in run if columns == notation.UPCARDS else run[:1] * (section != "pairs"):
            if (page + section, n) in present:
                break
            ends[page + section, n] = code
    ends |= {row: "N" for note in notes for row in unsplit_pairs(note)}
    absent = [row for row in rows if row not in present]
    if missing := [row for row in absent if row not in ends]:
        raise ValueError(f"the chart has no row for {row_name(*missing[0])}")
    for note in itertools.filterfalse(unsplit_pairs, notes):
        _refuse_ends_in_words(note, {row: ends[row] for row in absent})
    return [Entry("", (row,), columns, ends[row]) for row in absent]


def _refuse_ends_in_words(note: Line, ends: dict[Row, str]) -> None:
    """Refuse a line that begins with one of these rows, and gives it another play."""
    text = plain(" | ".join(note.filled)[:500]).replace("*", "").lstrip("- ")
    label, *rest = re.split(r" ?[:|] | vs?\b| - ", text)
    words = re.sub(r"(?:never|not|n't) \w+", "", " ".join(rest))
    said = {*actions(words), *(code[0] for code in map(play, rest) if code)}
    for row in ends.keys() & hands(label):
        if said - set({("pairs", 5): "DHN", ("pairs", 10): "SN"}.get(row, ends[row])):
            raise ValueError(
                f"{note.place} gives plays for {row_name(*row)}, but not as a row of the chart; "
                "write a play under each upcard"
            )


def _code(cell: Cell, entry: Entry, meanings: dict[Gloss, str]) -> str:
    """An entry's play, checked, as the legend has it."""
    clear = [meaning.code for meaning in meanings if meaning.clear]
    code = _in_full(cell, max(clear, key=len) if clear else play(entry.text))
    other = next((m for m in meanings if _in_full(cell, m.code) != code), None)
    if code and other:
        fault = (
            f"holds {brief(entry.text)}, and the legend in {meanings[other]} leaves in doubt "
            f"whether that is {code} or {_in_full(cell, other.code)}; write one of those instead"
        )
    elif not entry.text:
        fault = "is blank"
    elif not code:
        fault = f"holds {brief(entry.text)}, which is no known code; use H, S, D, P or R"
    elif cell[0] != "pairs" and (code[0] in "PYN" or code == "Rp"):
        fault = f"holds {brief(entry.text)}, which only a pair may hold"
    elif code == "N" and not labels.is_its_total(entry.text, cell[:2]):
        fault = f"holds {brief(entry.text)}, which is not the pair's total"
    else:
        return code
    raise ValueError(f"{entry.place}: {cell_name(cell)} {fault}")


def _in_full(cell: Cell, code: str | None) -> str | None:
    """A code, with a bare double or surrender given its usual fallback."""
    section, total = labels.total_row(cell[:2])
    if is_doubled(section) and code in ("D", "R"):
        return f"{code}s"
    if code == "D":
        return "Ds" if section.endswith("soft") and total >= 18 else "Dh"
    if code == "R":
        return "Rs" if total >= 17 else "Rp" if cell[:2] == ("pairs", 8) else "Rh"
    return code


def _agreed(cell: Cell, given: Given, codes: dict[Cell, str]) -> str:
    """The one code that all the entries for a cell come to."""
    if cell not in given:
        raise ValueError(f"the chart has no code for {cell_name(cell)}")
    found: dict[str, Entry] = {}
    unsplit = notation.code_at(codes.get((*labels.total_row(cell[:2]), cell[2]), ""), 2)
    for code, entry in given[cell].items():
        if code == "Y/N" and unsplit not in _SPLIT_WITH_DAS:
            raise ValueError(
                f"{entry.place}: {cell_name(cell)} holds {brief(entry.text)}, but no code says "
                f"to split with DAS and otherwise play {unsplit}; write P, {unsplit}, Ph or Ps"
            )
        answers = {"Y": "P", "N": unsplit, "Y/N": _SPLIT_WITH_DAS.get(unsplit, "")}
        found.setdefault(answers.get(code, code), entry)
    if len(found) > 1:
        said = " but ".join(f"{brief(entry.text)} in {entry.place}" for entry in found.values())
        raise ValueError(f"{cell_name(cell)} is given twice, as {said}")
    return next(iter(found))


def _surrender_else(cell: Cell, code: str) -> str:
    """The code that surrenders where allowed, and otherwise plays `code`."""
    if code[0] != "R" and len(code) > 1:
        raise ValueError(f"no code says to surrender {cell_name(cell)} and otherwise play {code}")
    return f"R{code[-1].lower()}"


def _warn_of_ranges(entries: list[Entry], codes: dict[Cell, str]) -> None:
    """Warn if a range such as 17+ takes a play to totals for which it can hardly be meant."""
    for entry in (entry for entry in entries if entry.rows[1:]):
        for column in set(entry.upcards) & set(notation.UPCARDS):
            for name, n in entry.rows:
                code, high = codes[name, n, column], n >= {"hard": 18, "soft": 21}.get(name, 22)
                if (high and code[0] != "S") or (name == "hard" and n < 8 and code[0] == "D"):
                    verb = {"H": "hits", "D": "doubles", "R": "surrenders"}[code[0]]
                    warn(
                        f"{entry.place}: {brief(entry.text)} holds for the row's whole range, so "
                        f"the chart {verb} {cell_name((name, n, column))}; if that is not meant, "
                        "give the totals rows of their own"
                    )
                    return


def _warn_of_surrenders(notes: list[Line]) -> None:
    """Warn if the notes seem to give surrenders, of which the chart has none."""
    texts = [plain(" ".join(note.cells)) for note in notes]
    for at, (note, text) in enumerate(zip(notes, texts, strict=True)):
        passage = " ".join(texts[at : at + 3]) if len(text) < 40 else text
        if re.search(r"(?<!no )surrender(?!\w*\W+(?:is )?not?\b)", text) and re.search(
            r"(?<![\d.])1[56]\b", passage
        ):
            warn(
                f"{note.place} speaks of surrender, but the chart as read never surrenders: "
                "plays are read from its tables, not from notes"
            )
            return
