"""The jobs. Each is as the command of its name, and gives the same numbers."""

import json
import os
import re
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Literal, Unpack

import pandas as pd

from ._native import TouchstoneError
from ._options import (
    AnalysisOptions,
    EngineOptions,
    Facet,
    FilePath,
    GameKind,
    Games,
    InputOptions,
    Options,
    SecondEngine,
)
from ._results import (
    Analysis,
    Assessment,
    Checked,
    Prediction,
    Ratings,
    Screening,
    Skill,
    Validation,
    assessment,
    estimate,
)
from ._running import listed, run

if TYPE_CHECKING:
    import chess


def check(games: Games, *, player: str | None = None, **options: Unpack[InputOptions]) -> Checked:
    """Read the games without an engine, and say what is wrong with them."""
    return Checked.of(run("check", games, options, player=player))


def analyse(
    games: Games,
    output: FilePath,
    *,
    player: str | None = None,
    second_engines: SecondEngine | Sequence[SecondEngine] = (),
    **options: Unpack[AnalysisOptions],
) -> Analysis:
    """Have the engine value every move, and write an analysis file, whose name ends in .jsonl or .jsonl.zst."""
    given, target = listed(games), Path(output).resolve()
    if not re.search(r"\.jsonl(\.zst|\.gz|\.bz2)?$", target.name) or not target.parent.is_dir():
        raise ValueError(f"{target} needs a name that ends in .jsonl or .jsonl.zst, in a folder that exists")
    if target.exists() and any(
        target.is_relative_to(Path(one).resolve()) for one in given if isinstance(one, str | os.PathLike)
    ):
        raise ValueError(f"{target} is an input; choose another name for the output")
    found = run("analyse", given, options, output=target, player=player, second_engines=second_engines)
    if found["failed"]:
        raise TouchstoneError(f"{target} lacks {len(found['failed'])} turns on which the engine failed; run this again")
    return Analysis.of(found, path=os.fspath(target))


def assess(
    games: Games,
    player: str | int,
    *,
    rating: int | tuple[int, int] | None = None,
    fit: FilePath | None = None,
    second_engines: SecondEngine | Sequence[SecondEngine] = (),
    second_moves: FilePath | Sequence[FilePath] = (),
    **options: Unpack[Options],
) -> Assessment:
    """Compare the moves of a player, given by name or FIDE id, with those expected at their rating."""
    span = rating if rating is None or isinstance(rating, Sequence) else (rating, rating)
    seconds = {"second_engines": second_engines, "second_moves": second_moves}
    return assessment(run("assess", games, options, player=player, rating=span, fit=fit, **seconds))


def screen(games: Games, *, follow_up: int = 0, fit: FilePath | None = None, **options: Unpack[Options]) -> Screening:
    """Assess every player. The `follow_up` highest get the deeper check too."""
    found = run("screen", games, options, follow_up=follow_up, fit=fit)
    return Screening.of(found, players=[assessment(one) for one in found["players"]])


def rate(
    games: Games,
    *,
    player: str | None = None,
    by: Facet | Sequence[Facet] = "player",
    only: Mapping[Facet, str | int | Sequence[str | int]] | None = None,
    without: GameKind | Sequence[GameKind] = (),
    peak: str = "3 years",
    fit: FilePath | None = None,
    **options: Unpack[Options],
) -> Ratings:
    """Rate play from the moves alone. `only` keeps some values of a facet, as in {"player": [A, B]}."""
    kept = [(facet, str(value)) for facet, values in (only or {}).items() for value in listed(values)]
    found = run("rate", games, options, player=player, by=by, only=kept, without=without, peak=peak, fit=fit)
    return Ratings.of(found, ratings={one["label"]: estimate(one) for one in found["ratings"]})


def fit(
    games: Games,
    *,
    player: str | None = None,
    by: Facet | Sequence[Facet] = (),
    model: FilePath = "basic",
    curve: str | None = None,
    method: Literal["ml", "percentile", "least-squares"] = "ml",
    bootstrap: int = 0,
    **options: Unpack[Options],
) -> Skill:
    """Fit one of Regan's models to all the turns, and to each group `by` some facets."""
    own = {"player": player, "by": by, "model": model, "curve": curve, "method": method, "bootstrap": bootstrap}
    return Skill.of(run("fit", games, options, **own))


def predict(
    position: "str | chess.Board",
    rating: int,
    *,
    moves: str = "",
    fit: FilePath | None = None,
    **options: Unpack[EngineOptions],
) -> Prediction:
    """Say how likely each legal move is after these `moves` from a FEN, "startpos", or a board of python-chess."""
    if not isinstance(position, str):
        moves = " ".join([*map(str, position.move_stack), moves])
        position = position.root().fen()
    found = run("predict", None, options, fen=position, moves=moves, rating=(rating, rating), fit=fit)
    return Prediction.of(found, probabilities={one["san"]: one["probability"] for one in found["moves"]})


def export(
    games: Games,
    rows: Literal["moves", "turns", "games"] = "moves",
    *,
    player: str | None = None,
    rating: int | None = None,
    fit: FilePath | None = None,
    **options: Unpack[Options],
) -> pd.DataFrame:
    """A row for each legal move, each turn or each side of a game, with values, probabilities and scores."""
    with tempfile.TemporaryDirectory() as folder:
        output, span = Path(folder, "table.jsonl"), None if rating is None else (rating, rating)
        run("export", games, options, rows=rows, output=output, player=player, rating=span, fit=fit)
        # Each line is parsed as it is, so that names and rounds stay text whatever they look like.
        with output.open(encoding="utf-8") as file:
            parts = [
                pd.DataFrame([json.loads(line) for line in lines])
                for lines in iter(lambda: file.readlines(1 << 24), [])
            ]
        return pd.concat(parts, ignore_index=True).infer_objects()


def validate(
    games: Games,
    *,
    probabilities: pd.DataFrame | None = None,
    fit: FilePath | None = None,
    **options: Unpack[Options],
) -> Validation:
    """Test a fit on these players, beside any model whose `probabilities` have the columns game, ply, move and probability."""
    with tempfile.TemporaryDirectory() as folder:
        table = None
        if probabilities is not None:
            probabilities.to_csv(table := Path(folder, "probabilities.csv"), index=False)
        return Validation.of(run("validate", games, options, probabilities=table, fit=fit))
