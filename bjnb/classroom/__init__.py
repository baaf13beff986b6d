"""The fast and reusable parts of the classroom notebooks: target-bust, card pairs and poker."""

from bjnb.classroom._interval import confidence_interval
from bjnb.classroom._poker import poker_category, poker_counts, simulate_poker
from bjnb.classroom._target import bust_probability

__all__ = [
    "bust_probability",
    "confidence_interval",
    "poker_category",
    "poker_counts",
    "simulate_poker",
]
