//! Fuzzing of every parser that is written here. The tests give each one damaged copies of valid input, from a fixed
//! seed. `scripts/fuzz.sh` runs the same parsers under libFuzzer, which is guided by coverage.

mod parsers;
#[cfg(test)]
mod tests;

use parsers::Parser;

/// Small parsers share a target. An input's first byte says which of them gets the rest.
const TARGETS: [(&str, &[Parser]); 5] = [
    ("games", &[parsers::GAMES]),
    ("clocks", &[parsers::CLOCKS]),
    ("rosters", &[parsers::ROSTERS]),
    ("stored", &[parsers::ANALYSIS, parsers::FITS, parsers::CORRECTIONS, parsers::SUMS]),
    (
        "small",
        &[
            parsers::ENGINE_OUTPUT,
            parsers::POSITIONS,
            parsers::BOOKS,
            parsers::MATRICES,
            parsers::ENGINE_LISTS,
            parsers::MODELS,
            parsers::MOVE_LISTS,
            parsers::ARGUMENTS,
        ],
    ),
];

/// One or more parsers, with valid inputs to start from.
pub struct Target(&'static [Parser]);

impl Target {
    /// The target with this name.
    pub fn named(name: &str) -> Option<Target> {
        TARGETS.iter().find(|(own, _)| *own == name).map(|(_, parsers)| Target(parsers))
    }

    /// Inputs that it accepts.
    pub fn seeds(&self) -> Vec<Vec<u8>> {
        let marked = |(mark, parser): (u8, &'static Parser)| {
            parser.seeds.iter().map(move |seed| [&[mark], *seed].concat())
        };
        (0..).zip(self.0).flat_map(marked).collect()
    }

    /// Whether the input could be read and used. Any panic is a fault.
    pub fn accepts(&self, input: &[u8]) -> bool {
        input
            .split_first()
            .is_some_and(|(&mark, rest)| (self.0[usize::from(mark) % self.0.len()].accepts)(rest))
    }
}
