//! The words of PGN movetext: moves in the notations that people use, and what stands between.

use std::borrow::Cow;

use shakmaty::san::SanPlus;
use shakmaty::uci::UciMove;
use shakmaty::{CastlingSide, Chess, File, Move, Position, Rank, Role, Square};

#[derive(Debug, PartialEq)]
pub(crate) enum Word<'a> {
    Move(&'a str),
    NullMove,
    Result(&'static str),
    Annotation,
}

#[derive(Debug, PartialEq, thiserror::Error)]
pub(crate) enum MoveError {
    #[error("is not a move in English algebraic notation (pieces K, Q, R, B, N)")]
    Unreadable,
    #[error("is not a legal move there")]
    Illegal,
    #[error("is ambiguous: say which piece moves, as in Nbd7")]
    Ambiguous,
}

/// Replaces figurines and a word processor's punctuation, and drops evaluation symbols.
pub(super) fn plain(word: &str) -> Cow<'_, str> {
    if word.is_ascii() {
        return word.into();
    }
    let mut plain = String::new();
    for c in word.chars() {
        match c {
            '♔' | '♚' => plain.push('K'),
            '♕' | '♛' => plain.push('Q'),
            '♖' | '♜' => plain.push('R'),
            '♗' | '♝' => plain.push('B'),
            '♘' | '♞' => plain.push('N'),
            '‐'..='―' | '−' => plain.push('-'),
            '×' => plain.push('x'),
            '…' => plain.push_str("..."),
            '½' => plain.push_str("1/2"),
            c if c.is_ascii() || c.is_alphabetic() => plain.push(c),
            _ => {}
        }
    }
    plain.into()
}

/// Splits a word into the move number that it may open with, and the rest.
pub(crate) fn classify(word: &str) -> (Option<u32>, Word<'_>) {
    let digits = word.bytes().take_while(u8::is_ascii_digit).count();
    let numbered = digits > 0 && !word.starts_with('0') && !word[digits..].starts_with(['-', '/', ':', 'F']);
    let (number, rest) = word.split_at(if numbered { digits } else { 0 });
    let kind = match rest.trim_start_matches('.') {
        "1-0" | "1:0" | "1F-0F" => Word::Result("1-0"),
        "0-1" | "0:1" | "0F-1F" => Word::Result("0-1"),
        "1/2-1/2" | "1/2:1/2" | "0.5-0.5" | "0,5-0,5" => Word::Result("1/2-1/2"),
        "1/2" => Word::Result("1/2-1/2"),
        "1/2-0" | "1/2:0" | "0.5-0" => Word::Result("1/2-0"),
        "0-1/2" | "0:1/2" | "0-0.5" => Word::Result("0-1/2"),
        "0F-0F" => Word::Result("0-0"),
        "*" => Word::Result("*"),
        "--" | "Z0" | "0000" | "@@@@" => Word::NullMove,
        "e.p." | "ep" | "N" | "TN" => Word::Annotation,
        glyph
            if glyph
                .strip_prefix('$')
                .is_some_and(|n| n.trim_end_matches(is_mark).parse::<u16>().is_ok()) =>
        {
            Word::Annotation
        }
        symbols if symbols.chars().all(is_mark) => Word::Annotation,
        text => Word::Move(text),
    };
    (number.parse().ok(), kind)
}

fn is_mark(c: char) -> bool {
    matches!(c, '+' | '#' | '!' | '?' | '=' | '-' | '/' | '~' | ',' | '.' | ':')
}

/// Reads `Nf3`, `Ng1-f3`, `g1f3`, `0-0` and the like.
pub(crate) fn parse_move(position: &Chess, text: &str) -> Result<Move, MoveError> {
    let text = text.trim_end_matches(is_mark);
    let text = text.strip_suffix("e.p").or(text.strip_suffix("ep")).unwrap_or(text);
    let mut letters = smallvec::SmallVec::<[u8; 8]>::new();
    letters.extend(text.bytes().filter(|c| !matches!(c, b'x' | b':' | b'-' | b'=')));
    if letters.iter().all(|c| matches!(c, b'O' | b'o' | b'0')) {
        match letters.len() {
            2 => only(position.castling_moves(CastlingSide::KingSide).iter()),
            3 => only(position.castling_moves(CastlingSide::QueenSide).iter()),
            _ => Err(MoveError::Unreadable),
        }
    } else {
        let written = Written::parse(&letters).ok_or(MoveError::Unreadable)?;
        if let (None, Some(file), Some(rank)) = (written.role, written.file, written.rank) {
            let from = Square::from_coords(file, rank);
            let uci = UciMove::Normal { from, to: written.to, promotion: written.promotion };
            return uci.to_move(position).map_err(|_| MoveError::Illegal);
        }
        let candidates = position.san_candidates(written.role.unwrap_or(Role::Pawn), written.to);
        only(candidates.iter().filter(|&&candidate| written.describes(candidate)))
    }
}

fn only<'a>(mut candidates: impl Iterator<Item = &'a Move>) -> Result<Move, MoveError> {
    match (candidates.next(), candidates.next()) {
        (Some(&only), None) => Ok(only),
        (None, _) => Err(MoveError::Illegal),
        _ => Err(MoveError::Ambiguous),
    }
}

/// What a written move says, before it is compared with the position.
struct Written {
    role: Option<Role>,
    file: Option<File>,
    rank: Option<Rank>,
    to: Square,
    promotion: Option<Role>,
}

impl Written {
    fn parse(mut letters: &[u8]) -> Option<Written> {
        let mut role = None;
        if let [piece @ b'A'..=b'Z', rest @ ..] = letters {
            role = Some(Role::from_char(char::from(*piece))?);
            letters = rest;
        }
        let mut promotion = None;
        if let [rest @ .., piece @ (b'A'..=b'Z' | b'a'..=b'z')] = letters {
            promotion = Some(Role::from_char(char::from(*piece))?);
            letters = rest;
        }
        let (origin, to) = letters.split_last_chunk::<2>()?;
        let (file, rank) = match *origin {
            [] => (None, None),
            [file @ b'a'..=b'h'] => (Some(file), None),
            [rank @ b'1'..=b'8'] => (None, Some(rank)),
            [file @ b'a'..=b'h', rank @ b'1'..=b'8'] => (Some(file), Some(rank)),
            _ => return None,
        };
        Some(Written {
            role,
            file: file.and_then(|file| File::from_char(char::from(file))),
            rank: rank.and_then(|rank| Rank::from_char(char::from(rank))),
            to: Square::from_ascii(to).ok()?,
            promotion,
        })
    }

    fn describes(&self, candidate: Move) -> bool {
        // A pawn capture always names its file: a bare `d5` is never `exd5`.
        let file = self.file.or((candidate.role() == Role::Pawn).then_some(self.to.file()));
        candidate.promotion() == self.promotion
            && candidate.from().is_some_and(|from| {
                file.is_none_or(|file| file == from.file())
                    && self.rank.is_none_or(|rank| rank == from.rank())
            })
    }
}

/// A word's move without its number or marks, and with castling in one spelling; `None` if it has no move.
pub(crate) fn bare_move(word: &str) -> Option<String> {
    let plain = plain(word);
    let Word::Move(text) = classify(&plain).1 else { return None };
    let text = text.trim_end_matches(is_mark);
    Some(if text.chars().all(|c| "0Oo-".contains(c)) {
        text.replace(['0', 'o'], "O")
    } else if text.starts_with(['k', 'q', 'r', 'n']) {
        text[..1].to_uppercase() + &text[1..]
    } else {
        text.to_owned()
    })
}

/// The words of a typed line that should be moves, without move numbers and annotations.
pub(crate) fn typed_moves(text: &str) -> impl Iterator<Item = &str> {
    text.split_whitespace().filter_map(|word| match classify(word).1 {
        Word::Annotation => None,
        Word::Move(bare) => Some(bare),
        _ => Some(word),
    })
}

/// Formats moves from the standard starting position as numbered SAN.
pub(crate) fn line(moves: &[Move]) -> String {
    let mut position = Chess::default();
    let words = moves.iter().map(|&played| {
        let number = if position.turn().is_white() { move_number(&position) } else { String::new() };
        format!("{number}{}", SanPlus::from_move_and_play_unchecked(&mut position, played))
    });
    Some(words.collect::<Vec<_>>().join(" "))
        .filter(|line| !line.is_empty())
        .unwrap_or_else(|| "the start".to_owned())
}

/// A move's number as people write it: `12.` or `12...`.
pub(crate) fn move_number(position: &Chess) -> String {
    format!("{}{}", position.fullmoves(), position.turn().fold_wb(".", "..."))
}
