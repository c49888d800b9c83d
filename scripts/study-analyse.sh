#!/bin/sh
# Analyses the games of docs/study.md with Stockfish 17.1. GAMES holds three folders:
#   champions  WorldChamp*.pgn and PCAChamp*.pgn, a file for each title match; and Morphy.pgn and NewYork1927.pgn
#   events     world-rapid-2013.pgn and world-blitz-2013.pgn
#   eras       1970s.pgn.zst to 2000s.pgn.zst, with master tournaments
set -eu
usage='usage: scripts/study-analyse.sh GAMES FOLDER'
games=${1:?$usage}
out=${2:?$usage}
roster="$(dirname "$0")/../docs/study/roster.csv"
touchstone=${TOUCHSTONE:-touchstone}
mkdir -p "$out/champions" "$out/deeper" "$out/speeds" "$out/decades"

# The selected games, less those in which nobody is at their best.
serious() {
    "$touchstone" analyze "$@" --roster "$roster" --without odds,exhibition,tiebreak,short-draw
}

for name in Steinitz Lasker Capablanca Alekhine Euwe Botvinnik Smyslov Tal Petrosian Spassky Fischer \
    Karpov Kasparov Kramnik Anand Carlsen Ding; do
    serious "$games"/champions/WorldChamp*.pgn "$games"/champions/PCAChamp*.pgn --player "$name" \
        --output "$out/champions/$name.jsonl.zst"
done
serious "$games/champions/Morphy.pgn" --player "Morphy, Paul" --from 1857 --to 1858 --event USA-01.Congress \
    --event "London m" --event "Paris m1" --event "Paris m3" --output "$out/champions/Morphy.jsonl.zst"

# Under the deeper plan: a sample of the champions who had listed ratings, and one famous tournament.
for name in Fischer Karpov Kasparov Kramnik Anand Carlsen Ding; do
    serious "$out/champions/$name.jsonl.zst" --player "$name" --every 7 --plan full --output "$out/deeper/$name.jsonl.zst"
done
serious "$games/champions/NewYork1927.pgn" --player Capablanca --plan full --output "$out/new-york.jsonl.zst"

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

# About 40 games of each decade, evenly spaced.
for decade in 1970s:149 1980s:163 1990s:121 2000s:97; do
    serious "$games/eras/${decade%:*}.pgn.zst" --only time-control=classical --every "${decade#*:}" \
        --output "$out/decades/${decade%:*}.jsonl.zst"
done
