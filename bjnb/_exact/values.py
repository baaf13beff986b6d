"""The values of unsplit hands against one upcard."""

import functools

import numpy as np

from bjnb._cards import ACE, TEN
from bjnb._exact import kernels
from bjnb._exact.dealer import dealer
from bjnb._hands import COUNTS, HANDS, SIZE, TWO_CARDS
from bjnb._jit import Flags, Floats, Ints
from bjnb._rules import DOUBLE, HIT, STAND, Rules
from bjnb._shoe import Shoe

_NO_WEIGHTS = np.zeros(HANDS)


class HandValues:
    """Standing values for all hands that contain `holding`, and the values that follow from them.

    `shoe` lacks the upcard. Values are in the kernels' terms: after a peek, joint with "no dealer
    natural".
    """

    def __init__(self, rules: Rules, shoe: Shoe, upcard: int, holding: int = 0) -> None:
        self.rules, self.shoe, self.upcard = rules, shoe, upcard
        self.dealer = dealer(upcard, rules.hit_soft17)
        self._cards = shoe.array, shoe.step
        self.hands = self.containing(holding)
        self.stand = kernels.stand_values(*self._cards, self.hands, self.dealer, not rules.peek)

    def containing(self, holding: int) -> Ints:
        """The hands that the shoe can make around this one."""
        return kernels.possible_hands(*self._cards, holding)

    def dealer_natural(self, hands: Ints) -> Floats:
        """The chance of a dealer natural, given each of these hands."""
        hole, step = self.dealer.natural_hole, self.shoe.step
        if hole < 0:
            return np.zeros(np.shape(hands))
        count = float(self.shoe.counts[hole]) - step * COUNTS[hands, hole]
        return np.asarray(
            np.clip(count / np.maximum(float(self.shoe.size) - step * SIZE[hands], 1), 0, 1)
        )

    @functools.cached_property
    def deal_chances(self) -> Floats:
        """The chance[10, 10] of each first and second card."""
        counts, step = self._cards
        size = self.shoe.size
        return counts[:, None] * (counts - step * np.eye(10)) / (size * (size - step))

    def drawing(
        self, hits: Flags, weights: Floats = _NO_WEIGHTS, hands: Ints | None = None
    ) -> Floats:
        """The values[2, HANDS] of hitting and doubling. Rows of `hits` with weight are improved."""
        return self._draw(self.hands if hands is None else hands, hits, weights, False)

    def drawing_best(self) -> tuple[Flags, Floats]:
        """Whether each hand does best to hit, and the values of hitting and doubling if it does."""
        hits = np.zeros(HANDS, bool)
        return hits, self._draw(self.hands, hits, _NO_WEIGHTS, True)

    def reach(self, hands: Ints, hits: Flags) -> Floats:
        """The chance of coming to each hand, by hitting hands[0] and then following `hits`."""
        return kernels.reach_chances(*self._cards, hands, hits)

    def of_two_cards(self, drawing: Floats) -> Floats:
        """From drawing[2, 10, 10], the values[10, 10, 5] of the actions but split and surrender."""
        values = np.zeros((10, 10, 5))
        values[..., STAND] = self.stand[TWO_CARDS]
        values[..., HIT], values[..., DOUBLE] = drawing
        hole = self.dealer.natural_hole
        pushes = self.shoe.less([ACE, TEN]).chance([hole]) if hole >= 0 else 0
        values[ACE, TEN, STAND] = values[TEN, ACE, STAND] = self.rules.blackjack_pays * (1 - pushes)
        return values

    def _draw(self, hands: Ints, hits: Flags, weights: Floats, each_hand: bool) -> Floats:
        """Run the backward pass."""
        hole, exposed = self.dealer.natural_hole, not self.rules.peek
        return kernels.draw_values(
            *self._cards, hands, self.stand, hits, weights, each_hand, hole, exposed
        )


def best(values: Floats, allowed: Flags) -> Ints:
    """The best allowed action along the last axis. Ties go to the first."""
    values = np.where(allowed, values, -np.inf)
    return np.asarray((values >= values.max(axis=-1, keepdims=True) - kernels.TIE).argmax(axis=-1))
