"""A chart as text, as HTML and as a picture."""

import html
import textwrap
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from bjnb._display.plots import axes
from bjnb._game import notation
from bjnb._game.notation import CHART_ROWS, UPCARDS, Cell, Sections, is_doubled, steps_of

if TYPE_CHECKING:
    from matplotlib.axes import Axes

Framed = Mapping[Cell, Sequence[str]]  # The lines of text in each cell that stands out.

# Tints of the Okabe-Ito colours, by a code's first letter. Black text is legible on each.
_FILL = {"H": "#FFFFFF", "S": "#F5EC7F", "D": "#8CCBF0", "P": "#63C6AB", "R": "#EFA06B"}
_MEANING = {
    "H": "hit",
    "S": "stand",
    "Dh": "double, else hit",
    "Ds": "double, else stand",
    "P": "split",
    "Pd": "split if DAS, else double",
    "Ph": "split if DAS, else hit",
    "Ps": "split if DAS, else stand",
    "Rh": "surrender, else hit",
    "Rs": "surrender, else stand",
    "Rp": "surrender, else split",
}
_ABOUT_PAGES = {  # By a word in their names.
    "free": "A free hand is a split hand with no unit of your own on it.",
    "part-free": "A part-free hand has both free units and your own.",
    "doubled": "A doubled hand stands on any total that its page does not show.",
}
_AFTER_DOUBLE = {"Ds": "Ds doubles again", "Rs": "Rs rescues, which is to surrender"}
_WIDE, _DEEP = 25.1, 26  # In cells, the room for a chart of one page.


def as_text(chart: Sections, title: str) -> str:
    """Blocks of aligned codes, which `Chart.parse` reads back."""
    lines = [title]
    width = max(3, *(len(code) for codes in chart.values() for code in codes.values())) + 1
    by_upcard = notation.columns_of(chart["hard"]) == UPCARDS
    for section, rows in _shown(chart).items():
        grid = _grid(chart, section, rows)
        if section not in CHART_ROWS or not by_upcard:
            lines.append(grid[0][0])
            grid[0][0] = "vs"
        for label, *codes in grid:
            lines.append((label.ljust(7) + "".join(code.ljust(width) for code in codes)).rstrip())
    return "\n".join(lines + _notes(chart, totals=True))


def as_html(chart: Sections, title: str) -> str:
    """Coloured tables, side by side where there is room."""
    cell = "text-align:center;padding:1px 3px;min-width:17px"
    tables = []
    for section, shown in _shown(chart).items():
        headings, *rows = _grid(chart, section, shown)
        caption = ""
        if section not in CHART_ROWS:
            caption = f'<tr><th colspan="{len(headings)}" style="{cell}">{headings[0]}</th></tr>'
            headings[0] = ""
        lines = ["".join(f'<th style="{cell}">{text}</th>' for text in headings)]
        for label, *codes in rows:
            lines.append(f'<th style="{cell}">{label}</th>')
            for code in codes:
                lines[-1] += (
                    f'<td style="{cell};color:#000;background:{_FILL[code[0]]}">{code}</td>'
                )
        body = caption + "\n".join(f"<tr>{line}</tr>" for line in lines)
        tables.append(
            f'<table style="margin:0;font-size:12px;border-collapse:collapse">{body}</table>'
        )
    key = "; ".join(f"<b>{code}</b> {meaning}" for code, meaning in _key(chart).items())
    return (
        f"<p><b>{html.escape(title)}</b></p>"
        '<div style="display:flex;flex-wrap:wrap;gap:12px;align-items:flex-start">'
        f"{''.join(tables)}</div><p>{'<br>'.join([key, *_notes(chart, totals=True)])}</p>"
    )


def draw(
    chart: Sections, ax: "Axes | None", title: str, framed: Framed, notes: Sequence[str] = ()
) -> "Axes":
    """The chart as a picture, with some cells framed. Notes make it larger; the first is bold."""
    return _Drawing(chart, framed, notes).draw(ax, title, (10, 9.6) if notes else (7.5, 6.4))


class _Drawing:
    """A chart laid out on axes whose unit is a cell, measured from the top left.

    By upcards, hard totals and the key are on the left, soft totals and pairs on the right, and
    each further page is below. The wider sections by the dealer's total are one below another.
    """

    def __init__(self, chart: Sections, framed: Framed, notes: Sequence[str]) -> None:
        self.chart, self.framed, self.shown = chart, framed, _shown(chart, framed)
        self.by_upcard = notation.columns_of(chart["hard"]) == UPCARDS
        self.corners: dict[str, tuple[float, float]] = {}
        self.per_column = (len(_key(chart)) + 1) // 2
        self.foot, self.key_top, self.wide = -1.2, 19.5, _WIDE if self.by_upcard else 28.5
        if self.by_upcard:
            self.corners = {"hard": (0, 0), "soft": (13, 0), "pairs": (13, 11.6)}
            self.foot = max(22.8, 19.7 + self.per_column)
        top = self.foot
        for section in (name for name in self.shown if name not in self.corners):
            beside = self.by_upcard and f"{section[:-4]}hard" in self.corners
            top = top if beside else self.foot + 1.2
            self.corners[section] = 13 * beside, top
            self.foot = max(self.foot, top + max(len(self.shown[section]), 1) + 1.2)
        if not self.by_upcard:
            self.key_top, self.foot = self.foot + 0.4, self.foot + 0.6 + self.per_column
        self.notes = [
            (line, bool(notes) and not number)  # And whether it is bold.
            for number, note in enumerate([*notes, *_notes(chart, totals=False)])
            for line in textwrap.wrap(note, 125 if notes else 100)
        ]

    def draw(self, ax: "Axes | None", title: str, inches: tuple[float, float]) -> "Axes":
        """Draw it all. A new figure has these inches for one page, and grows for more."""
        depth = self.foot + 0.7 * len(self.notes) + 0.3 * bool(self.notes)
        across, down = self.wide / _WIDE, max(1, depth / _DEEP)
        with axes(ax, (inches[0] * across, inches[1] * down)) as self.ax:
            extent, dpi = self.ax.get_window_extent(), self.ax.figure.dpi
            width, height = extent.width / dpi / across, extent.height / dpi / down
            self.size = min(1.35 * width, 9, 2.8 * height)  # Of text, in points.
            self.cell = 3.4 * width, 3.3 * height  # In points, near enough.
            for section, corner in self.corners.items():
                self.block(section, *corner)
            for number, (code, meaning) in enumerate(_key(self.chart).items()):
                column, row = divmod(number, self.per_column)
                self.box(0.4 + 6.1 * column, self.key_top + row, code)
                self.write(1.6 + 6.1 * column, self.key_top + row, meaning, "left")
            for x, kind in ((7, "hard"), (20, "soft")):
                seen = "upcard" if self.by_upcard else f"{kind} total"
                self.write(x if self.by_upcard else x + 3.7, -0.9, f"dealer's {seen}")
            for number, (line, bold) in enumerate(self.notes):
                self.write(0.4, self.foot + 0.7 * number, line, "left", bold)
            self.ax.set(xlim=(0, self.wide), ylim=(depth, -1))
            self.ax.set_axis_off()
            letters = max(72, round(3.7 * self.cell[0]))
            wrapped = "\n".join(textwrap.fill(line, letters) for line in str(title).splitlines())
            self.ax.set_title(wrapped, parse_math=False, usetex=False)
        return self.ax

    def block(self, section: str, left: float, top: float) -> None:
        """One section under its headings. A gap sets the dealer's soft totals apart."""
        rows, columns = self.shown[section], notation.columns_of(self.chart[section])
        (name, *headings), *grid = _grid(self.chart, section, rows)
        places = [left + x + 0.4 * str(to).startswith("soft") for x, to in enumerate(columns, 2)]
        if section in CHART_ROWS:
            self.write(left + 1.8, top, name, "right", bold=True)
        else:
            self.write(left + 2, top - 0.8, name, "left", bold=True)
        for x, heading in zip(places, headings, strict=True):
            self.write(x + 0.5, top, heading.lstrip("HS"), bold=True)
        for down, (row, (label, *codes)) in enumerate(zip(rows or [0], grid, strict=True), 1):
            self.write(left + 1.8, top + down, label, "right", bold=True)
            for x, column, code in zip(places, columns, codes, strict=True):
                self.box(x, top + down, code, self.framed.get((section, row, column)))

    def box(self, x: float, y: float, code: str, lines: Sequence[str] | None = None) -> None:
        """A cell in the colour of its code. One that has `lines` shows them, in a frame."""
        from matplotlib.patches import Rectangle

        edge = {"ec": "black", "lw": 1.5, "zorder": 2} if lines else {"ec": "#b0b0b0", "lw": 0.5}
        self.ax.add_artist(Rectangle((x, y), 1, 1, fc=_FILL[code[0]], in_layout=False, **edge))  # type: ignore[arg-type]
        shown = lines or [code]
        for number, line in enumerate(shown):
            room = min(1.12 * self.cell[0] / len(line), 0.85 * self.cell[1] / len(shown))
            down = 0.88 * ((number + 0.5) / len(shown) - 0.5)
            size = min(self.size, room) if len(shown) > 1 or len(line) > 2 else self.size
            self.write(x + 0.5, y + down, line, bold=bool(lines), size=size)

    def write(
        self,
        x: float,
        y: float,
        text: str,
        side: str = "center",
        bold: bool = False,
        size: float = 0,
    ) -> None:
        """Text on the row whose top is at y."""
        look: dict[str, Any] = {"size": size or self.size, "weight": "bold" if bold else "normal"}
        self.ax.text(
            x, y + 0.54, text, ha=side, va="center", color="black", in_layout=False, **look
        )


def _shown(chart: Sections, framed: Iterable[Cell] = ()) -> dict[str, list[int]]:
    """The sections to show, and their rows. After a double, rows that only stand are left out."""
    marked = {cell[:2] for cell in framed} | {
        (name, row) for name, codes in chart.items() for row, to in codes if codes[row, to] != "S"
    }
    rows = {
        name: [n for n in notation.rows_of(name) if (name, n) in marked or not is_doubled(name)]
        for name in chart
    }
    # A page with nothing to show keeps its hard section, so that it is seen to be there.
    return {
        name: ns
        for name, ns in rows.items()
        if ns or (not rows[f"{name[:-4]}soft"] and name.endswith("hard"))
    }


def _grid(chart: Sections, section: str, rows: list[int]) -> list[list[str]]:
    """One section as rows of text, headings first. With no rows, it says to stand on any total."""
    columns = notation.columns_of(chart[section])
    headings = (
        notation.column_name(to).replace("hard ", "H").replace("soft ", "S") for to in columns
    )
    grid = [
        [
            notation.hand_name([row, row]) if section == "pairs" else str(row),
            *(chart[section][row, column] for column in columns),
        ]
        for row in rows
    ]
    return [[section.capitalize(), *headings], *(grid or [["4-21", *"S" * len(columns)]])]


def _key(chart: Sections) -> dict[str, str]:
    """The meanings of the codes that this chart uses before a double."""
    cells = {code for name in chart if not is_doubled(name) for code in chart[name].values()}
    used = {code for cell in cells for _, code in steps_of(cell)}
    return {code: meaning for code, meaning in _MEANING.items() if code in used}


def _notes(chart: Sections, totals: bool) -> list[str]:
    """What the key says of steps and pages, and perhaps of the short names of dealer's `totals`."""
    cells = sorted({code for codes in chart.values() for code in codes.values()})
    examples = {min(len(steps_of(code)), 3): code for code in cells if not code.isalpha()}
    notes = []
    for _, code in sorted(examples.items()):  # One with a single step, and one with more.
        (_, first), *steps = steps_of(code)
        later = (f"with {cards} cards or more, {_MEANING[plain]}" for cards, plain in steps)
        notes.append(f"{code} is: {'; '.join([_MEANING[first], *later])}.")
    if notes:
        notes[0] = f"A number counts the cards in your hand. {notes[0]}"
    if totals and notation.columns_of(chart["hard"]) != UPCARDS:
        notes.append("The columns are the dealer's two cards: H4 is a hard 4, and S12 a soft 12.")
    words = {word for name in chart for word in name.split()}
    notes += [note for word, note in _ABOUT_PAGES.items() if word in words]
    used = {code for name in chart if is_doubled(name) for code in chart[name].values()}
    if after := [meaning for code, meaning in _AFTER_DOUBLE.items() if code in used]:
        notes.append(f"After a double, {' and '.join(after)}.")
    return notes
