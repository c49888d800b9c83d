//! The game that is being read: its moves, its clocks, and how it ends.

use shakmaty::{Chess, Position};

use super::clocks::{Clocks, Reading};
use super::ending::FinalPosition;
use super::game::{self, Game, MAX_PLIES};
use super::lexer::{Remarks, Token};
use super::notation::{self, MoveError, Word};
use super::occasion::{self, Stated};
use super::variation::Variations;
use super::{Entry, Tags, signal, start};

const MAX_NESTING: usize = 256;

/// The unplayable end of a game: its first illegal or ambiguous move, and all moves after it.
struct Tail {
    line: usize,
    reason: String,
    plies: usize,
    /// Whether these moves all take a king to the centre, which signals the result to an electronic board.
    is_signal: bool,
}

/// A game while it is being parsed. It takes in tags, words and comments, and `finish`
/// turns it into an `Entry`.
#[derive(Default)]
pub(super) struct Draft {
    pub line: usize,
    pub tags: Tags,
    /// The starting and the current position, once the movetext has begun.
    board: Option<(Chess, Chess)>,
    moves: Vec<shakmaty::Move>,
    /// The number of plies skipped, if the reader is skipping moves; `None` if it parses them.
    skipped: Option<usize>,
    predictions: Vec<(usize, shakmaty::Move)>,
    /// The position and ply of the latest prediction, so that the next need not replay the whole game.
    predicted_in: Option<(Chess, usize)>,
    /// The clock readings by ply, up to the last move that has one.
    readings: Vec<Reading>,
    pub in_movetext: bool,
    /// How many variations are open.
    pub depth: usize,
    variations: Variations,
    /// The written move number minus the position's own, which a FEN may leave at 1.
    number_offset: Option<i64>,
    after_null_move: bool,
    tail: Option<Tail>,
    /// Whether the last word was `0-0`, which is castling or the result of a double forfeit.
    ends_in_zeros: bool,
    pub result: Option<&'static str>,
    notes: Vec<String>,
    fault: Option<(usize, String)>,
}

impl Draft {
    pub fn new(skips_moves: bool) -> Draft {
        // Room for a usual game, which saves growing it several times.
        let (moves, skipped) = (Vec::with_capacity(128), skips_moves.then_some(0));
        Draft { tags: Tags::roomy(), moves, skipped, ..Draft::default() }
    }

    fn plies(&self) -> usize {
        self.skipped.unwrap_or(self.moves.len())
    }

    pub fn is_empty(&self) -> bool {
        self.tags.is_empty() && self.plies() == 0 && self.fault.is_none() && self.depth == 0
    }

    /// Whether `token` belongs to the next game. A blank line alone does not say so, because
    /// ChessBase puts some among the tags.
    pub fn ends_before(&self, token: &Token, after_blank: bool) -> bool {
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
    pub fn is_restarted_by(&self, word: &str) -> bool {
        self.plies() > 1 && self.depth == 0 && word.starts_with("1.") && !word.starts_with("1..")
    }

    pub fn fail(&mut self, line: usize, reason: String) {
        self.fault.get_or_insert((line, reason));
    }

    /// Marks the game as broken for this reason, replacing any fault found earlier.
    pub fn abandon(&mut self, reason: &str) {
        self.fault = Some((self.line, reason.to_owned()));
    }

    /// Whether the game's final `0-0`, though read as castling, is really the result of a double forfeit.
    pub fn ends_in_forfeit(&self) -> bool {
        self.ends_in_zeros && self.result.is_none() && self.tail.is_none() && is_double_forfeit(&self.tags)
    }

    fn set_up(&mut self) {
        if self.board.is_none() && self.fault.is_none() {
            match start::from_tags(&self.tags) {
                Ok(start) => self.board = Some((start.clone(), start)),
                Err(error) => self.fail(self.line, error.to_string()),
            }
        }
    }

    /// The length of the main line so far, with any moves that cannot be played.
    fn written_plies(&self) -> usize {
        self.plies() + self.tail.as_ref().map_or(0, |tail| tail.plies)
    }

    pub fn open_variation(&mut self, line: usize) {
        self.depth += 1;
        match self.depth {
            ..=MAX_NESTING => self.variations.open(self.written_plies()),
            _ if self.fault.is_some() => {}
            _ => self.fail(line, format!("its variations nest deeper than the limit of {MAX_NESTING}")),
        }
    }

    pub fn close_variation(&mut self, line: usize) {
        match self.depth.checked_sub(1) {
            Some(depth) => self.depth = depth,
            None => self.fail(line, "a ) closes no variation".to_owned()),
        }
        self.variations.close();
    }

    pub fn word(&mut self, written: &str, line: usize) {
        if self.depth > 0 {
            if matches!(notation::classify(&notation::plain(written)).1, Word::Move(_)) {
                self.variations.add_move();
            }
            return;
        }
        self.in_movetext = true;
        self.set_up();
        let plain = notation::plain(written);
        let (number, word) = notation::classify(&plain);
        if let Word::Result(result) = word {
            self.result = Some(result);
        }
        self.ends_in_zeros = written == "0-0";
        if let Some(skipped) = &mut self.skipped {
            return *skipped += usize::from(matches!(word, Word::Move(_)));
        }
        if let (Some(tail), Word::Move(text)) = (&mut self.tail, &word) {
            tail.plies += usize::from(*text != "0-0");
            tail.is_signal &= signal::is_written(text) || *text == "0-0";
        }
        let (tags, is_unplayed) = (&self.tags, self.moves.is_empty());
        let is_forfeit = || is_double_forfeit(tags) || is_unplayed && !tags.is_empty();
        let is_open = self.fault.is_none() && !self.after_null_move && self.tail.is_none();
        let Some((_, position)) = self.board.as_mut().filter(|_| is_open) else {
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
            Word::Move(text) => match notation::parse_move(position, text) {
                Ok(played) => {
                    position.play_unchecked(played);
                    self.moves.push(played);
                }
                Err(_) if ["0-0", "0:0"].contains(&text) && is_forfeit() => self.result = Some("0-0"),
                Err(_) if self.tags.is_empty() && self.moves.is_empty() => {
                    self.fail(line, format!("text outside any game, starting {}", excerpt(written)));
                }
                Err(error) => {
                    let reason =
                        format!("at move {} {} {error}", notation::move_number(position), excerpt(text));
                    match error {
                        // Another language's notation can have been misread before this move too.
                        MoveError::Unreadable => self.fail(line, reason),
                        _ => {
                            self.tail =
                                Some(Tail { line, reason, plies: 1, is_signal: signal::is_written(text) })
                        }
                    }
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

    /// Takes in the comments after the last word.
    pub fn remarks(&mut self, remarks: Remarks) {
        remarks.prediction.iter().for_each(|written| self.prediction(written));
        if remarks.clock.left.is_some() {
            self.variations.add_reading();
        }
        let is_of_last_move =
            self.depth == 0 && self.tail.is_none() && !self.after_null_move && !self.moves.is_empty();
        if is_of_last_move && !remarks.clock.is_empty() {
            self.readings.resize(self.moves.len(), Reading::default());
            let (own, new) = (&mut self.readings[self.moves.len() - 1], remarks.clock);
            *own = Reading {
                left: own.left.or(new.left),
                spent: own.spent.or(new.spent),
                is_unreadable: own.is_unreadable || new.is_unreadable,
                is_short: own.is_short || new.is_short,
            };
        }
    }

    /// Records a predicted move. The comment on an engine's move names the move that the engine had expected
    /// from its opponent, so the prediction belongs to the previous ply.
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

    pub fn finish(mut self) -> Entry {
        self.set_up();
        if self.depth > 0 {
            self.fail(self.line, "a variation opens with ( and never closes".to_owned());
        }
        let continuation = self.variations.continuation(self.written_plies());
        let true_plies = continuation
            .filter(|line| line.is_timed() && line.shared <= self.moves.len())
            .map(|line| line.shared);
        if let Some(plies) = true_plies {
            self.moves.truncate(plies);
            self.tail = None;
        }
        // Where most of a game cannot be played, its first moves are not to be trusted either.
        if let Some(Tail { line, reason, .. }) = self.tail.take_if(|tail| tail.plies > self.moves.len()) {
            self.fail(line, reason);
        }
        let (None, Some((start, end))) = (&self.fault, self.board.take()) else {
            let (line, reason) = self.fault.unwrap_or_default();
            return Entry::Broken { title: game::title(&self.tags), line, reason };
        };
        let played = self.moves.len();
        if self.ends_in_forfeit() {
            self.moves.pop();
            self.result = Some("0-0");
        } else if self.ends_in_zeros && self.result.is_none() && self.tags.known("Result").is_none() {
            if self.tail.take_if(|tail| tail.plies == 1).is_some() {
                self.result = Some("0-0");
            } else if self.tail.is_none() {
                self.notes.push(
                    "its last 0-0 is read as castling; if it is the result, say so in a Result tag"
                        .to_owned(),
                );
            }
        }
        self.check_tags();
        let doubts = Vec::from_iter(self.drop_last_moves().into_iter().chain(self.disputed_result()));
        self.moves.shrink_to_fit();
        self.predictions.retain(|(ply, _)| *ply < self.moves.len());
        let clocks = self.clocks(&start);
        let final_position =
            FinalPosition::of(&end).filter(|_| self.moves.len() == played && true_plies.is_none());
        let game = Game::with(self.tags, start, self.moves, clocks, Stated::default());
        self.notes.extend(doubts.iter().cloned());
        Entry::Game {
            game: Game { predictions: self.predictions, doubts, final_position, continuation, ..game },
            line: self.line,
            notes: self.notes,
        }
    }

    /// Drops the king moves that signal the result. Returns a warning if other moves had to be dropped.
    fn drop_last_moves(&mut self) -> Option<String> {
        let (tail, last) = (self.tail.take(), self.moves.len().checked_sub(1)?);
        if let Some(Tail { reason, plies, .. }) = tail.as_ref().filter(|tail| !tail.is_signal) {
            let lost = if *plies == 1 { "it".to_owned() } else { format!("the last {plies} moves") };
            return Some(format!("{reason}, so the game is used without {lost}"));
        }
        // Nobody presses the clock after a signal. The centre squares touch, so only the first king's move can be legal.
        // A board still writes the time spent on it, so that shows a pressed clock only in a game with no other readings.
        let has_time_left = self.readings.iter().any(|reading| reading.left.is_some());
        let has_clock = |ply: usize| {
            self.readings.get(ply).is_some_and(|own| {
                own.left.is_some() || own.is_unreadable || !has_time_left && own.spent.is_some()
            })
        };
        let lacks_clock =
            !has_clock(last) && (tail.is_some() || last >= 2 && has_clock(last - 1) && has_clock(last - 2));
        let is_signal =
            lacks_clock && signal::could_be(self.moves[last], game::white_half_points(&self.tags));
        let is_legal_signal = is_signal && (tail.is_some() || game::white_half_points(&self.tags).is_some());
        self.moves.truncate(self.moves.len() - usize::from(is_legal_signal));
        if is_legal_signal || tail.is_some() {
            self.notes.push(
                "it ends with a king set in the centre, which tells an electronic board the result; that is no move, and is left out".to_owned(),
            );
        }
        None
    }

    fn clocks(&mut self, start: &Chess) -> Clocks {
        if self.readings.is_empty() {
            return Clocks::default();
        }
        self.readings.resize(self.moves.len(), Reading::default());
        let first = [0, 1].map(|ply| self.readings.get(ply)?.left);
        let clocks = Clocks::of(&self.readings, occasion::clock_setting(&self.tags, start, first));
        self.notes.extend(clocks.fault.clone());
        clocks
    }

    /// A warning if the `Result` tag gives one result, and the end of the moves another.
    fn disputed_result(&self) -> Option<String> {
        let (tagged, written) = (game::white_half_points(&self.tags)?, self.result?);
        let tagged = game::RESULTS[tagged as usize];
        (game::RESULTS.contains(&written) && written != tagged).then(|| {
            format!("it has two results ({tagged} in its tag, which is used, and {written} after its moves); check the result and the colours")
        })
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

fn is_double_forfeit(tags: &Tags) -> bool {
    tags.known("Result")
        .is_some_and(|result| ["0-0", "0:0"].contains(&notation::plain(&result.replace(' ', "")).as_ref()))
}

pub(super) fn excerpt(text: &str) -> String {
    format!("\"{}\"", text.chars().take(60).collect::<String>())
}
