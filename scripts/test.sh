#!/bin/sh
# Installs what is missing, and runs the tests. Those that need something more are marked as ignored,
# and are then run if it is at hand. Any arguments go to `cargo test`, and turn that second part off.
set -eu
cd "$(dirname "$0")/.."
. scripts/prerequisites.sh

cargo test --locked "$@"
[ $# -eq 0 ] || exit 0

has_reference() {
    [ -d "${TOUCHSTONE_REFERENCE:-../shared}/games" ]
}

has_stockfish_15() {
    has stockfish && echo uci | stockfish | grep -q '^id name Stockfish 15\.1'
}

has_reference && set -- "$@" with_reference_games
has_stockfish_15 && set -- "$@" with_stockfish_15
has_reference && has_stockfish_15 && set -- "$@" with_reference_and_stockfish_15
has chromium && has chromedriver && set -- "$@" with_chromium
[ $# -eq 0 ] || cargo test --locked --test program -- --ignored "$@"
