"""Rate the champions' games behind Regan's figures in docs/study/regan.csv, and write our rating beside his.

Usage: python3 scripts/study-regan.py FOLDER, where FOLDER has the champions' PGN files. Run scripts/study-analyse.sh
first, which leaves nearly all their positions in the cache.
"""

import csv
import json
import os
import shlex
import subprocess
import sys
from pathlib import Path
from typing import Any

TABLE = Path(__file__).parent.parent / "docs/study/regan.csv"
CHAMPIONS = (
    "Morphy", "Steinitz", "Lasker", "Capablanca", "Alekhine", "Euwe", "Botvinnik", "Smyslov", "Tal", "Petrosian",
    "Spassky", "Fischer", "Karpov", "Kasparov", "Kramnik", "Anand", "Carlsen",
)


def rating_of(row: dict[str, str], folder: Path) -> Any:
    """Our rating of the row's player."""
    player = "Morphy, Paul" if row["player"].startswith("Morphy") else row["player"].split(",")[0]
    command = [os.environ.get("TOUCHSTONE", "touchstone"), "rate", str(folder / row["games_file"]), "--player", player]
    command += [*shlex.split(row["selection"]), "--without=short-draw", "--by=player", "--fit=sf17.1-screen", "--json"]
    return json.loads(subprocess.check_output([*command, "--roster", str(TABLE.with_name("roster.csv"))]))["ratings"][0]


def main(folder: Path) -> None:
    """Fill in the table's rows that name a champion and a file of games."""
    with TABLE.open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    for row in rows:
        row.update(our_rating="", our_margin="", our_moves="")
        if row["games_file"] and row["player"].split(",")[0] in CHAMPIONS:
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
