"""What a real kernel shows while it compiles."""

import os

import nbformat
import pytest
from nbclient import NotebookClient

CELLS = [
    "import numba; from bjnb.notebook import setup; setup(); setup();",
    "one, two = numba.njit(lambda: 1), numba.njit(lambda: 2); assert one() + two() == 3",
    "assert one() == 1",
    "assert numba.njit(lambda: 3)() == 3",
]


class Watching(NotebookClient):
    def process_message(self, message, cell, number):
        if "display_data" in message["msg_type"]:
            self.seen.append((number, message["content"]["data"].get("text/plain", "")[-11:]))
        return super().process_message(message, cell, number)


def run(hidden):
    notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, CELLS)))
    client = Watching(notebook)
    client.seen = []
    client.execute(env=os.environ | {"TQDM_DISABLE": hidden})
    return client.seen, [[output["data"] for output in cell.outputs] for cell in notebook.cells]


@pytest.mark.notebooks
def test_a_cell_counts_its_compiling_on_one_line_and_then_clears_it():
    seen, left = run(hidden="")
    assert seen == [
        *[(1, "(step 1)..."), (1, ""), (1, "(step 2)..."), (1, "")],
        *[(3, "(step 3)..."), (3, "")],
    ]
    assert left == [[], [{}], [], [{}]]


@pytest.mark.notebooks
def test_it_is_hidden_with_the_progress_bars():
    assert run(hidden="1") == ([], [[]] * 4)
