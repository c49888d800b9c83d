"""Measure "Matches with any engine" in docs/validation.md. Each engine is left out of the fit that it is tested with.

Usage: python3 scripts/second-engines.py LEARN TEST OPENINGS WORK [FLAG...]. LEARN is the folder of analyses from which
scripts/make-fits.sh has `learn-engines` learn, TEST an analysis of other players, and OPENINGS a PGN file with 9 short
games for each trial. The FLAGs, such as --roster, go with the real games. This needs python-chess and Debian's engines.
"""

import json
import os
import statistics
import subprocess
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import chess.engine
import chess.pgn

FIT = "sf17.1-screen"
# The start of each engine's name, its command, and the depth at which it is asked.
ENGINES = {
    "Ethereal": (["ethereal-chess"], 8),
    "Fairy": (["fairy-stockfish"], 7),
    "Glaurung": (["glaurung"], 5),
    "GNU": (["gnuchess", "--uci"], 4),
    "Toga": (["toga2"], 5),
}
# An engine plays its own games at these distances from the depth at which it is asked. Each trial has two players.
TRIALS = [-1, 1]
GAMES, LAST_MOVE = 9, 40


def touchstone(*words: object) -> Any:
    program = os.environ.get("TOUCHSTONE", "touchstone")
    return json.loads(subprocess.check_output([program, *map(str, words), "--json"], stderr=subprocess.DEVNULL))


def with_second_engines(games: Path, output: Path) -> Path:
    flags: list[str] = []
    for (program, *arguments), depth in ENGINES.values():
        flags += [f"--second-engine=/usr/games/{program}", f"--second-depth={depth}"]
        flags += [f"--second-arg={word}" for word in arguments]
    touchstone("analyze", games, *flags, "--output", output)
    return output


def self_play(name: str, step: int, openings: Iterable[chess.pgn.Game]) -> str:
    """The engine's games against itself, as those of two people rated 2200."""
    (program, *arguments), depth = ENGINES[name]
    games = []
    with chess.engine.SimpleEngine.popen_uci([f"/usr/games/{program}", *arguments]) as engine:
        for number, opening in enumerate(openings, 1):
            board = opening.end().board()
            while board.fullmove_number <= LAST_MOVE and not board.is_game_over(claim_draw=True):
                board.push(engine.play(board, chess.engine.Limit(depth=depth + step)).move or chess.Move.null())
            game, players = chess.pgn.Game.from_board(board), [f"Trial{step:+} {who}" for who in ("One", "Two")]
            game.headers.update(White=players[number % 2], Black=players[1 - number % 2], WhiteElo="2200")
            game.headers.update(BlackElo="2200", Event=f"Trial {step:+}", Round=str(number), Date="2025.01.01")
            games.append(f"{game}\n\n")
    return "".join(games)


def main(learn: Path, test: Path, book: Path, work: Path, flags: list[str]) -> None:
    work.mkdir(parents=True, exist_ok=True)
    people = with_second_engines(test, work / "people.jsonl.zst")
    with book.open(encoding="latin-1") as file:
        openings = list(iter(lambda: chess.pgn.read_game(file), None))
    for name in ENGINES:
        fit, games = work / f"without-{name}.json", work / f"{name}.pgn"
        touchstone("learn-engines", learn, *flags, "--fit", FIT, "--leave-out", name, "--output", fit)
        players = touchstone("screen", people, *flags, "--fit", fit)["players"]
        own = [one["z"] for player in players for one in player["second_engines"] if one["engine"].startswith(name)]
        z = [value for value in own if value is not None]
        mean, sd = statistics.mean(z), statistics.stdev(z)
        named = sum(bool(player["resemblance"] and player["resemblance"]["is_clear"]) for player in players)
        print(f"{name}: {len(z)} people, mean {mean:.2f} ± {1.96 * sd / len(z) ** 0.5:.2f},", end=" ")
        print(f"sd {sd:.2f} ± {1.96 * sd / (2 * len(z)) ** 0.5:.2f}, highest {max(z):.2f}, {named} resemble one;", end=" ")

        trials = (self_play(name, step, openings[GAMES * index :][:GAMES]) for index, step in enumerate(TRIALS))
        games.write_text("".join(trials), encoding="utf-8")
        analysis = with_second_engines(games, work / f"{name}.jsonl.zst")
        assess = ["assess", analysis, "--rating=2200", "--fit", fit, "--player"]
        found = [touchstone(*assess, one["name"])["resemblance"] for one in touchstone("games", games)["players"]]
        first = [one for one in found if one and one["engine"].startswith(name)]
        print(f"of its own {len(found)}, first in {len(first)}, clearly in {sum(one['is_clear'] for one in first)}")


if __name__ == "__main__":
    if len(sys.argv) < 5:
        sys.exit(__doc__)
    main(Path(sys.argv[1]), Path(sys.argv[2]), Path(sys.argv[3]), Path(sys.argv[4]), sys.argv[5:])
