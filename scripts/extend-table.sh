#!/bin/sh
# Analyses a named sample of players whom a shipped fit has not seen, adds them to its table of sums in validation/,
# and writes the table's figures into the fit. DATA holds the collections of docs/contributing/fits.md, and WORK
# receives the analysis. STOCKFISH_15 or STOCKFISH_17 must name the fit's engine, and BASELINE may name a fit to compare
# the predictions with. The OPTIONs go to `analyze`: --event takes a large sample an event at a time.
set -eu
[ $# -ge 5 ] || { echo "usage: scripts/extend-table.sh DATA WORK FIT SAMPLE PLAYERS [OPTION...]" >&2; exit 2; }
data=$1 work=$2 name=$3 sample=$4 players=$5
shift 5
root=$(dirname "$0")/..
fit=$root/fits/$name.json
analysis=$work/$name-$sample-$players-$(echo "$*" | cksum | cut -d ' ' -f 1).jsonl.zst
mkdir -p "$work"
case $name in
sf17*) export TOUCHSTONE_ENGINE="${STOCKFISH_17:?}" ;;
*) export TOUCHSTONE_ENGINE="${STOCKFISH_15:?}" ;;
esac

# `tally` adds what another plan needs to the values under `screen`.
"$root/scripts/sample.sh" "$data/games" "$sample" "$players" analyze --unseen-by "$fit" --output "$analysis" "$@"
"${TOUCHSTONE:-touchstone}" tally "$analysis" --roster "$data/players/fide-2025-02.csv.zst" --label "$sample" \
    --fit "$fit" ${BASELINE:+--baseline "$BASELINE"} --table "$root/validation/$name.csv" --store
