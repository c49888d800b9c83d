"""What the jobs take."""

import os
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal, TypeAlias, TypedDict

if TYPE_CHECKING:
    import chess.pgn

FilePath: TypeAlias = str | os.PathLike[str]
Games: TypeAlias = "FilePath | chess.pgn.Game | Iterable[FilePath | chess.pgn.Game]"
"""Whatever the command line takes as an input, or games of python-chess, or a list of both."""
Progress: TypeAlias = bool | Callable[[str, int, int], object]
"""Whether to show the progress, or a function of the stage, the count so far and the total."""
Facet: TypeAlias = Literal[
    "player", "event", "year", "decade", "color", "phase", "standing", "attack", "time_control", "game", "opening",
    "time_left",
]  # fmt: skip
GameKind: TypeAlias = Literal["odds", "exhibition", "tiebreak", "short-draw"]


@dataclass(frozen=True)
class SecondEngine:
    """A further UCI engine, whose move at each turn is recorded. `nodes` takes the place of the depth."""

    path: FilePath
    depth: int = 14
    nodes: int | None = None
    arguments: Sequence[str] = ()


class EngineOptions(TypedDict, total=False):
    """Which engine to run, and how. Each is as the command line's flag of that name."""

    engine: FilePath
    plan: Literal["fast", "screen", "full"]
    jobs: int
    cache: FilePath
    progress: Progress


class InputOptions(TypedDict, total=False):
    """Which games to take, and what is known of them. `start` and `end` are the flags --from and --to."""

    opponent: str
    color: Literal["white", "black"]
    events: str | Sequence[str]
    start: str | int
    end: str | int
    rounds: str | int
    with_tiebreaks: bool
    rosters: FilePath | Sequence[FilePath]
    corrections: FilePath
    speed: Literal["classical", "rapid", "blitz", "bullet"]
    pool: Literal["fide", "lichess", "chess.com", "unknown"]
    encoding: str


class AnalysisOptions(InputOptions, EngineOptions, total=False):
    """Both of those."""


class Options(AnalysisOptions, total=False):
    """Those, and which moves count."""

    first_move: int
    last_move: int
