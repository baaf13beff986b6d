"""A simulation packed into arrays, and one chunk of it played."""

import dataclasses
import functools
import itertools
import math
import pickle
import zlib
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from bjnb._hands import HANDS, dealer_draws, hand_of
from bjnb._jit import Flags, Ints
from bjnb._policy import Policies, against_a_peek
from bjnb._rules import SPLIT, Rules, after_peek, hand_limit, natural_hole
from bjnb._shoe import Shoe
from bjnb._simulation import kernels
from bjnb._simulation.kernels import LANES, STREAMS, Game, Shoes, Tally
from bjnb._simulation.table import round_table

_NO_CUT = 0xFFFF
_NO_TABLE = np.zeros(0, np.uint16)
_INFINITE_ROUNDS = 100  # Rounds that one lane of an infinite shoe deals in a block.
_BATCHES_BY_START = 64
_PLAIN_CHUNK = 2_000_000


class Job(NamedTuple):
    """Everything that a chunk needs but its seed and length."""

    game: Game
    table: Ints
    shoe: Shoe
    cut_card: int
    rounds_a_shoe: int  # At most.
    chunk_rounds: int  # How many counted rounds take well under half a second.
    by_start: bool = False  # Whether rounds are summed by the card at which they begin.


class Counts(NamedTuple):
    """What chunks have found, in whole numbers that add exactly."""

    outcomes: Ints  # As in the kernels.
    moments: Ints  # From `kernels.moments`.
    batches: int


def rounds_job(rules: Rules, shoe: Shoe, policies: Policies, by_start: bool = False) -> Job:
    """Whole rounds, to the cut card or from a fresh shoe."""
    game = _game(rules, policies)
    table = round_table(rules, policies) if rules.players == 1 else _NO_TABLE
    chunk = _PLAIN_CHUNK * (3 if len(table) else 1)
    if rules.cut_card and shoe.step:  # No round takes fewer than three cards.
        return Job(game, table, shoe, rules.cut_card, rules.cut_card // 3 + 1, chunk, by_start)
    rounds = _sure_rounds(shoe, rules.players, rules.max_hands)
    return Job(game, table, shoe, _NO_CUT, rounds, chunk)


def hand_job(
    rules: Rules, shoe: Shoe, policies: Policies, ranks: Sequence[int], action: int
) -> Job:
    """One hand against the one upcard in `policies`, over and over. `shoe` lacks those cards."""
    ((upcard, policy),) = policies.items()
    forced = dataclasses.replace(policy, first=np.full((10, 10), action))
    game = _game(rules, {upcard: forced})._replace(
        players=1,
        given=(hand_of(ranks), ranks[0], ranks[1], upcard),
        skips_peeked=after_peek(rules, upcard, len(ranks)),
    )
    hands = rules.max_hands if action == SPLIT else 1
    hole = natural_hole(upcard)
    counted = 1 - shoe.chance([hole]) if hole >= 0 and game.skips_peeked else 1
    chunk = max(int(_PLAIN_CHUNK * counted / 2), 1)
    return Job(game, _NO_TABLE, shoe, _NO_CUT, _sure_rounds(shoe, 1, hands), chunk)


def _sure_rounds(shoe: Shoe, players: int, hands: float) -> int:
    """How many rounds a shoe is sure to last, or 1. Each of them is as good as a fresh deal."""
    if not shoe.step:
        return _INFINITE_ROUNDS
    most_points = 31 * players * min(hands, kernels.MOST_SPLIT) + 26
    return min(max(int(shoe.points // most_points), 1), _INFINITE_ROUNDS)


def _game(rules: Rules, policies: Policies) -> Game:
    """Rules and policies as the kernels read them."""
    plans: dict[bytes, int] = {}

    def plan_of(hits: Flags) -> int:
        return plans.setdefault(hits.tobytes() + b"\0", len(plans))  # A bust hand never hits.

    plan_of(dealer_draws(rules.hit_soft17))
    remembers = max(policy.remembers for policy in policies.values())
    extras = 2 + max((v.extra for p in policies.values() for v in p.informed), default=-1)
    first, peeked = np.zeros((10, 10, 10), np.uint8), np.zeros((10, 10, 10), np.int8)
    plan, view = (
        np.zeros((10, 10, 10), np.uint32),
        np.zeros((10, 10, extras, 11**remembers), np.uint32),
    )
    split_action: list[Ints] = []
    split_plan: list[Ints] = []
    for upcard, policy in policies.items():
        first[upcard], peeked[upcard] = policy.first, 2 * against_a_peek(policy, rules, upcard)
        plan[upcard] = np.array([plan_of(hits) for hits in policy.hits])[policy.plan]
        view[upcard] = len(split_action) + np.arange(10)[:, None, None]
        split_action.extend(policy.after_split)
        split_plan.extend(plan[upcard])
        for (pair, extra, seen), play in policy.informed.items():
            for order in itertools.permutations(seen):
                digits = functools.reduce(lambda code, rank: 11 * code + rank + 1, order, 0)
                view[upcard, pair, extra, digits] = len(split_action)
            split_action.append(play.actions)
            split_plan.append(np.full(10, plan_of(play.hits)))
    return Game(
        first=first,
        against_a_peek=peeked,
        plan=plan,
        hits=np.frombuffer(b"".join(plans), bool).reshape(-1, HANDS + 1).copy(),
        views=view,
        split_action=np.array(split_action, np.uint8),
        split_plan=np.array(split_plan, np.uint32),
        hand_limit=np.array(
            [int(min(hand_limit(rules, r), kernels.MOST_SPLIT)) for r in range(10)]
        ),
        remembers=remembers,
        players=rules.players,
        peek=rules.peek,
        late_surrender=rules.surrender == "late",
        given=(-1, 0, 0, 0),
        skips_peeked=False,
    )


def new_shoes(job: Job, seed: int, chunk: int) -> Shoes:
    """The working space for one chunk, with random streams that belong to it alone."""
    words = np.random.SeedSequence(seed, spawn_key=(chunk,)).generate_state(3 * STREAMS, np.uint64)
    players = job.game.players
    rounds = job.rounds_a_shoe if not job.shoe.step else 1
    rows = min(
        job.shoe.size + rounds * players * kernels.LONGEST_SEAT,
        0x10000 + players * kernels.LONGEST_SEAT,
    )
    return Shoes(
        below=np.cumsum(job.shoe.counts, dtype=np.int64),
        step=job.shoe.step,
        cut_card=job.cut_card,
        rounds=job.rounds_a_shoe,
        streams=np.concatenate([words, np.ones(STREAMS, np.uint64)]),
        picks=np.zeros(2 * STREAMS, np.uint64),
        cards=np.zeros((rows, LANES), np.uint8),
        dealt=np.zeros(1, np.int64),
        lanes=np.zeros(kernels.REGISTERS, np.uint16),
        chosen=np.zeros(LANES + 1, np.uint16),
        hands=np.zeros((3, players * kernels.MOST_SPLIT), np.int64),
    )


def new_tally(job: Job) -> Tally:
    """Nothing won yet."""
    shape = (job.cut_card, _BATCHES_BY_START) if job.by_start else (1, LANES)
    return Tally(np.zeros(kernels.WON_NATURAL + 1, np.int64), np.zeros((*shape, 3), np.int32))


def play_chunk(job: Job | bytes, seed: int, chunk: int, blocks: int, rounds: int) -> Counts:
    """Play `blocks` blocks of LANES shoes, and more until `rounds` rounds are counted."""
    if isinstance(job, bytes):
        job = _unpacked(job)
    shoes, tally, done = new_shoes(job, seed, chunk), new_tally(job), 0
    while blocks > 0:
        kernels.play(job.game, job.table, shoes, tally, blocks, 0)
        done, played = done + blocks, int(tally.outcomes.sum())
        blocks = math.ceil((rounds - played) * done / max(played, 1))
    return Counts(tally.outcomes, kernels.moments(tally.sums), tally.sums.shape[1])


def packed(job: Job) -> bytes:
    """A job made small, to send with every chunk to another process."""
    return zlib.compress(pickle.dumps(job), 1)


@functools.lru_cache(maxsize=2)
def _unpacked(payload: bytes) -> Job:
    """The job that `packed` made."""
    job: Job = pickle.loads(zlib.decompress(payload))
    return job
