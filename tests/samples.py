"""Random rules and charts for property tests."""

import math

from bjnb import Chart, Rules

LETTER = dict(zip(["STAND", "HIT", "DOUBLE", "SPLIT", "SURRENDER"], "SHDPR", strict=True))


def random_rules(random, **fixed):
    choices = {
        "decks": [1, 2, 6, 8, math.inf],
        "blackjack_pays": [1, 1.2, 1.5, 2],
        "surrender": ["none", "late", "early", "early10"],
        "double_on": ["any", "any", "9-11", "10-11", "none"],
        "max_hands": [1, 2, 3, 4, 4, 6, math.inf],
    }
    flags = ["hit_soft17", "peek", "double_after_split"]
    flags += ["resplit_aces", "hit_split_aces", "double_split_aces"]
    choices |= {flag: [False, True] for flag in flags}
    return Rules(**{rule: random.choice(values) for rule, values in choices.items()} | fixed)


def random_chart(random, highest_draw=21):
    """Any code in any cell, with many splits. Hard totals above `highest_draw` take no card."""
    codes = ["H", "H", "S", "S", "Dh", "Ds", "Rh", "Rs"]
    upcards = range(1, 11)
    return Chart(
        hard={
            (total, up): random.choice(codes if total <= highest_draw else ["S", "Rs"])
            for total in range(4, 22)
            for up in upcards
        },
        soft={(total, up): random.choice(codes) for total in range(12, 22) for up in upcards},
        pairs={
            (card, up): random.choice([*codes, *["P"] * 8, "Rp", "Pd", "Ph", "Ps"])
            for card in upcards
            for up in upcards
        },
    )


def by_letter(analysis):
    return {LETTER[action.name]: value for action, value in analysis.values.items()}
