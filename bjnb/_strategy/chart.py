"""A strategy chart: its cells, checked, and the policy that plays each column."""

import dataclasses
import functools
from collections.abc import Iterator, Mapping
from typing import Any, TypeVar

import numpy as np

from bjnb._game.cards import Card, as_card
from bjnb._game.game import DEALT, Game, Play, Start
from bjnb._game.hands import PAIRS, ROW, ROWS, SIZE
from bjnb._game.notation import (
    ACTIONS,
    CHART_ROWS,
    DEALER_TOTALS,
    DOUBLED_CODES,
    IF_ABSENT,
    LETTERS,
    MOST_STEP,
    PAGE_SECTIONS,
    PAIR_CODES,
    SPLIT,
    STAND,
    TOTAL_CODES,
    UPCARDS,
    Cell,
    Codes,
    Heading,
    Row,
    Sections,
    cell_name,
    code_at,
    columns_of,
    is_doubled,
    page_name,
    rows_of,
    steps_of,
    with_steps,
)
from bjnb._strategy.function import UNASKED, Tabulated
from bjnb._strategy.policy import Policy
from bjnb._support.checks import brief, option, whole
from bjnb._support.jit import Ints
from bjnb._support.stored import KINDS, Stored

_ONE_KIND = "a chart's columns are all upcards or all the dealer's totals"

Key = TypeVar("Key")
Value = TypeVar("Value")
Column = Mapping[Row, str]  # A chart's codes against one start, on each page that the game needs.


class _Frozen(Mapping[Key, Value]):
    """A mapping that cannot be changed, and so can be hashed."""

    _codes: dict[Key, Value]  # Pickles from version 0.1.0 hold this name.

    def __getitem__(self, key: Key) -> Value:
        return self._codes[key]

    def __iter__(self) -> Iterator[Key]:
        return iter(self._codes)

    def __len__(self) -> int:
        return len(self._codes)

    def __hash__(self) -> int:
        return hash(tuple(self._codes.values()))

    def __repr__(self) -> str:
        return repr(self._codes)


class Section(_Frozen[tuple[int, Any], str]):
    """The hard, soft or pair rows of one page: a read-only mapping from (row, column) to code."""

    def __init__(self, name: str, *layers: object) -> None:
        """Check and merge mappings of cells. A later one overrides an earlier one."""
        self._name = name
        given = {}
        for layer in layers:
            if not isinstance(layer, Mapping):
                raise TypeError(f"{name} must map (row, upcard) to a code, not {brief(layer)}")
            given.update({self._key(key): code for key, code in layer.items()})
        kinds = {isinstance(column, str): (name, row, column) for row, column in given}
        if len(kinds) > 1:
            raise ValueError(f"{_ONE_KIND}: it has {' and '.join(map(cell_name, kinds.values()))}")
        self._codes = {
            (row, column): _checked((name, row, column), given.get((row, column), absent))
            for row in rows_of(name)
            for absent in [_if_absent(name, row)]
            for column in (DEALER_TOTALS if True in kinds else UPCARDS)
        }

    def _key(self, key: object) -> tuple[int, Heading]:
        """A (row, column) key as it is stored."""
        if not isinstance(key, tuple) or len(key) != 2:
            raise TypeError(f"a cell of {self._name} is (row, upcard), not {brief(key)}")
        if self._name == "pairs":
            return as_card(key[0], "a pair's row"), _heading(key[1])
        rows = rows_of(self._name)
        return whole(f"a {self._name} total", key[0], rows[0], rows[-1]), _heading(key[1])

    def __getitem__(self, key: tuple[Card, Card]) -> str:
        try:
            return self._codes.get(key) or self._codes[self._key(key)]  # type: ignore[arg-type]
        except (TypeError, ValueError) as error:
            raise KeyError(str(error)) from None
        except KeyError:
            first, *_, last = columns_of(self)
            raise KeyError(
                f"this chart's columns are {first!r} to {last!r}, not {key[1]!r}"
            ) from None


KINDS["Section"] = Section  # Pickles from version 0.1.0 hold these.


class Pages(_Frozen[str, Codes]):
    """The sections for free and doubled hands: a read-only mapping from name to section."""

    def __init__(self, main: Sections, given: object, changes: object = None) -> None:
        """Check the pages. One that `changes` adds starts as the chart plays without it."""
        given, changes = _named(given), _named({} if changes is None else changes)
        blank = dict.fromkeys(((21, column) for column in columns_of(main["hard"])), "S")
        self._codes = {}
        for name in PAGE_SECTIONS:
            page, kind = name.rsplit(" ", 1)
            other = f"{page} {'soft' if kind == 'hard' else 'hard'}"
            if name in given or name in changes or other in changes:
                start = blank if is_doubled(name) else {} if name in given else main[kind]
                self._codes[name] = Section(name, start, given.get(name, {}), changes.get(name, {}))
            elif other in given:
                raise ValueError(f"pages has {other!r}, so it needs {name!r} too")


@dataclasses.dataclass(frozen=True, kw_only=True, repr=False)
class ChartCells(Stored):
    """All of `bjnb.Chart` that bears on play. Its files and pictures stand above the engines."""

    hard: Codes
    """Hard totals 4 to 21."""
    soft: Codes
    """Soft totals 12 to 21."""
    pairs: Codes
    """Pairs by their card, 1 (aces) to 10. They govern a round's first decision only."""
    pages: Mapping[str, Codes] = dataclasses.field(default_factory=dict)
    """Further rows of totals, for free or doubled hands, by names such as "doubled hard"."""

    def __post_init__(self) -> None:
        main = {name: Section(name, getattr(self, name)) for name in CHART_ROWS}
        vars(self).update(main, pages=Pages(main, self.pages))
        for name, codes in sections(self).items():
            if columns_of(codes) != columns_of(self.hard):
                raise ValueError(f"{_ONE_KIND}: those of hard and {name} differ")


def sections(chart: ChartCells) -> Sections:
    """A chart as the plain data that readers, writers and displays deal in."""
    return {name: getattr(chart, name) for name in CHART_ROWS} | dict(chart.pages)


def cells(chart: ChartCells) -> dict[Cell, str]:
    """Every cell of a chart with its code, in reading order."""
    return {(name, *key): codes[key] for name, codes in sections(chart).items() for key in codes}


def _named(pages: object) -> Mapping[str, object]:
    """A mapping whose keys are sections of pages."""
    if not isinstance(pages, Mapping):
        raise TypeError(f'pages must map names such as "doubled hard" to cells, not {brief(pages)}')
    return {option("each key of pages", name, PAGE_SECTIONS): pages[name] for name in pages}


def _heading(column: object) -> Heading:
    """An upcard as a number, or a dealer's total as text."""
    words = " ".join(column.lower().split()) if isinstance(column, str) else ""
    if not words.startswith(("hard", "soft")):
        return as_card(column, "upcard")
    if words not in DEALER_TOTALS:
        raise ValueError(
            f"a dealer's total must be hard 4 to hard 20 or soft 12 to soft 20, not {brief(column)}"
        )
    return words


def _if_absent(section: str, row: int) -> str | None:
    """The code of a cell that is left out, if it may be."""
    return "S" if is_doubled(section) else IF_ABSENT.get((section.split()[-1], row))


def _checked(cell: Cell, code: object) -> str:
    """A code that this cell may hold, with any steps in their shortest form."""
    doubled, pair = is_doubled(cell[0]), cell[0] == "pairs"
    allowed = DOUBLED_CODES if doubled else PAIR_CODES if pair else TOTAL_CODES
    if code is None:
        raise ValueError(f"the chart has no code for {cell_name(cell)}")
    if isinstance(code, str) and code in allowed:
        return str(code)
    steps = steps_of(code) if isinstance(code, str) and not (doubled or pair) else ()
    if not steps or any(plain not in allowed for _, plain in steps):
        raise ValueError(
            f"{cell_name(cell)} must be one of {', '.join(allowed)}, not {brief(code)}"
        )
    shortest = with_steps([code_at(str(code), cards) for cards in range(2, MOST_STEP + 1)])
    if steps_of(shortest) != steps:
        raise ValueError(
            f"{cell_name(cell)} is {brief(code)}, but each step must change the play, and their"
            f" numbers of cards must rise from 3 to {MOST_STEP}, as in S4 or Ds4S5"
        )
    return shortest


# One column of a chart, and the policy that plays it.


class Layout:
    """Which of a column's cells each hand plays, when hands are told apart up to so many cards.

    *Choices* are a column as an array: by [page, cards less two, row of ROWS], an action and the
    one to take where that is not open.
    """

    def __init__(self, game: Game, play: Play, most_cards: int) -> None:
        pages = [
            page_name(stake.doubles, stake.own, stake.free) if decides else ""
            for stake, decides in zip(game.stakes, play.decides, strict=True)
        ]
        self.pages = list(dict.fromkeys(pages))
        self.page_of = [self.pages.index(page) for page in pages]
        """By stake. One that has no choice needs no page, and is given the main one."""
        self.rows = [[(f"{page} {kind}".strip(), n) for kind, n in ROWS] for page in self.pages]
        """By [page, row of ROWS]."""
        self.shape = len(self.pages), most_cards - 1, len(ROWS)
        cards = np.outer([not stake.doubles for stake in game.stakes], SIZE.clip(2, most_cards) - 2)
        self.cell_of = np.ravel_multi_index((np.c_[self.page_of], cards, ROW), self.shape)
        """By [stake, hand], in choices that are flattened."""
        bits = play.is_open @ (1 << np.array(ACTIONS))
        alike, numbers = np.unique(self.cell_of << len(ACTIONS) | bits, return_inverse=True)
        self._alike = numbers.reshape(bits.shape)
        self._cells, self._bits = np.divmod(alike, 1 << len(ACTIONS))

    def plan(self, choices: Ints) -> Ints:
        """The actions[stake, hand] that take the first open one of the choices, or else stand."""
        first, second = choices.reshape(-1, 2).take(self._cells, axis=0).T
        fallback = np.where(self._bits >> second & 1, second, np.uint8(STAND))
        return np.where(self._bits >> first & 1, first, fallback).take(self._alike)


layout_of = functools.lru_cache(maxsize=32)(Layout)


def heading_of(start: Start) -> Heading:
    """A start's column. A natural is never played against, and goes with soft 20."""
    kind, total = ROWS[ROW[start.hand]]
    return start.shown[0] + 1 if len(start.shown) == 1 else f"{kind} {min(total, 20)}"


def column_of(chart: ChartCells, game: Game, start: Start) -> Column:
    """The codes against a start. With no page, a doubled hand stands and a free one plays on."""
    found, by_upcard = sections(chart), columns_of(chart.hard) == UPCARDS
    if not by_upcard and not game.sees_hole_card:
        raise ValueError(
            "this chart goes by both of the dealer's cards, so it needs rules with hole_card_seen"
        )
    heading, column = start.shown[0] + 1 if by_upcard else heading_of(start), dict[Row, str]()
    for page in layout_of(game, start.play, 2).pages:
        for kind in ("hard", "soft") if page else CHART_ROWS:
            name = f"{page} {kind}".strip()
            codes = found.get(name, None if is_doubled(name) else found[kind])
            column |= {(name, n): codes[n, heading] if codes else "S" for n in CHART_ROWS[kind]}
    return column


@functools.cache
def choices_of(code: str, cards: int = 2) -> tuple[int, int]:
    """A code's action for a hand of so many cards, and the one to take where that is not open."""
    plain = code_at(code, cards)
    return LETTERS.index(plain[0]), LETTERS.index(plain[-1].upper())


@functools.cache
def code_of(action: int, fallback: int) -> str:
    """The code for an action and its fallback."""
    return LETTERS[action] + LETTERS[fallback].lower() * (action != fallback)


def total_code(column: Column, pair: int) -> str:
    """The code of a pair's total."""
    return code_at(column[ROWS[ROW[PAIRS[pair]]]], 2)


def pair_code(column: Column, game: Game, pair: int) -> str:
    """A pair's code, with Pd, Ph and Ps turned into what they mean in this game."""
    code = column["pairs", pair + 1]
    if code not in ("Pd", "Ph", "Ps"):
        return code
    if game.double_after_split:
        return "P"
    return "D" + total_code(column, pair)[-1].lower() if code == "Pd" else code[1].upper()


def policy_of(strategy: ChartCells | Tabulated, game: Game, start: Start) -> Policy:
    """The policy of a chart, or of a function. A hand that a function never comes to stands."""
    if isinstance(strategy, ChartCells):
        return chart_policy(column_of(strategy, game, start), game, start)
    answers = strategy.against(game, start)
    return Policy(np.where(answers == UNASKED, np.uint8(STAND), answers)[None])


def chart_policy(column: Column, game: Game, start: Start) -> Policy:
    """The policy that plays a chart's column."""
    most_cards = MOST_STEP if any(len(steps_of(code)) > 1 for code in column.values()) else 2
    layout, is_open = layout_of(game, start.play, most_cards), start.play.is_open[DEALT]
    choices = [
        choices_of(column.get(row, "H"), cards)
        for rows in layout.rows
        for cards in range(2, most_cards + 1)
        for row in rows
    ]
    plan = layout.plan(np.array(choices, np.uint8))
    for pair, hand in enumerate(PAIRS.tolist()):
        if is_open[hand, SPLIT]:
            action, fallback = choices_of(pair_code(column, game, pair))
            plan[DEALT, hand] = action if is_open[hand, action] else fallback
    return Policy(plan[None])
