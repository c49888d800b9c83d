"""Rebuild a player's overall z from Touchstone's exports, and test a model of our own against Touchstone's.

Run it from the repository, with pandas installed: python examples/research.py [PATH-OF-TOUCHSTONE]
"""

import json
import math
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

GAMES = ["games/sample.jsonl.zst", "--fit", "sf15.1-screen"]
PLAYER = "Assisted 2000"


def touchstone(command: str, *flags: str) -> Any:
    program = sys.argv[1] if len(sys.argv) > 1 else "touchstone"
    return json.loads(subprocess.check_output([program, command, *GAMES, *flags, "--json"]))


def export(rows: str, folder: Path) -> pd.DataFrame:
    touchstone("export", "--rows", rows, "--output", str(folder / f"{rows}.csv"))
    return pd.read_csv(folder / f"{rows}.csv")


def overall_z(moves: pd.DataFrame, games: pd.DataFrame) -> float:
    """One player's z, by "The overall z" in docs/method.md."""
    score = moves["score_overall"] - games["credit"].mean() * moves["score_stronger"]
    by_game = (score * (moves["played"] - moves["probability"])).groupby(moves["game"]).sum()
    excess = (by_game * games.set_index("game")["weight"]).sum()

    lasting = (games["player_effect"] * games["lasting"] ** 0.5).sum()
    passing = (games["player_effect"] * (1 - games["lasting"]) ** 0.5).groupby(games["event"]).sum()
    variance = games["null_variance"].sum() + lasting**2 + (passing**2).sum()
    t = (excess - games["null_mean"].sum()) / math.sqrt(variance)
    skewness = games["third_moment"].sum() / variance**1.5
    return float(t if skewness <= 0 else 6 / skewness * (math.cbrt(1 + skewness * t / 2) - 1) + skewness / 6)


def own_model(moves: pd.DataFrame) -> pd.DataFrame:
    """A move's odds fall with the root of its loss, and captures attract. It has learnt nothing from these games."""
    odds = pd.Series(np.exp(-6 * np.sqrt(moves["delta"]) + 0.5 * moves["san"].str.contains("x")))
    total = odds.groupby([moves["game"], moves["ply"]]).transform("sum")
    return moves[["game", "ply", "move"]].assign(probability=odds / total)


def main(folder: Path) -> None:
    moves, games = export("moves", folder), export("games", folder)
    rebuilt = overall_z(moves[moves["player"] == PLAYER], games[games["player"] == PLAYER])
    reported = touchstone("assess", "--player", PLAYER)["z"]
    print(f"z of {PLAYER}: {rebuilt:.6f} rebuilt, and {reported:.6f} by Touchstone")
    if not math.isclose(rebuilt, reported, abs_tol=1e-6):
        sys.exit("they differ")

    own_model(moves).to_csv(folder / "own.csv", index=False)
    found = touchstone("validate", "--probabilities", str(folder / "own.csv"))["outside"][0]
    outside, ours = found["log_loss"]["value"], found["own_log_loss"]["value"]
    print(f"log-loss on {found['turns']} turns: {outside:.3f} for our model, and {ours:.3f} for Touchstone's")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
