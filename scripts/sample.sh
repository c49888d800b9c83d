#!/bin/sh
# Runs `touchstone analyze` or `touchstone draw` on one of the named samples of players that
# docs/contributing/fits.md describes. A larger sample extends a smaller one. No event is in two groups:
# fits are made on `fit-*`, tested on `test-*`, and `held-out` was set aside before the model was designed.
# The online leagues have no events, so their fit and test players come from one draw.
set -eu
[ $# -ge 4 ] || { echo "usage: scripts/sample.sh GAMES-FOLDER SAMPLE PLAYERS analyze|draw [OPTION...]" >&2; exit 2; }
games=$1 sample=$2 players=$3 command=$4
shift 4
# Better reading can make further players eligible, whose games were not kept from the board network.
set -- "$@" --sample "$players" --unseen-by-board

case $sample in
*-recent) set -- "$@" "$games"/recent/european-2025.* "$games"/recent/olympiad-2024.* \
    "$games"/recent/grand-swiss-2025.* "$games"/recent/norway-open-2025.* ;;
held-out) set -- "$@" "$games"/recent/reykjavik-2025.* "$games"/recent/qatar-2024.* \
    "$games"/recent/world-cup-2025.* "$games"/recent/weekender-2025.* "$games"/recent/african-women-2025.* ;;
*-lichess-classical) set -- "$@" "$games"/online/league-90+30.* ;;
*-lichess-rapid) set -- "$@" "$games"/online/league-15+10.* ;;
*)
    case $sample in
    fit-broadcast | fit-rapid | fit-blitz) set -- "$@" "$games"/broadcasts/202[01]-* "$games"/broadcasts/2022-0[1-4].* ;;
    test-broadcast | test-rapid | test-blitz) set -- "$@" "$games"/broadcasts/2022-0[56].* "$games"/broadcasts/2022-11.* "$games"/broadcasts/2023-* ;;
    esac
    case $sample in
    fit-busy | fit-rapid | fit-blitz) set -- "$@" "$games"/twic/2013-* ;;
    test-2019 | test-busy | test-rapid | test-blitz) set -- "$@" "$games"/twic/2019-* ;;
    esac
    ;;
esac

case $sample in
held-out | fit-recent | fit-broadcast | test-broadcast | test-2019) set -- "$@" --sample-of classical ;;
fit-busy | test-busy) set -- "$@" --sample-of classical --sample-games 20 ;;
fit-rapid | fit-blitz) set -- "$@" --sample-of "${sample#*-}" --sample-run 10 ;;
test-rapid | test-blitz) set -- "$@" --sample-of "${sample#*-}" --sample-run 6 ;;
fit-lichess-classical | test-lichess-classical) set -- "$@" --sample-of lichess-classical --sample-run 9 ;;
fit-lichess-rapid | test-lichess-rapid) set -- "$@" --sample-of lichess-rapid --sample-run 9 ;;
*) echo "there is no sample $sample" >&2; exit 2 ;;
esac
exec "${TOUCHSTONE:-touchstone}" "$command" "$@"
