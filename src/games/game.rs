//! One game: its tags, and a main line that is legal by construction.

use std::collections::BTreeSet;
use std::time::Duration;

use shakmaty::{CastlingMode, Chess, Move, Position, uci::UciMove};

use super::clocks::Clocks;
use super::date::Period;
use super::ending::FinalPosition;
use super::notation::{self, Word};
use super::occasion::{Occasion, Stated};
use super::pool::RatingPool;
use super::tags::Tags;
use super::variation::Continuation;
use super::{Color, Speed};
use crate::turn::{Clock, Timing};

pub(crate) const MAX_PLIES: usize = 4000;
/// The results by White's half points.
pub(super) const RESULTS: [&str; 3] = ["0-1", "1/2-1/2", "1-0"];

/// A game of standard chess or Chess960.
#[derive(Clone, Debug)]
pub struct Game {
    pub(crate) tags: Tags,
    pub(crate) start: Chess,
    pub(crate) moves: Vec<Move>,
    /// The moves that an engine expected of its opponent, each with its ply.
    pub(crate) predictions: Vec<(usize, Move)>,
    pub(crate) clocks: Clocks,
    /// Whether the moves end in mate or stalemate.
    pub(crate) final_position: Option<FinalPosition>,
    /// The variation in which the game seems to go on.
    pub(crate) continuation: Option<Continuation>,
    pub(crate) occasion: Occasion,
    pub(crate) stated: Stated,
    /// Warnings that any result based on this game must carry. `problems` adds those that its tags imply.
    pub(crate) doubts: Vec<String>,
    /// If another game has the same moves: the reason why this game's are not scored.
    pub(crate) copy: Option<String>,
    /// The ids by which corrections name this game: one for each time that it is listed. Only a job that has
    /// corrections works them out.
    pub(crate) listings: Vec<String>,
    /// How far each side's rating moves from game to game about this one, where no tag says so.
    pub(crate) rating_steps: [Option<u16>; 2],
    /// The plies whose position is in one of the user's books.
    pub(crate) in_book: BTreeSet<usize>,
}

impl Game {
    pub(crate) fn new(tags: Tags, start: Chess, moves: Vec<Move>) -> Game {
        Game::with(tags, start, moves, Clocks::default(), Stated::default())
    }

    pub(crate) fn with(tags: Tags, start: Chess, moves: Vec<Move>, clocks: Clocks, stated: Stated) -> Game {
        let occasion = Occasion::of(&tags, &start, &clocks, &stated);
        let (predictions, doubts, copy, listings, final_position, continuation) = Default::default();
        Game {
            tags,
            start,
            moves,
            predictions,
            clocks,
            final_position,
            continuation,
            occasion,
            stated,
            doubts,
            copy,
            listings,
            rating_steps: [None; 2],
            in_book: BTreeSet::new(),
        }
    }

    /// The occasion by the game itself and what is stated of it, whatever other games say.
    pub(crate) fn own_occasion(&self) -> Occasion {
        Occasion::of(&self.tags, &self.start, &self.clocks, &self.stated)
    }

    /// Applies `stated`, which overrides both the game's own evidence and any earlier statement.
    pub(crate) fn state(&mut self, stated: &Stated) {
        if !stated.is_empty() {
            self.stated = stated.clone().or(&self.stated);
            self.occasion = self.own_occasion();
        }
    }

    /// Adds the doubts that the game does not have yet.
    pub(crate) fn add_doubts(&mut self, doubts: impl IntoIterator<Item = String>) {
        for doubt in doubts {
            if !self.doubts.contains(&doubt) {
                self.doubts.push(doubt);
            }
        }
    }

    /// 2 for White's win, 1 for a draw and 0 for a loss.
    pub(crate) fn white_half_points(&self) -> Option<u32> {
        white_half_points(&self.tags)
    }

    /// The result as PGN writes it: `*` if there is none, or none yet.
    pub(crate) fn result(&self) -> &'static str {
        self.white_half_points().map_or("*", |points| RESULTS[points as usize])
    }

    /// A tag's value, whatever the case of its name. Placeholders such as `?` give `None`.
    pub fn tag(&self, name: &str) -> Option<&str> {
        self.tags.known(name)
    }

    /// The name of one side's player, or `?`.
    pub fn name(&self, color: Color) -> &str {
        self.tag(color.pick("White", "Black")).unwrap_or("?")
    }

    /// One side's listed rating.
    pub fn rating(&self, color: Color) -> Option<u16> {
        parse_rating(self.tag(color.pick("WhiteElo", "BlackElo"))?).filter(|&elo| elo > 0)
    }

    /// One side's FIDE id.
    pub fn fide_id(&self, color: Color) -> Option<u64> {
        let id = self.tag(color.pick("WhiteFideId", "BlackFideId"))?;
        id.parse().ok().filter(|&id| id > 0)
    }

    /// Whether both games list a FIDE id for this side, and the same one.
    pub(super) fn shares_id(&self, other: &Game, color: Color) -> bool {
        self.fide_id(color).is_some_and(|id| other.fide_id(color) == Some(id))
    }

    /// One side's year of birth, from a roster or the tags.
    pub(crate) fn birth_year(&self, color: Color) -> Option<u16> {
        self.tag(color.pick("WhiteBirthYear", "BlackBirthYear"))?.parse().ok()
    }

    /// One side's age in the year of the game.
    pub(crate) fn age(&self, color: Color) -> Option<u16> {
        self.era()?.year().checked_sub(self.birth_year(color)?)
    }

    /// The event's name, without any round or pairing that its tags add to it, or `?`.
    pub fn event(&self) -> &str {
        self.occasion.event.as_deref().unwrap_or("?")
    }

    /// When the game was played, as exactly as its tags say.
    pub fn date(&self) -> Option<Period> {
        self.occasion.date
    }

    /// The date or, without one, when the event began or was relayed. That is near enough for a
    /// player's age and for the rating scale.
    pub(crate) fn era(&self) -> Option<Period> {
        self.date()
            .or_else(|| ["EventDate", "UTCDate"].iter().find_map(|tag| Period::of_tag(self.tag(tag)?).0))
    }

    /// The year in which the event began, or else that of the game.
    pub(crate) fn event_year(&self) -> Option<u16> {
        self.tag("EventDate").and_then(|date| Period::of_tag(date).0).or(self.era()).map(Period::year)
    }

    /// The `Round` tag, or the round's number where that comes from elsewhere.
    pub(crate) fn round_label(&self) -> Option<String> {
        let tag = self.tag("Round").filter(|_| self.stated.round.is_none()).map(str::to_owned);
        let is_numbered = tag.as_ref().is_some_and(|tag| tag.contains(|c: char| c.is_ascii_digit()));
        if is_numbered { tag } else { self.occasion.round.map(|round| round.to_string()).or(tag) }
    }

    /// The mover's time left after the move with this index, if the game's clocks can be trusted there.
    pub fn time_left(&self, ply: usize) -> Option<Duration> {
        self.clocks.left(ply).map(duration)
    }

    /// The time spent on the move with this index, if the game's clocks can be trusted there.
    pub fn time_spent(&self, ply: usize) -> Option<Duration> {
        self.clocks.spent(ply).map(duration)
    }

    /// Which clock readings are missing or were rejected, and where, as in "2 of its clock readings cannot be right, at …".
    pub fn clock_fault(&self) -> Option<&str> {
        self.clocks.fault.as_deref()
    }

    /// Whether the clocks leave time for thinks of several minutes, whatever the game is called.
    pub(crate) fn has_long_clocks(&self) -> bool {
        let speed = self.clocks.control().map_or(self.occasion.speed, |control| control.speed());
        speed == Speed::Classical && !self.clocks.is_empty()
    }

    /// The time available for the move with this index.
    pub(crate) fn timing(&self, ply: usize) -> Timing {
        let (color, Occasion { pool, speed_signs, .. }) = (self.mover(ply), &self.occasion);
        let own = |clock: Clock| match speed_signs.berserk[color as usize] {
            Some(_) => {
                Clock { base: self.clocks.left(ply % 2).unwrap_or(clock.base), increment: 0.0, ..clock }
            }
            None => clock,
        };
        Timing {
            speed: self.speed_of(color),
            is_online: *pool != RatingPool::Fide,
            clock: self.clocks.before(ply).map(own),
        }
    }

    /// The warnings that its tags, moves and clocks would not give again, and that must be stored with them.
    pub(crate) fn doubts_to_store(&self) -> Vec<String> {
        let of_variation =
            self.continuation.map(|line| line.to_string()).filter(|text| !self.doubts.contains(text));
        self.doubts.iter().cloned().chain(of_variation).collect()
    }

    /// The number of moves made by both sides together.
    pub fn plies(&self) -> usize {
        self.moves.len()
    }

    /// Whether castling follows the rules of Chess960.
    pub(crate) fn is_chess960(&self) -> bool {
        self.castling() == CastlingMode::Chess960
    }

    pub(crate) fn castling(&self) -> CastlingMode {
        self.start.castles().mode()
    }

    pub(crate) fn uci(&self) -> Vec<UciMove> {
        self.moves.iter().map(|played| played.to_uci(self.castling())).collect()
    }

    /// Who makes the move with this index.
    pub(crate) fn mover(&self, ply: usize) -> Color {
        let first = self.start.turn().fold_wb(Color::White, Color::Black);
        if ply.is_multiple_of(2) { first } else { first.other() }
    }

    /// A key that sorts games as they were played. Where the tags leave that open, the moves settle it, so that
    /// the order of the input changes nothing.
    pub(crate) fn order_of_play(&self) -> impl Ord + use<> {
        let (time, moves) = (self.tag("UTCTime").map(str::to_owned), self.uci());
        let moves: Vec<String> = moves.iter().map(ToString::to_string).collect();
        (self.era().map(|date| date.first_day()), self.occasion.round, time, moves)
    }

    /// The points that this side scored beyond what the two listed ratings predict, by Elo's logistic curve.
    pub(crate) fn points_above_expectation(&self, color: Color) -> Option<f64> {
        let white = f64::from(self.white_half_points()?) / 2.0;
        let gap = f64::from(self.rating(color.other())?) - f64::from(self.rating(color)?);
        Some(color.pick(white, 1.0 - white) - 1.0 / (1.0 + 10f64.powf(gap / 400.0)))
    }

    /// The position before each move, then the final one.
    pub(crate) fn positions(&self) -> Vec<Chess> {
        let mut position = self.start.clone();
        let mut positions = vec![position.clone()];
        for &played in &self.moves {
            position.play_unchecked(played);
            positions.push(position.clone());
        }
        positions
    }

    /// The players, event and round, for messages.
    pub(crate) fn title(&self) -> String {
        titled(&self.tags, self.occasion.event.as_deref(), self.round_label().as_deref())
    }

    /// How many opening plies the two games share, or `None` if they start differently.
    pub(crate) fn shared_plies(&self, other: &Game) -> Option<usize> {
        let shared = self.moves.iter().zip(&other.moves).take_while(|(a, b)| a == b);
        (self.start == other.start).then(|| shared.count())
    }
}

fn duration(seconds: f32) -> Duration {
    Duration::from_millis((1000.0 * f64::from(seconds)).round() as u64)
}

pub(super) fn white_half_points(tags: &Tags) -> Option<u32> {
    match notation::classify(&notation::plain(&tags.known("Result")?.replace(' ', ""))).1 {
        Word::Result("1-0") => Some(2),
        Word::Result("1/2-1/2") => Some(1),
        Word::Result("0-1") => Some(0),
        _ => None,
    }
}

/// A rating tag's number, with 0 for a player marked as unrated.
pub(super) fn parse_rating(text: &str) -> Option<u16> {
    if ["unrated", "unr", "unknown", "none", "n/a"].iter().any(|word| word.eq_ignore_ascii_case(text)) {
        return Some(0);
    }
    // Lichess marks a provisional rating with a question mark.
    let number = text.trim_end_matches('?').trim_end_matches(".0");
    number.parse().ok().filter(|&elo| elo <= 4000)
}

/// The title by the tags alone: for a game that could not be read, and for what is stored.
pub(super) fn title(tags: &Tags) -> String {
    titled(tags, tags.known("Event"), tags.known("Round"))
}

fn titled(tags: &Tags, event: Option<&str>, round: Option<&str>) -> String {
    let side = |name| tags.known(name).unwrap_or("?");
    let mut title = format!("{} - {}", side("White"), side("Black"));
    if let Some(event) = event {
        title += &format!(", {event}");
    }
    if let Some(round) = round {
        title += &format!(", round {round}");
    }
    title
}
