#!/bin/sh
# Makes the fits without a rating map, or those named, from analyses of rated classical games. docs/other-fits.md
# says what the files hold. Stockfish 15.1 must be the default engine, and STOCKFISH_17 must name 17.1.
# Rebuild afterwards to embed the fits.
set -eu
data=${1:?usage: scripts/make-fits.sh FOLDER [FIT...]}
shift
wanted=$*
fits="$(dirname "$0")/../fits"
first="$data/classical-2013.jsonl.zst"
more="$data/classical-2013-more.jsonl.zst"
drawn="$data/drawn-2019.jsonl.zst"
busy="$data/busy-2019.jsonl.zst"
events="$data/events-2019.jsonl.zst"

calibrate() {
    name=$1
    shift
    case " ${wanted:-$name} " in
    *" $name "*) ;;
    *) return ;;
    esac
    "${TOUCHSTONE:-touchstone}" calibrate "$@" --folds 3 --confirm-engine --output "$fits/$name.json"
}

calibrate sf15.1-screen "$data/full-2013.jsonl.zst" "$more" "$drawn" "$busy" "$events" --plan screen
calibrate sf15.1-full "$data/full-2013.jsonl.zst" \
    --background "$more" --background "$drawn" --background "$busy" --background "$events"
calibrate sf15.1-fast "$data/fast-2013.jsonl.zst" --background "$first" --background "$more"
calibrate sf17.1-screen "$data/sf17-2013.jsonl.zst" "$data/sf17-2019.jsonl.zst" \
    --engine "${STOCKFISH_17:-stockfish-17.1}" --background "$first" --background "$more"
calibrate sf15.1-screen-basic "$first" --model basic
calibrate sf15.1-screen-full "$first" --model full
