#!/bin/sh
# Builds Touchstone for Windows, and runs it under Wine. On Debian it first installs what it needs.
#   scripts/wine.sh test [ARGUMENT...]   runs the tests
#   scripts/wine.sh run ARGUMENT...      runs the program
#   scripts/wine.sh package              makes the zip for Windows in target/dist
# The tests need a Stockfish for Windows, as stockfish.exe in a folder that WINEPATH names.
set -eu
cd "$(dirname "$0")/.."
. scripts/prerequisites.sh
target=x86_64-pc-windows-gnu
built=$(mkdir -p "${CARGO_TARGET_DIR:-target}" && cd "${CARGO_TARGET_DIR:-target}" && pwd)

{ has wine && has x86_64-w64-mingw32-gcc && has zip; } || install_debian wine wine64 gcc-mingw-w64-x86-64-posix zip
[ -d "$(rustc --print target-libdir --target $target)" ] || rustup target add $target

export WINEPREFIX="$built/wine" WINEDEBUG=-all LC_ALL=C.UTF-8
export CARGO_TARGET_X86_64_PC_WINDOWS_GNU_RUNNER=wine RUNNER=wine
[ -d "$WINEPREFIX" ] || wineboot --init
# Rust takes random numbers from a function of Windows 10 that Wine 8 lacks. An older one does the same job.
random=$WINEPREFIX/drive_c/windows/system32/bcryptprimitives.dll
if ! [ -f "$random" ]; then
    printf 'EXPORTS\nProcessPrng = advapi32.SystemFunction036\n' >"$built/random.def"
    x86_64-w64-mingw32-gcc -shared -o "$random" "$built/random.def"
fi

case ${1:-} in
test) shift && exec cargo test --locked --target $target "$@" ;;
run) shift && exec cargo run --locked --target $target -- "$@" ;;
package) exec scripts/package.sh $target ;;
*) echo "usage: scripts/wine.sh test [ARGUMENT...] | run ARGUMENT... | package" >&2 && exit 2 ;;
esac
