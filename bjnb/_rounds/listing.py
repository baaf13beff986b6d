"""Exact chances, from listing every set of cards that a seat can draw.

That is quick for a round with no split, and for a split only if the shoe is small. The dealer's
cards are treated as drawn last, which changes no chance.
"""

import math
from typing import NamedTuple

import numpy as np

from bjnb._game.dealer import dealer
from bjnb._game.game import DEALER_BUST, DEALER_ENDINGS, DEALER_NATURAL, Shoe
from bjnb._game.hands import hand_of
from bjnb._rounds.graphs import Case, Split
from bjnb._strategy.policy import Node
from bjnb._support.jit import Flags, Floats, Ints

# A set of cards is one number, with six bits to a rank. The sixth shows an overflow.
_SHIFTS = 6 * np.arange(10, dtype=np.int64)
_MOST_OF_A_RANK = 31
_OVERFLOWS = int((_MOST_OF_A_RANK + 1 << _SHIFTS).sum())

_MOST_SUBSETS = 200_000  # Of a shoe that is small enough for splits to be listed.
_MOST_PAIRINGS = 1_000_000  # Of the ways so far with those of one more hand.
_REMAINDER = 1e-14  # A bust's chance is what the others leave, so less than this is rounding.


class Ways(NamedTuple):
    """Sets of cards that can be drawn, each with what it comes to and in how many orders."""

    cards: Ints
    results: Ints
    orders: Floats

    def only(self, chosen: Flags) -> "Ways":
        """Some of these ways."""
        return Ways(self.cards[chosen], self.results[chosen], self.orders[chosen])


_NOTHING_DRAWN = Ways(np.zeros(1, np.int64), np.zeros(1, np.int64), np.ones(1))


def unsplit_endings(case: Case, shoe: Shoe) -> Floats:
    """The chance of a case and each [sure ending, dealer's ending], for a seat with no split."""
    ways = _ways_through(case, case.deal, _firsts(case), shoe)
    return _with_dealer(ways, len(case.game.bonus), case, shoe)


def split_totals(case: Case, shoe: Shoe, split: Split, amounts: Ints) -> tuple[Ints, Floats] | None:
    """A split's totals[n, k] of amounts[sure ending, k], and their chances[n, dealer's ending].

    The chances include the case's. None means that there are too many ways to list.
    """
    rest = shoe.less(split.pair_cards)
    ways, totals = _firsts(case), np.zeros_like(amounts[:1])
    for kind, copies in split.copies.items():
        hand = _ways_through(case, case.hands[kind], _NOTHING_DRAWN, rest)
        for _ in range(copies):
            if len(ways.cards) * len(hand.cards) > _MOST_PAIRINGS:
                return None
            ways, totals = _one_more_hand(ways, totals, hand, amounts, rest)
    chances = _with_dealer(ways, len(totals), case, rest)
    return totals, split.orders * shoe.chance(split.pair_cards) * chances


def is_small(shoe: Shoe) -> bool:
    """Whether splits from this shoe are worth trying to list."""
    subsets = math.prod(count + 1 for count in shoe.counts)
    return bool(shoe.step) and max(shoe.counts) <= _MOST_OF_A_RANK and subsets <= _MOST_SUBSETS


def _firsts(case: Case) -> Ways:
    """The ways to draw the dealer's first cards."""
    cards = np.array([(1 << _SHIFTS[list(ranks)]).sum() for ranks in case.firsts])
    return Ways(cards, 0 * cards, np.array([*case.firsts.values()], float))


def _ways_through(case: Case, root: Node, before: Ways, shoe: Shoe) -> Ways:
    """The ways to draw on from the root to a sure ending, which is their result."""
    graph, paid_as = case.graph(root), case.game.paid_as
    drawing, ended = before._replace(results=graph.roots.repeat(len(before.cards))), []
    while len(drawing.cards):
        ended.append(drawing.only(drawing.results < graph.left_out))
        cards, nodes, orders = drawing.only(drawing.results > graph.left_out)
        way, rank = _pairings(cards, 1 << _SHIFTS, shoe)
        nodes = graph.after[nodes[way], rank].astype(np.int64)
        drawing = _merged(Ways(cards[way] + (1 << _SHIFTS[rank]), nodes, orders[way]))
    cards, endings, orders = map(np.concatenate, zip(*ended, strict=True))
    way, sure = np.nonzero((paid_as > 0)[endings])
    return Ways(cards[way], sure, orders[way] * paid_as[endings[way], sure])


def _one_more_hand(
    ways: Ways, totals: Ints, hand: Ways, amounts: Ints, shoe: Shoe
) -> tuple[Ways, Ints]:
    """The ways to go on to another hand. Before and after, results are rows of the totals."""
    way, new = _pairings(ways.cards, hand.cards, shoe)
    cases, case = np.unique(
        ways.results[way] * len(amounts) + hand.results[new], return_inverse=True
    )
    sums = totals[cases // len(amounts)] + amounts[cases % len(amounts)]
    after, row = np.unique(sums, axis=0, return_inverse=True)
    cards, orders = ways.cards[way] + hand.cards[new], ways.orders[way] * hand.orders[new]
    return _merged(Ways(cards, row.ravel()[case], orders)), after


def _pairings(first: Ints, second: Ints, shoe: Shoe) -> tuple[Ints, ...]:
    """The places of each first and second set of cards that the shoe can give together."""
    short = [max(_MOST_OF_A_RANK - count, 0) * shoe.step for count in shoe.counts]
    return np.nonzero((first[:, None] + (second + (short << _SHIFTS).sum())) & _OVERFLOWS == 0)


def _merged(ways: Ways) -> Ways:
    """With one way for each set of cards and result."""
    order = np.lexsort((ways.results, ways.cards))
    cards, results = ways.cards[order], ways.results[order]
    is_new = np.ones(len(order), bool)
    is_new[1:] = (cards[1:] != cards[:-1]) | (results[1:] != results[:-1])
    orders = np.bincount(is_new.cumsum() - 1, ways.orders[order]).astype(float)
    return Ways(cards[is_new], results[is_new], orders)


def _with_dealer(ways: Ways, results: int, case: Case, shoe: Shoe) -> Floats:
    """The chance of these ways, and then of the dealer's draws, by [result, dealer's ending]."""
    chances, game = np.zeros((results, DEALER_ENDINGS)), case.game
    if len(ways.cards):
        sets, place = np.unique(ways.cards, return_inverse=True)
        gone = (sets[:, None] >> _SHIFTS & _MOST_OF_A_RANK).astype(np.uint8)
        terms = dealer(hand_of(next(iter(case.firsts))), game.hit_soft17, game.dealer_ending)
        odds = terms.chances(shoe, gone, np.arange(len(sets)))[:, : len(sets)]
        odds[DEALER_BUST] *= odds[DEALER_BUST] > _REMAINDER
        odds[DEALER_NATURAL] *= not case.no_natural
        odds *= _one_order(gone, shoe)
        np.add.at(chances, ways.results, ways.orders[:, None] * odds.T[place])
    return chances


def _one_order(drawn: Ints, shoe: Shoe) -> Floats:
    """The chance of drawing each set of counts[n, 10] in one given order."""
    cards = drawn.sum(axis=1)
    left = np.c_[[*shoe.counts, shoe.size]] - shoe.step * np.arange(float(cards.max()))
    falling = np.c_[np.ones(11), (left.clip(0) / shoe.size).cumprod(axis=1)]
    return falling[np.arange(10), drawn].prod(axis=1) / falling[10, cards]
