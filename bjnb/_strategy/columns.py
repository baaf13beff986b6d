"""One column of a chart, and the policy that plays it."""

import functools
from collections.abc import Mapping

import numpy as np

from bjnb._game.actions import ACTIONS, LETTERS, SPLIT, STAND
from bjnb._game.game import DEALT, Game, Play, Start
from bjnb._game.hands import PAIRS, ROW, ROWS, SIZE
from bjnb._game.notation import (
    CHART_ROWS,
    MOST_STEP,
    UPCARDS,
    Heading,
    Row,
    code_at,
    columns_of,
    is_doubled,
    page_name,
    steps_of,
)
from bjnb._strategy.chart import ChartCells, sections
from bjnb._strategy.function import UNASKED, Tabulated
from bjnb._strategy.policy import Policy
from bjnb._support.jit import Ints

Column = Mapping[Row, str]  # A chart's codes against one start, on each page that the game needs.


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
