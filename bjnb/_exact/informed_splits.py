"""Splits at attention levels 5 and 6, where each hand is played best for what it has seen."""

import collections
import functools
import itertools
import math
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from bjnb._exact.hand_values import Odds, Tables, value_of, work_back
from bjnb._exact.splits import as_patterns, less, parts_of, split_wins
from bjnb._game.game import Shoe, SplitTurn, unfolding
from bjnb._game.hands import COUNTS, HANDS, ONE_CARD, TWO_CARDS, holding
from bjnb._game.notation import STAND
from bjnb._strategy.policy import Policy, View
from bjnb._support.jit import Floats, Ints, kernel

STEPS_A_SPLIT = 100  # Of a progress bar.
_DEEPEST_VIEW = 48  # Resplits. Each depth costs as much as a whole split at level 4, or more.
_MOST_CANCELLING = 1e6  # Times the precision of a float, this is the error that rounding can add.

Group = tuple[int, int]  # Extra cards of the split rank, and other cards seen.


def informed_split(
    odds: Odds, policy: Policy, pair: int, advance: Callable[[int], None]
) -> tuple[float, dict[View, Ints]]:
    """What a split wins, and the plan for each view: level 4 for the shoe less those cards.

    As it goes, it advances by up to STEPS_A_SPLIT.
    """
    game, ((_, stake, whole), *others) = odds.game, parts_of(odds, pair)
    play, limit = odds.start.play, game.hand_limit[pair]
    if others or any(d for s, d in zip(game.stakes, play.decides, strict=True) if s.doubles):
        raise ValueError(  # A view holds the plan for one stake.
            "attention levels 5 and 6 are not solved where a split hand may be free, or has a"
            " choice after a double; use level 4 (Attention.HAND) or below"
        )

    viewed = {}
    if odds.shoe.step and play.is_open[stake, TWO_CARDS[pair]].sum() > 10:  # There is a choice.
        rest = odds.shoe.less([pair] * 2)
        viewed = dict(_turns_worth_a_view(limit, policy.remembers or 0, rest, pair))
    unviewed = less(whole, as_patterns(viewed.items()))
    wins = float(split_wins(odds, policy, [(pair, stake, unviewed)])[pair])
    informed: dict[View, Ints] = {}
    if not viewed:
        return wins, informed

    multiples_of = _multiples(viewed)
    groups = {(extra + k, seen) for (extra, seen), m in multiples_of.items() for k in m}
    shoes = _ViewShoes(odds, pair, tuple(sorted(groups)))
    pairs = (np.arange(10) == pair).astype(int)
    steps = np.diff(np.linspace(0, STEPS_A_SPLIT, len(multiples_of) + 1).astype(int)).tolist()
    for (extra, seen), multiples in multiples_of.items():
        advance(steps.pop())
        views = [View(pair, extra, ranks) for ranks in _seen_ranks(pair, seen)]
        plans = np.full((len(views), HANDS), STAND, np.uint8)
        for k, multiple in sorted(multiples.items()):
            won, chances = shoes.wins((extra + k, seen), plans, choose=k == 0)
            wins += float((chances * multiple[pairs] * won).sum())
            if k == 0:
                informed |= {views[i]: plans[i] for i in np.flatnonzero(chances.any(axis=1))}
    return wins, informed


def _multiples(viewed: dict[SplitTurn, int]) -> dict[Group, dict[int, Floats]]:
    """For each group of views and each k, how often a hand counts with k more pair cards gone.

    The two entries are for a second card that does not pair, and one that does. An unseen card
    of another rank is any card less one of the pair's rank, and any card changes nothing.
    """
    found: dict[Group, dict[int, Floats]] = collections.defaultdict(dict)
    for (extra, seen, unseen, _, _, full), orders in viewed.items():
        for k in range(unseen + 1):
            multiple = float(orders * (-1) ** k * math.comb(unseen, k)) * np.array([1, full])
            found[extra, seen][k] = found[extra, seen].get(k, 0) + multiple
    return found


class _ViewShoes:
    """The shoes that a split hand can be dealt from, in groups.

    A hand with its view often removes the same cards as another hand with another view, so the
    dealer's odds are found once for each different set of removed cards.
    """

    def __init__(self, odds: Odds, pair: int, groups: tuple[Group, ...]) -> None:
        self._odds, self._pair = odds, pair
        self._shoe = odds.shoe.less([pair])  # Less the card that began some other hand.
        self._held, removed, self._groups = _removals(pair, groups)
        self._chances = odds.dealer.chances(self._shoe, removed, np.arange(len(removed)))
        self._stakes = np.array([*odds.game.doubled_after_split, odds.game.split_stakes[pair][0]])

    def wins(self, group: Group, plans: Ints, choose: bool) -> tuple[Floats, Floats]:
        """By [shoe of the group, second rank]: the hand's win, and the chance of all those cards.

        The hand follows plans[shoe], which are first made best if `choose`.
        """
        (extra, seen), (known, sources) = group, self._groups[group]
        pair, left = self._pair, self._shoe.array - known
        size = float(self._shoe.size - extra - seen)
        tables = self._odds.tables._replace(
            shoe=np.empty(10), size=size, chances=self._chances, column=np.zeros(HANDS, np.int64)
        )
        won = _play(tables, _Hands(pair, self._held, self._stakes), (left, sources, plans), choose)
        left[:, pair] -= 1
        before = self._shoe.less([pair])
        chances = [
            len(set(itertools.permutations(ranks))) * before.chance([pair] * extra + list(ranks))
            for ranks in _seen_ranks(pair, seen)
        ]
        return won, np.array(chances)[:, None] * left / max(size - 1, 1)


class _Hands(NamedTuple):
    """The hands of one split."""

    pair: int
    held: Ints
    stakes: Ints  # Its own is the last.


@kernel()
def _play(tables: Tables, hands: _Hands, shoes: tuple[Floats, Ints, Ints], choose: bool) -> Floats:
    """The wins[shoe, second rank], putting each shoe in turn into `tables`.

    `shoes` has the counts of each, its hands' columns of the dealer's chances, and its plan.
    """
    (counts, columns, plans), stake = shoes, hands.stakes[-1]
    won, played = np.empty((len(counts), 10)), np.zeros(tables.arises.shape)
    plan = np.zeros(tables.arises.shape, np.uint8)
    for i in range(len(counts)):
        for rank in range(10):
            tables.shoe[rank] = counts[i, rank]
        for n, hand in enumerate(hands.held):
            tables.column[hand], plan[stake, hand] = columns[i, n], plans[i, hand]
        work_back(tables, hands.held, hands.stakes, plan, played, choose)
        for hand in hands.held:
            plans[i, hand] = plan[stake, hand]
        for second in range(10):
            hand = tables.child[tables.child[0, hands.pair], second]
            won[i, second] = value_of(tables, played, stake, hand, plan[stake, hand])
    return won


def _seen_ranks(pair: int, seen: int) -> Iterator[tuple[int, ...]]:
    """Every multiset of this many cards that are not of the split rank."""
    return itertools.combinations_with_replacement(sorted(set(range(10)) - {pair}), seen)


@functools.lru_cache(maxsize=10)
def _removals(
    pair: int, groups: tuple[Group, ...]
) -> tuple[Ints, Ints, dict[Group, tuple[Ints, Ints]]]:
    """The hands that hold the pair's rank; the different counts that they and the known cards
    remove; and for each group, its known[shoe, 10] and which removal is at [shoe, hand].
    """
    held = holding(int(ONE_CARD[pair]))
    parts = [
        np.array(
            [np.bincount([pair] * extra + [*ranks, 10])[:10] for ranks in _seen_ranks(pair, seen)]
        )
        for extra, seen in groups
    ]
    known = np.concatenate(parts)
    place = np.roll(32 ** np.arange(10, dtype=np.int64), pair + 1)  # The pair's count may pass 31.
    keys = (known @ place)[:, None] + COUNTS[held] @ place
    _, first, where = np.unique(keys.ravel(), return_index=True, return_inverse=True)
    # Number them by their first use, so that one shoe's hands read memory that lies together.
    first, where = np.sort(first), first.argsort().argsort()[where]
    removed = (known[first // len(held)] + COUNTS[held[first % len(held)]]).astype(np.uint8)
    rows = np.split(where.reshape(keys.shape), np.cumsum([*map(len, parts)])[:-1])
    return held, removed, dict(zip(groups, zip(parts, rows, strict=True), strict=True))


@functools.cache
def _turns(limit: float, remembers: int) -> list[tuple[SplitTurn, int]]:
    """The turns at which a hand is played, with their orders, by the depth of resplitting."""
    return sorted(item for item in unfolding(limit, remembers) if item[0].waiting)


def _turns_worth_a_view(
    limit: float, remembers: int, shoe: Shoe, pair: int
) -> Iterator[tuple[SplitTurn, int]]:
    """The turns with their orders, up to a depth of resplitting that is all but never reached.

    Beyond it a hand looks at its own cards only. The same goes for depths at which the
    alternating sums would lose more to rounding than a view could gain.
    """
    count, size = shoe.counts[pair], shoe.size
    rare = 1e-8 if limit == math.inf else 1e-13
    by_depth = _turns(min(limit, _DEEPEST_VIEW + 3), remembers)
    for extra, group in itertools.groupby(by_depth, lambda item: item[0].extra):
        if extra > min(count, _DEEPEST_VIEW):
            return
        found = list(group)
        share = (count - extra) / max(size - extra, 1)  # Of pair cards, in what is left.
        chance, cancelling = (
            shoe.chance([pair] * extra)
            * sum(
                orders * (1 + sign * share) ** (turn.seen + turn.unseen) for turn, orders in found
            )
            for sign in (-1, 1)
        )
        if chance < rare or cancelling > _MOST_CANCELLING:
            return
        yield from found
