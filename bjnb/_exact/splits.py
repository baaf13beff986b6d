"""The exact value of a split, with every resplit, at every level of attention."""

import collections
import itertools
import math
from collections.abc import Iterator

import numpy as np

from bjnb._cards import card_name
from bjnb._exact.patterns import (
    Terms,
    Turn,
    add_terms,
    as_array,
    resplit_depth,
    split_multiples,
    turns,
    whole_split,
)
from bjnb._exact.values import HandValues
from bjnb._hands import ONE_CARD, POINTS, SIZE, TWO_CARDS
from bjnb._jit import Floats
from bjnb._policy import Play, Policy, View, allowed
from bjnb._rules import STAND, hand_limit
from bjnb._shoe import Shoe

_ONE_PLAN = np.zeros(10, np.int64)
_DEEPEST_VIEW = 48


def split_value(values: HandValues, policy: Policy, pair: int) -> float:
    """The value of splitting a pair, if no hand looks at the others."""
    multiples = split_multiples(hand_limit(values.rules, pair), values.shoe, pair)
    return _uninformed(values, policy, pair, multiples)


def informed_split(values: HandValues, policy: Policy, pair: int) -> tuple[float, dict[View, Play]]:
    """The value of splitting if each hand is played best for its view, and those plays."""
    rules, upcard = values.rules, values.upcard
    is_open = allowed(rules, upcard)[1][pair]
    if not values.shoe.step or is_open.sum() == 10:  # Nothing to learn, or no choice to make.
        return split_value(values, policy, pair), {}

    limit, shoe = hand_limit(rules, pair), values.shoe.less([pair, pair])
    remainder = whole_split(limit, values.shoe, pair)
    terms_of: dict[tuple[int, int], Terms] = collections.defaultdict(Terms)
    for turn, orders in _turns_worth_a_view(limit, policy.remembers, shoe, pair):
        add_terms(terms_of[turn.extra, turn.seen], 0, turn.unseen, turn.full, orders)
        add_terms(remainder, turn.extra, turn.seen + turn.unseen, turn.full, -orders)

    value, plays = _uninformed(values, policy, pair, as_array(remainder)), {}
    others = [rank for rank in range(10) if rank != pair]
    for (extra, size), terms in terms_of.items():
        multiples = as_array(terms)
        for seen in itertools.combinations_with_replacement(others, size):
            known = [pair] * extra + list(seen)
            if chance := len(set(itertools.permutations(seen))) * shoe.chance(known):
                rest = values.shoe.less([pair, *known])
                actions, hits = HandValues(rules, rest, upcard, pair).best_play(pair, is_open)
                plays[View(pair, extra, seen)] = Play(actions, hits)
                value += chance * values.split(
                    rest, pair, multiples, actions, _ONE_PLAN, hits[None]
                )
    return value, plays


def check_split_fits(values: HandValues, policy: Policy, pair: int) -> None:
    """Refuse a shoe that this split could empty, since its value would not be exact.

    Up to four hands, the cards must last through the worst case. Deeper splits need two cards
    of other ranks for each hand that they reach with a chance above one in ten million.
    """
    shoe = values.shoe
    hands = int(min(hand_limit(values.rules, pair), shoe.counts[pair]))
    if shoe.points >= 30 * hands + 17:
        return
    points = shoe.points + values.upcard + 1
    likely = min(hands, 1 + resplit_depth(shoe, pair, 1e-7))
    if points < min(hands, 4) * _heaviest_hand(values, policy, pair) + 17 or (
        likely > 4 and shoe.size - shoe.counts[pair] < 2 * likely
    ):
        raise ValueError(
            f"the shoe is too small: its {shoe.size + 1} cards could run out when"
            f" {card_name(pair + 1)}s are split into {hands} hands against"
            f" {card_name(values.upcard + 1)}; give more cards or a lower max_hands"
        )


def _heaviest_hand(values: HandValues, policy: Policy, pair: int) -> int:
    """A bound on the points in one finished split hand."""
    held = values.containing(int(ONE_CARD[pair]))
    drawing = np.intersect1d(held, TWO_CARDS[pair][policy.after_split[pair] != STAND]).tolist()
    if drawing:
        hit = policy.hits[policy.plan[pair]][:, held].any(axis=0)
        drawing += held[hit & (SIZE[held] > 2)].tolist()
    highest = max(card for card, count in enumerate(values.shoe.counts, 1) if count)
    return int(POINTS[[ONE_CARD[pair], *drawing]].max()) + highest


def _uninformed(values: HandValues, policy: Policy, pair: int, multiples: Floats) -> float:
    """The value of these terms for hands that play alike whatever the others hold."""
    actions, plan = policy.after_split[pair], policy.plan[pair]
    return values.split(values.shoe.less([pair]), pair, multiples, actions, plan, policy.hits)


def _turns_worth_a_view(
    limit: float, remembers: int, shoe: Shoe, pair: int
) -> Iterator[tuple[Turn, int]]:
    """The turns with their orders, up to a depth of resplitting that is all but never reached.

    Beyond it a hand looks at its own cards only. The same goes for depths at which the
    alternating sums would lose more to rounding than a view could gain.
    """
    count, size = shoe.counts[pair], shoe.size
    rare = 1e-8 if limit == math.inf else 1e-13
    by_depth = sorted(turns(int(min(limit, _DEEPEST_VIEW + 3)), remembers).items())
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
        if chance < rare or (limit == math.inf and cancelling > 1e6):
            return
        yield from found
