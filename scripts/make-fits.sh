#!/bin/sh
# Makes the shipped fits from an analysis of rated classical games by Stockfish 15.1, which must
# be installed. Rebuild afterwards to embed them.
set -eu
analysis=${1:?usage: scripts/make-fits.sh ANALYSIS-FILE}
fits="$(dirname "$0")/../fits"

calibrate() {
    "${TOUCHSTONE:-touchstone}" calibrate "$analysis" --model "$1" --folds 3 --confirm-engine --output "$fits/$2.json"
}

calibrate traits sf15.1-screen
calibrate basic sf15.1-screen-basic
calibrate full sf15.1-screen-full
