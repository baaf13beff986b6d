"""The chance of each net win of a round: listed if it has no split, and in parts if it has.

With independent cards and a given dealer's ending, a split's hands are independent. The sum of
chance x z**win is then a product over the hands, and its values at roots of unity give the chances.
"""

import collections
import functools
import itertools
import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from bjnb._game.game import DEALER_ENDINGS, Game, Shoe
from bjnb._rounds import listing
from bjnb._rounds.graphs import Case, RoundGraphs, Split, splits_of
from bjnb._rounds.grid import BLOCK, Complexes, SparseGrid, forks_apart_from, forks_of
from bjnb._rounds.totals import in_bets, in_steps, step_of
from bjnb._strategy.policy import Policies
from bjnb._support.chunks import watching
from bjnb._support.jit import Floats, Ints, kernel

_GOAL = 8e-9  # For the error in 312 cards or more. With n it is (312 / n)**2 times this...
_EASY_WORK = 1e9  # ...or, past so many complex multiplications, (312 / n)**3 times.
_MOST_WORK = 3e10
_PRODUCT_GOAL = 1e-6  # For the last change in the mean product, which is far above its error.
_PRODUCT_POINTS = 25_000  # The most in a shell for it.
_TRUSTED_PRODUCT = 1e-2
_CALL_WORK = 1e6  # What any refinement costs, outside the kernels.
# Resplits are followed until those left are negligible, or to a limit that only a shoe rich in the
# pair's rank reaches. The solver sums one series, but here each number of hands needs its own grid.
_NEGLIGIBLE, _MOST_HANDS = 1e-12, 200
_MOST_LEFT_OUT = 1e-5  # For having too many different wins. All that is left out counts as error.
_ROUNDING = 1e-14  # In a sum or a Fourier transform, as a share of all the chances.
_SAFETY = 2  # An error is taken to be this many times the last change.
_MOST_ROOTS = 5_000


class Payouts:
    """What split hands can win, in whole steps."""

    def __init__(self, graphs: RoundGraphs) -> None:
        game, sure = graphs.game, len(graphs.game.bonus)
        reached = np.zeros(len(game.wins))
        for graph in (case.graph(*case.hands.values()) for case in graphs.cases if case.hands):
            nodes = np.append(graph.roots, graph.after[len(reached) + 1 :])
            reached[nodes[nodes < len(reached)]] = 1
        wins = game.wins[:sure] * (reached @ game.paid_as > 0)[:, None]
        self.step = step_of(set(wins.ravel().tolist()))
        self.steps, self.wagers = in_steps(wins, self.step), game.wagers[:sure]
        """By [sure ending, dealer's ending], and by sure ending."""
        self.distinct = np.unique(self.steps)
        chances = game.paid_as @ (self.steps[..., None] == self.distinct).reshape(sure, -1)
        self.amounts = np.column_stack([chances, game.wagers])
        """By ending: the chance of each [dealer's ending, distinct win], flat; and the wager."""
        self.totals, self.roots = functools.cache(self._totals), functools.cache(self._roots)

    def _totals(self, hands: int) -> Ints:
        """Each total that this many hands can win."""
        if hands == 1:
            return self.distinct
        return np.unique(self.totals(hands - 1)[:, None] + self.distinct)

    def _roots(self, hands: int) -> int:
        """How many roots of unity tell those totals apart, or 0 if that takes too many.

        They need only differ modulo that number, so the gaps that a large bonus leaves cost little.
        """
        if hands > 2 and not self.roots(hands - 1):
            return 0
        totals = self.totals(hands)
        sizes = range(len(totals), _MOST_ROOTS)
        return next((size for size in sizes if np.bincount(totals % size).max() == 1), 0)


class SplitWins:
    """One way of splitting, in the cases that lead to it.

    Each case has a row: the chance of each of `wins`, and last the wager x its chance.
    """

    def __init__(self, split: Split, cases: Sequence[Case], shoe: Shoe, payouts: Payouts) -> None:
        self._split, self._shoe, self._payouts = split, shoe, payouts
        self._totals, self._roots = payouts.totals(split.hands), payouts.roots(split.hands)
        self.wins = in_bets(self._totals, payouts.step)
        self._listed, rest = np.zeros(len(self.wins) + 1), shoe.less(split.pair_cards)
        most = {case: chance for case in cases if (chance := case.chance_of(split, shoe))}
        self._on_grid = [c for c in most if not (listing.is_small(rest) and self._list(c))]
        self._most = np.array([most[case] for case in self._on_grid]).reshape(-1, 1)
        forks = forks_apart_from(rest, split.pair, split.unpaired)
        self._grid = SparseGrid(rest, forks, self._over).begun() if self._on_grid else None
        self._settle()

    def refine(self) -> None:
        """Take the grid a level further. `next_work` says what that costs."""
        assert self._grid
        self._grid.refine()
        self._settle()

    def _settle(self) -> None:
        """Set the figures. No chance is below 0, or above that of the split itself."""
        found, errors = self._listed.copy(), np.zeros((1, len(self.wins)))
        self.next_work = math.inf
        if self._grid:
            rows, most = self._grid.sum, self._most
            found[:-1] += rows[:, :-1].clip(0, most).sum(axis=0)
            wagers = self._split.hands * self._payouts.wagers
            found[-1] += rows[:, -1:].clip(most * wagers.min(), most * wagers.max()).sum()
            errors = np.minimum(_SAFETY * self._grid.change[:, :-1], most) + _ROUNDING * most
            self.next_work = self._grid.next_points * self._work_per_point()
        self.chances, self.wager, self.errors = found[:-1], float(found[-1]), errors.sum(axis=0)
        self.error = float(self.errors.max())

    def _work_per_point(self) -> float:
        """About how many complex multiplications a point takes."""
        per_hand, split = len(self._payouts.distinct) + 1, self._split
        per_root = per_hand * len(split.copies) + 2 * math.log2(split.hands)
        return len(self._on_grid) * (500 + 6 * self._roots * per_root)

    def _list(self, case: Case) -> bool:
        """Add one case's exact figures, if there are few enough ways to list."""
        amounts = np.column_stack([self._payouts.steps, self._payouts.wagers])
        if listed := listing.split_totals(case, self._shoe, self._split, amounts):
            totals, chances = listed
            np.add.at(self._listed, np.searchsorted(self._totals, totals[:, :-1]), chances)
            self._listed[-1] += (totals[:, -1:] * chances).sum()
        return bool(listed)

    def _over(self, points: Complexes, weights: Complexes) -> Floats:
        """The rows, summed over some of the grid's points."""
        split, payouts, size = self._split, self._payouts, self._roots
        weights = weights * (split.orders * self._shoe.chance(split.pair_cards))
        powers = np.exp(2j * np.pi / size * (np.outer(payouts.distinct, np.arange(size)) % size))
        copies, ones = np.array([*split.copies.values()]), np.ones_like(weights)
        beside = np.array([split.beside(hand, points[split.pair]) for hand in split.copies])
        rows = np.zeros((len(self._on_grid), size + 1), complex)
        for row, case in zip(rows, self._on_grid, strict=True):
            dealer = case.dealer_at(points, weights)
            graphs = (case.graph(case.hands[hand]) for hand in split.copies)
            hands = np.array([graph.at(points, payouts.amounts, ones) for graph in graphs])
            row[:-1] = _transform(hands, copies, dealer, powers)
            row[-1] = (hands[:, -1] * beside * dealer.sum(axis=0)).sum()
        rows[:, :-1] = np.fft.fft(rows[:, :-1], norm="forward")
        return rows.real[:, np.append(self._totals % size, size)]


@kernel(fastmath={"contract", "reassoc"})
def _transform(hands: Complexes, copies: Ints, dealer: Complexes, powers: Complexes) -> Complexes:
    """At each root z, the sum over points and dealer's endings of chance x z**steps.

    There are copies[h] of each of hands[h, as `Payouts.amounts`, point]. dealer[ending, point] is
    weighted, and powers[distinct win, root] is z to that win.
    """
    sums = np.zeros(powers.shape[1], np.complex128)
    product, factor = np.zeros(BLOCK, np.complex128), np.zeros(BLOCK, np.complex128)
    for start in range(0, dealer.shape[1], BLOCK):
        size = min(BLOCK, dealer.shape[1] - start)
        for column in range(DEALER_ENDINGS):
            weights = dealer[column, start:]
            if not weights[:size].any():
                continue
            for root in range(len(sums)):
                for i in range(size):
                    product[i] = weights[i]
                for hand in range(len(hands)):
                    for i in range(size):
                        factor[i] = 0
                    for kind in range(len(powers)):
                        power, row = powers[kind, root], column * len(powers) + kind
                        chances = hands[hand, row, start:]
                        for i in range(size):
                            factor[i] += power * chances[i]
                    _times_power(product, factor, copies[hand], size)
                total = 0j
                for i in range(size):
                    total += product[i]
                sums[root] += total
    return sums


@kernel(inline="always")
def _times_power(product: Complexes, factor: Complexes, exponent: int, size: int) -> None:
    """Multiply the product by factor**exponent, by squaring the factor."""
    while exponent:
        if exponent & 1:
            for i in range(size):
                product[i] *= factor[i]
        exponent >>= 1
        if exponent:
            for i in range(size):
                factor[i] *= factor[i]


class Outcomes(NamedTuple):
    """One round's figures, in initial bets."""

    chances: dict[float, float]
    error: float
    mean_wager: float
    mean_product: float | None  # Of the wins of two seats.


def outcomes(game: Game, shoe: Shoe, policies: Policies) -> Outcomes:
    """The distribution of one seat's net win, in a round from this shoe."""
    graphs = RoundGraphs(game, policies, lambda pair: _likely_splits(game, shoe, pair))
    payouts, parts = Payouts(graphs), []
    splits = _with_few_wins(graphs, shoe, payouts)
    smallness = min(max(312 / shoe.size * shoe.step, 1), 12)
    endings = np.sum([listing.unsplit_endings(case, shoe) for case in graphs.cases], axis=0)
    with watching(len(splits) + 100, "step") as advance:
        for split in splits:
            parts.append(SplitWins(split, graphs.cases, shoe, payouts))
            advance()
        _refine(parts, smallness, advance)
        product = _mean_product(graphs, shoe, _PRODUCT_GOAL * smallness**2, advance)

    chances: dict[float, float] = collections.defaultdict(float)
    for place, chance in np.ndenumerate(endings):
        chances[float(game.wins[place])] += float(chance)
    wager = payouts.wagers @ endings.sum(axis=1) + sum(part.wager for part in parts)
    return Outcomes(*_with_splits(chances, parts), float(wager), product)


def _likely_splits(game: Game, shoe: Shoe, pair: int) -> list[Split]:
    """The ways to split a pair that the shoe can deal, until those left are negligible."""
    splits, left = [], shoe.chance([pair, pair])
    for split in splits_of(game, pair, game.hand_limit[pair]):
        if left < _NEGLIGIBLE or split.hands > _MOST_HANDS or not shoe.chance([pair] * split.hands):
            break
        left -= (chance := split.chance(shoe))
        splits += [split] if chance else []
    return splits


def _with_few_wins(graphs: RoundGraphs, shoe: Shoe, payouts: Payouts) -> list[Split]:
    """The splits whose net wins can be told apart, if the rest are rare enough to leave out."""
    splits = sorted(itertools.chain(*graphs.splits.values()), key=lambda split: split.hands)
    beyond = [split for split in splits if not payouts.roots(split.hands)]
    if sum(c.chance_of(split, shoe) for split in beyond for c in graphs.cases) > _MOST_LEFT_OUT:
        raise ValueError(
            f"a split into {beyond[0].hands} hands has too many different net wins to compute;"
            " give the bonuses rounder payouts or after_split=False, lower max_hands, or count"
            " the wins with simulate(...).outcomes"
        )
    return splits[: len(splits) - len(beyond)]


def _mean_product(
    graphs: RoundGraphs, shoe: Shoe, goal: float, advance: Callable[[int], None]
) -> float | None:
    """The mean product of two seats' wins, refined to the goal, or None if it does not settle."""

    def over(points: Complexes, weights: Complexes) -> Floats:
        advance(0)
        return (graphs.moments(points, 2) * weights).sum(axis=1).real

    grid = SparseGrid(shoe, forks_of(shoe), over).begun()
    while grid.change.sum() > goal and grid.next_points <= _PRODUCT_POINTS:
        grid.refine()
    product = float(grid.sum.sum())
    return product if grid.change.sum() <= _TRUSTED_PRODUCT * max(abs(product), 1) else None


def _refine(parts: Sequence[SplitWins], smallness: float, advance: Callable[[int], None]) -> None:
    """Refine the parts with the most error for the work, advancing by up to 100 in all."""
    work = 0.0
    while sum(part.error for part in parts) > _GOAL * smallness ** (2 if work < _EASY_WORK else 3):
        affordable = [part for part in parts if work + part.next_work <= _MOST_WORK]
        if sum(part.error for part in affordable) < sum(part.error for part in parts) / 3:
            break  # Most of the error is there to stay.
        part = max(affordable, key=lambda part: part.error / (part.next_work + _CALL_WORK))
        before, work = work, work + part.next_work
        part.refine()
        advance(int(100 * work / _MOST_WORK) - int(100 * before / _MOST_WORK))


def _with_splits(
    unsplit: dict[float, float], parts: Sequence[SplitWins]
) -> tuple[dict[float, float], float]:
    """All the chances, in order and adding up to 1, and a bound on the error of each.

    A split's win that cannot be told from an impossible one is left out.
    """
    chances: dict[float, float] = collections.defaultdict(float)
    doubts: dict[float, float] = collections.defaultdict(float)
    for part in parts:
        for win, chance, error in zip(part.wins.tolist(), part.chances, part.errors, strict=True):
            chances[win] += float(chance)
            doubts[win] += float(error)
    left_out = [chances.pop(win) for win in doubts if chances[win] <= doubts[win]]
    for win, chance in unsplit.items():
        chances[win] += chance
    total = math.fsum(chances.values())
    error = sum(part.error for part in parts) + max(left_out, default=0) + 2 * abs(1 - total)
    found = {win: chances[win] / total for win in sorted(chances) if chances[win]}
    return found, error + _ROUNDING
