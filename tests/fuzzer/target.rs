//! The entry point for libFuzzer, which `scripts/fuzz.sh` builds and runs. `FUZZ_TARGET` names the parsers to try, and
//! their seeds are written to the folder `FUZZ_CORPUS`.
#![no_main]

use std::path::Path;
use std::sync::LazyLock;

use touchstone::fuzz::Target;

static TARGET: LazyLock<Target> =
    LazyLock::new(|| Target::named(&std::env::var("FUZZ_TARGET").unwrap()).expect("there is no such target"));

fn write_seeds() {
    let folder = std::env::var("FUZZ_CORPUS").unwrap();
    for (index, seed) in TARGET.seeds().into_iter().enumerate() {
        std::fs::write(Path::new(&folder).join(format!("seed-{index}")), seed).unwrap();
    }
}

libfuzzer_sys::fuzz_target!(init: write_seeds(), |input: &[u8]| {
    TARGET.accepts(input);
});
