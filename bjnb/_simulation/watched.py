"""Rounds dealt one at a time in plain Python, keeping every card and every decision."""

import random
from collections.abc import Callable, Iterator
from typing import NamedTuple

from bjnb._game.game import (
    DEALER_BUST,
    DEALER_NATURAL,
    DEALT,
    NO_CARD,
    ONE_MORE_CARD,
    WHOLE_HAND,
    Game,
    Shoe,
    Start,
)
from bjnb._game.hands import BUST, CHILD, NATURAL, hand_of
from bjnb._game.notation import SPLIT, STAND
from bjnb._strategy.policy import Draw, Moves, Policies, Policy, View

Choices = list[tuple[tuple[int, ...], int]]  # The ranks that a hand held, and its action.


class Finished(NamedTuple):
    """A hand that has been played out."""

    ranks: list[int]
    choices: Choices
    stake: int
    ending: int


class Dealt(NamedTuple):
    """One round. Ranks are in the order in which they came, and every hand's ending is sure."""

    ranks: list[int]
    dealer: list[int]
    dealer_ending: int
    hands: list[tuple[int, Finished]]  # Each with its seat, from 1.


def watched_rounds(game: Game, policies: Policies, seed: int) -> Iterator[tuple[bool, Dealt]]:
    """Endless rounds, each with whether it is the first from its shoe."""
    moves, generator = Moves(game), random.Random(seed)
    while True:
        pile = Pile(game.shoe, generator)
        while not pile.dealt or (game.shoe.step and pile.dealt < game.cut_card):
            yield not pile.dealt, _deal_round(moves, policies, pile, generator)
            pile.discard()


class Pile:
    """A shuffled shoe and its discards. Picking each card at random is the same as a shuffle."""

    def __init__(self, shoe: Shoe, generator: random.Random) -> None:
        self.dealt = 0
        self._full, self._generator = shoe, generator
        self._left, self._discards = list(shoe.counts), [0] * 10

    def draw(self) -> int:
        """The next rank: from the shoe, or else its discards, or else as from a full shoe."""
        self.dealt += 1
        for counts in (self._left, self._discards):
            if any(counts):
                (rank,) = self._generator.choices(range(10), counts)
                counts[rank] -= self._full.step
                return rank
        return self._generator.choices(range(10), self._full.counts)[0]

    def discard(self) -> None:
        """Clear the table."""
        self._discards = [n - left for n, left in zip(self._full.counts, self._left, strict=True)]


def _deal_round(moves: Moves, policies: Policies, pile: Pile, suits: random.Random) -> Dealt:
    """One round, with its cards in a real table's order."""
    game, order = moves.game, list[int]()

    def draw() -> int:
        order.append(pile.draw())
        return order[-1]

    firsts, dealer = [draw() for _ in range(game.players)], [draw()]
    seats = [[first, draw()] for first in firsts]
    dealer += [draw()] if game.hole_card else []
    start = game.start_of(tuple(dealer if game.sees_hole_card else dealer[:1]))
    node = moves.dealer(hand_of(dealer))
    player = _Player(game, start, policies[start], draw)
    play = player.at_a_peek if start.peeks and node == DEALER_NATURAL else player.play
    finished = [(seat, hand) for seat, ranks in enumerate(seats, 1) for hand in play(ranks)]

    need = max(start.needs[hand.ending] for _, hand in finished)
    while isinstance(node, Draw) and need >= (WHOLE_HAND if dealer[1:] else ONE_MORE_CARD):
        dealer.append(draw())
        node = node.after[dealer[-1]]
    hands = [(seat, _made_sure(hand, game, suits)) for seat, hand in finished]
    return Dealt(order, dealer, DEALER_BUST if isinstance(node, Draw) else node, hands)


def _made_sure(hand: Finished, game: Game, suits: random.Random) -> Finished:
    """No suits are dealt. Where they count, the hand's ending is left to chance."""
    chances = game.paid_as[hand.ending].tolist()
    if hand.ending < len(chances):
        return hand
    return hand._replace(ending=suits.choices(range(len(chances)), chances)[0])


class _Player(NamedTuple):
    """Plays seats against one start."""

    game: Game
    start: Start
    policy: Policy
    draw: Callable[[], int]

    def at_a_peek(self, ranks: list[int]) -> list[Finished]:
        """A seat when the peek finds a natural. Its choice is kept only if it came in time."""
        endings, action = self.start.at_a_peek[hand_of(ranks)], self.policy.first.item(*ranks)
        wins = self.game.wins[endings, DEALER_NATURAL]
        choices = [(tuple(ranks), action)] if wins[action] != wins[STAND] else []
        return [Finished(ranks, choices, DEALT, endings.item(action))]

    def play(self, ranks: list[int]) -> list[Finished]:
        """A seat's hands. Each of a split is played out before the next gets its second card."""
        if self.policy.first.item(*ranks) != SPLIT:
            return [self._finish(ranks, DEALT, [])]
        pair, split, hands = ranks[0], (tuple(ranks), SPLIT), list[Finished]()
        made, choices = 2, [split]
        while len(hands) < made:
            second = self.draw()
            if second == pair and made < self.game.hand_limit[pair]:
                made += 1
                choices.append(split)
                continue
            seconds = [hand.ranks[1] for hand in hands]
            seen = sorted(rank for rank in seconds[: self.policy.remembers] if rank != pair)
            view = View(pair, made - 2 + seconds.count(pair), tuple(seen))
            stake = self.game.split_stakes[pair][bool(hands)]
            hands.append(self._finish([pair, second], stake, choices, view))
            choices = []
        return hands

    def _finish(
        self, ranks: list[int], stake: int, choices: Choices, view: View | None = None
    ) -> Finished:
        """Follow the policy to the hand's ending. A natural that stands has decided nothing."""
        play, plan, hand = self.start.play, self.policy.plan(*ranks), hand_of(ranks)
        informed = {stake: self.policy.informed.get(view, plan[stake])} if view else {}
        while hand != BUST:
            action = informed.get(stake, plan[stake]).item(hand)
            has_choice = play.is_open[stake, hand].sum() > 1
            if has_choice and (stake, hand, action) != (DEALT, NATURAL, STAND):
                choices.append((tuple(ranks), action))
            if (onward := play.onward.item(stake, hand, action)) == NO_CARD:
                return Finished(ranks, choices, stake, play.ending.item(stake, hand, action))
            ranks.append(self.draw())
            stake, hand = onward, CHILD.item(hand, ranks[-1])
        return Finished(ranks, choices, stake, play.ending.item(stake, BUST, STAND))
