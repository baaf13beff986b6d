"""A table's rules, and what they allow."""

import dataclasses
import enum
import math
from typing import Any

from bjnb import _checks as checks
from bjnb._cards import ACE, DECK, MOST_CARDS, MOST_DECKS, TEN, Cards, as_cards, without

MOST_HANDS = 20
MOST_PLAYERS = 7

# Actions as kernels see them. Ties go to the lowest.
STAND, HIT, DOUBLE, SPLIT, SURRENDER = range(5)


class Action(enum.Enum):
    """What a player may do with a hand.

    >>> print(Action.DOUBLE)
    double
    """

    STAND = STAND
    HIT = HIT
    DOUBLE = DOUBLE
    SPLIT = SPLIT
    SURRENDER = SURRENDER

    def __str__(self) -> str:
        return self.name.lower()


class Attention(enum.IntEnum):
    """What a player looks at, besides the upcard, from basic strategy (1) upward.

    >>> Attention(4).name
    'HAND'
    """

    TOTAL = 1
    """The total, soft or hard, and whether the first two cards pair: basic strategy."""
    FIRST_CARDS = 2
    """The two cards for a hand's first decision; basic strategy after that."""
    FIRST_CARDS_AND_TOTAL = 3
    """The first two cards and the current total."""
    HAND = 4
    """Every card in the hand."""
    SPLIT_COUNT = 5
    """Also how many cards of the split rank lie in the other split hands."""
    SPLIT_CARDS = 6
    """Also the second cards of the first three earlier split hands."""


@dataclasses.dataclass(frozen=True, kw_only=True)
class Rules:
    """The rules of one table. `docs/rules.md` gives each in full.

    >>> Rules(decks=2, surrender="late").replace(decks=1).decks
    1
    """

    decks: float = 6
    """A whole number up to 1,000, or `math.inf` for independent draws."""
    blackjack_pays: float = 1.5
    """What a natural wins, in initial bets."""
    hit_soft17: bool = True
    """Whether the dealer hits soft 17."""
    peek: bool = True
    """If False there is no hole card, and a dealer natural takes doubled and split bets too."""
    surrender: str = "none"
    """One of "none", "late", "early" and "early10" (early, but never against an ace)."""
    double_on: str = "any"
    """One of "any", "9-11", "10-11" (hard totals) and "none"."""
    double_after_split: bool = True
    max_hands: float = 4
    """Hands that splitting may make: 1 (no split) to 20, or `math.inf`."""
    resplit_aces: bool = False
    hit_split_aces: bool = False
    double_split_aces: bool = False
    cut_card: int = 0
    """Cards in front of the cut card. 0 is a fresh shoe every round."""
    players: int = 1
    """Seats, 1 to 7, all on the same strategy."""

    def __post_init__(self) -> None:
        decks = checks.whole_or_infinite("decks", self.decks, 1, MOST_DECKS)
        cards = int(min(52 * decks, MOST_CARDS))
        checked = {
            "decks": decks,
            "blackjack_pays": checks.number("blackjack_pays", self.blackjack_pays, 0, 100),
            "surrender": checks.option(
                "surrender", self.surrender, ("none", "late", "early", "early10")
            ),
            "double_on": checks.option("double_on", self.double_on, tuple(_DOUBLE_TOTALS)),
            "max_hands": checks.whole_or_infinite("max_hands", self.max_hands, 1, MOST_HANDS),
            "cut_card": checks.whole(
                "cut_card", self.cut_card, 0, cards, f"a number of cards from 0 to {cards:,}"
            ),
            "players": checks.whole("players", self.players, 1, MOST_PLAYERS),
        }
        for field in dataclasses.fields(self):
            value = getattr(self, field.name)
            value = checks.flag(field.name, value) if field.type is bool else checked[field.name]
            object.__setattr__(self, field.name, value)

    @classmethod
    def parse(cls, text: str) -> "Rules":
        """The rules that shorthand describes. `docs/shorthand.md` has every token.

        What is not mentioned keeps its default, with a warning for the soft-17 rule and DAS.

        >>> Rules.parse("2D S17 DAS LS") == Rules(decks=2, hit_soft17=False, surrender="late")
        True
        """
        from bjnb._shorthand import parse_rules

        return parse_rules(text)

    def __str__(self) -> str:
        """Shorthand that parses back to these rules.

        >>> print(Rules(decks=8, peek=False, cut_card=312))
        8D H17 DAS ENHC 75%
        """
        from bjnb._shorthand import shorthand

        return shorthand(self)

    def replace(self, **changes: Any) -> "Rules":
        """These rules with some changed.

        >>> Rules().replace(hit_soft17=False).hit_soft17
        False
        """
        names = [field.name for field in dataclasses.fields(self)]
        for name in changes:
            if name not in names:
                raise TypeError(f"there is no rule {name!r}; the rules are {', '.join(names)}")
        return dataclasses.replace(self, **changes)

    def shoe(self, removed: Cards = ()) -> tuple[int, ...]:
        """The ten counts, ace first, of this table's shoe less the cards `removed`.

        >>> Rules(decks=1).shoe(removed="2 3 5 5 K")
        (4, 3, 3, 4, 2, 4, 4, 4, 4, 15)
        """
        if self.decks == math.inf:
            raise ValueError("infinite decks have no counts; give a whole number of decks")
        return without([int(self.decks) * count for count in DECK], as_cards(removed, "removed"))


def as_rules(rules: object) -> Rules:
    """The rules that a public function was given."""
    if isinstance(rules, str):
        return Rules.parse(rules)
    if not isinstance(rules, Rules):
        raise TypeError(f"rules must be a Rules or its shorthand, not {checks.brief(rules)}")
    return rules


# What the rules allow. Cards here are ranks, 0 (ace) to 9.

_DOUBLE_TOTALS = {"any": range(2, 21), "9-11": range(9, 12), "10-11": range(10, 12), "none": ()}


def first_actions(rules: Rules, upcard: int, first: int, second: int) -> list[int]:
    """The actions open to a seat's first two cards."""
    actions = [STAND, HIT]
    if _may_double(rules, first, second):
        actions.append(DOUBLE)
    if first == second and rules.max_hands > 1:
        actions.append(SPLIT)
    if rules.surrender == "late" or surrenders_early(rules, upcard):
        actions.append(SURRENDER)
    return actions


def actions_after_split(rules: Rules, pair: int, second: int) -> list[int]:
    """The actions, resplitting aside, open to a split hand of two cards."""
    actions = [STAND, HIT] if pair != ACE or rules.hit_split_aces else [STAND]
    doubles = rules.double_after_split and (pair != ACE or rules.double_split_aces)
    return [*actions, DOUBLE] if doubles and _may_double(rules, pair, second) else actions


def hand_limit(rules: Rules, pair: int) -> float:
    """How many hands splitting this pair may make."""
    return min(rules.max_hands, 2) if pair == ACE and not rules.resplit_aces else rules.max_hands


def surrenders_early(rules: Rules, upcard: int) -> bool:
    """Whether a surrender against this upcard saves half the bet from a dealer natural too."""
    return rules.surrender == "early" or (rules.surrender == "early10" and upcard != ACE)


def peeks_first(rules: Rules, upcard: int) -> bool:
    """Whether the dealer looks for a natural before the player makes any choice."""
    return rules.peek and not surrenders_early(rules, upcard)


def after_peek(rules: Rules, upcard: int, cards: int) -> bool:
    """Whether a player who holds this many cards knows that the dealer has no natural."""
    return peeks_first(rules, upcard) or (rules.peek and cards > 2)


def natural_hole(upcard: int) -> int:
    """The rank that makes this upcard a natural, or -1."""
    return {ACE: TEN, TEN: ACE}.get(upcard, -1)


def _may_double(rules: Rules, first: int, second: int) -> bool:
    """Whether `double_on` admits these two cards."""
    if ACE in (first, second):
        return rules.double_on == "any"
    return first + second + 2 in _DOUBLE_TOTALS[rules.double_on]
