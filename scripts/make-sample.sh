#!/bin/sh
# Makes the simulated games in games/ and their analysis. STOCKFISH_15 and STOCKFISH_17 must name the two engines.
set -eu
games="$(dirname "$0")/../games"
touchstone=${TOUCHSTONE:-touchstone}

export TOUCHSTONE_ENGINE="${STOCKFISH_15:?}"
"$touchstone" simulate --fit "$games/../tests/stored/1/fit-shipped.json.zst" --ratings 2000,1800,2200,2600 --assist 0.8 --seed 1 --output "$games/sample.pgn"
"$touchstone" analyze "$games/sample.pgn" --output "$games/sample.jsonl.zst"

export TOUCHSTONE_ENGINE="${STOCKFISH_17:?}"
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
"$touchstone" simulate --ratings 2150,2010,2040,2080,2120,2180,2220,2270,2330,2410 --rounds 7 --assist 0.5 --seed 1 --output "$scratch/example.pgn"
"$touchstone" analyze "$scratch/example.pgn" --set-event "Example (simulated games)" --output "$games/example.jsonl.zst"
