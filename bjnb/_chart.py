"""A strategy chart: one code for each row and upcard."""

import dataclasses
import os
from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING

from bjnb._cards import UPCARDS, Card, as_card, card_name, hand_name
from bjnb._checks import brief, whole
from bjnb._rules import Rules

if TYPE_CHECKING:
    from matplotlib.axes import Axes

ROWS = {"hard": tuple(range(4, 22)), "soft": tuple(range(12, 22)), "pairs": UPCARDS}
TOTAL_CODES = ("H", "S", "Dh", "Ds", "Rh", "Rs")
PAIR_CODES = (*TOTAL_CODES, "P", "Rp", "Pd", "Ph", "Ps")
IF_ABSENT = {("hard", 4): "H", ("soft", 12): "H", ("hard", 21): "S", ("soft", 21): "S"}

Cell = tuple[str, int, int]  # Section, row, upcard.
Codes = Mapping[tuple[int, int], str]


def row_name(section: str, row: int) -> str:
    """How a row is written: hard 16, soft 18, pair 8,8."""
    return f"pair {hand_name([row, row])}" if section == "pairs" else f"{section} {row}"


def cell_name(cell: Cell) -> str:
    """How a cell is written: hard 16 v 10."""
    section, row, upcard = cell
    return f"{row_name(section, row)} v {card_name(upcard)}"


class Section(Codes):
    """The hard, soft or pair rows of a chart: a read-only mapping from (row, upcard) to code."""

    def __init__(self, name: str, *layers: object) -> None:
        """Check and merge mappings of cells. A later one overrides an earlier one."""
        self._name = name
        given = {}
        for layer in layers:
            if not isinstance(layer, Mapping):
                raise TypeError(f"{name} must map (row, upcard) to a code, not {brief(layer)}")
            given.update({self._key(key): code for key, code in layer.items()})
        self._codes = {
            (row, upcard): self._code(
                (name, row, upcard), given.get((row, upcard), IF_ABSENT.get((name, row)))
            )
            for row in ROWS[name]
            for upcard in UPCARDS
        }

    def _key(self, key: object) -> tuple[int, int]:
        """A (row, upcard) key in numbers."""
        if not isinstance(key, tuple) or len(key) != 2:
            raise TypeError(f"a cell of {self._name} is (row, upcard), not {brief(key)}")
        rows = ROWS[self._name]
        if self._name == "pairs":
            return as_card(key[0], "a pair's row"), as_card(key[1], "upcard")
        return whole(f"a {self._name} total", key[0], rows[0], rows[-1]), as_card(key[1], "upcard")

    def _code(self, cell: Cell, code: object) -> str:
        """A code that this cell may hold."""
        allowed = PAIR_CODES if self._name == "pairs" else TOTAL_CODES
        if code is None:
            raise ValueError(f"the chart has no code for {cell_name(cell)}")
        if not isinstance(code, str) or code not in allowed:
            raise ValueError(
                f"{cell_name(cell)} must be one of {', '.join(allowed)}, not {brief(code)}"
            )
        return str(code)

    def __getitem__(self, key: tuple[Card, Card]) -> str:
        try:
            return self._codes.get(key) or self._codes[self._key(key)]  # type: ignore[arg-type]
        except (TypeError, ValueError) as error:
            raise KeyError(str(error)) from None

    def __iter__(self) -> Iterator[tuple[int, int]]:
        return iter(self._codes)

    def __len__(self) -> int:
        return len(self._codes)

    def __hash__(self) -> int:
        return hash(tuple(self._codes.values()))

    def __repr__(self) -> str:
        return repr(self._codes)


@dataclasses.dataclass(frozen=True, kw_only=True, repr=False)
class Chart:
    """A strategy by total, as mappings from (row, upcard) to a code.

    The codes are H (hit), S (stand), P (split), and D (double) or R (surrender) followed by what
    to do where that is not allowed: Dh, Ds, Rh, Rs, Rp. Pd, Ph and Ps split only if doubling after
    a split is allowed. Where they are left out, hard 4 and soft 12 hit, and 21 stands.

    >>> from bjnb import basic_strategy
    >>> chart = basic_strategy(Rules(surrender="late"))
    >>> chart.hard[16, 10], chart.soft[18, 2], chart.pairs[8, "A"]
    ('Rh', 'Ds', 'Rp')
    """

    hard: Codes
    """Hard totals 4 to 21."""
    soft: Codes
    """Soft totals 12 to 21."""
    pairs: Codes
    """Pairs by their card, 1 (aces) to 10. They govern a round's first decision only."""
    rules: Rules | None = dataclasses.field(default=None, compare=False)
    """The rules that it was solved for; None for a chart that was read or changed."""

    def __post_init__(self) -> None:
        for name in ROWS:
            object.__setattr__(self, name, Section(name, getattr(self, name)))
        if not isinstance(self.rules, Rules | None):
            raise TypeError(f"rules must be a Rules or None, not {brief(self.rules)}")

    def replace(
        self, *, hard: Codes | None = None, soft: Codes | None = None, pairs: Codes | None = None
    ) -> "Chart":
        """This chart with some cells changed.

        >>> from bjnb import basic_strategy
        >>> basic_strategy(Rules()).replace(hard={(16, 10): "S"}).hard[16, 10]
        'S'
        """
        return Chart(
            hard=Section("hard", self.hard, {} if hard is None else hard),
            soft=Section("soft", self.soft, {} if soft is None else soft),
            pairs=Section("pairs", self.pairs, {} if pairs is None else pairs),
        )

    @classmethod
    def parse(cls, text: str) -> "Chart":
        """A chart from text in any of the layouts of `docs/chart-files.md`.

        >>> from bjnb import basic_strategy
        >>> chart = basic_strategy(Rules())
        >>> Chart.parse(str(chart)) == chart
        True
        """
        from bjnb._chart_files import parse_chart

        return parse_chart(text)

    @classmethod
    def read(cls, path: str | os.PathLike[str]) -> "Chart":
        """A chart from a CSV or text file of up to 1 MB, as `parse` reads it."""
        from bjnb._chart_files import read_chart

        return read_chart(path)

    def write(self, path: str | os.PathLike[str]) -> None:
        """Save the chart as CSV that opens in a spreadsheet and reads back the same."""
        from bjnb._chart_files import write_chart

        write_chart(self, path)

    def plot(
        self, ax: "Axes | None" = None, *, title: str | None = None, against: "Chart | None" = None
    ) -> "Axes":
        """Draw the chart as a card, framing the cells that differ from the chart `against`.

        `chart.plot().figure.savefig("card.pdf")` saves it for printing.
        """
        from bjnb._chart_display import draw

        if not isinstance(against, Chart | None):
            raise TypeError(f"against must be a Chart, not {brief(against)}")
        return draw(self, ax, title, against)

    def __repr__(self) -> str:
        from bjnb._chart_display import as_text

        return as_text(self)

    def _repr_html_(self) -> str:
        from bjnb._chart_display import as_html

        return as_html(self)


def cells(chart: Chart) -> dict[Cell, str]:
    """Every cell of a chart with its code, in reading order."""
    sections: dict[str, Codes] = {name: getattr(chart, name) for name in ROWS}
    return {(name, *key): code for name in ROWS for key, code in sections[name].items()}
