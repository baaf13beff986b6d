"""A strategy written as a Python function, asked once in each situation and kept as a table."""

import contextlib
import dataclasses
import functools
import heapq
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np

from bjnb._game.cards import ACE
from bjnb._game.game import DEALT, ORIGINS, Game, Place, Stake, Start
from bjnb._game.hands import COUNTS, HANDS, NATURAL, SIZE, TWO_CARDS, cards_of, hand_of_cards
from bjnb._game.notation import ACTIONS, STAND, Action, as_action, hand_name, page_name, total_of
from bjnb._strategy.policy import Policy
from bjnb._support.checks import brief
from bjnb._support.jit import Ints
from bjnb._support.stored import Stored

UNASKED = 255

FIRST_PLACES = [(DEALT, hand) for hand in TWO_CARDS.ravel().tolist()]
_SIMPLICITY = (2 * SIZE + (COUNTS[:, ACE] > 0)).tolist()  # Few cards first, and then no ace.
_ACTIONS_OF_BITS = [
    tuple(action for action in Action if bits >> action.value & 1)
    for bits in range(1 << len(ACTIONS))
]


@dataclasses.dataclass(frozen=True)
class Situation(Stored):
    """What a strategy function is told."""

    cards: tuple[int, ...]
    """Sorted, with an ace as 1."""
    total: int
    soft: bool
    upcard: int
    allowed: tuple[Action, ...]
    after_split: bool
    stake: int = 1
    """The player's own units on the hand."""
    free: int = 0
    """The free units on it."""
    doubles: int = 0
    """How often it has been doubled."""
    hole_card: int | None = None
    """The dealer's second card, where that is seen."""

    def __str__(self) -> str:
        dealer = hand_name(filter(None, [self.upcard, self.hole_card]))
        page = page_name(self.doubles, self.stake, self.free)
        about = ", ".join(filter(None, [f"{'soft' if self.soft else 'hard'} {self.total}", page]))
        return f"{hand_name(self.cards)} v {dealer}{' after a split' * self.after_split} ({about})"


Function = Callable[[Situation], Action | str]


@dataclasses.dataclass(frozen=True, repr=False)
class Tabulated(Stored):
    """A function's answers. Equal answers make equal tables, whatever gave them.

    Pickles hold the table, so it names its own stakes, and hands must keep their numbers.
    """

    name: str = dataclasses.field(compare=False)
    answers: bytes
    """By [start, one of `stakes`, hand]: an action, or UNASKED."""
    stakes: tuple[tuple[int, ...], ...] = tuple((origin, 1, 0, 0) for origin in ORIGINS)
    """The fields of each Stake at which it could be asked."""

    def _against(self, shown: tuple[int, ...]) -> dict[Stake, Ints]:
        """The answers by hand against these ranks, or against their upcard if it saw no more."""
        table = np.frombuffer(self.answers, np.uint8).reshape(10, -1, len(self.stakes), HANDS)
        if table.shape[1] > 1 and len(shown) == 1:
            return {}
        rows = table[shown[0], shown[-1] % table.shape[1]]
        return {Stake(*stake): row for stake, row in zip(self.stakes, rows, strict=True)}

    def against(self, game: Game, start: Start) -> Ints:
        """The answers[stake, hand] against one start of the game for which it was asked."""
        rows, unasked = self._against(start.shown), np.full(HANDS, UNASKED, np.uint8)
        return np.array([rows.get(stake, unasked) for stake in game.stakes])

    def __call__(self, hand: Situation) -> Action:
        shown = tuple(card - 1 for card in (hand.upcard, hand.hole_card) if card)
        told = [hand.after_split, hand.stake, hand.free, hand.doubles]
        for (origin, *units), answers in self._against(shown).items():
            answer = answers[hand_of_cards(hand.cards)]
            same = [origin != DEALT, *units] == told
            if same and answer != UNASKED and Action(answer) in hand.allowed:
                return Action(answer)
        raise LookupError(f"{self.name} was not asked this; give the function itself")

    def to_dict(self) -> dict[str, Any]:
        """What a result's `to_dict` says of its strategy."""
        return {"function": self.name}

    def __repr__(self) -> str:
        return f"the function {self.name}"


def tabulate(
    function: Function,
    game: Game,
    needed: Callable[[Start], Iterable[Place]] = lambda start: FIRST_PLACES,
    wanted: Callable[[Start], Iterable[Place]] = lambda start: (),
) -> Tabulated:
    """Ask the function in every situation that its own play leads to, against each start.

    Play begins from any two cards, or from the places that are `needed` against a start. It
    is asked at those that are `wanted` too, but need have no answer there.
    """
    decides, answers = game.starts[0].play.decides, []
    kept = [stake for stake in range(len(game.stakes)) if stake in ORIGINS or decides[stake]]
    for start in game.starts:
        asking = _Asking(function, game, start)
        asking.follow(needed(start))
        for place in wanted(start):
            with contextlib.suppress(TypeError, ValueError):
                asking.follow([place])
        answers += [asking.answers[stake] for stake in kept]
    name = function.name if isinstance(function, Tabulated) else getattr(function, "__name__", None)
    stakes = tuple(tuple(game.stakes[stake]) for stake in kept)
    return Tabulated(str(name or type(function).__name__), b"".join(answers), stakes)


def places_of(game: Game, start: Start, policy: Policy) -> list[Place]:
    """Everywhere that a policy with one plan can come to a decision."""
    found, waiting = set(), list(FIRST_PLACES)
    while waiting:
        if (place := waiting.pop()) not in found:
            found.add(place)
            waiting += game.places_after(start, *place, policy.plans[0][place])
    return sorted(found)


class _Asking:
    """One function's answers against one start, as they are gathered."""

    def __init__(self, function: Function, game: Game, start: Start) -> None:
        self.answers = [bytearray([UNASKED]) * HANDS for _ in game.stakes]
        self._function, self._game, self._start = function, game, start
        self._open = np.packbits(start.play.is_open, axis=2, bitorder="little")[..., 0]
        self._shown: list[Any] = [*(rank + 1 for rank in start.shown), None]
        self._told = [(origin != DEALT, *units) for origin, *units in game.stakes]
        self._answer = functools.cache(self._ask)  # Hands of two origins may look the same.

    def follow(self, places: Iterable[Place]) -> None:
        """Ask here and wherever the answers lead, simplest first, so that a fault shows plainly."""
        waiting = sorted((stake, _SIMPLICITY[hand], hand) for stake, hand in places)
        is_over = self._start.hand == NATURAL
        while waiting:
            stake, _, hand = heapq.heappop(waiting)
            if self.answers[stake][hand] == UNASKED:
                bits = self._open.item(stake, hand)
                no_choice = is_over or bits == 1 << STAND or (stake, hand) == (DEALT, NATURAL)
                action = STAND if no_choice else self._answer(hand, bits, self._told[stake])
                self.answers[stake][hand] = action
                for onward, child in self._game.places_after(self._start, stake, hand, action):
                    if self.answers[onward][child] == UNASKED:
                        heapq.heappush(waiting, (onward, _SIMPLICITY[child], child))

    def _ask(self, hand: int, bits: int, stake: tuple[bool, int, int, int]) -> int:
        """The function's answer in one situation, checked. `bits` are the open actions."""
        cards, allowed, (upcard, hole) = cards_of(hand), _ACTIONS_OF_BITS[bits], self._shown[:2]
        told = *total_of(cards), upcard, allowed, *stake, hole
        situation = Situation(cards, *told)
        try:
            answer = self._function(situation)
        except Exception as error:
            raise ValueError(
                f"the strategy raised {type(error).__name__} for {situation}: {error}"
            ) from error
        try:
            action = as_action(answer)
        except (TypeError, ValueError) as error:
            raise type(error)(f"the strategy's answer for {situation} is wrong: {error}") from None
        if not bits >> action.value & 1:
            raise ValueError(
                f"the strategy answered {brief(str(action))} for {situation}, where the rules"
                f" allow only {', '.join(map(str, allowed))}"
            )
        return int(action.value)
