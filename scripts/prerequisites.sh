# shellcheck shell=sh
# Sourced by the other scripts: installs a C compiler, Rust and Stockfish where they are missing.

has() {
    command -v "$1" >/dev/null 2>&1
}

# install_debian PACKAGE...
install_debian() {
    as_root=
    [ "$(id -u)" -eq 0 ] || as_root=sudo
    $as_root apt-get update -qq
    $as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@"
}

PATH="$PATH:/usr/games:/opt/homebrew/bin:${CARGO_HOME:-$HOME/.cargo}/bin"

if has apt-get && ! { has cc && has curl && has ps; }; then
    echo "Installing a C compiler and basic tools." >&2
    install_debian build-essential ca-certificates curl procps
fi

if ! has cargo; then
    echo "Installing Rust with rustup." >&2
    if has winget; then
        winget install --exact --id Rustlang.Rustup
    else
        curl --proto '=https' --tlsv1.2 -sSf https://sh.rustup.rs | sh -s -- -y --no-modify-path
    fi
fi

if [ -z "${TOUCHSTONE_ENGINE:-}" ] && ! has stockfish; then
    echo "Installing Stockfish." >&2
    if has apt-get; then
        install_debian stockfish
    elif has brew; then
        brew install stockfish
    elif has winget; then
        winget list --exact --id Stockfish.Stockfish >/dev/null || winget install --exact --id Stockfish.Stockfish
    else
        echo "Install Stockfish from https://stockfishchess.org/download/, put it on PATH, and run this again." >&2
        exit 1
    fi
fi
