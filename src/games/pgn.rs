//! Reads PGN one game at a time, and says what is wrong with the games that it cannot read.

use std::io::{self, BufRead};

use shakmaty::{Chess, Position};

use super::game::{self, Game, MAX_PLIES};
use super::lexer::{Lexer, Token};
use super::notation::{self, Word};
use super::{Tags, start};

const MAX_NESTING: usize = 256;

/// One item of a PGN file.
#[derive(Debug)]
#[non_exhaustive]
#[expect(clippy::large_enum_variant, reason = "nearly every entry is a game")]
pub enum Entry {
    /// A game that was read.
    #[non_exhaustive]
    Game {
        /// The game.
        game: Game,
        /// The line on which it starts, from 1.
        line: usize,
        /// Oddities that the user should hear of.
        notes: Vec<String>,
    },
    /// A game, or stray text, that could not be read.
    #[non_exhaustive]
    Broken {
        /// Its players and event, as far as they are known.
        title: String,
        /// The line of the fault, from 1.
        line: usize,
        /// The fault.
        reason: String,
    },
}

/// An iterator over the games of a PGN text. A broken game does not stop it; an I/O error does.
pub struct PgnReader<R> {
    lexer: Lexer<R>,
    /// The token that ended the last game by beginning the next.
    pending: Option<Token>,
    finished: bool,
    skips_moves: bool,
}

impl<R: BufRead> PgnReader<R> {
    /// Reads uncompressed PGN, in UTF-8 or Windows-1252.
    pub fn new(reader: R) -> Self {
        PgnReader { lexer: Lexer::new(reader), pending: None, finished: false, skips_moves: false }
    }

    /// Gives each game its tags alone, which is quicker, and finds no fault in its moves.
    pub(crate) fn without_moves(reader: R) -> Self {
        PgnReader { skips_moves: true, ..PgnReader::new(reader) }
    }

    fn read(&mut self) -> io::Result<Option<Entry>> {
        // Room for a usual game, which saves growing it several times.
        let (moves, skipped) = (Vec::with_capacity(128), self.skips_moves.then_some(0));
        let mut draft = Draft { tags: Tags::roomy(), moves, skipped, ..Draft::default() };
        let mut after_blank = false;
        loop {
            let token = self.pending.take().map_or_else(|| self.lexer.next(), Ok)?;
            self.lexer.take_prediction().iter().for_each(|written| draft.prediction(written));
            let line = self.lexer.line_number();
            if draft.is_empty() {
                draft.line = line;
            }
            let starts_over = after_blank && token == Token::Word && draft.is_restarted_by(self.lexer.word());
            if starts_over || draft.ends_before(&token, after_blank) {
                self.pending = Some(token);
                break;
            }
            after_blank = token == Token::BlankLine;
            match token {
                Token::Tag { name, value } => {
                    draft.tags.add(&name, &value).unwrap_or_else(|fault| draft.fail(line, fault))
                }
                Token::BrokenTag(text) => {
                    draft.fail(
                        line,
                        format!("the tag {} should have the form [Name \"value\"]", excerpt(&text)),
                    );
                }
                Token::OpenComment(opened) => {
                    draft.fail(opened, "a comment opens with { and never closes".to_owned());
                    break;
                }
                Token::Open => {
                    draft.depth += 1;
                    if draft.depth == MAX_NESTING + 1 {
                        draft.fail(
                            line,
                            format!("its variations nest deeper than the limit of {MAX_NESTING}"),
                        );
                    }
                }
                Token::Close if draft.depth > 0 => draft.depth -= 1,
                Token::Close => draft.fail(line, "a ) closes no variation".to_owned()),
                Token::Word if draft.depth == 0 => draft.word(self.lexer.word(), line),
                Token::Word | Token::BlankLine => {}
                Token::End => {
                    self.finished = true;
                    break;
                }
            }
            if draft.result.is_some() {
                break;
            }
        }
        Ok((!draft.is_empty()).then(|| draft.finish()))
    }
}

impl<R: BufRead> Iterator for PgnReader<R> {
    type Item = io::Result<Entry>;

    fn next(&mut self) -> Option<Self::Item> {
        while !self.finished {
            let entry = self.read().inspect_err(|_| self.finished = true).transpose();
            if entry.is_some() {
                return entry;
            }
        }
        None
    }
}

/// The game being read.
#[derive(Default)]
struct Draft {
    line: usize,
    tags: Tags,
    /// The starting and the current position, once the movetext has begun.
    board: Option<(Chess, Chess)>,
    moves: Vec<shakmaty::Move>,
    /// How many moves were passed over, if moves are not read.
    skipped: Option<usize>,
    predictions: Vec<(usize, shakmaty::Move)>,
    /// The position of the latest of those, and its ply.
    predicted_in: Option<(Chess, usize)>,
    in_movetext: bool,
    /// How many variations are open.
    depth: usize,
    /// The written move number less the position's own, which a FEN may leave at 1.
    number_offset: Option<i64>,
    after_null_move: bool,
    result: Option<&'static str>,
    notes: Vec<String>,
    fault: Option<(usize, String)>,
}

impl Draft {
    fn plies(&self) -> usize {
        self.skipped.unwrap_or(self.moves.len())
    }

    fn is_empty(&self) -> bool {
        self.tags.is_empty() && self.plies() == 0 && self.fault.is_none() && self.depth == 0
    }

    /// Whether `token` belongs to the next game. A blank line alone does not say so, because
    /// ChessBase puts some among the tags.
    fn ends_before(&self, token: &Token, after_blank: bool) -> bool {
        match token {
            Token::Tag { name, .. } => {
                let opens = after_blank || ["Event", "White", "Black"].contains(&name.as_str());
                self.in_movetext || self.depth > 0 || (opens && self.tags.get(name).is_some())
            }
            Token::BrokenTag(_) => self.in_movetext && after_blank,
            _ => false,
        }
    }

    /// Whether `word` opens a game without tags, after one without a result.
    fn is_restarted_by(&self, word: &str) -> bool {
        self.plies() > 1 && self.depth == 0 && word.starts_with("1.") && !word.starts_with("1..")
    }

    fn fail(&mut self, line: usize, reason: String) {
        self.fault.get_or_insert((line, reason));
    }

    fn set_up(&mut self) {
        if self.board.is_none() && self.fault.is_none() {
            match start::from_tags(&self.tags) {
                Ok(start) => self.board = Some((start.clone(), start)),
                Err(error) => self.fail(self.line, error.to_string()),
            }
        }
    }

    fn word(&mut self, written: &str, line: usize) {
        self.in_movetext = true;
        self.set_up();
        let plain = notation::plain(written);
        let (number, word) = notation::classify(&plain);
        if let Word::Result(result) = word {
            self.result = Some(result);
        }
        if let Some(skipped) = &mut self.skipped {
            return *skipped += usize::from(matches!(word, Word::Move(_)));
        }
        let Some((_, position)) =
            self.board.as_mut().filter(|_| self.fault.is_none() && !self.after_null_move)
        else {
            return;
        };
        if let Some(number) = number {
            let offset = i64::from(number) - i64::from(position.fullmoves().get());
            if self.number_offset.replace(offset).is_some_and(|old| old != offset) && self.notes.is_empty() {
                self.notes.push(format!(
                    "the move numbers jump to {number} on line {line}; check that no moves are missing"
                ));
            }
        }
        match word {
            Word::Move(_) if self.moves.len() >= MAX_PLIES => {
                self.fail(line, format!("it is longer than the limit of {MAX_PLIES} plies"));
            }
            // The result of a double forfeit.
            Word::Move("0-0") if self.moves.is_empty() && self.tags.get("Result") == Some("0-0") => {}
            Word::Move(text) => match notation::parse_move(position, text) {
                Ok(played) => {
                    position.play_unchecked(played);
                    self.moves.push(played);
                }
                Err(error) => {
                    let reason = if self.tags.is_empty() && self.moves.is_empty() {
                        format!("text outside any game, starting {}", excerpt(written))
                    } else {
                        format!("at move {} {} {error}", notation::move_number(position), excerpt(text))
                    };
                    self.fail(line, reason);
                }
            },
            // Nobody chose a move in the positions that follow a pass.
            Word::NullMove if !self.tags.is_empty() || !self.moves.is_empty() => {
                self.after_null_move = true;
                let number = notation::move_number(position);
                self.notes.push(format!("move {number} is a null move; only the moves before it are used"));
            }
            _ => {}
        }
    }

    /// After a move, its engine says what it had expected of the opponent's move before it.
    fn prediction(&mut self, written: &str) {
        let (Some((start, _)), Some(ply), 0) = (&self.board, self.moves.len().checked_sub(2), self.depth)
        else {
            return;
        };
        let (mut position, done) = self.predicted_in.take().unwrap_or_else(|| (start.clone(), 0));
        self.moves[done..ply].iter().for_each(|&played| position.play_unchecked(played));
        self.predictions
            .extend(notation::parse_move(&position, written).ok().map(|predicted| (ply, predicted)));
        self.predicted_in = Some((position, ply));
    }

    fn finish(mut self) -> Entry {
        self.set_up();
        if self.depth > 0 {
            self.fail(self.line, "a variation opens with ( and never closes".to_owned());
        }
        let (None, Some((start, _))) = (&self.fault, self.board.take()) else {
            let (line, reason) = self.fault.unwrap_or_default();
            return Entry::Broken { title: game::title(&self.tags), line, reason };
        };
        self.check_tags();
        self.moves.shrink_to_fit();
        Entry::Game {
            game: Game { tags: self.tags, start, moves: self.moves, predictions: self.predictions },
            line: self.line,
            notes: self.notes,
        }
    }

    fn check_tags(&mut self) {
        for name in ["WhiteElo", "BlackElo"] {
            if let Some(text) = self.tags.known(name).filter(|text| game::parse_rating(text).is_none()) {
                self.notes.push(format!(
                    "{name} {} is not a rating, so the player counts as unrated; write plain digits",
                    excerpt(text)
                ));
            }
        }
        match (self.tags.known("Result"), self.result) {
            (None, Some(result)) => self.tags.set("Result", result),
            (Some(_), None) if !self.moves.is_empty() => {
                self.notes
                    .push("no result follows the moves; check that the game is not cut short".to_owned());
            }
            _ => {}
        }
    }
}

fn excerpt(text: &str) -> String {
    format!("\"{}\"", text.chars().take(60).collect::<String>())
}
