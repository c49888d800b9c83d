//! A game together with whatever analysis it has.

use std::collections::BTreeMap;

use shakmaty::{Chess, uci::UciMove};

use crate::engine::{Plan, Values};
use crate::games::{Color, Game, Pace};

/// The moves of second engines, by their name and then by ply.
pub(super) type Choices = BTreeMap<String, BTreeMap<usize, UciMove>>;

#[derive(Clone, Debug)]
pub(crate) struct Record {
    pub game: Game,
    /// The engine's values, by ply.
    pub values: BTreeMap<usize, Values>,
    pub choices: Choices,
    /// The sides that are selected.
    pub wanted: Vec<Color>,
    /// Whether every listing of the game is from an analysis file, which needs no engine.
    pub stored: bool,
    pub pace: Pace,
}

impl Record {
    pub fn unanalysed(game: Game) -> Record {
        Record {
            game,
            values: BTreeMap::new(),
            choices: Choices::new(),
            wanted: Color::BOTH.to_vec(),
            stored: false,
            pace: Pace::Classical,
        }
    }

    pub fn analysed(game: Game, values: BTreeMap<usize, Values>, choices: Choices) -> Record {
        let wanted = Color::BOTH
            .into_iter()
            .filter(|&color| values.keys().any(|&ply| game.mover(ply) == color))
            .collect();
        Record { game, values, choices, wanted, stored: true, pace: Pace::Classical }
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
        let all = self.values.iter().map(|(&ply, values)| (ply, values));
        all.filter(|(ply, _)| self.wanted.contains(&self.game.mover(*ply)))
    }

    /// The selected turns that have values, but not yet the plan's long line.
    pub fn owed<'a>(&'a self, plan: &'a Plan) -> impl Iterator<Item = usize> + 'a {
        self.selected_values().filter(|(_, values)| plan.owes(values).is_some()).map(|(ply, _)| ply)
    }

    /// Takes in a later listing of the same game. Its tags and moves win, as corrections come
    /// later, unless it is merely shorter or would displace analysed moves.
    pub fn absorb(&mut self, mut later: Record) {
        let shared = self.game.shared_plies(&later.game).unwrap_or(0);
        let cut_short = shared == later.game.plies() && shared < self.game.plies();
        let displaces = later.values.is_empty() && self.values.keys().any(|&ply| ply > shared);
        if !cut_short && !displaces {
            std::mem::swap(self, &mut later);
        }
        let other = later;
        let plies = self.game.plies();
        let is_shared = |ply: usize| ply <= shared && ply < plies;
        for (ply, values) in other.values.into_iter().filter(|(ply, _)| is_shared(*ply)) {
            let own = self.values.entry(ply).or_insert_with(|| values.clone());
            own.long = own.long.take().or(values.long);
        }
        for (name, moves) in other.choices {
            self.choices
                .entry(name)
                .or_default()
                .extend(moves.into_iter().filter(|(ply, _)| is_shared(*ply)));
        }
        for (name, value) in other.game.tags.iter() {
            if self.game.tag(name).is_none() {
                self.game.tags.set(name, value);
            }
        }
        self.wanted =
            Color::BOTH.into_iter().filter(|c| self.wanted.contains(c) || other.wanted.contains(c)).collect();
        self.stored &= other.stored;
    }
}
