"""Policies, which say what every hand does against one start, and the graph of draws that results.

A chart, a function or the solver makes a policy, and every engine reads it.
"""

import dataclasses
import enum
import functools
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from bjnb._game.game import DEALER_NATURAL, DEALT, NO_CARD, Game, Play, Start
from bjnb._game.hands import (
    BUST,
    CHILDREN,
    NATURAL,
    POINTS,
    TOTAL,
    TWO_CARDS,
    dealer_draws,
    hand_of,
)
from bjnb._game.notation import SPLIT, STAND
from bjnb._support.jit import Ints
from bjnb._support.stored import stored

SECOND_CARDS_SEEN = 3  # How many earlier split hands the top level of attention looks at.

ONE_PLAN = np.zeros((10, 10), np.int64)  # `Policy.plan_of`, where the first cards are forgotten.


@stored
class Attention(enum.IntEnum):
    """What a player looks at, besides the upcard, from basic strategy (1) upward.

    >>> Attention(4).name
    'HAND'
    """

    TOTAL = 1
    """The total, soft or hard, and whether the first two cards pair: basic strategy."""
    FIRST_CARDS = 2
    """The two cards for a hand's first decision; basic strategy after that."""
    FIRST_CARDS_AND_TOTAL = 3
    """The first two cards and the current total."""
    HAND = 4
    """Every card in the hand."""
    SPLIT_COUNT = 5
    """Also how many cards of the split rank lie in the other split hands."""
    SPLIT_CARDS = 6
    """Also the second cards of the first three earlier split hands."""


class View(NamedTuple):
    """What a split hand knows of the others."""

    pair: int
    extra: int  # Cards of the split rank dealt as second cards so far.
    seen: tuple[int, ...]  # The other ranks among the second cards it has looked at, sorted.


@dataclasses.dataclass(frozen=True, eq=False)
class Policy:
    """Every decision against one start. Who splits resplits whenever that is allowed."""

    plans: Ints
    """uint8, by [plan, stake, hand]: an action that is open there."""
    plan_of: Ints = dataclasses.field(default_factory=lambda: ONE_PLAN)
    """The plan that a hand follows, by its [first rank, second rank], after a split too."""
    informed: Mapping[View, Ints] = dataclasses.field(default_factory=dict)
    """By hand, what a split hand with this view does instead, while its stake is unchanged."""
    remembers: int | None = None
    """How many earlier hands' second cards a view holds, if split hands have views."""

    @functools.cached_property
    def first(self) -> Ints:
        """The round's first action, by [first rank, second rank]."""
        return self.plans[self.plan_of, DEALT, TWO_CARDS]

    def plan(self, first: int, second: int) -> Ints:
        """The actions[stake, hand] of a hand that begins with these two ranks, views aside."""
        return self.plans[self.plan_of[first, second]]

    def with_first(self, first: Ints, informed: Mapping[View, Ints]) -> "Policy":
        """This policy with other first actions, by [first rank, second rank], and other views."""
        plans = self.plans.copy()
        plans[self.plan_of, DEALT, TWO_CARDS] = first
        return Policy(plans, self.plan_of, informed, self.remembers)

    def forcing(self, ranks: Sequence[int], stake: int, action: int) -> "Policy":
        """This policy, except that one hand takes this action."""
        plans = self.plans.copy()
        plans[self.plan_of[ranks[0], ranks[1]], stake, hand_of(ranks)] = action
        return dataclasses.replace(self, plans=plans)


Policies = Mapping[Start, Policy]  # For each start that the shoe can deal.


@dataclasses.dataclass(frozen=True, eq=False)
class Draw:
    """A hand that takes a card."""

    after: tuple[Any, ...]  # The next node, by the rank drawn.


Node = int | Draw  # A number is an ending: a player's, or else the dealer's.


class Moves:
    """Makes the nodes of one graph, in which hands that go on alike are one node."""

    def __init__(self, game: Game) -> None:
        self.game = game
        self._dealer_draws = dealer_draws(game.hit_soft17)
        self._draws: dict[tuple[Any, ...], Draw] = {}
        self._players: dict[tuple[bytes, Play], Callable[[int, int], Node]] = {}
        self._dealers: dict[int, Node] = {NATURAL: DEALER_NATURAL}

    def playing(self, start: Start, policy: Policy, stake: int, ranks: Sequence[int]) -> Node:
        """A hand that has no view. A pair that the policy splits has no node."""
        plan = policy.plan(ranks[0], ranks[1])
        actions, hands = plan.tobytes(), plan.shape[1]

        @functools.cache
        def node(stake: int, hand: int) -> Node:
            return self.taking(start, stake, hand, actions[stake * hands + hand], node)

        return self._players.setdefault((actions, start.play), node)(stake, hand_of(ranks))

    def taking(
        self, start: Start, stake: int, hand: int, action: int, then: Callable[[int, int], Any]
    ) -> Node:
        """A hand that takes any action but a split. `then` gives the node at a stake and a hand."""
        assert action != SPLIT
        onward, ending = start.play.onward.item(stake, hand, action), start.play.ending
        if onward == NO_CARD:
            return ending.item(stake, hand, action)
        bust = ending.item(onward, BUST, STAND)
        return self.draw(
            [bust if child == BUST else then(onward, child) for child in CHILDREN[hand]]
        )

    def dealer(self, hand: int) -> Node:
        """A dealer's hand, such as a start's. It is an ending if the dealer does not draw."""
        if hand not in self._dealers:
            by_total = self.game.dealer_ending
            after = (
                by_total[POINTS[hand] + card] if child == BUST else self.dealer(child)
                for card, child in enumerate(CHILDREN[hand], 1)
            )
            draws = self._dealer_draws[hand]
            self._dealers[hand] = self.draw(after) if draws else by_total[TOTAL[hand]]
        return self._dealers[hand]

    def draw(self, after: Iterable[Any]) -> Draw:
        """The one node with these successors."""
        after = tuple(after)
        return self._draws.get(after) or self._draws.setdefault(after, Draw(after))


class Numbering:
    """A graph as rows of numbers. Calling it numbers a node, and first all that follow it."""

    def __init__(self, endings: int) -> None:
        self.after: list[list[int]] = [[0] * 10] * endings
        """By [node, rank]: an earlier node. The first rows are endings, and mean nothing."""
        self._numbers: dict[Any, int] = {ending: ending for ending in range(endings)}

    def __call__(self, node: Any) -> int:
        if node not in self._numbers:
            self._numbers[node] = self._add(node)
        return self._numbers[node]

    def _add(self, node: Any) -> int:
        """Number a new node. A graph with other kinds than draws extends this."""
        self.after.append([self(after) for after in node.after])
        return len(self.after) - 1
