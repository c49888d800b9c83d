#!/bin/sh
# Makes shipped fits. DATA holds the collections of docs/contributing/fits.md, and
# WORK receives the analyses. STOCKFISH_15 and STOCKFISH_17 must name Stockfish 15.1 and 17.1. The others take
# the rating map of sf17.1-screen, and a fit for 15.1 takes the networks of 17.1's, so make them in that order.
# A new making needs a new table of sums, from scripts/extend-table.sh. Rebuild afterwards to embed the fits.
set -eu
[ $# -ge 3 ] || { echo "usage: scripts/make-fits.sh DATA WORK FIT..." >&2; exit 2; }
data=$1 work=$2
shift 2
scripts=$(dirname "$0")
fits=$scripts/../fits
touchstone=${TOUCHSTONE:-touchstone}
mkdir -p "$work"

# Each part is a sample, the players to pass over, and the sample's size.
recent="fit-recent:0:120 fit-recent:120:180"
others="fit-broadcast:0:120 fit-busy:0:15 fit-rapid:0:36 fit-rapid:36:66 fit-blitz:0:36 fit-blitz:36:66
    fit-lichess-classical:0:36 fit-lichess-classical:36:66 fit-lichess-rapid:0:36 fit-lichess-rapid:36:60"
# The part that also gets the moves of Stockfish 15.1, on which q is fitted.
with_second_engine=17-fit-recent-120-180
older="classical-2013 classical-2013-more grand-swiss-2025"
# Those of them who get long lines. `sample` holds the first 18 players of classical-2013.
fewer="sample classical-2013-more grand-swiss-2025"

engine() {
    if [ "$1" = 17 ]; then echo "${STOCKFISH_17:?}"; else echo "${STOCKFISH_15:?}"; fi
}

# Analyses parts, given an engine and a plan, and links their files into the folder `into`. A part without colons
# is a file of DATA/analysis. Other plans start from the values under `screen`.
gather() {
    into=$1 version=$2 plan=$3
    shift 3
    mkdir -p "$into"
    for part; do
        name=$version-$(echo "$part" | tr : -)
        screened=$work/$name-screen.jsonl.zst sizes=${part#*:}
        second=$([ "$name" != "$with_second_engine" ] || engine 15)
        if [ "$sizes" = "$part" ]; then
            cp "$data/analysis/$part.jsonl.zst" "$screened.new" && mv -f "$screened.new" "$screened"
        elif [ ! -f "$screened" ]; then
            "$scripts/sample.sh" "$data/games" "${part%%:*}" "${sizes#*:}" analyze --sample-skip "${sizes%:*}" \
                --engine "$(engine "$version")" ${second:+--second-engine "$second"} --output "$screened"
        fi
        file=$work/$name-$plan.jsonl.zst
        [ -f "$file" ] || "$touchstone" analyze "$screened" --plan "$plan" --engine "$(engine "$version")" --output "$file"
        ln -f "$file" "$into"
    done
}

for fit; do
    own=$work/$fit background=$work/$fit-background
    rm -rf "$own" "$background"
    # shellcheck disable=SC2086 # The lists of parts are split on purpose.
    case $fit in
    sf17.1-screen)
        gather "$own" 17 screen $recent $others
        gather "$background" 15 screen $older fit-recent:180:240
        set -- --background "$background"
        ;;
    sf17.1-fast)
        gather "$own" 17 fast $recent $others
        gather "$background" 15 screen $older fit-recent:180:240
        set -- --continue-from "$fits/sf17.1-screen.json" --keep-map --background "$background"
        ;;
    sf17.1-full)
        gather "$own" 17 full $recent
        gather "$background" 17 screen $others
        set -- --continue-from "$fits/sf17.1-screen.json" --keep-map --background "$background"
        ;;
    sf15.1-screen)
        gather "$own" 15 screen $older fit-recent:180:240
        set -- --continue-from "$fits/sf17.1-screen.json" --keep-networks
        ;;
    sf15.1-full | sf15.1-fast)
        plan=$(echo "$fit" | cut -d - -f 2)
        gather "$own" 15 "$plan" $fewer
        set -- --continue-from "$fits/sf17.1-$plan.json" --keep-networks
        ;;
    sf15.1-screen-basic | sf15.1-screen-full)
        gather "$own" 15 screen classical-2013
        set -- --folds 3 --model "$([ "$fit" = sf15.1-screen-basic ] && echo basic || echo depth-mixture)"
        ;;
    *) echo "there is no recipe for $fit" >&2; exit 2 ;;
    esac
    "$touchstone" calibrate "$own" "$@" --roster "$data/players/fide-2025-02.csv.zst" \
        --engine "$(engine "$(echo "$fit" | cut -c3-4)")" --confirm-engine --output "$fits/$fit.json"
done
