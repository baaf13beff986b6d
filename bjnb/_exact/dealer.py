"""The dealer's endings as sums of products of card counts.

The chance of drawing a given multiset is (its orderings that the dealer would draw) x (a falling
factorial of each rank's count) / (the falling factorial of the shoe's size). Each numerator is
split into a product over the low ranks and one over the high, which many endings share.
"""

import functools
import itertools
from typing import NamedTuple

import numpy as np

from bjnb._hands import BUST, CHILD, COUNTS, NATURAL, ONE_CARD, SIZE, TOTAL, dealer_draws
from bjnb._jit import Floats, Ints
from bjnb._rules import natural_hole

TERMS_AT_ONCE = 4  # The kernel adds this many in one step, so each group is padded to a multiple.
_LOW_RANKS = 3


class Dealer(NamedTuple):
    """The terms for one upcard."""

    products: Ints  # Rows of (earlier product, rank, how many of that rank it already holds).
    factors: Ints  # For each term, its two products.
    orderings: Floats  # For each term, its coefficient.
    groups: Ints  # Rows of (total less 17, cards drawn, end of the group's terms).
    natural_hole: int  # The rank that makes a natural, or -1.


@functools.cache
def dealer(upcard: int, hit_soft17: bool) -> Dealer:
    """The terms of every ending from 17 to 21 but a natural. Bust is the remainder."""
    number_of = {(0,) * 10: 0}
    products = [(0, 0, 0)]

    def product(counts: tuple[int, ...]) -> int:
        if counts not in number_of:
            rank = max(rank for rank in range(10) if counts[rank])
            fewer = (*counts[:rank], counts[rank] - 1, *counts[rank + 1 :])
            products.append((product(fewer), rank, fewer[rank]))
            number_of[counts] = len(products) - 1
        return number_of[counts]

    def group_of(hand: int) -> tuple[int, int]:
        return int(TOTAL[hand]) - 17, int(SIZE[hand]) - 1

    endings = _endings(upcard, hit_soft17)
    drawn = COUNTS - COUNTS[ONE_CARD[upcard]]
    factors, orderings, groups = [], [], []
    for group, hands in itertools.groupby(sorted(endings, key=group_of), group_of):
        for hand in hands:
            counts = drawn[hand].tolist()
            low = (*counts[:_LOW_RANKS], *[0] * (10 - _LOW_RANKS))
            high = (*[0] * _LOW_RANKS, *counts[_LOW_RANKS:])
            factors.append((product(low), product(high)))
            orderings.append(endings[hand])
        padding = -len(factors) % TERMS_AT_ONCE
        factors += [(0, 0)] * padding
        orderings += [0] * padding
        groups.append((*group, len(factors)))
    return Dealer(
        np.array(products, np.uint32),
        np.array(factors, np.uint32),
        np.array(orderings, np.float64),
        np.array(groups, np.int64),
        natural_hole(upcard),
    )


def _endings(upcard: int, hit_soft17: bool) -> dict[int, int]:
    """For each hand on which the dealer stands, the number of orders in which it is reached."""
    orderings = [0] * len(CHILD)
    orderings[ONE_CARD[upcard]] = 1
    draws = dealer_draws(hit_soft17)
    for hand in np.flatnonzero(draws).tolist():
        if orderings[hand]:
            for child in CHILD[hand].tolist():
                if child != BUST:
                    orderings[child] += orderings[hand]
    stands = np.flatnonzero(~draws).tolist()
    return {hand: orderings[hand] for hand in stands if orderings[hand] and hand != NATURAL}
