# shellcheck shell=sh
# Sourced by the other scripts, in the checkout: installs a C compiler, a recent Rust and Stockfish where they are missing.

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

# install_winget ID [OPTION...]
install_winget() {
    winget list --accept-source-agreements --exact --id "$1" >/dev/null ||
        winget install --accept-source-agreements --accept-package-agreements --exact --id "$@"
}

# Whether there is a cargo as new as Cargo.toml asks for.
has_rust() {
    least=$(sed -n 's/^rust-version = "1\.\([0-9]*\).*/\1/p' Cargo.toml)
    found=$(cargo --version 2>/dev/null | sed -n 's/^cargo 1\.\([0-9]*\).*/\1/p')
    [ "${found:-0}" -ge "$least" ]
}

has_microsoft_compiler() {
    vswhere="$(printenv 'ProgramFiles(x86)' || echo 'C:/Program Files (x86)')/Microsoft Visual Studio/Installer/vswhere.exe"
    "$vswhere" -products '*' -requires Microsoft.VisualStudio.Component.VC.Tools.x86.x64 -property installationPath 2>/dev/null |
        grep -q .
}

rustup_programs=${CARGO_HOME:-$HOME/.cargo}/bin
PATH="$PATH:/usr/games:/opt/homebrew/bin:$rustup_programs"

if has winget; then
    if ! has_microsoft_compiler; then
        echo "Installing Microsoft's C compiler." >&2
        winget install --accept-source-agreements --accept-package-agreements --force \
            --exact --id Microsoft.VisualStudio.2022.BuildTools \
            --override "--wait --passive --add Microsoft.VisualStudio.Workload.VCTools --includeRecommended"
    fi
elif has apt-get && ! { has cc && has curl && has ps; }; then
    echo "Installing a C compiler and basic tools." >&2
    install_debian build-essential ca-certificates curl procps
fi

# A system's own Rust may be too old, and hide that of rustup.
has_rust || PATH="$rustup_programs:$PATH"
if ! has_rust; then
    echo "Installing the current Rust with rustup." >&2
    if has rustup; then
        :
    elif has winget; then
        install_winget Rustlang.Rustup
    else
        curl --proto '=https' --tlsv1.2 -sSf https://sh.rustup.rs | sh -s -- -y --no-modify-path
    fi
    # This leaves the user's default toolchain as it is.
    rustup toolchain install --no-self-update stable
    export RUSTUP_TOOLCHAIN=stable
    hash -r
    has_rust || { echo "Install Rust 1.$least or later from https://rustup.rs, and run this again." >&2 && exit 1; }
fi

if [ -z "${TOUCHSTONE_ENGINE:-}" ] && ! has stockfish; then
    echo "Installing Stockfish." >&2
    if has apt-get; then
        install_debian stockfish
    elif has brew; then
        brew install stockfish
    elif has winget; then
        install_winget Stockfish.Stockfish
    else
        echo "Install Stockfish from https://stockfishchess.org/download/, put it on PATH, and run this again." >&2
        exit 1
    fi
fi
