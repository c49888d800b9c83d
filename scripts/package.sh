#!/bin/sh
# Packs the program with its manual into target/dist, for this machine or for TARGET: a zip for Windows, and otherwise
# a tar. With GLIBC=2.17, say, a Linux program is linked for that old a system; this needs cargo-zigbuild.
# RUNNER may name what runs another system's programs.
set -eu
cd "$(dirname "$0")/.."
target=${1:-$(rustc --print host-tuple)}
dist=${CARGO_TARGET_DIR:-target}/dist
program=${CARGO_TARGET_DIR:-target}/$target/published/touchstone
case $target in *windows*) program=$program.exe ;; esac
# Otherwise the program needs Microsoft's runtime library, which a laptop may lack.
export CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_RUSTFLAGS="-C target-feature=+crt-static"

if [ -n "${GLIBC:-}" ]; then
    cargo zigbuild --profile published --locked --target "$target.$GLIBC"
    needed=$({ echo "$GLIBC" && objdump -T "$program" | sed -n 's/.*GLIBC_\([0-9.]*\).*/\1/p'; } | sort -V | tail -n 1)
    [ "$needed" = "$GLIBC" ] || { echo "The program needs glibc $needed." >&2 && exit 1; }
else
    cargo build --profile published --locked --target "$target"
fi

touchstone() {
    ${RUNNER:-} "$program" "$@"
}
touchstone assess games/sample.jsonl.zst --player "Simulated 2200" | grep "Overall z"

name=$(touchstone --version | tr ' ' -)-$target
rm -rf "${dist:?}/$name" "$dist/$name.zip"
mkdir -p "$dist/$name/completions"
cp -R "$program" README.md LICENSE docs games models "$dist/$name"
for shell in bash zsh fish powershell elvish; do
    touchstone completions "$shell" >"$dist/$name/completions/touchstone.$shell"
done
case $target in
*windows*) cd "$dist" && if command -v zip >/dev/null; then zip -qr "$name.zip" "$name"; else 7z a "$name.zip" "$name"; fi ;;
*) touchstone man "$dist/$name/man" && tar -czf "$dist/$name.tar.gz" -C "$dist" "$name" ;;
esac
