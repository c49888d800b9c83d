"""The analysis loop that peer tools use: python-chess, five lines, depth 10, and no clearing of the hash.

Each line of standard input is a game's moves up to one turn. Each is answered when it is analysed.
"""

import sys

import chess
import chess.engine


def main(program: str) -> None:
    """Analyse every position on standard input."""
    with chess.engine.SimpleEngine.popen_uci(program) as engine:
        for line in sys.stdin:
            board = chess.Board()
            for move in line.split():
                board.push_uci(move)
            engine.analyse(board, chess.engine.Limit(depth=10), multipv=5)
            print("bestmove", flush=True)


if __name__ == "__main__":
    main(sys.argv[1])
