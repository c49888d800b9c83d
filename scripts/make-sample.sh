#!/bin/sh
# Makes the simulated games in games/ and their analysis. Stockfish 15.1 must be installed.
set -eu
games="$(dirname "$0")/../games"
touchstone=${TOUCHSTONE:-touchstone}

"$touchstone" simulate --ratings 2000,1800,2200,2600 --assist 0.8 --seed 1 --output "$games/sample.pgn"
"$touchstone" analyze "$games/sample.pgn" --output "$games/sample.jsonl.zst"
