#!/bin/sh
# Analyses the samples of docs/study.md with Stockfish 15.1. GAMES holds the collections that it names.
set -eu
usage='usage: scripts/study-analyse.sh GAMES FOLDER'
games=${1:?$usage}
out=${2:?$usage}
roster="$(dirname "$0")/../docs/study/roster.csv"
touchstone=${TOUCHSTONE:-touchstone}
mkdir -p "$out/champions" "$out/speeds" "$out/decades"

# Every Nth game of a player, for the least odd N that leaves at most 21. Odd, so that colours alternate.
sample() {
    name=$1
    shift
    count=$("$touchstone" games "$@" --roster "$roster" --player "$name" | sed -n 's/^Read \([0-9]*\) game.*/\1/p')
    step=$(((count + 20) / 21 / 2 * 2 + 1))
    "$touchstone" analyze "$@" --roster "$roster" --player "$name" --plan full --every "$step" \
        --without odds,exhibition,tiebreak,short-draw --output "$file"
}

for name in Steinitz Lasker Capablanca Alekhine Euwe Botvinnik Smyslov Tal Petrosian Spassky Fischer \
    Karpov Kasparov Kramnik Anand Carlsen Ding; do
    file="$out/champions/$name.jsonl.zst"
    sample "$name" "$games"/champions/WorldChamp*.pgn "$games"/champions/PCAChamp*.pgn
done
file="$out/champions/Morphy.jsonl.zst"
sample "Morphy, Paul" "$games/champions/Morphy.pgn" --from 1857 --to 1858 \
    --event USA-01.Congress --event "London m" --event "Paris m1" --event "Paris m3"
file="$out/new-york-1927.jsonl.zst"
sample Capablanca "$games/champions/NewYork1927.pgn"

# The players of both events, by FIDE id.
ids() {
    "$touchstone" games "$games/events/world-$1-2013.pgn" --json | sed -n 's/.*"fide_id": \([0-9][0-9]*\).*/\1/p'
}
set --
for id in $({ ids rapid && ids blitz; } | sort | uniq -d); do
    set -- "$@" --only "player=$id"
done
"$touchstone" analyze "$games/events/world-rapid-2013.pgn" "$@" --every 7 --output "$out/speeds/rapid.jsonl.zst"
"$touchstone" analyze "$games/events/world-blitz-2013.pgn" "$@" --every 13 --output "$out/speeds/blitz.jsonl.zst"

# About 45 games of each decade, evenly spaced.
for decade in 1970s:149 1980s:163 1990s:121 2000s:97; do
    "$touchstone" analyze "$games/eras/${decade%:*}.pgn.zst" --without odds,exhibition,tiebreak,short-draw \
        --only time-control=classical --every "${decade#*:}" --output "$out/decades/${decade%:*}.jsonl.zst"
done
