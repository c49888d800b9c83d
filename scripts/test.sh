#!/bin/sh
# Installs what is missing, and runs the tests.
set -eu
cd "$(dirname "$0")/.."
. scripts/prerequisites.sh

cargo test --locked "$@"
