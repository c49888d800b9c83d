#!/bin/sh
# Builds the Python package, installs its wheel in a fresh environment outside the checkout, and tests it there against
# the command line. That must be built already, and Stockfish 15.1 or 17.1 installed, as after scripts/test.sh.
set -eu
root=$(cd "$(dirname "$0")/.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$root"
target=$(cd "${CARGO_TARGET_DIR:-target}" && pwd)
TOUCHSTONE=$target/debug/touchstone
export TOUCHSTONE PIP_DISABLE_PIP_VERSION_CHECK=1 PYTHONDONTWRITEBYTECODE=1

python3 -m venv "$scratch/python"
python=$scratch/python/bin/python
"$python" -m pip install --quiet maturin==1.17.3 pytest==9.2.0 chess==2.0.0 pandas==3.1.2
# In a folder of its own, so that other tests need not wait for the build. It is lightly optimised, to save time.
CARGO_PROFILE_DEV_OPT_LEVEL=1 "$scratch/python/bin/maturin" build --locked --profile dev --manifest-path python/Cargo.toml \
    --target-dir "$target/wheel" --out "$scratch/wheel"
"$python" -m pip install --quiet "$scratch"/wheel/*.whl

cd "$scratch"
"$python" -m pytest --quiet -p no:cacheprovider --import-mode importlib "$root/python/tests"
"$python" "$root/examples/research.py" "$root/games/sample.jsonl.zst"
