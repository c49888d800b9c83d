#!/bin/sh
# Makes shipped fits. DATA holds the collections of docs/contributing/fits.md, and WORK receives the analyses.
# STOCKFISH_15 and STOCKFISH_17 must name Stockfish 15.1 and 17.1. Each fit starts from those before it in the list
# below, so make them in that order. A new making needs a new table of sums, from scripts/extend-table.sh.
# Rebuild afterwards to embed the fits.
set -eu
[ $# -ge 3 ] || { echo "usage: scripts/make-fits.sh DATA WORK FIT..." >&2; exit 2; }
data=$1 work=$2
shift 2
scripts=$(dirname "$0")
fits=$scripts/../fits
touchstone=${TOUCHSTONE:-touchstone}
mkdir -p "$work/design"

# The commit whose fits have the trait model's networks, and whose version of this script trains them.
networks=d5c644e
for plan in screen fast full; do
    git -C "$scripts" show "$networks:fits/sf17.1-$plan$([ $plan != screen ] || echo -2).json" > "$work/networks-$plan.json"
done

# The part that also gets the moves of Stockfish 17.1 at the depth of a phone, from which q learns.
with_phone=test-2019:6

engine() {
    if [ "$1" = 17 ]; then echo "${STOCKFISH_17:?}"; else echo "${STOCKFISH_15:?}"; fi
}

# Analyses parts, given an engine and a plan, and links their files into the folder `own`. A part is a sample and its
# size, or a file of DATA/analysis. Other plans start from the values under `screen`.
gather() {
    version=$1 plan=$2
    shift 2
    mkdir -p "$own"
    for part; do
        name=$version-$(echo "$part" | tr : -)
        screened=$work/$name-screen.jsonl.zst
        if [ ! -f "$screened" ] && [ "${part#*:}" = "$part" ]; then
            "$touchstone" analyze "$data/analysis/$part.jsonl.zst" --engine "$(engine "$version")" --output "$screened"
        elif [ ! -f "$screened" ]; then
            # This sample is also drawn from for tests, so only players who are new to the networks are taken.
            unseen=$([ "${part%:*}" != test-2019 ] || echo "$work/networks-full.json")
            second=$([ "$part" != "$with_phone" ] || engine 17)
            "$scripts/sample.sh" "$data/games" "${part%:*}" "${part#*:}" analyze ${unseen:+--unseen-by "$unseen"} \
                ${second:+--second-engine "$second" --second-depth 16} --engine "$(engine "$version")" --output "$screened"
        fi
        file=$work/$name-$plan.jsonl.zst
        [ -f "$file" ] || "$touchstone" analyze "$screened" --plan "$plan" --engine "$(engine "$version")" --output "$file"
        ln -f "$file" "$own"
    done
}

# Adds second engines' moves to a copy of an analysis, given its two names and then each engine as PROGRAM:DEPTH.
consult() {
    from=$1 to=$2
    shift 2
    for second; do
        shift
        case ${second%:*} in 15 | 17) program=$(engine "${second%:*}") ;; *) program=/usr/games/${second%:*} ;; esac
        set -- "$@" --second-engine "$program" --second-depth "${second#*:}"
        [ "${second%:*}" != gnuchess ] || set -- "$@" --second-arg=--uci
    done
    [ -f "$to" ] || "$touchstone" analyze "$from" "$@" --engine "$(engine 17)" --output "$to"
}

# Gives a fit its expected matches with any engine. This needs Debian's engines.
learn_engines() {
    own=$work/engines-$plan-judged
    gather 17 "$plan" test-2019:33
    mkdir -p "$work/engines-$plan"
    consult "$file" "$work/engines-$plan/design.jsonl.zst" fairy-stockfish:4 fairy-stockfish:8 glaurung:2 glaurung:6 \
        ethereal-chess:3 ethereal-chess:9 toga2:2 toga2:6 gnuchess:4 15:1 15:7 15:11 17:14
    if [ "$plan" = screen ]; then
        "$scripts/sample.sh" "$data/games" test-busy 100 analyze --unseen-by "$fits/sf17.1-full.json" --every 3 \
            --engine "$(engine 17)" --output "$work/busy.jsonl.zst"
        consult "$work/busy.jsonl.zst" "$work/engines-screen/busy.jsonl.zst" fairy-stockfish:6 glaurung:4 ethereal-chess:7 \
            toga2:4 gnuchess:3 15:4
    fi
    "$touchstone" learn-engines "$work/engines-$plan" --roster "$data/players/fide-2025-02.csv.zst" \
        --fit "$output" --output "$output"
}

# A first fit for `full`, on the players who have the moves of second engines. It gives the shipped ones their q and
# their expected matches with any engine.
design=$work/design/sf17.1-full.json

for fit; do
    own=$work/$fit plan=$(echo "$fit" | cut -d - -f 2) output=$fits/$fit.json learns=
    rm -rf "$own"
    case $fit in
    sf17.1-screen)
        learns=yes
        gather 17 screen fit-recent:150 fit-broadcast:60 fit-busy:21 fit-rapid:60 fit-blitz:60 \
            fit-lichess-classical:60 fit-lichess-rapid:60 $with_phone
        set -- --continue-from "$work/networks-screen.json" --real-sample 24
        ;;
    sf17.1-full-design)
        output=$design learns=yes
        gather 17 full test-2019:33 $with_phone
        set -- --continue-from "$work/networks-full.json" --priors-from "$fits/sf17.1-screen.json" --real-sample 16
        ;;
    sf17.1-full)
        gather 17 full fit-recent:60 fit-broadcast:42
        set -- --keep-networks --continue-from "$design" --priors-from "$fits/sf17.1-screen.json"
        ;;
    sf17.1-fast)
        learns=yes
        gather 17 fast fit-recent:150 fit-broadcast:60 $with_phone
        set -- --continue-from "$work/networks-fast.json" --priors-from "$fits/sf17.1-screen.json" --real-sample 24
        ;;
    sf15.1-screen)
        gather 15 screen classical-2013 classical-2013-more grand-swiss-2025
        set -- --keep-networks --continue-from "$fits/sf17.1-screen.json"
        ;;
    sf15.1-full)
        gather 15 full fit-recent:60 fit-broadcast:42
        set -- --keep-networks --continue-from "$design"
        ;;
    sf15.1-fast)
        gather 15 fast fit-recent:60 fit-broadcast:42
        set -- --keep-networks --continue-from "$fits/sf17.1-fast.json"
        ;;
    sf15.1-screen-basic | sf15.1-screen-full)
        gather 15 screen classical-2013
        set -- --folds 3 --model "$([ "$fit" = sf15.1-screen-basic ] && echo basic || echo depth-mixture)"
        ;;
    *) echo "there is no recipe for $fit" >&2; exit 2 ;;
    esac
    [ -z "$learns" ] || set -- "$@" --keep-networks --real-engines "$data/games/engines/tcec.pgn.zst"
    "$touchstone" calibrate "$own" "$@" --roster "$data/players/fide-2025-02.csv.zst" \
        --engine "$(engine "$(echo "$fit" | cut -c3-4)")" --confirm-engine --output "$output"
    [ -z "$learns" ] || learn_engines
done
