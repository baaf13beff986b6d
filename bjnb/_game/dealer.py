"""The dealer's endings as sums of products of card counts.

The chance of drawing a given multiset is (its orderings that the dealer would draw) x (a falling
factorial of each rank's count) / (the falling factorial of the shoe's size). Each numerator is
split into a product over the low ranks and one over the high, which many endings share. The hole
card is treated as drawn last, which changes no chance.
"""

import collections
import functools
from typing import NamedTuple

import numpy as np

from bjnb._game.game import DEALER_BUST, DEALER_ENDINGS, DEALER_NATURAL, Shoe
from bjnb._game.hands import BUST, CHILDREN, NATURAL, POINTS, TOTAL, dealer_draws
from bjnb._support.jit import Floats, Ints, as_index, as_int, outer_kernel, shared_kernel
from bjnb._support.vectors import WIDTH, aligned, load, spread, store

LONGEST = 36  # More than the cards in a hand and a dealer's hand together.
NO_RANK = 10
_HIGHEST_LOW_CARD = 3
# A *block* has a column for each of WIDTH hands. Its first ten rows are the counts that have left
# the shoe. Then come the sum for each ending, a scale for each shape, and the products.
SUMS, SCALES = 10, 10 + DEALER_ENDINGS

Drawn = tuple[int, ...]  # Sorted.
_NO_CARDS: Drawn = ()


class Terms(NamedTuple):
    """The ways that a dealer's hand can end, by ending, in *runs* that have the same high cards.

    Busts are the remainder, so in their place stands one term of no cards: the whole.
    """

    products: Ints  # Rows of (earlier product, rank, how many of that rank it already holds).
    lows: Ints  # For each term, the product for its low cards.
    orderings: Floats  # For each term, its coefficient.
    runs: Ints  # Rows of (the product for the high cards, the first term, one after the last).
    starts: Ints  # Where each ending's runs begin, and where the last ends.
    # The rest go first by a rank that is set apart from the products, or by NO_RANK.
    shape_of: Ints  # For each term, the number of its shape.
    shapes: Ints  # The different values of LONGEST * (cards of that rank) + (cards in all),
    distinct: Ints  # and how many they are.


class Dealer:
    """The terms for the dealer's cards so far, which are the hand `start`."""

    def __init__(self, start: int, hit_soft17: bool, by_total: tuple[int, ...]) -> None:
        runs: dict[tuple[int, Drawn], list[tuple[Drawn, int]]] = collections.defaultdict(list)
        for (ending, drawn), orders in sorted(_ways(start, hit_soft17, by_total).items()):
            low = sum(card <= _HIGHEST_LOW_CARD for card in drawn)
            runs[ending, drawn[low:]].append((drawn[:low], orders))
        # A processor foresees the ends of runs of one length, and need not wait for a product
        # whose earlier one was made long before.
        keys = sorted(runs, key=lambda key: (key[0], len(runs[key])))
        terms = [(low, key[1], orders) for key in keys for low, orders in runs[key]]
        parts = {part[:n] for term in terms for part in term[:2] for n in range(len(part) + 1)}
        number = {cards: n for n, cards in enumerate(sorted(sorted(parts), key=len))}
        recipes = [(number[c[:-1]], c[-1] - 1, c.count(c[-1]) - 1) for c in number if c]
        ends = np.cumsum([len(runs[key]) for key in keys])
        self.terms = Terms(
            np.array([(0, 0, 0), *recipes], np.uint16),
            np.array([number[low] for low, _, _ in terms], np.uint16),
            np.array([orders for _, _, orders in terms], np.float64),
            np.c_[[number[high] for _, high in keys], np.r_[0, ends[:-1]], ends].astype(np.uint32),
            np.searchsorted([ending for ending, _ in keys], range(DEALER_ENDINGS + 1)),
            *_shapes([low + high for low, high, _ in terms]),
        )

    def new_block(self) -> Floats:
        """Working space for `sum_terms`."""
        rows = SCALES + self.terms.shapes.shape[1] + len(self.terms.products)
        block = aligned((rows, WIDTH), np.float64)
        block[: -len(self.terms.products)] = 0  # Spare columns are summed too.
        return block

    def chances(self, shoe: Shoe, gone: Ints, rows: Ints, wanted: Ints | None = None) -> Floats:
        """The chances[ending, i] once the counts gone[rows[i]] are dealt, and some spare columns.

        wanted[row] has a bit for each ending to tell from a bust. Others may count as one.
        """
        wanted = np.full(len(gone), 0xFF, np.uint8) if wanted is None else wanted
        found = np.empty((DEALER_ENDINGS, -(-len(rows) // WIDTH) * WIDTH))
        hands, table = (gone, rows, wanted), _per_order(shoe.size, shoe.step, 10 * int(gone.max()))
        _fill_in(shoe.array, shoe.step, hands, self.terms, table, found, self.new_block())
        return found


dealer = functools.lru_cache(maxsize=128)(Dealer)


def _ways(start: int, hit_soft17: bool, by_total: tuple[int, ...]) -> dict[tuple[int, Drawn], int]:
    """For each ending and the sorted cards drawn to it, in how many orders they can come."""
    draws, reached = dealer_draws(hit_soft17), {(start, _NO_CARDS): 1}
    ways: collections.Counter[tuple[int, Drawn]] = collections.Counter()
    while reached:
        earlier, reached = reached, collections.Counter()
        for (hand, drawn), orders in earlier.items():
            if not draws[hand]:
                ways[DEALER_NATURAL if hand == NATURAL else by_total[TOTAL[hand]], drawn] += orders
                continue
            for card, child in enumerate(CHILDREN[hand], 1):
                cards = tuple(sorted((*drawn, card)))
                if child == BUST:
                    ways[by_total[POINTS[hand] + card], cards] += orders
                else:
                    reached[child, cards] += orders
    no_busts = {way: orders for way, orders in ways.items() if way[0] != DEALER_BUST}
    return no_busts | {(DEALER_BUST, _NO_CARDS): 1}


def _shapes(drawn: list[Drawn]) -> tuple[Ints, Ints, Ints]:
    """The last three fields of Terms, from each term's cards."""
    counts = np.array([[cards.count(rank + 1) for rank in range(NO_RANK + 1)] for cards in drawn])
    shape_of, shapes = np.zeros((2, *counts.T.shape), np.uint16)
    for rank, sizes in enumerate(LONGEST * counts.T + counts.sum(axis=1)):
        found, shape_of[rank] = np.unique(sizes, return_inverse=True)
        shapes[rank, : len(found)] = found
    distinct = shape_of.max(axis=1).astype(np.int64) + 1
    return shape_of, shapes[:, : distinct.max()].copy(), distinct


@functools.lru_cache(maxsize=8)
def _per_order(size: float, step: int, most_gone: int) -> Floats:
    """One over the falling factorial of the cards left, by [cards gone, cards drawn]."""
    left = size - step * (np.arange(most_gone + 1.0)[:, None] + np.arange(-1, LONGEST - 1))
    left[:, 0] = 1
    return np.cumprod(1 / np.maximum(left, 1), axis=1)


@outer_kernel
def _fill_in(
    shoe: Floats,
    step: int,
    hands: tuple[Ints, Ints, Ints],
    terms: Terms,
    per_order: Floats,
    chances: Floats,
    block: Floats,
) -> None:
    """Fill in what `Dealer.chances` returns."""
    (gone, rows, wanted), scales = hands, block[SCALES:]
    for first in range(0, len(rows), WIDTH):
        endings = 0
        for lane in range(WIDTH):
            row, cards = as_index(rows[min(first + lane, len(rows) - 1)]), as_index(0)
            endings |= wanted[row]
            for rank in range(10):
                block[rank, lane] = gone[row, rank]
                cards += gone[row, rank]
            for shape in range(as_index(terms.distinct[NO_RANK])):
                scales[shape, lane] = per_order[cards, terms.shapes[NO_RANK, shape]]
        sum_terms(shoe, step, terms, as_index(NO_RANK), as_int(endings), block)
        for ending in range(DEALER_ENDINGS):
            store(chances[ending], first, load(block, SUMS + ending))


@shared_kernel
def sum_terms(
    shoe: Floats, step: int, terms: Terms, apart: int, wanted: int, block: Floats
) -> None:
    """Fill in a block's sums, for the endings that have a bit in `wanted`. Others count as busts.

    A term adds its orderings x the scale for its shape x the falling factorial of each rank's
    count, but for the rank set apart.
    """
    recipes, lows, orderings, runs, starts, shape_of, shapes, _ = terms
    scales, products = block[SCALES:], block[SCALES + shapes.shape[1] :]
    store(products, 0, spread(1.0))
    for rank in range(10):
        store(block, rank, spread(shoe[rank]) - spread(step) * load(block, rank))
    for made in range(1, len(recipes)):
        product, rank = load(products, recipes[made, 0]), recipes[made, 1]
        if rank != apart:
            product = product * (load(block, rank) - spread(step * recipes[made, 2]))
        store(products, made, product)
    busts = spread(0.0)
    for ending in range(DEALER_ENDINGS):
        total, end = spread(0.0), starts[ending + ((wanted | 1 << DEALER_BUST) >> ending & 1)]
        for run in range(np.uint32(starts[ending]), np.uint32(end)):
            part = spread(0.0)
            for term in range(runs[run, 1], runs[run, 2]):
                scale = load(scales, shape_of[apart, term]) * spread(orderings[term])
                part = part + scale * load(products, lows[term])
            total = total + part * load(products, runs[run, 0])
        store(block, SUMS + ending, total)
        busts = busts + total if ending == DEALER_BUST else busts - total
    store(block, SUMS + DEALER_BUST, busts)
