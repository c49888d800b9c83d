//! Leela Chess Zero, whose search has no depths that values could be taken from.

use super::EngineError;

/// Whether an engine of this name is Leela.
pub(crate) fn is_named(name: &str) -> bool {
    name.to_lowercase()
        .split(|c: char| !c.is_alphanumeric())
        .any(|word| ["lc0", "lczero", "leela"].contains(&word))
}

pub(crate) fn refuse_as_judge(name: &str) -> Result<(), EngineError> {
    if !is_named(name) {
        return Ok(());
    }
    Err(EngineError::Option(format!(
        "{name} cannot value moves by depth: its depth is an average, and for a move that it has not visited it prints \
         the position's value. Let Stockfish judge, and run this one with a limit on nodes, as a second engine or \
         in a comparison"
    )))
}
