"""Charts with steps, pages or the dealer's totals, as text, HTML and pictures."""

import itertools
import re

import matplotlib.pyplot as plt
import pytest
from charts import EXPOSED, FREE, PLAIN, SPANISH

import bjnb
from bjnb._display.chart import draw
from bjnb._strategy.chart import sections


@pytest.fixture(autouse=True)
def close_figures():
    yield
    plt.close("all")


def test_a_doubled_page_shows_only_the_rows_that_do_not_always_stand():
    page = str(SPANISH).split("Doubled hard\n")[1].split("Doubled soft\n")[0]
    assert [line.split()[0] for line in page.splitlines()] == ["vs", *map(str, range(10, 17))]
    assert "Doubled twice soft" not in str(SPANISH) + SPANISH._repr_html_()
    assert re.search(r"Part-free doubled hard\nvs .*\n4-21( +S){10}\n", str(FREE))


@pytest.mark.parametrize(
    ("chart", "words"),
    [
        (SPANISH, "S6 is: stand; with 6 cards or more, hit"),
        (SPANISH, "Ds4S5 is: double, else stand; with 4 cards or more, stand; with 5 cards"),
        (SPANISH, "Ds doubles again and Rs rescues"),
        (FREE, "A free hand is"),
        (EXPOSED, "dealer's"),
    ],
)
def test_the_key_explains_what_the_chart_uses(chart, words):
    def shown(chart):
        drawn = " ".join(text.get_text() for text in chart.plot().texts)
        return [str(chart), chart._repr_html_(), drawn.replace("dealer's upcard", "")]

    assert all(words in text for text in shown(chart))
    assert not any(words in text for text in shown(PLAIN))


@pytest.mark.parametrize("chart", [SPANISH, FREE, EXPOSED], ids=["steps", "free", "totals"])
def test_nothing_in_a_picture_overlaps_or_falls_outside(chart):
    ax = draw(sections(chart), None, "Mine", {}, ["A note that runs on. " * 20] * 3)
    ax.figure.draw_without_rendering()
    boxes = [text.get_window_extent() for text in ax.texts]
    assert all(ax.figure.bbox.contains(*corner) for box in boxes for corner in box.corners())
    extents = [box.extents.tolist() for box in boxes]
    for (left, low, right, high), (x0, y0, x1, y1) in itertools.combinations(extents, 2):
        assert right <= x0 or x1 <= left or high <= y0 or y1 <= low


def test_a_page_is_framed_where_it_differs_from_how_the_other_chart_plays():
    ax = FREE.plot(against=PLAIN)
    assert sum(patch.get_linewidth() > 1 for patch in ax.patches) == 1
    with pytest.raises(ValueError, match="same columns"):
        EXPOSED.plot(against=PLAIN)


@pytest.mark.parametrize(
    "rules",
    [
        "Spanish 21 6D H17 double 3 times",
        "Free Bet 6D H17 rescue",
        "Double Exposure 8D S17",
        "6D S17 DAS bonus 2-3-4-5-6 pays 2:1, bonus suited 6-7-8 vs 9 pays 3:1, Spanish decks",
    ],
)
def test_a_solved_chart_reads_back_from_its_text(rules):
    chart = bjnb.basic_strategy(rules)
    assert bjnb.Chart.parse(str(chart)) == chart
