//! A game together with whatever analysis it has.

use std::collections::BTreeMap;

use shakmaty::Chess;

use crate::engine::{Plan, Values};
use crate::games::{Color, Game, Pace};

#[derive(Clone, Debug)]
pub(crate) struct Record {
    pub game: Game,
    /// The engine's values, by ply.
    pub values: BTreeMap<usize, Values>,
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
            wanted: Color::BOTH.to_vec(),
            stored: false,
            pace: Pace::Classical,
        }
    }

    pub fn analysed(game: Game, values: BTreeMap<usize, Values>) -> Record {
        let wanted = Color::BOTH
            .into_iter()
            .filter(|&color| values.keys().any(|&ply| game.mover(ply) == color))
            .collect();
        Record { game, values, wanted, stored: true, pace: Pace::Classical }
    }

    /// The selected turns that a plan covers and that have no values yet.
    pub fn missing<'a>(&'a self, positions: &'a [Chess]) -> impl Iterator<Item = usize> + 'a {
        (0..self.game.plies()).filter(|ply| {
            self.wanted.contains(&self.game.mover(*ply))
                && !self.values.contains_key(ply)
                && Plan::covers(&positions[*ply])
        })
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
        for (ply, values) in other.values {
            if ply <= shared && ply < self.game.plies() {
                self.values.entry(ply).or_insert(values);
            }
        }
        for (name, value) in other.game.tags {
            if self.game.tag(&name).is_none() {
                self.game.tags.insert(name, value);
            }
        }
        self.wanted =
            Color::BOTH.into_iter().filter(|c| self.wanted.contains(c) || other.wanted.contains(c)).collect();
        self.stored &= other.stored;
    }
}
