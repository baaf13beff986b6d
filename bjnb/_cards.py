"""Cards, hands and shoes as users give them.

A *card* is 1 (ace) to 10. Arrays are indexed by *rank*, which is the card less one.
"""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from bjnb._checks import brief, whole

Card = int | str
Cards = str | Iterable[Card]
ShoeLike = Iterable[int] | Mapping[Any, int]

ACE, TEN = 0, 9  # Ranks.
UPCARDS = (2, 3, 4, 5, 6, 7, 8, 9, 10, 1)  # In the order of a chart's columns.
DECK = (4, 4, 4, 4, 4, 4, 4, 4, 4, 16)
MOST_DECKS = 1000
MOST_CARDS = 52 * MOST_DECKS

_CARD_OF_TEXT = {str(n): n for n in range(1, 11)} | {"A": 1} | dict.fromkeys("TJQK", 10)
_A_CARD = "a card, 1 (ace) to 10 or one of A, T, J, Q, K"


def card_name(card: int) -> str:
    """How a card is written: A, 2, ..., 10."""
    return "A" if card == 1 else str(card)


def hand_name(cards: Iterable[int]) -> str:
    """How a hand is written: A,7."""
    return ",".join(map(card_name, cards))


def hand_against(cards: Iterable[int], upcard: int) -> str:
    """How a hand against an upcard is written: A,7 v 10."""
    return f"{hand_name(cards)} v {card_name(upcard)}"


def total_of(cards: Sequence[int]) -> tuple[int, bool]:
    """A hand's total, and whether it is soft (counts an ace as eleven)."""
    soft = 1 in cards and sum(cards) <= 11
    return sum(cards) + 10 * soft, soft


def as_card(card: object, name: str = "each card") -> int:
    """One card, from a number or text."""
    if not isinstance(card, str):
        return whole(name, card, 1, 10, _A_CARD)
    if (found := _CARD_OF_TEXT.get(card.strip().upper())) is None:
        raise ValueError(f"{name} must be {_A_CARD}, not {brief(card)}")
    return found


def as_cards(cards: object, name: str) -> tuple[int, ...]:
    """Any number of cards, from a sequence or from text such as "A7", "10,6" or "T-3-3"."""
    if isinstance(cards, str):
        return tuple(card for word in _words(cards) for card in _run_of_cards(word, cards, name))
    if isinstance(cards, bytes | Mapping) or not isinstance(cards, Iterable):
        raise TypeError(
            f'{name} must be cards, such as [10, 6] or "10,6" or "A7", not {brief(cards)}'
        )
    return tuple(as_card(card, f"each card in {name}") for card in at_most(cards, name))


def as_hand(cards: object) -> tuple[int, ...]:
    """A player's hand: two or more cards that have not bust."""
    hand = as_cards(cards, "the hand")
    if len(hand) < 2:
        raise ValueError(f'a hand is two or more cards, such as "10,6", not {brief(cards)}')
    if sum(hand) > 21:
        raise ValueError(f"the hand {brief(cards)} is bust: it totals {sum(hand)}, over 21")
    return hand


def as_counts(shoe: object) -> tuple[int, ...]:
    """Ten counts, ace first, from such a sequence or from a mapping of card to count."""
    if isinstance(shoe, Mapping):
        pairs = [(as_card(card, "each key of shoe"), count) for card, count in shoe.items()]
    elif isinstance(shoe, str | bytes | set | frozenset) or not isinstance(shoe, Iterable):
        raise TypeError(
            f"shoe must be ten counts, ace first, or a mapping of card to count, not {brief(shoe)}"
        )
    else:
        pairs = list(enumerate(at_most(shoe, "shoe"), 1))
        if len(pairs) != 10:
            raise ValueError(f"shoe must be ten counts, ace first; {brief(shoe)} has {len(pairs)}")
    counts = [0] * 10
    for card, count in pairs:  # A mapping may count jacks, queens and kings apart.
        counts[card - 1] += whole(f"the shoe's count of {card_name(card)}", count, 0, MOST_CARDS)
    if sum(counts) > MOST_CARDS:
        raise ValueError(f"a shoe holds at most {MOST_CARDS:,} cards, not {sum(counts):,}")
    return tuple(counts)


def without(counts: Sequence[int], cards: Sequence[int]) -> tuple[int, ...]:
    """The counts left when `cards` are taken out."""
    for card, count in enumerate(counts, 1):
        if cards.count(card) > count:
            raise ValueError(
                f"these cards need {cards.count(card)} of {card_name(card)}"
                f"{' (aces)' if card == 1 else ''}, but the shoe holds {count}"
            )
    return tuple(count - cards.count(card) for card, count in enumerate(counts, 1))


def _words(text: str) -> list[str]:
    """The pieces of text between separators."""
    return [word for word in re.split(r"[\s,;+/]+|(?<=\w)-(?=\w)|(?<=\s)-(?=\s)", text) if word]


def _run_of_cards(word: str, text: str, name: str) -> list[int]:
    """The cards in one word. Run together with others, an ace is A and never 1."""
    if word in map(str, range(11, 22)):
        raise ValueError(
            f'{name} {brief(text)} reads as a total; give the cards, such as "10,6" or "A7"'
        )
    if word != "1" and not re.fullmatch("(10|[2-9ATJQK])+", word.upper()):
        raise ValueError(f"{brief(word)} in {name} is not {_A_CARD}")
    return [_CARD_OF_TEXT[symbol] for symbol in re.findall("10|.", word.upper())]


def at_most(items: Iterable[object], name: str) -> list[object]:
    """The items as a list, refusing an endless supply."""
    found = [item for item, _ in zip(items, range(MOST_CARDS + 1), strict=False)]
    if len(found) > MOST_CARDS:
        raise ValueError(f"{name} has more than {MOST_CARDS:,} entries")
    return found
