"""A simulator as one would first write it with numba: shuffle a shoe, then branch through play.

It plays H17, DAS, late surrender and splits to four hands, aces once.
"""

import numba
import numpy as np

import bjnb

CODES = {"S": 0, "H": 1, "Ds": 2, "Dh": 3, "Rs": 4, "Rh": 5, "P": 6, "Rp": 7}


def house_edge(rules: bjnb.Rules, rounds: int, seed: int) -> float:
    """The edge over at least this many rounds of basic strategy, dealt to the rules' cut card."""
    chart, codes = bjnb.basic_strategy(rules), np.zeros((3, 22, 11), np.int64)
    for section, cells in enumerate([chart.hard, chart.soft, chart.pairs]):
        for (row, upcard), code in cells.items():
            codes[section, row, upcard] = CODES[code]
    shoe = np.repeat(np.arange(1, 11), rules.shoe())
    return _deal(shoe, rules.cut_card, codes, rounds, np.random.default_rng(seed))


@numba.njit
def _deal(
    shoe: np.ndarray, cut_card: int, codes: np.ndarray, rounds: int, rng: np.random.Generator
) -> float:
    """Shuffle and play shoe after shoe."""
    won, played, hands = 0.0, 0, np.zeros((4, 2), np.int64)
    while played < rounds:
        for i in range(len(shoe) - 1):
            j = i + int(rng.random() * (len(shoe) - i))
            shoe[i], shoe[j] = shoe[j], shoe[i]
        at = 0
        while at < cut_card:
            win, at = _round(shoe, at, codes, hands)
            won, played = won + win, played + 1
    return -won / played


@numba.njit(inline="always")
def _total(points: int, ace: bool) -> int:
    """A hand's total."""
    return points + 10 if ace and points <= 11 else points


@numba.njit(inline="always")
def _round(shoe: np.ndarray, at: int, codes: np.ndarray, hands: np.ndarray) -> tuple[float, int]:
    """One round's win, and the position after it. A shoe that runs out is read again."""
    first, up, second, hole = shoe[at], shoe[at + 1], shoe[at + 2], shoe[at + 3]
    at += 4
    total, dealer = (
        _total(first + second, min(first, second) == 1),
        _total(up + hole, min(up, hole) == 1),
    )
    if total == 21 or dealer == 21:
        return (-1.0 if total < 21 else 0.0 if dealer == 21 else 1.5), at
    code = (
        codes[2, first, up] if first == second else codes[int(total != first + second), total, up]
    )
    if code in (4, 5, 7):
        return -0.5, at

    splits, made, done, live = code == 6, 1 + (code == 6), 0, False
    while done < made:
        if splits:
            second, at = shoe[at % len(shoe)], at + 1
            if second == first != 1 and made < 4:
                made += 1
                continue
        points, ace, cards, bet = first + second, min(first, second) == 1, 2, 1
        while points <= 21 and bet == 1 and not (splits and first == 1):
            if splits or cards > 2:
                code = codes[int(ace and points <= 11), _total(points, ace), up]
            if cards == 2 and code in (2, 3):
                bet = 2
            elif code % 2 == 0:
                break
            card, at = shoe[at % len(shoe)], at + 1
            points, ace, cards = points + card, ace or card == 1, cards + 1
        hands[done, 0], hands[done, 1] = _total(points, ace), bet
        done, live = done + 1, live or points <= 21

    points, ace = up + hole, min(up, hole) == 1
    while live and (_total(points, ace) < 17 or (ace and points == 7)):
        card, at = shoe[at % len(shoe)], at + 1
        points, ace = points + card, ace or card == 1
    dealer, win = _total(points, ace) if points <= 21 else 0, 0
    for i in range(done):
        win += hands[i, 1] * (-1 if hands[i, 0] > 21 else np.sign(hands[i, 0] - dealer))
    return float(win), at
