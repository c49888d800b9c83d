#!/bin/sh
# Makes the shipped fits from analyses of rated classical games by Stockfish 15.1, which must be
# installed. docs/validation.md says what the files hold. Rebuild afterwards to embed the fits.
set -eu
data=${1:?usage: scripts/make-fits.sh FOLDER}
fits="$(dirname "$0")/../fits"
first="$data/classical-2013.jsonl.zst"
more="$data/classical-2013-more.jsonl.zst"
drawn="$data/screen-2013-players.jsonl.zst"
full="$data/full-2013.jsonl.zst"

calibrate() {
    name=$1
    shift
    "${TOUCHSTONE:-touchstone}" calibrate "$@" --folds 3 --confirm-engine --output "$fits/$name.json"
}

calibrate sf15.1-screen "$first" "$more" "$drawn" "$full" --plan screen
calibrate sf15.1-full "$full" --background "$first" --background "$more" --background "$drawn"
calibrate sf15.1-screen-basic "$first" --model basic
calibrate sf15.1-screen-full "$first" --model full
