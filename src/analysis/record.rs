//! A game together with whatever analysis it has.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::sync::Arc;

use shakmaty::{Chess, uci::UciMove};

use crate::engine::{Plan, Values};
use crate::games::{Color, Game, Speed, correction::Part, signal};

/// The moves of second engines, by their name and then by ply.
pub(super) type SecondMoves = BTreeMap<String, BTreeMap<usize, UciMove>>;

#[derive(Clone, Debug)]
pub(crate) struct Record {
    pub game: Game,
    /// The engine's values, by ply. They are most of a corpus, so its copies share them.
    pub values: BTreeMap<usize, Arc<Values>>,
    pub second_moves: SecondMoves,
    /// The sides that are selected.
    pub wanted: Vec<Color>,
    /// The sides that are to be selected whether or not an analysis file has them.
    pub required: Vec<Color>,
    /// Whether it is taken as the analysis files have it, and so needs no engine.
    pub stored: bool,
    /// Whether at least one listing of the game came from an analysis file.
    pub is_in_analysis: bool,
    /// Only a job that has corrections by hand works this out.
    pub part: Option<Part>,
}

impl Record {
    pub fn unanalysed(game: Game) -> Record {
        Record {
            game,
            values: BTreeMap::new(),
            second_moves: SecondMoves::new(),
            wanted: Color::BOTH.to_vec(),
            required: Vec::new(),
            stored: false,
            is_in_analysis: false,
            part: None,
        }
    }

    pub fn analysed(game: Game, values: BTreeMap<usize, Arc<Values>>, second_moves: SecondMoves) -> Record {
        let wanted = Color::BOTH
            .into_iter()
            .filter(|&color| values.keys().any(|&ply| game.mover(ply) == color))
            .collect();
        Record {
            values,
            second_moves,
            wanted,
            stored: true,
            is_in_analysis: true,
            ..Record::unanalysed(game)
        }
    }

    /// The selected turns that a plan covers and that have no values yet.
    pub fn missing<'a>(&'a self, positions: &'a [Chess]) -> impl Iterator<Item = usize> + 'a {
        (0..self.game.plies()).filter(|ply| {
            self.wanted.contains(&self.game.mover(*ply))
                && !self.values.contains_key(ply)
                && Plan::covers(&positions[*ply])
        })
    }

    pub fn selected_values(&self) -> impl Iterator<Item = (usize, &Values)> {
        let all = self.values.iter().map(|(&ply, values)| (ply, &**values));
        all.filter(|(ply, _)| self.wanted.contains(&self.game.mover(*ply)))
    }

    /// The ply of each search that the plan still has to add to the selected turns' values.
    pub fn owed<'a>(&'a self, plan: &'a Plan) -> impl Iterator<Item = usize> + 'a {
        self.selected_values().flat_map(|(ply, values)| std::iter::repeat_n(ply, plan.searches_owed(values)))
    }

    /// Merges in a later listing of the same game. The later tags and moves win, since corrections come
    /// later, unless that listing is merely an earlier state or would displace analysed moves. Tags and clocks from
    /// PGN always win over those from an analysis file.
    pub fn absorb(&mut self, mut later: Record) {
        let shared = self.game.shared_plies(&later.game).unwrap_or(0);
        let is_finished = |record: &Record| record.game.white_half_points().is_some();
        let has_other_players =
            || Color::BOTH.into_iter().any(|color| !is_one_player(&self.game, &later.game, color));
        let cut_short = shared == later.game.plies()
            && (shared < self.game.plies()
                || is_finished(self) && !is_finished(&later) && has_other_players());
        let displaces = later.values.is_empty() && self.values.keys().any(|&ply| ply > shared);
        // An older analysis can end with the king's move that signalled the result.
        let is_trimmed = |pgn: &Record, analysis: &Record| {
            !pgn.stored
                && analysis.stored
                && shared == pgn.game.plies()
                && analysis.game.plies() == shared + 1
                && signal::could_be(analysis.game.moves[shared], pgn.game.white_half_points())
        };
        if is_trimmed(&later, self) || !cut_short && !displaces && !is_trimmed(self, &later) {
            std::mem::swap(self, &mut later);
        }
        let other = later;
        let plies = self.game.plies();
        let is_shared = |ply: usize| ply <= shared && ply < plies;
        self.take_values(&other, shared);
        for (name, moves) in other.second_moves {
            self.second_moves
                .entry(name)
                .or_default()
                .extend(moves.into_iter().filter(|(ply, _)| is_shared(*ply)));
        }
        self.take_from(other.game, shared, self.stored && !other.stored);
        self.wanted =
            Color::BOTH.into_iter().filter(|c| self.wanted.contains(c) || other.wanted.contains(c)).collect();
        self.stored &= other.stored;
        self.is_in_analysis |= other.is_in_analysis;
    }

    /// Fills in missing values and later searches from a game that opens with the same `shared` plies.
    pub fn take_values(&mut self, other: &Record, shared: usize) {
        for (&ply, values) in other.values.range(..self.game.plies().min(shared + 1)) {
            let own = self.values.entry(ply).or_insert_with(|| values.clone());
            if own.extent() < values.extent() {
                own.clone_from(values);
            }
        }
    }

    /// Fills in missing tags and clocks from another listing. If `prevails`, the other
    /// listing's take priority.
    fn take_from(&mut self, mut other: Game, shared_plies: usize, prevails: bool) {
        let game = &mut self.game;
        if prevails {
            std::mem::swap(&mut game.tags, &mut other.tags);
        }
        let of_players = match_players(game, &mut other);
        let (disputed, speeds) = (of_players.or_else(|| dispute(game, &other)), [speed(game), speed(&other)]);
        game.stated = game.stated.clone().or(&other.stated);
        if prevails {
            game.copy = other.copy;
            let own = std::mem::take(&mut game.clocks);
            game.clocks.fill_from(&other.clocks, shared_plies);
            game.clocks.fill_from(&own, game.moves.len());
        } else {
            game.clocks.fill_from(&other.clocks, shared_plies);
        }
        for (name, value) in other.tags.iter() {
            let is_unrated = name.ends_with("Elo") && game.tag(name) == Some("0");
            if game.tag(name).is_none() || is_unrated && other.tags.known(name).is_some() {
                game.tags.set(name, value);
            }
        }
        game.add_doubts(other.doubts);
        game.listings.append(&mut other.listings);
        game.occasion = game.own_occasion();
        // A listing that does not give the speed may have replaced the event name that did.
        let lost = speeds.into_iter().find_map(|speed| both("speeds", Some(game.occasion.speed), speed));
        let doubt = disputed.or(lost).map(|what| {
            format!("it is listed twice, with different {what}; check that the right one is used")
        });
        game.add_doubts(doubt);
    }

    /// The selected sides, except any that the analysis clearly left out. A side whose first turn to analyse
    /// comes after the analysed turns is kept, since the game may have continued after it was analysed.
    pub fn analysed_sides(&self) -> Vec<Color> {
        let positions = self.game.positions();
        let last = self.values.keys().next_back().copied().unwrap_or(0);
        let is_left_out = |color: Color| {
            let mut missing = self.missing(&positions).filter(|&ply| self.game.mover(ply) == color);
            self.values.keys().all(|&ply| self.game.mover(ply) != color)
                && missing.next().is_some_and(|first| first < last || first + 1 == self.game.plies())
        };
        self.wanted.iter().copied().filter(|&color| !is_left_out(color)).collect()
    }
}

fn is_one_player(a: &Game, b: &Game, color: Color) -> bool {
    [a, b].iter().any(|game| game.name(color) == "?") || a.may_have_player_of(color, b, color)
}

/// Makes what `other` says of each side be about the player whom `game` has there. Describes the change if both
/// listings are finished, since nothing but their order then says which is right.
fn match_players(game: &mut Game, other: &mut Game) -> Option<String> {
    let is_same = Color::BOTH.into_iter().all(|color| is_one_player(game, other, color));
    let pairing = |game: &Game| Color::BOTH.map(|color| game.name(color)).join(" - ");
    let is_open = !is_same && game.white_half_points().and(other.white_half_points()).is_some();
    let change = is_open.then(|| format!("players ({} and {})", pairing(game), pairing(other)));
    if !is_same && Color::BOTH.into_iter().all(|color| game.may_have_player_of(color, other, color.other())) {
        other.exchange_players();
    }
    for color in Color::BOTH {
        if !is_one_player(game, other, color) {
            other.forget_player(color);
        } else if game.name(color) != "?" {
            other
                .former_names(color)
                .chain([other.name(color)])
                .for_each(|name| game.add_former_name(color, name));
        }
    }
    change
}

/// The game's speed, if the user, the clocks or the tags give it.
fn speed(game: &Game) -> Option<Speed> {
    game.stated.speed.or(game.occasion.speed_signs.clocks).or(game.occasion.speed_signs.tags)
}

/// Describes a disagreement about `what`, if both values are known and they differ.
fn both<T: PartialEq + Display>(what: &str, a: Option<T>, b: Option<T>) -> Option<String> {
    a.zip(b).filter(|(a, b)| a != b).map(|(a, b)| format!("{what} ({a} and {b})"))
}

/// The first disagreement between two listings of a game that could affect a z.
fn dispute(a: &Game, b: &Game) -> Option<String> {
    let year = |game: &Game| game.date().map(|date| date.year());
    (Color::BOTH.into_iter().find_map(|color| both("ratings", a.rating(color), b.rating(color))))
        .or_else(|| both("speeds", speed(a), speed(b)))
        .or_else(|| both("rating pools", Some(a.occasion.pool), Some(b.occasion.pool)))
        .or_else(|| both("years", year(a), year(b)))
}
