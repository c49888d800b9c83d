"""Rate the games behind each of Regan's figures in docs/study/regan.csv, and write our rating beside his.

Usage: python3 scripts/study-regan.py FOLDER, where FOLDER is from scripts/study-analyse.sh.
"""

import csv
import functools
import json
import os
import shlex
import subprocess
import sys
from pathlib import Path
from typing import Any

TABLE = Path(__file__).parent.parent / "docs/study/regan.csv"
FIT = "sf17.1-screen"


@functools.cache
def rate(analysis: Path, selection: str, facet: str) -> Any:
    """The ratings of the selected games, one for each value of the facet."""
    program = os.environ.get("TOUCHSTONE", "touchstone")
    command = [program, "rate", str(analysis), *shlex.split(selection), "--by", facet, "--fit", FIT, "--json"]
    return json.loads(subprocess.check_output(command))["ratings"]


def rating_of(row: dict[str, str], folder: Path) -> Any:
    """Our rating of the row's player or, for `all`, of everyone in its games."""
    analysis = folder / "events" / row["games_file"].replace(".pgn", ".jsonl.zst")
    if row["player"] == "all":
        # No event spans two decades, so this facet pools all its moves.
        found = rate(analysis, row["selection"], "decade")
    else:
        surname = row["player"].split(",")[0]
        found = [one for one in rate(analysis, row["selection"], "player") if one["label"].split(",")[0] == surname]
    if len(found) != 1:
        sys.exit(f"{analysis} gives {len(found)} ratings for {row['player']} in {row['event']}, and should give one")
    return found[0]


def main(folder: Path) -> None:
    """Fill in the table's rows that name a file of games."""
    with TABLE.open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    for row in rows:
        if row["games_file"]:
            ours = rating_of(row, folder)
            low, high = ours["interval"]
            row["our_rating"] = f"{ours['rating']:.0f}"
            row["our_margin"] = f"{(high - low) / 2:.0f}"
            row["our_moves"] = str(ours["turns"])
    with TABLE.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]), lineterminator="\n")
        writer.writeheader()
        writer.writerows(rows)


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]))
