#!/bin/sh
# Runs each TARGET of src/fuzz under libFuzzer for SECONDS, which are ten minutes unless given. It needs a C++ compiler.
# Corpora, and any input that makes a parser panic or hang, are kept in target/fuzz.
set -eu
cd "$(dirname "$0")/.."
seconds=${1:-600}
[ $# -eq 0 ] || shift
[ $# -gt 0 ] || set -- games clocks rosters stored small
built=$(mkdir -p "${CARGO_TARGET_DIR:-target}/fuzz" && cd "${CARGO_TARGET_DIR:-target}" && pwd)

# Only this crate is instrumented, so that the fuzzer spends its time on our branches.
cat >"$built/fuzz/instrument" <<'END'
#!/bin/sh
exec "$@" -Cpasses=sancov-module -Cllvm-args=-sanitizer-coverage-level=4 \
    -Cllvm-args=-sanitizer-coverage-inline-8bit-counters -Cllvm-args=-sanitizer-coverage-pc-table \
    -Cllvm-args=-sanitizer-coverage-trace-compares
END
chmod +x "$built/fuzz/instrument"
RUSTC_WORKSPACE_WRAPPER=$built/fuzz/instrument cargo build --locked --features fuzzing --example fuzzer

for target; do
    mkdir -p "$built/fuzz/$target"
    FUZZ_TARGET=$target FUZZ_CORPUS=$built/fuzz/$target RAYON_NUM_THREADS=1 "$built/debug/examples/fuzzer" \
        -max_total_time="$seconds" -timeout=20 -print_final_stats=1 -artifact_prefix="$built/fuzz/$target-" \
        "$built/fuzz/$target"
done
