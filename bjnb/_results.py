"""The records that the public functions return. Edges and values are fractions of the bet."""

import dataclasses
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from bjnb._cards import card_name, hand_against
from bjnb._chart import Cell, Chart, cell_name
from bjnb._jit import Floats, Ints
from bjnb._rules import Action, Attention, Rules
from bjnb._table import Table

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_CURVE_ROWS = 12


@dataclasses.dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class Record:
    """A result that knows its rules, and shows as a table."""

    rules: Rules

    def _table(self) -> Table:
        raise NotImplementedError

    def __repr__(self) -> str:
        return repr(self._table())

    def _repr_html_(self) -> str:
        return self._table()._repr_html_()

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and all(
            np.array_equal(mine, theirs) if isinstance(mine, np.ndarray) else mine == theirs
            for mine, theirs in zip(vars(self).values(), vars(other).values(), strict=True)
        )

    def __hash__(self) -> int:
        return hash(self.rules)


class Plotted:
    """A result with a natural picture."""

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """Draw the result on `ax`, or on a new figure, and return the axes."""
        from bjnb._plots import plot

        return plot(self, ax)


@dataclasses.dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class Played(Record):
    """A result that depends on a strategy."""

    strategy: Attention | Chart

    def _setting(self, shoe: tuple[int, ...] | None = None) -> str:
        """The rules, any shoe of its own and the strategy, in words."""
        level = self.strategy
        play = "a chart" if isinstance(level, Chart) else f"attention level {level.value}"
        return f"{_table_name(self.rules, shoe)}, {play}"


@dataclasses.dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class DealerOutcomes(Record, Plotted):
    """The chance of each way that the dealer's hand can end."""

    upcard: int
    shoe: tuple[int, ...] | None
    totals: dict[int, float]
    """17 to 21. A natural does not count as 21."""
    bust: float
    natural: float

    def after_peek(self) -> "DealerOutcomes":
        """The same chances, given that the dealer has no natural."""
        rest = 1 - self.natural
        if not rest:
            raise ValueError("the dealer is sure to have a natural: no other hole card is left")
        totals = {total: chance / rest for total, chance in self.totals.items()}
        return dataclasses.replace(self, totals=totals, bust=self.bust / rest, natural=0.0)

    def _chances(self) -> dict[str, float]:
        """All seven, by name."""
        totals = {str(total): chance for total, chance in self.totals.items()}
        return totals | {"natural": self.natural, "bust": self.bust}

    def _table(self) -> Table:
        title = f"Dealer showing {card_name(self.upcard)} ({_table_name(self.rules, self.shoe)})"
        chances = self._chances()
        return Table(chances, [[f"{chance:.2%}" for chance in chances.values()]], title)


@dataclasses.dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class HandAnalysis(Played, Plotted):
    """The exact value of each action open to a hand."""

    cards: tuple[int, ...]
    upcard: int
    shoe: tuple[int, ...] | None
    values: dict[Action, float]
    best: Action

    @property
    def margin(self) -> float:
        """How much more the best action is worth than the next best."""
        *_, runner_up, top = sorted(self.values.values())
        return top - runner_up

    def _table(self) -> Table:
        top = self.values[self.best]
        rows = [
            (action, _signed(value), "" if action is self.best else f"{abs(top - value):.6f}")
            for action, value in sorted(
                self.values.items(), key=lambda item: (item[0] is not self.best, -item[1])
            )
        ]
        title = f"{hand_against(self.cards, self.upcard)}: {self.best} ({self._setting(self.shoe)})"
        return Table(["action", "value", "behind by"], rows, title)


class Departure(NamedTuple):
    """A cell where a chart plays otherwise than basic strategy, and the edge that alone adds."""

    cell: Cell
    """Section ("hard", "soft" or "pairs"), row and upcard."""
    played: str
    best: str
    cost: float


@dataclasses.dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class Audit(Played):
    """What a chart gives away against basic strategy."""

    cost: float
    departures: tuple[Departure, ...]
    """Dearest first. Departures interact, so their costs add up to `cost` only roughly."""

    def _table(self) -> Table:
        rows = [
            (cell_name(cell), played, best, f"{100 * cost:.4f}")
            for cell, played, best, cost in self.departures
        ]
        title = f"The chart adds {100 * self.cost:.4f} points to the house edge ({self.rules})"
        return Table(["cell", "played", "best", "cost, points"], rows, title)


@dataclasses.dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class Simulation(Played, Plotted):
    """What dealing many rounds found. Each seat's round counts as one."""

    house_edge: float
    stderr: float
    std: float
    """The standard deviation of one round's net win."""
    rounds: int
    seed: int
    outcomes: dict[float, int]
    """How many rounds ended in each net win."""

    def _table(self) -> Table:
        row = f"{self.house_edge:.4%}", f"{self.stderr:.4%}", f"{self.std:.4f}", f"{self.rounds:,}"
        headings = ["house edge", "standard error", "deviation per round", "rounds", "seed"]
        return Table(headings, [[*row, self.seed]], f"Simulated: {self._setting()}")


@dataclasses.dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class HandSimulation(Played):
    """What playing one hand many times found."""

    cards: tuple[int, ...]
    upcard: int
    action: Action
    shoe: tuple[int, ...] | None
    value: float
    stderr: float
    rounds: int
    seed: int

    def _table(self) -> Table:
        row = _signed(self.value), f"{self.stderr:.6f}", f"{self.rounds:,}", self.seed
        hand = f"{hand_against(self.cards, self.upcard)}, {self.action}"
        title = f"Simulated: {hand} ({self._setting(self.shoe)})"
        return Table(["value", "standard error", "rounds", "seed"], [row], title)


@dataclasses.dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class Curve(Played, Plotted):
    """The house edge at each position of the cut card."""

    cut_cards: Ints
    """1, 2, 3, ..."""
    house_edge: Floats

    def __post_init__(self) -> None:
        for value in vars(self).values():
            if isinstance(value, np.ndarray):
                value.flags.writeable = False

    def _sample(self, errors: Floats, heading: str, title: str) -> Table:
        """A few evenly spaced rows of the curve."""
        shown = np.unique(np.linspace(0, len(errors) - 1, _CURVE_ROWS).round().astype(int))
        rows = [(i + 1, f"{self.house_edge[i]:.4%}", f"{errors[i]:.4%}") for i in shown]
        title = f"{title}, {len(shown)} of {len(errors)} positions: {self._setting()}"
        return Table(["cut card", "house edge", heading], rows, title)


@dataclasses.dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class ComputedCurve(Curve):
    """The curve as computed, as far as it can be trusted."""

    error: Floats
    """An estimate of each edge's numerical error."""
    round_lengths: dict[int, float]
    """The chance that a round uses each number of cards, were they drawn independently."""

    def _table(self) -> Table:
        return self._sample(self.error, "error", "Computed")


@dataclasses.dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class SimulatedCurve(Curve):
    """The curve as simulated, to the last card."""

    stderr: Floats
    shoes: int
    seed: int

    def _table(self) -> Table:
        return self._sample(self.stderr, "standard error", f"{self.shoes:,} shoes simulated")


def _table_name(rules: Rules, shoe: tuple[int, ...] | None) -> str:
    """The rules, and any shoe that replaces their decks."""
    return f"{rules}, shoe of {sum(shoe)} cards" if shoe else str(rules)


def _signed(value: float) -> str:
    """A value to six places, with no sign on a zero that rounding left negative."""
    return f"{round(value, 6) + 0.0:+.6f}"
