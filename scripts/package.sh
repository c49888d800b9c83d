#!/bin/sh
# Packs the program, its manual pages and its completions into target/dist, for this machine or for TARGET.
set -eu
cd "$(dirname "$0")/.."
cargo build --release --locked ${1:+--target "$1"}
built="target/${1:-}/release/touchstone"
[ ! -f "$built.exe" ] || built="$built.exe"
"$built" assess games/sample.jsonl.zst --player "Simulated 2200" | grep "Overall z"

name="$("$built" --version | tr ' ' -)-${1:-$(rustc --print host-tuple)}"
folder="target/dist/$name"
rm -rf "$folder"
mkdir -p "$folder/completions"
cp -R "$built" README.md LICENSE docs games models "$folder"
"$built" man "$folder/man"
for shell in bash zsh fish powershell elvish; do
    "$built" completions "$shell" >"$folder/completions/touchstone.$shell"
done
tar -czf "$folder.tar.gz" -C target/dist "$name"
