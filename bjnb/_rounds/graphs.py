"""A round as graphs of draws, and the chance of each ending when cards are independent."""

import collections
import functools
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from bjnb._game.game import DEALER_ENDINGS, DEALER_NATURAL, DEALT, Game, Shoe, Start, unfolding
from bjnb._game.hands import NATURAL, TWO_CARDS, hand_of
from bjnb._game.notation import SPLIT
from bjnb._rounds.grid import BLOCK, Complexes
from bjnb._strategy.policy import Moves, Node, Numbering, Policies, Policy
from bjnb._support.jit import Floats, Ints, kernel


class SplitHand(NamedTuple):
    """A kind of hand that a split ends with."""

    pair: int
    stake: int
    paired: bool  # Whether it pairs again, and is played since the limit on hands is reached.


HandNodes = dict[SplitHand, Node]  # From the second card on, or after it if that pairs.


class Split(NamedTuple):
    """A way in which a split can end."""

    pair: int
    copies: collections.Counter[SplitHand]
    orders: float  # In how many orders the second cards can come to this.

    @property
    def hands(self) -> int:
        return self.copies.total()

    @property
    def unpaired(self) -> int:
        return sum(n for hand, n in self.copies.items() if not hand.paired)

    @property
    def pair_cards(self) -> list[int]:
        """The cards of the split rank among the hands' first two."""
        return [self.pair] * (2 * self.hands - self.unpaired)

    def chance(self, shoe: Shoe) -> float:
        """The chance of being dealt the pair, and of this coming from splitting it."""
        chance, rest = self.orders * shoe.chance(self.pair_cards), shoe.less(self.pair_cards)
        for drawn in range(self.unpaired):
            size = rest.size - drawn * shoe.step
            chance *= max(size - rest.counts[self.pair], 0) / max(size, 1)
        return chance

    def beside(self, hand: SplitHand, share: Complexes) -> Complexes:
        """How many there are of a hand, x the chance of the others' unpaired second cards.

        Cards are independent, and share[n] of them are of the split rank.
        """
        return self.copies[hand] * (1 - share) ** (self.unpaired - (not hand.paired))


def splits_of(game: Game, pair: int, limit: float) -> Iterator[Split]:
    """Every way to split into at most `limit` hands, the fewest hands first."""
    first, later = game.split_stakes[pair]
    for turn, orders in unfolding(limit, remembers=int(first != later)):
        if not turn.waiting:
            hands = [SplitHand(pair, later, False)] * turn.unseen
            hands += [SplitHand(pair, first, not turn.seen)] * (first != later)
            hands += [SplitHand(pair, later, True)] * (turn.played - len(hands))
            yield Split(pair, collections.Counter(hands), float(orders))


class DrawGraph:
    """All that can follow some roots, numbered: the endings, `left_out`, and then the draws."""

    def __init__(self, left_out: int, *roots: Node) -> None:
        numbering = Numbering(left_out + 1)
        self.left_out, self.roots = left_out, np.array([numbering(root) for root in roots])
        self.after = np.array(numbering.after, np.uint32)

    def at(self, points: Complexes, amounts: Floats, *weights: Complexes) -> Complexes:
        """The means[k, n] of amounts[ending, k] at points[10, n], from each root x weights[n]."""
        return _pass_down(self.after, self.roots, amounts, points, np.array(weights))


class Case:
    """The rounds in which the dealer's first cards are among some that all go on alike.

    Those that a peek ends are a case of their own, in which both of the dealer's cards count.
    """

    def __init__(
        self, game: Game, start: Start, dealer: Node, deal: Node, hands: HandNodes
    ) -> None:
        self.game, self.start, self.dealer, self.deal, self.hands = game, start, dealer, deal, hands
        """`deal` is from a seat's first card on. It leaves out the pairs that split to `hands`."""
        self.firsts: collections.Counter[tuple[int, ...]] = collections.Counter()
        """The dealer's first cards, sorted, and in how many orders they belong here."""
        self.no_natural = start.peeks and dealer != DEALER_NATURAL
        self.dealer_endings = range(DEALER_NATURAL if self.no_natural else DEALER_ENDINGS)
        self.pairs = {hand.pair for hand in hands}
        self.graph = functools.cache(functools.partial(DrawGraph, len(game.wins)))
        """The graph of some of a seat's nodes."""
        self._dealer = DrawGraph(DEALER_ENDINGS, dealer)
        self._counted = np.diag([float(e in self.dealer_endings) for e in range(DEALER_ENDINGS)])

    def dealer_at(self, points: Complexes, weights: Complexes | float) -> Complexes:
        """The weights[n] x the chance of this case and each [dealer's ending, n]."""
        firsts = sum(n * points[list(cards)].prod(axis=0) for cards, n in self.firsts.items())
        return self._dealer.at(points, self._counted, np.multiply(weights, firsts))

    def chance_of(self, split: Split, shoe: Shoe) -> float:
        """The chance of this case and a split, in a real shoe."""
        signed, hole = list(self.firsts.items()), self.start.natural_hole
        if self.no_natural and hole >= 0:
            signed += [((*cards, hole), -n) for cards, n in signed]
        chance = sum(n * shoe.chance(cards) * split.chance(shoe.less(cards)) for cards, n in signed)
        return max(chance, 0.0) * (split.pair in self.pairs)


class RoundGraphs:
    """Every case of a round, and the ways of splitting that are followed for each pair."""

    def __init__(
        self, game: Game, policies: Policies, followed: Callable[[int], list[Split]]
    ) -> None:
        self.game, self._moves = game, Moves(game)
        self._cases: dict[object, Case] = {}
        for start, policy in policies.items():
            both = (*start.shown, start.natural_hole) if start.natural_hole >= 0 else start.shown
            if start.peeks and hand_of(both) == NATURAL:
                self._add(start, both, start.at_a_peek[TWO_CARDS, policy.first].tolist(), {})
            if start.hand != NATURAL:
                self._add(start, start.shown, *self._played(start, policy))
        self.cases = list(self._cases.values())
        self.splits = {p: followed(p) for p in range(10) if any(p in c.pairs for c in self.cases)}

    def _played(self, start: Start, policy: Policy) -> tuple[list[list[Node]], HandNodes]:
        """The node of each first two ranks, and of each split hand."""
        node = functools.partial(self._moves.playing, start, policy)
        left_out, splits, hands = len(self.game.wins), policy.first == SPLIT, {}
        ranks = range(10)
        for pair in np.flatnonzero(splits.diagonal()).tolist():
            for stake in dict.fromkeys(self.game.split_stakes[pair]):
                after = [node(stake, (pair, second)) for second in ranks]
                hands[SplitHand(pair, stake, True)], after[pair] = after[pair], left_out
                hands[SplitHand(pair, stake, False)] = self._moves.draw(after)
        two = [[left_out if splits[a, b] else node(DEALT, (a, b)) for b in ranks] for a in ranks]
        return two, hands

    def _add(
        self, start: Start, cards: Sequence[int], two: list[list[Node]], hands: HandNodes
    ) -> None:
        """Put the dealer's first cards into the case that goes on in this way."""
        moves = self._moves
        dealer, deal = moves.dealer(hand_of(cards)), moves.draw(map(moves.draw, two))
        key = dealer, deal, *hands.items()
        if key not in self._cases:
            self._cases[key] = Case(self.game, start, dealer, deal, hands)
        self._cases[key].firsts[tuple(sorted(cards))] += 1

    def moments(self, points: Complexes, power: int) -> Complexes:
        """Each [case, n]'s part of the mean of a power of a seat's value given the dealer's ending.

        Given that, seats are independent. So power 2 gives the mean product of two seats' wins.
        """
        none = np.zeros_like(points[0])
        played: dict[SplitHand, Complexes] = collections.defaultdict(none.copy)
        for pair, splits in self.splits.items():
            for split in splits:
                pairs = split.orders * points[pair] ** len(split.pair_cards)
                for hand in split.copies:
                    played[hand] += pairs * split.beside(hand, points[pair])
        parts = []
        for case in self.cases:
            seat = case.graph(case.deal, *case.hands.values())
            values = seat.at(points, self.game.wins, none + 1, *(played[h] for h in case.hands))
            parts.append((case.dealer_at(points, 1) * values**power).sum(axis=0))
        return np.array(parts)


@kernel(fastmath={"contract"})
def _pass_down(
    after: Ints, roots: Ints, amounts: Floats, points: Complexes, weights: Complexes
) -> Complexes:
    """Pass each point's weights[root, n] down to the endings, for a block of points at a time.

    Real and imaginary parts are kept apart, which is twice as fast as complex arrays.
    """
    (left_out, kinds), count = amounts.shape, weights.shape[1]
    means = np.zeros((kinds, count), np.complex128)
    real, imag = np.zeros((len(after), BLOCK)), np.zeros((len(after), BLOCK))
    x, y = np.zeros((10, BLOCK)), np.zeros((10, BLOCK))
    for start in range(0, count, BLOCK):
        size = min(BLOCK, count - start)
        for i in range(size):
            for rank in range(10):
                x[rank, i], y[rank, i] = points[rank, start + i].real, points[rank, start + i].imag
            for n in range(len(roots)):
                real[roots[n], i] += weights[n, start + i].real
                imag[roots[n], i] += weights[n, start + i].imag
        for node in range(len(after) - 1, -1, -1):
            a, b = real[node], imag[node]
            for rank in range(10 if node > left_out else 0):
                child = after[node, rank]
                for i in range(size):
                    real[child, i] += x[rank, i] * a[i] - y[rank, i] * b[i]
                    imag[child, i] += x[rank, i] * b[i] + y[rank, i] * a[i]
            for k in range(kinds if node < left_out else 0):
                amount, mean = amounts[node, k], means[k, start:]
                for i in range(size if amount else 0):
                    mean[i] += complex(amount * a[i], amount * b[i])
            for i in range(size):
                a[i] = b[i] = 0.0
    return means
