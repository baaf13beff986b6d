"""The game and each seat's strategy, as the numbered graph that the kernels walk.

A *node* is a hand in play, as in `Moves`: an ending or a Draw, and here also SPLITS or a Fork.
"""

import dataclasses
import functools
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from bjnb._game.game import DEALER_BUST, DEALER_NATURAL, DEALT, WHOLE_HAND, Game, Start
from bjnb._game.hands import NATURAL, ONE_CARD, TWO_CARDS, hand_of
from bjnb._game.notation import SPLIT, STAND, SURRENDER
from bjnb._strategy.policy import Draw, Moves, Numbering, Policies, Policy, View
from bjnb._support.jit import Flags, Floats, Ints

# Hands in a split whose game sets no limit, since a kernel's working space has a fixed size. More
# than this come less than once in 10**9 splits.
MOST_SPLIT = 100

SPLITS = -1  # The node of a pair that splits.

# Nodes are numbered: the sure endings, which are kept in a byte, then SPLITS, then the draws, and
# far above those the forks.
TO_SPLIT = 255
FIRST_FORK = 1 << 30

# A fork goes by the count; by the count before the peek, when no seat has drawn; or by chance.
BY_COUNT, BY_EARLY_COUNT, BY_CHANCE = range(3)
FORK = np.dtype(
    [
        ("at", np.float64),
        ("by", np.uint8),
        ("hole", np.uint8),  # In an automaton, a rank with the tag of the card that is face down.
        ("ways", np.uint32, 2),  # Below `at`, and from it upward.
    ],
    align=True,
)


@dataclasses.dataclass(frozen=True)
class Fork:
    """A hand that goes one way below a count or a chance, and another from it upward."""

    at: float
    by: int
    below: Any
    above: Any


class Graph(NamedTuple):
    """A table's game. Cards are ranks, and `10 * up + hole` has a hole of 0 where there is none.

    A *kind* of seat is 0, or 1 for a counter's spots. An *opening* is a start, together with
    whether the peek finds a natural.
    """

    moves: Ints  # [node, rank] the next node.
    forks: NDArray[np.void]  # [node - FIRST_FORK] FORK.
    has_forks: Flags  # [kind]
    opening: Ints  # [10 * up + hole]
    dealt: Ints  # [kind, the digits opening, first, second] a seat's node.
    split: Ints  # [kind, view, whether a hand is played, may resplit, second] a split hand's node.
    views: Ints  # [view, whether it remembers, second] the next. The first is 10 * opening + pair.
    remembers: int  # How many hands' second cards a view takes in.
    dealer: Ints  # [the digits need, up, hole] the dealer's node.
    needs: Ints  # [opening, ending]; a split needs nothing but what its hands do.
    wins: Floats  # [ending, dealer's ending]
    hand_limit: Ints  # [pair]
    players: int
    others: int  # The first seats, which are not a counter's.
    deals_hole: bool  # Whether a hole card comes from the shoe.
    given: tuple[int, ...] = (-1, 0, 0, 0)  # Every round's up, hole and first two; or an up of -1.
    skipped: int = -1  # An opening whose rounds go uncounted.


def most_cards(players: int, hands: int = MOST_SPLIT) -> int:
    """The most cards that a round could take, if each seat may make this many hands."""
    return 22 * (players * hands + 1)


class PolicySeat:
    """A seat that follows policies. A given hand has `drawn` more ranks, and has this `stake`."""

    def __init__(
        self, moves: Moves, policies: Policies, drawn: Sequence[int] = (), stake: int = DEALT
    ) -> None:
        self._moves, self._policies, self._drawn, self._stake = moves, policies, drawn, stake
        self._split_hands = functools.cache(self._split)

    def dealt(self, start: Start, first: int, second: int) -> Any:
        """The node of the first two cards."""
        policy, ranks = self._policies[start], (first, second, *self._drawn)
        if policy.plan(first, second)[self._stake, hand_of(ranks)] == SPLIT:
            return SPLITS
        return self._moves.playing(start, policy, self._stake, ranks)

    def peeked(self, start: Start, first: int, second: int) -> Any:
        """The same, where the peek then finds a natural."""
        action = self._policies[start].first[first, second]
        return start.at_a_peek.item(TWO_CARDS[first, second], action)

    def split(self, start: Start, view: View, stake: int, may_resplit: bool) -> list[Any]:
        """A split hand's node, by its second card."""
        informed = self._policies[start].informed.get(view)
        row = None if informed is None else informed.tobytes()
        nodes = self._split_hands(start, view.pair, stake, row)
        return [SPLITS if may_resplit and r == view.pair else nodes[r] for r in range(10)]

    def _split(self, start: Start, pair: int, stake: int, informed: bytes | None) -> list[Any]:
        """The same with no resplit, for all the views that have one plan."""
        policy = self._policies[start]
        if informed is not None:
            policy = Policy(policy.plans.copy(), policy.plan_of)
            policy.plans[:, stake] = np.frombuffer(informed, np.uint8)
        return [self._moves.playing(start, policy, stake, (pair, rank)) for rank in range(10)]


class Turn(NamedTuple):
    """A hand that is about to be decided."""

    start: Start
    stake: int
    hand: int
    may_resplit: bool = False
    has_declined: bool = False  # Whether it has turned down an early surrender.


class IndexedDecision(NamedTuple):
    """The first of some actions whose index says yes, or else another."""

    indexed: tuple[tuple[int, int, bool], ...]  # An action, its index, and whether yes is below.
    otherwise: int


Decide = Callable[[Turn], IndexedDecision]


class IndexedSeat:
    """A seat that decides afresh for every hand, and may go by the count. See `PolicySeat`."""

    def __init__(self, moves: Moves, decide: Decide) -> None:
        self._moves, self._decide = moves, decide
        self._node = functools.cache(self._make_node)

    def dealt(self, start: Start, first: int, second: int) -> Any:
        turn = Turn(start, DEALT, TWO_CARDS.item(first, second))
        if not start.peeks or start.peeks_first or start.natural_hole < 0:
            return self._node(*turn)

        def before_the_peek(action: int) -> Any:
            if action == SURRENDER:
                return start.at_a_peek.item(turn.hand, action)
            return self._node(*turn._replace(has_declined=True))

        return _forks(self._decide(turn), before_the_peek, BY_EARLY_COUNT)

    def peeked(self, start: Start, first: int, second: int) -> Any:
        turn = Turn(start, DEALT, TWO_CARDS.item(first, second))
        return _forks(self._decide(turn), start.at_a_peek[turn.hand].item)

    def split(self, start: Start, view: View, stake: int, may_resplit: bool) -> list[Any]:
        hands = enumerate(TWO_CARDS[view.pair].tolist())
        return [self._node(start, stake, hand, may_resplit and r == view.pair) for r, hand in hands]

    def _make_node(self, start: Start, stake: int, hand: int, *flags: bool) -> Any:
        """The node of the Turn that has these fields."""

        def taking(action: int) -> Any:
            then = functools.partial(self._node, start)
            return (
                SPLITS if action == SPLIT else self._moves.taking(start, stake, hand, action, then)
            )

        if not start.play.decides[stake] and not any(flags):
            return taking(STAND)
        return _forks(self._decide(Turn(start, stake, hand, *flags)), taking)


def _forks(decision: IndexedDecision, taking: Callable[[int], Any], by: int = BY_COUNT) -> Any:
    """A decision's forks, in front of the nodes that its actions lead to."""
    node = taking(decision.otherwise)
    for action, at, below in reversed(decision.indexed):
        if (yes := taking(action)) != node:
            node = Fork(at, by, yes, node) if below else Fork(at, by, node, yes)
    return node


def graph_of(
    moves: Moves,
    seats: Sequence[PolicySeat | IndexedSeat],
    policies: Policies,
    spots: int = 0,
    given: Sequence[int] = (),
) -> Graph:
    """The graph of whole rounds; or of one `given` hand against the policies' one start."""
    game, number = moves.game, _ForkNumbering(moves.game)
    openings, opening = _openings(game)
    views, next_views = _views(openings, policies)
    dealt = np.zeros((len(seats), len(openings), 10, 10), np.uint32)
    split = np.zeros((len(seats), len(views), 2, 2, 10), np.uint32)
    for kind, seat in enumerate(seats):
        for place, (start, peeked) in enumerate(openings):
            for first, second in [given[:2]] if given else np.ndindex(10, 10):
                if peeked and start.peeks_first:
                    node = start.at_a_peek.item(TWO_CARDS[first, second], STAND)
                elif start in policies:
                    node = (seat.peeked if peeked else seat.dealt)(start, first, second)
                else:
                    break
                dealt[kind, place, first, second] = number(node)
        for nodes, (place, view) in zip(split[kind], views, strict=True):
            pair, (start, peeked) = dealt[kind, place, view.pair, view.pair], openings[place]
            if pair == TO_SPLIT or (pair >= FIRST_FORK and not peeked):
                for later, again in np.ndindex(2, 2):
                    stake = game.split_stakes[view.pair][later]
                    nodes[later, again] = [*map(number, seat.split(start, view, stake, again > 0))]
    dealer = [
        [number(node) for node in _dealers(moves, up, hole)] for up, hole in np.ndindex(10, 10)
    ]
    sure = game.paid_as.shape[1]
    needs = np.zeros((len(openings), TO_SPLIT + 1), np.uint8)
    needs[:, :sure] = [start.needs[:sure] for start, _ in openings]
    graph = Graph(
        moves=np.array(number.after, np.uint32),
        forks=np.array(number.forks, FORK),
        has_forks=np.array([isinstance(s, IndexedSeat) or len(game.wins) > sure for s in seats]),
        opening=opening,
        dealt=dealt.reshape(len(seats), -1),
        split=split,
        views=next_views,
        remembers=max(policy.remembers or 0 for policy in policies.values()),
        dealer=np.array(dealer, np.uint32).T.flatten(),
        needs=needs,
        wins=np.array(game.wins[:sure], np.float64),
        hand_limit=np.array([int(min(limit, MOST_SPLIT)) for limit in game.hand_limit]),
        players=game.players,
        others=game.players - spots,
        deals_hole=game.hole_card,
    )
    if not given:
        return graph
    (start,) = policies
    is_skipped = start.after_peek(len(given)) and (start, True) in openings
    return graph._replace(
        players=1,
        others=1,
        deals_hole=game.hole_card and not game.sees_hole_card,
        given=(*(*start.shown, 0)[:2], *given[:2]),
        skipped=openings.index((start, True)) if is_skipped else -1,
    )


class _ForkNumbering(Numbering):
    """Also numbers SPLITS and forks. An ending that goes by suits becomes forks by chance."""

    def __init__(self, game: Game) -> None:
        if (sure := game.paid_as.shape[1]) > TO_SPLIT:
            raise ValueError(
                f"the simulator tells up to {TO_SPLIT} ways of paying a hand apart, and these rules"
                f" have {sure}; give fewer bonuses"
            )
        super().__init__(sure)
        self.after += [[0] * 10] * (TO_SPLIT + 1 - sure)
        self.forks: list[Any] = []
        self._paid_as = game.paid_as

    def _add(self, node: Any) -> int:
        if isinstance(node, Draw):
            return super()._add(node)
        if isinstance(node, Fork):
            self.forks.append((node.at, node.by, 0, (self(node.below), self(node.above))))
            return FIRST_FORK + len(self.forks) - 1
        if node == SPLITS:
            return TO_SPLIT
        chances = self._paid_as[node]
        node, *likelier = sorted(np.flatnonzero(chances).tolist(), key=chances.item)
        rarer = chances[node]
        for ending in likelier:  # The likeliest ends up first, so one random number mostly serves.
            node = Fork(rarer / (rarer + chances[ending]), BY_CHANCE, node, ending)
            rarer += chances[ending]
        return self(node)


def _openings(game: Game) -> tuple[list[tuple[Start, bool]], Ints]:
    """The different openings, and `Graph.opening`."""
    numbers: dict[tuple[Start, bool], int] = {}
    table = []
    for up, hole in np.ndindex(10, 10):
        start = game.start_of((up, hole) if game.sees_hole_card else (up,))
        peeked = start.peeks and bool(TWO_CARDS[up, hole] == NATURAL)
        table.append(numbers.setdefault((start, peeked), len(numbers)))
    return list(numbers), np.array(table, np.uint8)


def _views(
    openings: list[tuple[Start, bool]], policies: Policies
) -> tuple[list[tuple[int, View]], Ints]:
    """Each opening and view that a split can come to, and `Graph.views`.

    Once a split has had more cards of its rank than any informed plan allows for, its view stays.
    """
    views = [(place, View(pair, 0, ())) for place, pair in np.ndindex(len(openings), 10)]
    numbers = {view: number for number, view in enumerate(views)}
    most = {(s, view.pair): view.extra for s, p in policies.items() for view in sorted(p.informed)}

    def after(place: int, view: View, remembers: bool) -> list[int]:
        (start, peeked), (pair, extra, seen) = openings[place], view
        if peeked or extra > most.get((start, pair), -1):
            return [numbers[place, view]] * 10
        takes_in = remembers and len(seen) < (policies[start].remembers or 0)
        nexts = [View(pair, extra, tuple(sorted([*seen, *[r] * takes_in]))) for r in range(10)]
        nexts[pair] = View(pair, extra + 1, seen)
        for later in nexts:
            if numbers.setdefault((place, later), len(views)) == len(views):
                views.append((place, later))
        return [numbers[place, later] for later in nexts]

    rows = [[after(*view, False), after(*view, True)] for view in views]  # Which grows meanwhile.
    return views, np.array(rows, np.uint32)


def _dealers(moves: Moves, up: int, hole: int) -> list[Any]:
    """The dealer's node for each need. One who stops short, with no natural, counts as bust."""
    short = [DEALER_NATURAL if hand == NATURAL else DEALER_BUST for hand in TWO_CARDS[up]]
    if moves.game.hole_card:
        return [short[hole]] * WHOLE_HAND + [moves.dealer(TWO_CARDS.item(up, hole))]
    return [DEALER_BUST, moves.draw(short), moves.dealer(ONE_CARD.item(up))]
