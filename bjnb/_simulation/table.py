"""Whole shoes played for any number of seats, a round at a time and as a table deals them.

Whether a hand draws again is a coin toss that a processor cannot predict. So these kernels do not
ask: they give one card to every lane in a list, and then shorten the list without branching.

`counter` is None where a job has none, and its code is then not compiled.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy import uint64
from numpy.typing import NDArray

from bjnb._game.cards import ACE
from bjnb._game.game import INSURANCE_WINS, NOTHING, ONE_MORE_CARD
from bjnb._simulation import LANES
from bjnb._simulation.graph import BY_CHANCE, BY_EARLY_COUNT, FIRST_FORK, TO_SPLIT, Graph
from bjnb._simulation.shoes import (
    LEAVING,
    WATCHING,
    Counter,
    Shoes,
    along,
    bin_chosen,
    count_in_round,
    line_of,
    random_fraction,
    shuffle,
    supply,
)
from bjnb._simulation.tally import SQUARES, Tally, add_outcome, add_sums
from bjnb._support.jit import Ints, as_int, inlined, inner_kernel, outer_kernel

LaneRound = Any  # One record of ROUND. Its fields are unsigned where they can be, to index faster.
ROUND = np.dtype(
    [
        ("start", np.uint32),  # The position in the shoe of the round's first card.
        ("at", np.uint32),  # That of the next card.
        ("node", np.uint32),  # The hand being played, in the graph; at last the dealer's ending.
        ("knows", np.uint32),  # The view of a split's next hand, as the graph numbers it.
        ("seats", np.uint8),  # How many get cards.
        ("up", np.uint8),  # The upcard's rank,
        ("hole", np.uint8),  # the hole card's, or 0 if there is none,
        ("opening", np.uint8),  # and what the graph makes of them.
        ("need", np.uint8),  # What the hands so far need the dealer to draw.
        ("pair", np.uint8),  # In a split: its rank,
        ("hands", np.uint8),  # the hands made,
        ("played", np.uint8),  # and the hands finished.
        ("insured", np.uint8),  # For a counter: whether the spots are insured,
        ("bin", np.int32),  # and where the round is tallied.
    ],
    align=True,
)


class Lanes(NamedTuple):
    """The working space for playing rounds."""

    rounds: NDArray[np.void]  # [lane] ROUND.
    endings: Ints  # [seat, hand, lane]. A split's hands stand between two of TO_SPLIT.
    playing: Ints  # Lists of lanes: those in the round,
    seated: Ints  # those with cards at a seat, and then those in its split,
    drawing: Ints  # those whose hand takes a card,
    forking: Ints  # and those whose hand is at a fork.


def new_lanes(graph: Graph) -> Lanes:
    """The working space for one table."""
    endings = np.empty((graph.players, graph.hand_limit.max() + 2, LANES), np.uint8)
    rounds = np.zeros(LANES, ROUND)
    rounds["seats"] = graph.players
    return Lanes(rounds, endings, *np.zeros((4, LANES), np.uint16))


class Blocks(NamedTuple):
    """How much to deal. A block is one shoe in each lane."""

    blocks: int
    cut_card: int
    rounds_a_shoe: int  # At most.
    stacked: int = 0  # As in `shuffle`.


@outer_kernel
def play_table(
    graph: Graph, shoes: Shoes, lanes: Lanes, tally: Tally, length: Blocks, counter: Counter | None
) -> None:
    """Play some blocks of shoes, adding to `tally`."""
    for _ in range(length.blocks):
        shuffle(shoes, length.stacked)
        playing = lanes.playing
        for lane in range(LANES):
            playing[lane], lanes.rounds[lane].at, lanes.rounds[lane].bin = lane, 0, WATCHING
        for _ in range(length.rounds_a_shoe):
            kept = 0
            for index in playing:
                playing[uint64(kept)] = index
                kept += _plays_on(shoes, index, lanes.rounds[index], length.cut_card, counter)
            if not kept:
                break
            playing = playing[:kept]
            _play_round(graph, shoes, lanes, playing, counter)
            tally_round(graph, lanes, tally, playing, counter)


@inner_kernel
def _play_round(
    graph: Graph, shoes: Shoes, lanes: Lanes, playing: Ints, counter: Counter | None
) -> None:
    """Play the round that begins at `at` in each lane of the list `playing`.

    That leaves the seats' endings in `lanes.endings`, the dealer's in `node`, and `at` at the
    next round's first card.
    """
    rounds = lanes.rounds
    for lane in playing:
        _open(graph, shoes, lane, rounds[lane], counter)
    for seat in range(graph.players):
        kind, endings, chosen = int(seat >= graph.others), lanes.endings[seat], playing
        if counter is not None and seat > graph.others:  # The first spot is always played.
            kept = 0
            for lane in playing:
                lanes.seated[uint64(kept)] = lane
                kept += seat < rounds[lane].seats
            chosen = lanes.seated[:kept]
        for lane in chosen:
            _take_seat(graph, shoes, lane, rounds[lane], seat, kind)
        _play_hands(graph, shoes, lanes, chosen, counter, graph.has_forks[kind])
        kept = 0
        for lane in chosen:
            lanes.seated[uint64(kept)] = lane
            kept += _end_hand(graph, endings, 0, lane, rounds[lane]) == TO_SPLIT
        for lane in lanes.seated[:kept]:
            _begin_split(rounds[lane])
        while kept:
            chosen, kept = lanes.seated[:kept], 0
            for lane in chosen:
                _begin_split_hand(graph, shoes, lane, rounds[lane], kind)
            _play_hands(graph, shoes, lanes, chosen, counter, graph.has_forks[kind])
            for lane in chosen:
                lanes.seated[uint64(kept)] = lane
                kept += _end_split_hand(graph, endings, lane, rounds[lane])
    for lane in playing:
        _turn_to_dealer(graph, rounds[lane])
    _play_hands(graph, shoes, lanes, playing, counter, np.bool_(False))


@inner_kernel
def _play_hands(
    graph: Graph, shoes: Shoes, lanes: Lanes, chosen: Ints, counter: Counter | None, forks: Any
) -> None:
    """Draw to each chosen lane's `node` until it is an ending, or TO_SPLIT.

    `forks` says whether the hand may come to any.
    """
    while len(chosen):
        if forks:
            kept = 0
            for lane in chosen:
                lanes.forking[uint64(kept)] = lane
                kept += lanes.rounds[lane].node >= FIRST_FORK
            for lane in lanes.forking[:kept]:
                _leave_forks(graph, shoes, lane, lanes.rounds[lane], counter)
        kept = 0
        for lane in chosen:
            lanes.drawing[uint64(kept)] = lane
            kept += lanes.rounds[lane].node > TO_SPLIT
        chosen = lanes.drawing[:kept]
        for lane in chosen:
            _draw(graph, shoes, lane, lanes.rounds[lane])


@inner_kernel
def play_split(
    graph: Graph, shoes: Shoes, lanes: Lanes, lane: Any, counter: Counter | None
) -> None:
    """Play the round in one lane whose only seat splits. Too few do at once for lists to pay."""
    now, kind = lanes.rounds[lane], int(graph.others == 0)
    _open(graph, shoes, lane, now, counter)
    now.pair, lanes.endings[0, 0, lane], more = shoes.cards[now.start, lane], TO_SPLIT, True
    _begin_split(now)
    while more:
        _begin_split_hand(graph, shoes, lane, now, kind)
        while now.node > TO_SPLIT:
            if now.node >= FIRST_FORK:
                _leave_forks(graph, shoes, lane, now, counter)
            else:
                _draw(graph, shoes, lane, now)
        more = _end_split_hand(graph, lanes.endings[0], lane, now)
    _turn_to_dealer(graph, now)
    while now.node > TO_SPLIT:
        _draw(graph, shoes, lane, now)


@inner_kernel
def tally_round(
    graph: Graph, lanes: Lanes, tally: Tally, playing: Ints, counter: Counter | None
) -> None:
    """Tally the rounds just played: a counter's spots together, or else each seat by itself."""
    for lane in playing:
        now, won, first_seat = lanes.rounds[lane], 0.0, uint64(0)
        if now.opening == graph.skipped:
            continue
        if counter is not None:
            first_seat = uint64(graph.others)
            won = now.insured * (now.seats - graph.others) * INSURANCE_WINS[now.node]
        dealer = now.node
        for seat in range(first_seat, now.seats):
            ending = lanes.endings[seat, 0, lane]
            if ending == TO_SPLIT:
                win = _split_win(graph, lanes.endings[seat], lane, dealer)
                if counter is None:
                    add_outcome(tally, win, 1)
            else:
                win = graph.wins[ending, dealer]
                if counter is None:
                    tally.unsplit[ending, dealer] += 1
            won += win
        if counter is None:
            add_sums(tally.sums, now.start * (len(tally.sums) > 1), lane, graph.players, won)
        else:
            add_sums(tally.sums, now.bin, lane, 1, won)[SQUARES] += won * won


# The steps of one lane's round, `now`.


@inlined
def _plays_on(
    shoes: Shoes, lane: Any, now: LaneRound, cut_card: int, counter: Counter | None
) -> Any:
    """Return whether the shoe has another round, and set the `seats` and `bin` of a counter's."""
    if counter is not None and now.at < cut_card:
        counted = int(along(line_of(counter.betting, now.at), shoes.running[-1, now.at, lane]))
        now.seats = counter.seats[uint64(counted)]
        now.bin = bin_chosen(counter.chosen, counted, now.bin)
    return (now.at < cut_card) & (now.bin != LEAVING)


@inlined
def _open(graph: Graph, shoes: Shoes, lane: Any, now: LaneRound, counter: Counter | None) -> None:
    """Deal a card to each seat, the upcard, a second card to each seat, and any hole card."""
    given = graph.given[0] >= 0
    start, at = now.at, now.at + (0 if given else 2 * now.seats + 1) + graph.deals_hole
    if at > shoes.dealt[0]:
        supply(shoes, as_int(lane), as_int(start), at)
    up = graph.given[0] if given else shoes.cards[uint64(start + now.seats), lane]
    hole = shoes.cards[uint64(at - 1), lane] if graph.deals_hole else graph.given[1]
    now.start, now.at, now.up, now.hole = start, at, up, hole
    now.opening, now.need = graph.opening[uint64(10 * up + hole)], NOTHING
    if counter is not None:
        count = count_in_round(counter, shoes, lane, now.start, at, now.hole)
        now.insured = (up == ACE) & (counter.insures[0] <= count) & (count < counter.insures[1])
        now.need = ONE_MORE_CARD * now.insured


@inlined
def _take_seat(graph: Graph, shoes: Shoes, lane: Any, now: LaneRound, seat: int, kind: int) -> None:
    """Set `node` to one seat's two cards, and `pair` to the first."""
    given, at = graph.given[0] >= 0, now.start + seat
    first = graph.given[2] if given else shoes.cards[uint64(at), lane]
    second = graph.given[3] if given else shoes.cards[uint64(at + now.seats + 1), lane]
    digits = uint64(100 * now.opening + 10 * first + second)
    now.node, now.pair = graph.dealt[uint64(kind), digits], first


@inlined
def _next_rank(shoes: Shoes, lane: Any, now: LaneRound) -> Any:
    """Take the round's next card."""
    at = now.at
    if at >= shoes.dealt[0]:
        supply(shoes, as_int(lane), as_int(now.start), at + 1)
    now.at = at + 1
    return shoes.cards[at, lane]


@inlined
def _draw(graph: Graph, shoes: Shoes, lane: Any, now: LaneRound) -> None:
    """Give the hand at `node` a card."""
    now.node = graph.moves[now.node, _next_rank(shoes, lane, now)]


@inner_kernel
def _leave_forks(
    graph: Graph, shoes: Shoes, lane: Any, now: LaneRound, counter: Counter | None
) -> None:
    """Move the hand on, by the count or by chance, until its node is no fork."""
    while now.node >= FIRST_FORK:
        fork = graph.forks[uint64(now.node - FIRST_FORK)]
        at = now.start + 2 * now.seats + 2 if fork.by == BY_EARLY_COUNT else now.at
        now.node = way_from(fork, shoes, lane, now.start, at, now.hole, counter)


@inlined
def way_from(
    fork: Any, shoes: Shoes, lane: Any, start: Any, at: Any, hole: Any, counter: Counter | None
) -> Any:
    """Where a fork leads, in a round that began at `start` and has come to position `at`."""
    if counter is not None and fork.by != BY_CHANCE:
        measure = count_in_round(counter, shoes, lane, start, at, hole)
    else:
        measure = random_fraction(shoes.streams)
    return fork.ways[uint64(measure >= fork.at)]


@inlined
def _end_hand(graph: Graph, endings: Ints, hand: Any, lane: Any, now: LaneRound) -> Any:
    """Note how one of a seat's hands ended, or that it splits, and return that node."""
    node = endings[hand, lane] = now.node
    now.need = max(now.need, graph.needs[now.opening, node])
    return node


@inlined
def _begin_split(now: LaneRound) -> None:
    """Make two hands of a pair."""
    now.hands, now.played, now.knows = 2, 0, 10 * now.opening + now.pair


@inlined
def _begin_split_hand(graph: Graph, shoes: Shoes, lane: Any, now: LaneRound, kind: int) -> None:
    """Give a split's next hand its second card, and set `node` to it."""
    second, may_resplit = _next_rank(shoes, lane, now), now.hands < graph.hand_limit[now.pair]
    nodes = graph.split[uint64(kind), now.knows]
    now.node = nodes[uint64(now.played > 0), uint64(may_resplit), second]
    now.knows = graph.views[now.knows, uint64(now.played < graph.remembers), second]


@inlined
def _end_split_hand(graph: Graph, endings: Ints, lane: Any, now: LaneRound) -> Any:
    """Note a split hand's ending or its resplit, and return whether any hand is left."""
    node = _end_hand(graph, endings, now.played + 1, lane, now)
    endings[now.played + 2, lane] = TO_SPLIT
    now.hands += node == TO_SPLIT
    now.played += node != TO_SPLIT
    return now.played < now.hands


@inlined
def _turn_to_dealer(graph: Graph, now: LaneRound) -> None:
    """Set `node` to the dealer's hand."""
    now.node = graph.dealer[100 * now.need + 10 * now.up + now.hole]


@inlined
def _split_win(graph: Graph, endings: Ints, lane: Any, dealer: Any) -> Any:
    """What a split wins. The sum carries its rounding errors, so its order cannot matter."""
    total, error, hand = 0.0, 0.0, 1
    while endings[hand, lane] != TO_SPLIT:
        win = graph.wins[endings[hand, lane], dealer]
        added = (total + win) - total
        error += (total - (total + win - added)) + (win - added)
        total, hand = total + win, hand + 1
    return total + error
