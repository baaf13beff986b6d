"""The kernels' returns against one upcard, and the values that a player sees in them."""

import functools
from typing import Any

import numpy as np

from bjnb._cards import ACE, TEN
from bjnb._exact import kernels
from bjnb._exact.dealer import dealer
from bjnb._hands import COUNTS, HANDS, NATURAL, ONE_CARD, SIZE, TWO_CARDS
from bjnb._jit import Flags, Floats, Ints
from bjnb._rules import DOUBLE, HIT, STAND, SURRENDER, Rules, peeks_first, surrenders_early
from bjnb._shoe import Shoe

_NO_WEIGHTS = np.zeros(HANDS)
_SAME_RANK = np.eye(10)


class HandValues:
    """The hands that a shoe can make against an upcard, which the shoe lacks.

    With `holding`, only the hands that contain that rank.
    """

    def __init__(self, rules: Rules, shoe: Shoe, upcard: int, holding: int | None = None) -> None:
        self.rules, self.shoe, self.upcard = rules, shoe, upcard
        self._dealer = dealer(upcard, rules.hit_soft17)
        self._cards = shoe.array, shoe.step
        self.hands = self.containing(0 if holding is None else int(ONE_CARD[holding]))
        self.stand = kernels.stand_returns(*self._cards, self.hands, self._dealer)
        self.natural = self.dealer_natural(TWO_CARDS)

    def containing(self, hand: int) -> Ints:
        """The hands that the shoe can make around this one."""
        return kernels.possible_hands(*self._cards, hand)

    def dealer_natural(self, hands: Ints) -> Floats:
        """The chance of a dealer natural, given each of these hands."""
        (counts, step), hole = self._cards, self._dealer.natural_hole
        if hole < 0:
            return np.zeros(hands.shape)
        cards = np.maximum(float(self.shoe.size) - step * SIZE[hands], 1)
        return np.asarray((counts[hole] - step * COUNTS[hands, hole]) / cards).clip(0, 1)

    @functools.cached_property
    def deal_chances(self) -> Floats:
        """The chance[10, 10] of each first and second card."""
        (counts, step), size = self._cards, self.shoe.size
        return counts[:, None] * (counts - step * _SAME_RANK) / (size * (size - step))

    def drawing(
        self, hits: Flags, weights: Floats = _NO_WEIGHTS, hands: Ints | None = None
    ) -> Floats:
        """The returns[2, HANDS] of hitting and doubling. Rows of `hits` with weight are improved."""
        hands = self.hands if hands is None else hands
        return kernels.draw_returns(*self._cards, hands, self.stand, hits, weights, False)

    def drawing_best(self) -> tuple[Flags, Floats]:
        """Whether each hand does best to hit, and the returns of hitting and doubling if so."""
        hits = np.zeros(HANDS, bool)
        return hits, kernels.draw_returns(
            *self._cards, self.hands, self.stand, hits, _NO_WEIGHTS, True
        )

    def reach(self, hands: Ints, hits: Flags) -> Floats:
        """The chance of coming to each hand, by hitting hands[0] and then following `hits`."""
        return kernels.reach_chances(*self._cards, hands, hits)

    def best_play(self, first: int, is_open: Flags) -> tuple[Ints, Flags]:
        """The best open action for this rank with each second card, and whether each hand hits."""
        hits, drawing = self.drawing_best()
        return best(self.of_two_cards(drawing.T[TWO_CARDS])[first], is_open), hits

    def of_two_cards(self, drawing: Floats) -> Floats:
        """From the returns[10, 10, 2] of hitting and doubling, values[10, 10, 5] but a split's."""
        rules, natural = self.rules, self.natural
        at_risk = 1 - rules.peek * natural  # After a peek, a natural takes the first bet only.
        values = np.zeros((10, 10, 5))
        values[..., STAND] = self.stand[TWO_CARDS] - at_risk
        values[..., HIT] = drawing[..., 0] - at_risk
        values[..., DOUBLE] = 2 * (drawing[..., 1] - at_risk)
        values = self._as_seen(values, natural[..., None])
        pushes = 0 if peeks_first(rules, self.upcard) else natural[ACE, TEN]
        values[TWO_CARDS == NATURAL, STAND] = rules.blackjack_pays * (1 - pushes)
        exposed = not rules.peek and not surrenders_early(rules, self.upcard)
        values[..., SURRENDER] = -0.5 - 0.5 * exposed * natural
        return values

    def split(
        self, shoe: Shoe, pair: int, multiples: Floats, actions: Ints, plan: Ints, hits: Flags
    ) -> float:
        """What split hands win, as `kernels.split_sums` weighs them, apart from any peek."""
        back, staked, on_natural = kernels.split_sums(
            shoe.array, shoe.step, pair, multiples, actions, plan, hits, self._dealer
        )
        return back - staked + self.rules.peek * on_natural

    def split_as_seen(self, value: float, pair: int) -> float:
        """A whole split's value as the player sees it."""
        return float(self._as_seen(value, self.natural[pair, pair]))

    def _as_seen(self, values: Any, natural: Any) -> Any:
        """Wins that leave out the rounds ending at a peek: given no such end, or counting it."""
        if peeks_first(self.rules, self.upcard):
            return values / (1 - natural + (natural == 1))
        return values - self.rules.peek * natural


def best(values: Floats, is_open: Flags) -> Ints:
    """The best open action along the last axis. Ties go to the first."""
    values = np.where(is_open, values, -np.inf)
    return np.asarray((values >= values.max(axis=-1, keepdims=True) - kernels.TIE).argmax(axis=-1))
