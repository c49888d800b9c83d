//! Reporting a benchmark against its targets.

use std::ops::RangeInclusive;
use std::process::ExitCode;
use std::time::Instant;

/// The benchmark's own arguments, without the flags that cargo adds.
pub fn arguments() -> Vec<String> {
    std::env::args().skip(1).filter(|argument| !argument.starts_with("--")).collect()
}

pub fn seconds(work: impl FnOnce()) -> f64 {
    let began = Instant::now();
    work();
    began.elapsed().as_secs_f64()
}

/// Prints each figure beside the range that it should be in, and fails if any is outside.
pub fn report(targets: &[(&str, f64, RangeInclusive<f64>)]) -> ExitCode {
    for (name, figure, range) in targets {
        let outcome = if range.contains(figure) { "met" } else { "MISSED" };
        println!("{name}: {figure:.4}; the target is {} to {}: {outcome}", range.start(), range.end());
    }
    ExitCode::from(u8::from(targets.iter().any(|(_, figure, range)| !range.contains(figure))))
}
