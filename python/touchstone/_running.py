"""Runs one job in the compiled library."""

import dataclasses
import json
import operator
import os
import sys
import tempfile
import time
import warnings
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from . import _native
from ._options import Games, Progress

LISTS = {"events", "rosters", "by", "without", "second_engines", "second_moves", "probabilities"}
"""The options that take a list, or one item in its place."""
TEXTS = {"start", "end", "rounds", "player", "opponent"}
"""Those that take text, or a number in its place."""


class TouchstoneWarning(UserWarning):
    """Something in the input that may make a result wrong or incomplete."""


class Listener:
    """Shows a job's progress on one line, and keeps its warnings."""

    def __init__(self, progress: Progress) -> None:
        self.wanted = progress
        self.warnings: list[str] = []
        self.last_shown = time.monotonic()
        self.width = 0

    def progress(self, stage: str, done: int, total: int, /) -> None:
        if callable(self.wanted):
            self.wanted(stage, done, total)
        elif self.wanted and time.monotonic() - self.last_shown > 0.5:
            self.show(f"{stage}: {done} of {total}")

    def show(self, line: str) -> None:
        print(f"\r{line:{self.width}}", end="" if line else "\r", file=sys.stderr, flush=True)
        self.last_shown, self.width = time.monotonic(), len(line)

    def warn(self, message: str, /) -> None:
        self.warnings.append(message)


def listed(value: Any) -> list[Any]:
    """The items of a collection, or else the one item. A game of python-chess can be iterated too."""
    is_collection = isinstance(value, Iterable) and not isinstance(value, str) and not is_game(value)
    return list(value) if is_collection else [value]


def is_game(value: object) -> bool:
    return hasattr(value, "headers") and hasattr(value, "mainline")


def inputs(games: Games, folder: Path) -> list[Any]:
    """The paths to read. Games of python-chess are written into the folder."""
    given = listed(games)
    paths = [os.fspath(one) for one in given if not is_game(one)]
    if not given:
        raise ValueError("no games are given")
    if len(paths) < len(given):
        (folder / "games.pgn").write_text("\n\n".join(str(one) for one in given if is_game(one)), encoding="utf-8")
        paths.append(os.fspath(folder / "games.pgn"))
    return paths


def plain(value: Any) -> Any:
    """What JSON can hold of a path, a second engine or one of NumPy's integers."""
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    return (
        dataclasses.asdict(value)
        if dataclasses.is_dataclass(value) and not isinstance(value, type)
        else operator.index(value)
    )


def run(job: str, games: "Games | None", options: Mapping[str, Any], **own: Any) -> Any:
    """The job's result, as the command line's --json has it."""
    given = {name: value for name, value in {**options, **own}.items() if value is not None}
    listener = Listener(given.pop("progress", True))
    given.update({name: listed(given[name]) for name in LISTS & given.keys()})
    given.update({name: str(given[name]) for name in TEXTS & given.keys()})
    with tempfile.TemporaryDirectory() as folder:
        if games is not None:
            given["inputs"] = inputs(games, Path(folder))
        try:
            return json.loads(_native.run(job, json.dumps(given, default=plain), listener))
        finally:
            if listener.width:
                listener.show("")
            for message in listener.warnings:
                warnings.warn(message, TouchstoneWarning, stacklevel=3)
