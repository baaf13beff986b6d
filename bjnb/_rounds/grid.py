"""Points and weights that turn a polynomial for independent draws into its value for a real shoe.

A shoe with counts c gives the monomial prod p_r**s_r the weight prod (c_r)_(s_r) / (N)_(sum s), in
falling factorials. That is how a Dirichlet distribution with parameters -c would behave. So the
ranks are split along a binary tree, each fork's share gets a Gauss rule (with complex nodes), and
the forks are joined in a Smolyak sparse grid.
"""

import functools
import math
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from bjnb._game.game import Shoe
from bjnb._support.jit import Floats, Ints

Complexes = NDArray[np.complex128]
Tree = int | tuple[Any, Any]

BLOCK = 128  # Points that a kernel works on side by side.
_POINTS_AT_ONCE = 1024
_FEW_POINTS = 64  # In a shell that is always worth adding, as with a shoe of few ranks.
_MOST_POINTS = 100_000
_TOP_LEVEL = 9

# Low cards part from high ones first, since that share matters most. Any tree converges.
_TREE: Tree = ((1, (2, (3, (4, 5)))), (0, (6, (7, (8, 9)))))


class RankFork(NamedTuple):
    """The ranks on each side of a fork of the tree, and how many cards they have."""

    left: list[int]
    right: list[int]
    a: int
    b: int
    taken: int = 0  # Cards that every term is known to draw from the right.

    def rule(self, size: int, thorough: bool) -> tuple[Complexes, Complexes]:
        """The nodes and weights for the left's share, with `size` nodes if it has the cards."""
        a, b = self.a, self.b - self.taken
        if thorough and size > min(a, b):
            nodes, weights = circle_rule(a, b, 2 * size)
        else:
            nodes, weights = gauss_rule(a, b, min(size, a, b))
        if self.taken:
            chance = math.perm(self.b, self.taken) / math.perm(a + self.b, self.taken)
            weights = weights * chance / (1 - nodes) ** self.taken
        return nodes, weights


def forks_of(shoe: Shoe, tree: Tree = _TREE) -> list[RankFork]:
    """The forks that have cards on both sides."""
    forks = []

    def ranks_under(tree: Tree) -> list[int]:
        if isinstance(tree, int):
            return [tree] if shoe.counts[tree] else []
        left, right = map(ranks_under, tree)
        if left and right:
            a, b = (sum(shoe.counts[rank] for rank in side) for side in (left, right))
            forks.append(RankFork(left, right, a, b))
        return left + right

    ranks_under(tree)
    return forks


def forks_apart_from(shoe: Shoe, rank: int, others: int) -> list[RankFork]:
    """Forks for a polynomial whose every term draws at least this many cards of other ranks.

    That factor can be steep. With the rank parted from the rest first, the weights take it in.
    """
    count = shoe.counts[rank]
    rest = Shoe(shoe.counts).less([rank] * count)
    if not count or not rest.size:
        return forks_of(rest)
    ranks = [other for other in range(10) if rest.counts[other]]
    taken = min(others, rest.size - 1) * shoe.step
    return [*forks_of(rest), RankFork([rank], ranks, count, rest.size, taken)]


class SparseGrid:
    """Adds up `over(points[10, n], weights[n])` on a shoe's Smolyak grid, a level at a time.

    Each level adds one shell of points. A fork's Gauss rules end at as many nodes as its smaller
    side has cards. A `thorough` grid goes on with other rules, so that the change from level to
    level shows every part of its error.
    """

    def __init__(
        self,
        shoe: Shoe,
        forks: Sequence[RankFork],
        over: Callable[[Complexes, Complexes], Floats],
        thorough: bool = True,
    ) -> None:
        self._shoe, self._forks, self._over, self._thorough = shoe, forks, over, thorough
        self._shells: list[Floats] = []  # The last first.
        self.level, self.next_points = -1, 1.0
        """The second is infinite once no level is left."""
        self.sum = self.change = np.zeros(1)

    def begun(self) -> "SparseGrid":
        """This grid, at level 1 or more, so that it has a change. Level 0 may be exact."""
        self.refine()
        if not self._shoe.step or not self._forks:
            self.change, self.next_points = 0 * self.sum, math.inf
        while self.next_points <= _FEW_POINTS or (self.level < 1 and self.next_points < math.inf):
            self.refine()
        return self

    def refine(self) -> None:
        """Go on to the next level."""
        self.level += 1
        points, weights = self._shell(self.level)
        batches = (slice(n, n + _POINTS_AT_ONCE) for n in range(0, len(weights), _POINTS_AT_ONCE))
        sums = [self._over(points[:, batch].copy(), weights[batch]) for batch in batches]
        self._shells.insert(0, np.sum(sums, axis=0))
        others, shells = max(len(self._forks) - 1, 0), enumerate(self._shells)
        finer = np.sum([(-1) ** n * math.comb(others, n) * shell for n, shell in shells], axis=0)
        self.sum, self.change = finer, np.abs(finer - self.sum)
        size = self.size(self.level + 1)
        self.next_points = size if size <= _MOST_POINTS and self.level < _TOP_LEVEL else math.inf

    def size(self, number: int) -> int:
        """About how many points a shell has."""
        sizes = np.ones(1)
        for _, _, a, b, taken in self._forks:
            nodes, few = np.arange(1, number + 2), min(a, b - taken)
            nodes = np.where(nodes <= few, nodes, 2 * nodes if self._thorough else few)
            sizes = np.convolve(sizes, nodes)[: number + 1]
        return math.ceil(sizes[-1] / 2)

    def _shell(self, number: int) -> tuple[Complexes, Complexes]:
        """The points[10, n] and weights[n] of all product rules with `number` nodes to spare.

        Of two conjugate points only one is kept, at twice the weight: take the sum's real part.
        """
        rules = [[f.rule(n + 1, self._thorough) for n in range(number + 1)] for f in self._forks]
        places, copies = _layout(tuple(tuple(len(x) for x, _ in each) for each in rules), number)
        points = np.tile((self._shoe.array > 0)[:, None].astype(complex), len(copies))
        weights = copies.astype(complex)
        for fork, each, place in zip(self._forks, rules, places, strict=True):
            share, weight = np.concatenate(each, axis=1).take(place, axis=1)
            points[fork.left] *= share
            points[fork.right] *= 1 - share
            weights *= weight
        return points, weights


@functools.lru_cache(maxsize=64)
def _layout(sizes: tuple[tuple[int, ...], ...], number: int) -> tuple[Ints, Ints]:
    """A shell's nodes[fork, n], by their place in that fork's rules, and each point's copies[n].

    sizes[fork] are the numbers of nodes in those rules. Each lists its nodes in an order that
    conjugation reverses.
    """
    places, used, side = np.zeros((0, 1), np.uint8), np.zeros(1, int), np.zeros(1, int)
    for fork, nodes in enumerate(sizes, 1):
        spare = np.repeat(np.arange(len(nodes)), nodes)
        sides = np.concatenate([np.sign(2 * np.arange(n) + 1 - n) for n in nodes])
        total = used[:, None] + spare
        fits = total == number if fork == len(sizes) else total <= number
        point, node = np.nonzero(fits & ((side[:, None] > 0) | (sides >= 0)))
        places = np.vstack([places[:, point], node.astype(np.uint8)])
        used, side = total[point, node], np.maximum(side[point], sides[node])
    return places, 1 + side


@functools.lru_cache(maxsize=4096)
def gauss_rule(a: int, b: int, size: int) -> tuple[Complexes, Complexes]:
    """Nodes x and weights w with sum(w x**j) = (a)_j / (a + b)_j for all j below 2 * size.

    Solving for them from the moments is ill-conditioned. The eigenvalues of the recurrence for the
    Jacobi polynomials of Beta(-a, -b) are not.
    """
    total = a + b
    matrix = np.zeros((size, size), complex)
    for n in range(size):
        m = total - 2 * n
        matrix[n, n] = 0.5 + (a - b) * (total + 2) / (2 * m * (m + 2))
        if n:
            coupling = n * (a + 1 - n) * (b + 1 - n) * (total + 2 - n)
            matrix[n, n - 1] = matrix[n - 1, n] = 1j * math.sqrt(
                coupling / ((m + 2) ** 2 * (m + 1) * (m + 3))
            )
    nodes, vectors = np.linalg.eig(matrix)
    order = np.argsort(nodes.imag)
    return nodes[order].astype(complex), (vectors[0] ** 2 / (vectors**2).sum(axis=0))[order]


@functools.lru_cache(maxsize=1024)
def circle_rule(a: int, b: int, size: int) -> tuple[Complexes, Complexes]:
    """As `gauss_rule`, but for j below an even `size`, however few cards one side has.

    That side's moments end with its cards, and so pick out the first terms of a Taylor series.
    Cauchy's formula finds those from a circle round a share of nothing.
    """
    few = min(a, b)
    turns = (np.arange(size) + 0.5) / size
    nodes = np.asarray(few / (a + b) / 2 * np.exp(2j * np.pi * turns), complex)
    weights = sum(math.perm(few, j) / math.perm(a + b, j) / nodes**j for j in range(few + 1))
    return nodes if a == few else 1 - nodes, np.asarray(weights) / size
