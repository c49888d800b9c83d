"""Rebuild a player's overall z from Touchstone's exports, and test a model of our own against Touchstone's.

Install the package as docs/python.md says, and run: python examples/research.py games/sample.jsonl.zst
"""

import math
import sys

import numpy as np
import pandas as pd

import touchstone

PLAYER = "Assisted 2000"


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


def main(analysis: str) -> None:
    moves, games = touchstone.export(analysis, "moves"), touchstone.export(analysis, "games")
    rebuilt = overall_z(moves[moves["player"] == PLAYER], games[games["player"] == PLAYER])
    reported = touchstone.assess(analysis, PLAYER).z
    print(f"z of {PLAYER}: {rebuilt:.6f} rebuilt, and {reported:.6f} by Touchstone")
    if reported is None or not math.isclose(rebuilt, reported, abs_tol=1e-6):
        sys.exit("they differ")

    found = touchstone.validate(analysis, probabilities=own_model(moves)).table.iloc[0]
    outside, ours = found["log_loss.value"], found["own_log_loss.value"]
    print(f"log-loss on {found['turns']} turns: {outside:.3f} for our model, and {ours:.3f} for Touchstone's")


if __name__ == "__main__":
    main(sys.argv[1])
