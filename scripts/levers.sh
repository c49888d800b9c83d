#!/bin/sh
# Measures what each part of the model board-traits gains. It makes a fit with all parts, and one without each in turn,
# on the analysis files in the folder TRAINING. Then it tallies each on those in TEST, which must be of other events,
# against the whole fit. The fits, tables and figures go into FOLDER. One pair of networks stands in for four, to save time.
set -eu
[ $# -eq 4 ] || { echo "usage: scripts/levers.sh FOLDER ROSTER TRAINING TEST" >&2; exit 2; }
folder=$1 roster=$2 training=$3 test=$4
touchstone=${TOUCHSTONE:-touchstone}
mkdir -p "$folder"

# The arguments are a name, the key to drop from the model file, and what to pass to `calibrate`.
run() {
    name=$folder/$1 key=$2
    shift 2
    sed -e 's/^pairs = .*/pairs = 1/' -e "/^$key = /d" "$(dirname "$0")/../models/board-traits.toml" >"$name.toml"
    "$touchstone" calibrate "$training" "$@" --model "$name.toml" --output "$name.json" >/dev/null
    rm -f "$name.csv"
    "$touchstone" tally "$test" --roster "$roster" --label test --fit "$name.json" --baseline "$folder/all.json" \
        --table "$name.csv" >"$name.txt"
}

run all none --roster "$roster"
run board board --roster "$roster"
run timing timing --roster "$roster"
run won none --roster "$roster" --max-advantage 300
run memory none --roster "$roster" --memory
run age none
