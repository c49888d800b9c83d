"""Measures chess skill from the moves themselves. See docs/python.md in Touchstone's repository.

>>> import touchstone
>>> touchstone.rate("match.pgn").table
"""

from ._jobs import analyse, assess, check, export, fit, predict, rate, screen, validate
from ._native import VERSION, TouchstoneError
from ._options import SecondEngine
from ._results import (
    Analysis,
    Assessment,
    Checked,
    Estimate,
    Prediction,
    Problem,
    Ratings,
    Screening,
    Skill,
    Validation,
)
from ._running import TouchstoneWarning

__version__ = VERSION
__all__ = [
    "Analysis",
    "Assessment",
    "Checked",
    "Estimate",
    "Prediction",
    "Problem",
    "Ratings",
    "Screening",
    "SecondEngine",
    "Skill",
    "TouchstoneError",
    "TouchstoneWarning",
    "Validation",
    "analyse",
    "assess",
    "check",
    "export",
    "fit",
    "predict",
    "rate",
    "screen",
    "validate",
]
