#!/bin/sh
# Installs what is missing, builds Touchstone, and assesses a simulated player.
set -eu
cd "$(dirname "$0")/.."
. scripts/prerequisites.sh

cargo build --release --locked
touchstone="${CARGO_TARGET_DIR:-target}/release/touchstone"
player="Simulated 2200"

"$touchstone" assess games/sample.pgn --player "$player"
if "$touchstone" assess games/sample.pgn --player "$player" --json | grep -q '"no-fit"'; then
    printf '\n%s\n\n' "No fit is shipped for your Stockfish; \`$touchstone engine install\` fetches one that has.
Here are the same games as Stockfish 15.1 analysed them:"
    "$touchstone" assess games/sample.jsonl.zst --player "$player"
fi
printf '\n%s\n' "For your own games, \`$touchstone serve\` opens the application in your browser."
