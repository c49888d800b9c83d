"""The installed wheel against the command line, which TOUCHSTONE names. scripts/test-wheel.sh runs this."""

import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import chess
import chess.pgn
import pandas as pd
import pytest

import touchstone

ROOT = Path(__file__).resolve().parents[2]
SAMPLE, PGN = ROOT / "games/sample.jsonl.zst", ROOT / "games/sample.pgn"
PLAYER = "Assisted 2000"


@pytest.fixture(autouse=True)
def desk(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("TOUCHSTONE_CACHE", str(tmp_path / "cache"))


def command(*words):
    return json.loads(subprocess.check_output([os.environ["TOUCHSTONE"], *map(str, words), "--json"]))


def figures(found):
    """A result without its messages, to which the command line adds its flags."""
    if isinstance(found, dict):
        return {key: figures(value) for key, value in found.items() if key not in ("message", "warnings")}
    return [figures(value) for value in found] if isinstance(found, list) else found


def games(count):
    with PGN.open() as file:
        return [chess.pgn.read_game(file) for _ in range(count)]


def test_the_package_is_the_installed_one_and_has_its_types():
    folder = Path(touchstone.__file__).parent
    assert ROOT not in folder.parents and (folder / "py.typed").exists() and (folder / "_native.pyi").exists()


@pytest.mark.parametrize(
    ("job", "words"),
    [
        (lambda: touchstone.check(PGN), ["games", PGN]),
        (lambda: touchstone.assess(SAMPLE, PLAYER), ["assess", SAMPLE, "--player", PLAYER]),
        (
            lambda: touchstone.assess(SAMPLE, PLAYER, rating=(1900, 2100), color="white", first_move=12),
            ["assess", SAMPLE, "--player", PLAYER, "--rating=1900-2100", "--color=white", "--first-move=12"],
        ),
        (lambda: touchstone.screen(SAMPLE), ["screen", SAMPLE]),
        (lambda: touchstone.rate(SAMPLE), ["rate", SAMPLE]),
        (
            lambda: touchstone.rate(SAMPLE, by="phase", only={"player": [PLAYER]}, without="short-draw"),
            ["rate", SAMPLE, "--by=phase", f"--only=player={PLAYER}", "--without=short-draw"],
        ),
        (
            lambda: touchstone.fit(SAMPLE, by="player", curve="sech-a", method="percentile"),
            ["fit", SAMPLE, "--by=player", "--curve=sech-a", "--method=percentile"],
        ),
        (
            lambda: touchstone.predict("startpos", 1900, moves="e4 c5"),
            ["predict", "startpos", "--rating=1900", "--moves=e4 c5"],
        ),
        (lambda: touchstone.validate(SAMPLE), ["validate", SAMPLE]),
    ],
)
@pytest.mark.filterwarnings("ignore::touchstone.TouchstoneWarning")
def test_each_job_gives_the_numbers_of_the_command_line(job, words):
    found = job()
    assert figures(found.json) == figures(command(*words))
    assert isinstance(found.table, pd.DataFrame)


def test_an_export_is_the_command_lines():
    command("export", SAMPLE, "--rows=games", "--output=games.json")
    assert touchstone.export(SAMPLE, "games")["excess"].tolist() == [
        row["excess"] for row in json.loads(Path("games.json").read_text())
    ]


def test_results_are_typed_and_have_tables():
    found, rated = touchstone.assess(SAMPLE, PLAYER), touchstone.rate(SAMPLE)
    assert found.z > 2.5 and found.intrinsic == rated.ratings[PLAYER]
    assert found.table.set_index("test").loc["move_match", "high"] == found.json["tests"]["move_match"]["interval"][1]
    assert rated.parts.query("facet == 'phase'")["turns"].sum() == rated.table["turns"].sum()
    assert len(rated.mistakes) > 0 and rated.careers.empty and rated.peaks.empty and rated.match.empty


def test_games_of_python_chess_are_analysed_with_progress():
    heard = []
    found = touchstone.analyse(games(1), "one.jsonl.zst", plan="fast", progress=lambda *step: heard.append(step))
    assert found.games == 1 and found.searched > 0 and any(done == total > 0 for _, done, total in heard)
    assert touchstone.check(found).json["analysed_turns"] == found.turns
    assert touchstone.check(games(1)[0]).games == 1
    board = chess.Board()
    board.push_san("e4")
    with pytest.warns(touchstone.TouchstoneWarning, match="opening"):
        assert touchstone.predict(board, 1900).json == touchstone.predict("startpos", 1900, moves="e4").json


def test_mishaps_are_errors_that_name_their_cause():
    with pytest.raises(touchstone.TouchstoneError, match="absent.pgn"):
        touchstone.rate("absent.pgn")
    with pytest.raises(ValueError, match="colour"):
        touchstone.rate(SAMPLE, colour="white")
    with pytest.raises(ValueError, match="lower rating first"):
        touchstone.assess(SAMPLE, PLAYER, rating=(2100, 1900))
    Path("own.jsonl").write_text("kept")
    for output in ["own.jsonl", "own.pgn"]:
        with pytest.raises(ValueError, match="own"):
            touchstone.analyse("own.jsonl", output)
    assert Path("own.jsonl").read_text() == "kept"


def test_ctrl_c_stops_a_job():
    # A shell's background job, as in CI, ignores Ctrl-C and passes that on to its children.
    script = f"""
import signal, touchstone
signal.signal(signal.SIGINT, signal.default_int_handler)
touchstone.rate({str(PGN)!r}, plan='full', progress=lambda *_: print(flush=True))
"""
    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE, stderr=subprocess.PIPE) as job:
        job.stdout.readline()
        job.send_signal(signal.SIGINT)
        assert b"KeyboardInterrupt" in job.communicate(timeout=60)[1]
