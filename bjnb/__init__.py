"""Exact solvers and fast simulators for blackjack."""

from bjnb._chart import Chart
from bjnb._rules import Action, Attention, Rules

__all__ = ["Action", "Attention", "Chart", "Rules"]
