"""The cut card's effect on the edge, from the renewal equation summed over a sparse grid.

The cards of a round are a polynomial in the ten ranks' chances. It is recorded once, as a circuit,
and then evaluated at many complex points.
"""

import collections
import functools
import itertools
import math
from collections.abc import Callable, Container, Iterable, Sequence
from typing import NamedTuple

import numpy as np

from bjnb._game.game import NOTHING, ONE_MORE_CARD, WHOLE_HAND, Game, Shoe
from bjnb._rounds.graphs import Case, RoundGraphs, Split, splits_of
from bjnb._rounds.grid import BLOCK, Complexes, SparseGrid, forks_of
from bjnb._strategy.policy import Draw, Node, Policies
from bjnb._support.chunks import watching
from bjnb._support.jit import Floats, Ints, kernel

_TRUSTED_ERROR = 2e-5  # The curve stops before its error estimate passes this.
_LEAST_ERROR = 1e-9
_GOOD_ENOUGH = 5e-8  # Refine until the first three quarters of the shoe change by less...
_TOP_LEVEL = 5  # ...or until this level, of 33,649 points.
_LONGEST = 512  # Cards in a round.
# A generous figure for how much running out changes a round's mean value. Long rounds may be those
# that earn a bonus, so it is taken of the largest bonus where that is over one bet.
_RUN_OUT_SHIFT = 0.1
_RARE_SPLIT, _MOST_HANDS = 1e-6, 40

ONE, ZERO = 10, 11  # In a circuit, polynomials are known by number. 0 to 9 are the ranks' chances.
Polynomial = Callable[[Complexes], Complexes]  # From points[n, 10] to values[n].


class Effect(NamedTuple):
    """For each cut card from 1, the rise in the edge over a fresh shoe's, and its error."""

    rise: Floats
    error: Floats
    round_lengths: Floats  # The chance of each number of cards, were they drawn independently.


def cut_card_effect(game: Game, shoe: Shoe, policies: Policies) -> Effect:
    """The effect as far as it can be trusted, and with one seat over three quarters of the shoe."""
    graphs = RoundGraphs(game, policies, lambda pair: _splits_followed(game, shoe, pair))
    cards = _cards_polynomial(graphs)
    mean_point = shoe.array[None].astype(complex) / shoe.size
    lengths = _lengths(cards, mean_point, range(_LONGEST))[0].real.clip(0)
    longer = 1 - lengths.cumsum()
    # The shortest round is found, not assumed: with no hole card it can be three cards.
    likely = range(int(np.argmax(lengths > 1e-12)), int(np.argmax(longer < 1e-12)) + 1)
    shift = _RUN_OUT_SHIFT * max((game.paid_as @ game.extras).max(), 1)
    run_out = shift * _running_out(lengths[: likely.stop], shoe.size)
    promised = 3 * shoe.size // 4 if game.players == 1 else 1
    cuts = max(_how_many(run_out), promised)

    rise, change = _refined(cards, graphs, likely, shoe, cuts)

    # One position's change can vanish by accident, so take the largest within half a round, twice.
    reach = round(lengths @ np.arange(_LONGEST) / 2)
    windows = np.lib.stride_tricks.sliding_window_view(np.pad(change, (reach, 0)), reach + 1)
    error = 2 * windows.max(axis=1) + run_out[:cuts] + _LEAST_ERROR
    cuts = max(_how_many(error), promised)
    return Effect(rise[:cuts], error[:cuts], np.where(lengths > 1e-12, lengths, 0)[: likely.stop])


def _splits_followed(game: Game, shoe: Shoe, pair: int) -> list[Split]:
    """The ways to split, under a lower limit on hands if only a rare split would reach that.

    Every card that a round can use costs work at each point, and the effect is a difference of two
    edges of one game. So the limit is far lower than the solver's or the distribution's.
    """
    share = min(shoe.chance([pair]), 0.49)
    rare = math.log(_RARE_SPLIT) / math.log(4 * share * (1 - share)) if share else 2
    return [*splits_of(game, pair, min(game.hand_limit[pair], max(rare, 4), _MOST_HANDS))]


def _refined(
    cards: Polynomial, graphs: RoundGraphs, likely: range, shoe: Shoe, cuts: int
) -> tuple[Floats, Floats]:
    """The rise at each cut card on the finest grid that is needed, and its last change."""

    def over(points: Complexes, weights: Complexes) -> Floats:
        sums, values = np.zeros((2, cuts)), graphs.moments(points, 1).sum(axis=0)
        _renew(_lengths(cards, points.T, likely), likely.start, values, weights, sums)
        advance(len(weights))
        return sums

    grid, rise = SparseGrid(shoe, forks_of(shoe), over, thorough=False), np.zeros(cuts)
    with watching(sum(map(grid.size, range(_TOP_LEVEL + 1))), "point") as advance:
        for level in range(_TOP_LEVEL + 1):
            grid.refine()
            rounds, wins = grid.sum.cumsum(axis=1)
            before, rise = rise, wins[0] / rounds[0] - wins / rounds
            change = np.abs(rise - before)
            if level >= 2 and change[: 3 * shoe.size // 4].max() < _GOOD_ENOUGH:
                break
    return rise, change


def _lengths(cards: Polynomial, points: Complexes, lengths: range) -> Complexes:
    """For each point, the chance of each round length: a Fourier transform sorts by degree."""
    roots = np.exp(2j * np.pi * np.arange(len(lengths)) / len(lengths))
    turned = np.multiply(points[:, None, :], roots[:, None], order="C")  # Or `reshape` copies it.
    values = cards(turned.reshape(-1, 10))
    by_degree = np.fft.fft(values.reshape(len(points), -1), norm="forward")
    return np.roll(by_degree, -lengths.start, axis=1)


def _running_out(lengths: Floats, size: int) -> Floats:
    """For each cut card, the share of rounds that outlast the shoe, which the curve ignores."""
    starts = np.zeros((2, size))
    one = np.ones(1, complex)
    _renew(lengths[None, 1:].astype(complex), 1, one, one, starts)
    longer = np.zeros(size + len(lengths))
    longer[: len(lengths) - 1] = lengths[:0:-1].cumsum()[::-1]
    return (starts[0] * longer[size:0:-1]).cumsum() / starts[0].cumsum()


def _how_many(errors: Floats) -> int:
    """How many cut cards come before the first that cannot be trusted."""
    return int(np.append(errors <= _TRUSTED_ERROR, False).argmin())


class Circuit:
    """A list of polynomials, each a sum of products of two earlier ones. None is stored twice."""

    def __init__(self) -> None:
        self._numbers: dict[tuple[tuple[int, int, float], ...], int] = {(): ZERO}
        self.product = functools.cache(self._product)

    def sum(self, terms: Iterable[tuple[float, int, int]]) -> int:
        """The sum of coefficient x polynomial x polynomial."""
        merged: dict[tuple[int, int], float] = collections.defaultdict(float)
        for coefficient, a, b in terms:
            if coefficient and ZERO not in (a, b):
                merged[min(a, b), max(a, b)] += coefficient
        key = tuple(sorted((a, b, times) for (a, b), times in merged.items() if times))
        if len(key) == 1 and key[0][2] == 1 and ONE in key[0][:2]:
            return key[0][0] + key[0][1] - ONE
        return self._numbers.setdefault(key, ZERO + len(self._numbers))

    def draw(self, after: Sequence[int]) -> int:
        """The sum over ranks of the chance of that rank x after[rank]."""
        ranks_of = collections.defaultdict(list)
        for rank, polynomial in enumerate(after):
            ranks_of[polynomial].append((1.0, rank, ONE))
        ranks_of.pop(ZERO, None)
        return self.sum((1, self.sum(ranks), polynomial) for polynomial, ranks in ranks_of.items())

    def draws_to(self, endings: Container[int]) -> Callable[[Node], int]:
        """For any node, the sum of the chances of its draws that come to one of these endings."""

        @functools.cache
        def cards(node: Node) -> int:
            if isinstance(node, Draw):
                return self.draw([*map(cards, node.after)])
            return ONE if node in endings else ZERO

        return cards

    def _product(self, *factors: int) -> int:
        """The product of polynomials. Those that begin with the same factors share that work."""
        return self.sum([(1, self.product(*factors[:-1]), factors[-1])]) if factors else ONE

    def polynomial(self, number: int) -> Polynomial:
        """One of the polynomials, ready to evaluate."""
        sums = list(self._numbers)[: max(number, ZERO) - ZERO + 1]
        terms = np.array([term for terms in sums for term in terms]).reshape(-1, 3)
        factors, ends = terms[:, :2].astype(np.uint32), np.cumsum([len(terms) for terms in sums])
        return functools.partial(_evaluate, factors, terms[:, 2].copy(), ends, number)


def _cards_polynomial(graphs: RoundGraphs) -> Polynomial:
    """The sum, over all rounds of all seats, of the product of their cards' chances.

    Its terms of degree n sum to the chance that a round uses n cards.
    """
    circuit, terms = Circuit(), []
    for case in graphs.cases:
        firsts = circuit.sum((n, circuit.product(*cards), ONE) for cards, n in case.firsts.items())
        terms.append((1, firsts, _cards_after(circuit, graphs, case)))
    return circuit.polynomial(circuit.sum(terms))


def _cards_after(circuit: Circuit, graphs: RoundGraphs, case: Case) -> int:
    """The cards after the dealer's first. The dealer draws what the neediest seat needs."""
    game, needs = graphs.game, case.start.needs

    @functools.cache
    def seats_ending_in(endings: frozenset[int]) -> int:
        cards = circuit.draws_to(endings)
        terms = [(1.0, cards(case.deal), ONE)]
        for split in (split for pair in case.pairs for split in graphs.splits[pair]):
            hands = (circuit.product(*[cards(case.hands[h])] * n) for h, n in split.copies.items())
            pairs = circuit.product(*split.pair_cards)
            terms.append((split.orders, pairs, circuit.product(*hands)))
        return circuit.product(*[circuit.sum(terms)] * game.players)

    dealer = circuit.draws_to(case.dealer_endings)
    second = ONE
    if isinstance(case.dealer, Draw) and not game.sees_hole_card:
        second = circuit.draw([ONE if dealer(node) != ZERO else ZERO for node in case.dealer.after])
    drawn = (second if game.hole_card else ONE), second, dealer(case.dealer)
    at_most = (np.flatnonzero(needs <= need) for need in (NOTHING, ONE_MORE_CARD, WHOLE_HAND))
    seats = ZERO, *(seats_ending_in(frozenset(endings.tolist())) for endings in at_most)
    neediest = (circuit.sum([(1, b, ONE), (-1, a, ONE)]) for a, b in itertools.pairwise(seats))
    return circuit.sum((1, need, cards) for need, cards in zip(neediest, drawn, strict=True))


@kernel(fastmath={"contract"})
def _evaluate(
    factors: Ints, coefficients: Floats, ends: Ints, number: int, points: Complexes
) -> Complexes:
    """Work out every sum in turn, for a block of points at a time. `ends` are of their terms."""
    values = np.empty(len(points), np.complex128)
    real, imag = np.zeros((ZERO + len(ends), BLOCK)), np.zeros((ZERO + len(ends), BLOCK))
    real_sum, imag_sum = np.zeros(BLOCK), np.zeros(BLOCK)
    real[ONE] = 1.0
    for start in range(0, len(points), BLOCK):
        used = min(BLOCK, len(points) - start)
        for i in range(used):
            for rank in range(10):
                real[rank, i] = points[start + i, rank].real
                imag[rank, i] = points[start + i, rank].imag
        for n in range(1, len(ends)):
            for term in range(ends[n - 1], ends[n]):
                a, b, times = factors[term, 0], factors[term, 1], coefficients[term]
                for i in range(BLOCK):
                    x, y = times * real[a, i], times * imag[a, i]
                    real_sum[i] += x * real[b, i] - y * imag[b, i]
                    imag_sum[i] += x * imag[b, i] + y * real[b, i]
            for i in range(BLOCK):
                real[ZERO + n, i], imag[ZERO + n, i] = real_sum[i], imag_sum[i]
                real_sum[i] = imag_sum[i] = 0.0
        for i in range(used):
            values[start + i] = complex(real[number, i], imag[number, i])
    return values


@kernel(fastmath={"contract", "reassoc"})
def _renew(
    lengths: Complexes, shortest: int, values: Complexes, weights: Complexes, sums: Floats
) -> None:
    """Add to sums[2, k] the weighted chance that a round starts after k cards, and its value.

    lengths[point, n] is the chance that a round uses `shortest` + n cards.
    """
    span = lengths.shape[1]
    past = shortest + span - 1  # Zeros in front stand for the time before the first card.
    starts = np.zeros(past + sums.shape[1], np.complex128)
    for point in range(len(lengths)):
        longest_first = lengths[point, ::-1].copy()
        for k in range(sums.shape[1]):
            chance = weights[point] * (k == 0)
            earlier = starts[k : k + span]
            for n in range(span):
                chance += longest_first[n] * earlier[n]
            starts[past + k] = chance
            sums[0, k] += chance.real
            sums[1, k] += (chance * values[point]).real
