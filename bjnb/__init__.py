"""Exact solvers and fast simulators for blackjack.

Edges and values are fractions of the initial bet, and a positive edge favours the house.

>>> import bjnb
>>> print(f"{bjnb.house_edge('6D S17 DAS LS'):.3%}")
0.333%
"""

from bjnb._analysis import (
    analyze_hand,
    audit,
    basic_strategy,
    cut_card_curve,
    dealer_outcomes,
    effects_of_removal,
    house_edge,
)
from bjnb._chart import Chart
from bjnb._rules import Action, Attention, Rules
from bjnb._simulate import simulate, simulate_cut_cards, simulate_hand

__all__ = [
    "Action",
    "Attention",
    "Chart",
    "Rules",
    "analyze_hand",
    "audit",
    "basic_strategy",
    "cut_card_curve",
    "dealer_outcomes",
    "effects_of_removal",
    "house_edge",
    "simulate",
    "simulate_cut_cards",
    "simulate_hand",
]
