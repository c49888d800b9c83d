#!/bin/sh
# Installs the last commit from its packaged crate and from its git URL, and runs the main job
# with each, away from the checkout. Arguments go to `cargo install`; --debug is quicker.
set -eu
cd "$(dirname "$0")/.."
checkout=$PWD
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
export CARGO_TARGET_DIR="${CARGO_TARGET_DIR:-$checkout/target}"

cargo package --locked --no-verify
tar -xzf "$CARGO_TARGET_DIR"/package/touchstone-chess-*.crate -C "$scratch"
cp games/sample.pgn "$scratch"
cd "$scratch"
cargo install --locked --root crate --path touchstone-chess-* "$@"
rm -rf touchstone-chess-*
cargo install --locked --root git --git "file://$checkout" "$@"
for root in crate git; do
    "$root/bin/touchstone" assess sample.pgn --player "Simulated 2200" --cache cache | grep "Overall z"
done
