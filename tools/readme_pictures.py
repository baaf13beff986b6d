"""Draw the README's two pictures. Usage: python tools/readme_pictures.py"""

from pathlib import Path

import matplotlib.pyplot as plt

import bjnb
from bjnb.notebook import setup

DOCS = Path(__file__).resolve().parent.parent / "docs"

setup()
bjnb.basic_strategy("6D H17 DAS LS").plot()
plt.savefig(DOCS / "chart.png")

_, ax = plt.subplots(figsize=(6, 5.12))
bjnb.simulate_cut_cards("1D H17 DAS LS", shoes=10**8, seed=1).plot(ax)
bjnb.cut_card_curve("1D H17 DAS LS").plot(ax)
ax.set_title("In one deck the edge oscillates with the cut card")
plt.savefig(DOCS / "cut-card.png", dpi=125)
