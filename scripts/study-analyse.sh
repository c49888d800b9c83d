#!/bin/sh
# Analyses the games of docs/study.md with Stockfish 17.1. GAMES holds three folders:
#   champions  WorldChamp*.pgn and PCAChamp*.pgn, a file for each title match; and Morphy.pgn, NewYork1927.pgn,
#              Candidates1971.pgn and FideChamp2005.pgn
#   events     world-rapid-2013.pgn and world-blitz-2013.pgn
#   eras       1970s.pgn.zst to 2000s.pgn.zst, with master tournaments
set -eu
usage='usage: scripts/study-analyse.sh GAMES FOLDER'
games=${1:?$usage}
out=${2:?$usage}
roster="$(dirname "$0")/../docs/study/roster.csv"
touchstone=${TOUCHSTONE:-touchstone}
mkdir -p "$out/events" "$out/champions" "$out/speeds" "$out/decades"

# Both sides of the games of one file, by its name.
event() {
    name=$1
    shift
    "$touchstone" analyze "$games/champions/$name.pgn" --roster "$roster" "$@" --output "$out/events/$name.jsonl.zst"
}

for file in "$games"/champions/WorldChamp*.pgn "$games"/champions/PCAChamp*.pgn; do
    event "$(basename "$file" .pgn)"
done
event NewYork1927
event FideChamp2005
event Candidates1971 --event "Candidats qf3" --event "Candidats sf1" --event "Candidats final"
set -- --from 1857 --event USA-01.Congress --event "London m" --event "Paris m1" --event "Paris m3"
event Morphy "$@" --to 1859

# Each champion's own moves. Their positions are in the cache by now.
champion() {
    name=$1
    shift
    "$touchstone" analyze "$@" --roster "$roster" --player "$name" --without odds,exhibition,tiebreak,short-draw \
        --output "$out/champions/${name%%,*}.jsonl.zst"
}

for name in Steinitz Lasker Capablanca Alekhine Euwe Botvinnik Smyslov Tal Petrosian Spassky Fischer \
    Karpov Kasparov Kramnik Anand Carlsen Ding; do
    champion "$name" "$games"/champions/WorldChamp*.pgn "$games"/champions/PCAChamp*.pgn
done
champion "Morphy, Paul" "$games/champions/Morphy.pgn" "$@" --to 1858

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
