"""The picture of each result. Nothing is computed here."""

import functools

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator, PercentFormatter

from bjnb._cards import card_name, hand_against
from bjnb._results import ComputedCurve, DealerOutcomes, HandAnalysis, SimulatedCurve, Simulation
from bjnb._style import COLOURS, axes

_PLAIN, _MARKED = COLOURS[:2]


def plot(result: object, ax: Axes | None) -> Axes:
    """Draw a result on these axes or new ones."""
    with axes(ax) as ax:
        _draw(result, ax)
    return ax


@functools.singledispatch
def _draw(result: object, ax: Axes) -> None:
    """Draw one kind of result."""
    raise TypeError(f"{type(result).__name__} has no picture")


@_draw.register
def _dealer(result: DealerOutcomes, ax: Axes) -> None:
    """A bar for each ending."""
    chances = result._chances()
    bars = ax.bar(list(chances), list(chances.values()), color=[_PLAIN] * 6 + [_MARKED])
    ax.bar_label(bars, fmt="{:.1%}")
    ax.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    ax.xaxis.grid(False)
    title = f"Showing {card_name(result.upcard)}, the dealer busts {result.bust:.1%} of the time"
    ax.set(title=title, xlabel="the dealer's final hand", ylabel="chance", ymargin=0.12)


@_draw.register
def _hand(result: HandAnalysis, ax: Axes) -> None:
    """A bar for each action, the best on top."""
    ranked = sorted(result.values, key=result.values.__getitem__)
    colours = [_MARKED if action is result.best else _PLAIN for action in ranked]
    labels = [f"{action}  {result.values[action]:+.4f}" for action in ranked]
    ax.barh(labels, [result.values[action] for action in ranked], 0.6, color=colours)
    ax.axvline(0, color="black", linewidth=0.8)
    ax.yaxis.grid(False)
    hand = hand_against(result.cards, result.upcard)
    title = f"{hand}: {result.best}, by {result.margin:.4f}"
    ax.set(title=title, xlabel="value (initial bets)")


@_draw.register
def _outcomes(result: Simulation, ax: Axes) -> None:
    """The share of rounds with each net win, with two standard errors, on a log scale."""
    wins, counts = np.array(list(result.outcomes.items())).T
    shares = counts / result.rounds
    colours = [_MARKED if win < 0 else _PLAIN for win in wins]
    ax.bar(
        wins,
        shares,
        0.4,
        color=colours,
        yerr=2 * np.sqrt(shares * (1 - shares) / result.rounds),
        log=True,
    )
    ax.xaxis.set_major_locator(MaxNLocator(17, integer=True))
    ax.xaxis.grid(False)
    won, lost = shares[wins > 0].sum(), shares[wins < 0].sum()
    title = f"The player wins {won:.1%} of rounds and loses {lost:.1%}"
    ax.set(title=title, xlabel="net win of a round (initial bets)", ylabel="share of rounds")


@_draw.register
def _computed(result: ComputedCurve, ax: Axes) -> None:
    """The curve as a line."""
    marker = "." if len(result.cut_cards) <= 104 else ""
    ax.plot(result.cut_cards, 100 * result.house_edge, marker=marker, label="computed", zorder=3)
    _label_curve(result, ax)


@_draw.register
def _simulated(result: SimulatedCurve, ax: Axes) -> None:
    """The curve as a band of two standard errors either way."""
    low, high = (100 * (result.house_edge + n * result.stderr) for n in (-2, 2))
    label = "simulated, ± 2 standard errors"
    ax.fill_between(result.cut_cards, low, high, color=COLOURS[4], alpha=0.45, lw=0, label=label)
    _label_curve(result, ax)


def _label_curve(result: ComputedCurve | SimulatedCurve, ax: Axes) -> None:
    """The title, axis labels and legend of a cut-card curve."""
    rise = 100 * (result.house_edge.max() - result.house_edge[0])
    ax.set(
        title=f"A cut card adds up to {rise:.3f} points to the house edge",
        xlabel="cards in front of the cut card",
        ylabel="house edge (%)",
    )
    ax.legend()
