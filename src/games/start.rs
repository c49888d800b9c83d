//! A game's starting position, from its `Variant` and `FEN` tags.

use shakmaty::fen::Fen;
use shakmaty::{CastlingMode, Chess, PositionError};

use super::Tags;

#[derive(Debug, thiserror::Error)]
pub(crate) enum StartError {
    #[error("the variant is {0}; only standard chess and Chess960 are supported")]
    Variant(String),
    #[error("the position \"{fen}\" is not a valid FEN: {cause}")]
    Fen { fen: String, cause: String },
}

pub(crate) fn from_tags(tags: &Tags) -> Result<Chess, StartError> {
    let variant = tags.known("Variant").unwrap_or("standard");
    let chess960 = match variant.to_lowercase().replace([' ', '-', '/'], "").as_str() {
        "standard" | "chess" | "normal" | "classical" | "fromposition" | "odds" | "oddschess" => false,
        "chess960" | "960" | "fischerandom" | "fischerrandom" | "frc" | "freestyle" | "wildfr" => true,
        _ => return Err(StartError::Variant(variant.to_owned())),
    };
    match tags.known("FEN") {
        Some(fen) => from_fen(fen, chess960),
        None if chess960 => from_fen(&Fen::default().to_string(), true),
        None => Ok(Chess::default()),
    }
}

/// Castling rights that only Chess960 allows imply Chess960. Rights that no rules allow are
/// dropped, since odds games are often saved with `KQkq` although a rook is missing.
pub(crate) fn from_fen(text: &str, chess960: bool) -> Result<Chess, StartError> {
    let invalid = |cause: String| StartError::Fen { fen: text.to_owned(), cause };
    let fen = Fen::from_ascii(text.trim().as_bytes()).map_err(|error| invalid(error.to_string()))?;
    #[expect(
        clippy::result_large_err,
        reason = "the error holds the position, so that a fault can be ignored"
    )]
    let position =
        |mode| fen.clone().into_position::<Chess>(mode).or_else(PositionError::ignore_invalid_ep_square);
    let only_960 = position(CastlingMode::Standard).is_err() && position(CastlingMode::Chess960).is_ok();
    position(CastlingMode::from_chess960(chess960 || only_960))
        .or_else(PositionError::ignore_invalid_castling_rights)
        .map_err(|error| invalid(error.to_string()))
}
