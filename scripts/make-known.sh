#!/bin/sh
# Makes the set of known positions from the games in DATA/games, and writes it to OUTPUT. The recent events are kept
# out, since the fits are judged on them.
set -eu
usage='usage: scripts/make-known.sh DATA OUTPUT'
games=${1:?$usage}/games
output=${2:?$usage}

"${TOUCHSTONE:-touchstone}" known-positions "$games/twic" "$games/broadcasts" "$games/eras" "$games/events" \
    "$games/online" --studied "$games/champions" --studied "$games/engines" --output "$output"
