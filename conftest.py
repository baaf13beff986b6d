"""Settings for the tests and doctests alike."""

import matplotlib

matplotlib.use("Agg")  # Open no windows.
