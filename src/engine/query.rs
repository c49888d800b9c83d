//! A position as it is put to an engine.

use std::hash::{Hash, Hasher};

use shakmaty::{CastlingMode, Chess, EnPassantMode, Move, Position, fen::Fen, uci::UciMove};

/// A position with the history that can still matter. The move played from it is not part of it.
#[derive(Clone, Debug)]
pub(crate) struct Query {
    /// The argument of UCI's `position`: `fen F moves …`, where F is the position after the last capture or
    /// pawn move. This keeps repetitions and the fifty-move count. It is built from legal moves, never from a
    /// user's text, because an engine silently stops reading at an illegal move.
    pub text: String,
    pub position: Chess,
    /// The only moves to search, or none for all.
    pub candidates: Box<[UciMove]>,
}

impl Query {
    /// The position after `moves`, given the position before each of them and after the last.
    pub fn after(positions: &[Chess], moves: &[Move]) -> Query {
        let anchor = moves.iter().rposition(|played| played.is_zeroing()).map_or(0, |index| index + 1);
        let position = positions[moves.len()].clone();
        let mut text = format!("fen {}", Fen::from_position(&positions[anchor], EnPassantMode::Legal));
        for (index, played) in moves[anchor..].iter().enumerate() {
            text += if index == 0 { " moves " } else { " " };
            played.to_uci(position.castles().mode()).append_to_string(&mut text);
        }
        text.shrink_to_fit();
        Query { text, position, candidates: Box::default() }
    }

    /// What ends UCI's `go`, to keep the search to the candidates.
    pub fn restriction(&self) -> String {
        let moves = String::from_iter(self.candidates.iter().map(|uci| format!(" {uci}")));
        if moves.is_empty() { moves } else { format!(" searchmoves{moves}") }
    }

    pub fn is_chess960(&self) -> bool {
        self.position.castles().mode() == CastlingMode::Chess960
    }

    /// The cache key. Chess960 is marked, since the same FEN can have other castling moves there.
    pub fn key(&self) -> String {
        format!("{}{}{}", if self.is_chess960() { "chess960 " } else { "" }, self.text, self.restriction())
    }
}

/// Two queries are the same if their keys are.
impl PartialEq for Query {
    fn eq(&self, other: &Query) -> bool {
        self.text == other.text
            && self.is_chess960() == other.is_chess960()
            && self.candidates == other.candidates
    }
}

impl Eq for Query {}

impl Hash for Query {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.text.hash(state);
    }
}

/// The legal moves as an engine writes them: castling is `e1g1`, but `e1h1` in Chess960.
pub(crate) fn legal_uci(position: &Chess) -> Vec<UciMove> {
    position.legal_moves().iter().map(|legal| legal.to_uci(position.castles().mode())).collect()
}
