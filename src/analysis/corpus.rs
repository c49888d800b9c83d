//! A set of distinct games, with their analysis and the judge that made it.

use std::io::{self, Write};
use std::sync::Arc;

use super::file::{self, Judge};
use super::{AnalysisError, record::Record, shard::Shard};
use crate::engine::Plan;
use crate::games::correction::{Correction, Effect, Members};
use crate::games::discrepancy::Discrepancy;
use crate::games::{Color, Game, Players, Speed};
use crate::problem::{Problem, Who};

/// A game's index in a corpus, and a side in that game.
pub(crate) type SideIndex = (usize, Color);

/// Distinct games, each with whatever analysis it has.
///
/// The jobs in [`workflow`](crate::workflow) read their own. This is for storing an analysis, and for fitting a
/// model of your own to its [sides](Corpus::sides).
#[derive(Clone, Debug, Default)]
pub struct Corpus {
    pub(super) records: Vec<Record>,
    /// Each different judge, with the first file that names it.
    pub(super) judges: Vec<(Judge, String)>,
    pub(super) notices: Vec<Problem>,
    /// The warnings so far from selections.
    pub(super) doubts: Vec<Problem>,
    pub(super) discrepancies: Vec<Discrepancy>,
    pub(super) has_start_list: bool,
    /// Each correction by hand, and what became of it.
    pub(super) effects: Vec<(Correction, Effect)>,
    /// The events that the last selection asked for, if it named any.
    pub(super) events: Vec<String>,
    /// Whether a correction asks for the tiebreaks to be scored.
    pub(super) with_tiebreaks: bool,
    /// How many games were set aside as tiebreaks.
    pub(crate) tiebreaks_left_out: usize,
    /// Which shard of a larger selection this corpus is, if any.
    pub(super) shard: Option<Shard>,
    /// One for each exported event whose values it has.
    pub(crate) exports: Vec<DeeperChecks>,
}

/// The deeper checks that an exported event brings.
#[derive(Clone, Debug)]
pub(crate) struct DeeperChecks {
    /// Who has had one, or awaits it.
    pub players: Vec<Who>,
    pub values: Arc<Corpus>,
}

impl Corpus {
    /// A corpus of these games, none of them analysed.
    #[cfg(any(test, feature = "fuzzing"))]
    pub(crate) fn from_games(games: impl IntoIterator<Item = Game>) -> Corpus {
        let mut games: Vec<Game> = games.into_iter().collect();
        for (index, reason) in crate::games::copies::find(&games.iter().collect::<Vec<_>>(), &[]) {
            games[index].copy = Some(reason);
        }
        crate::games::occasion::Survey::settle_all(&mut games.iter_mut().collect::<Vec<_>>());
        Corpus { records: games.into_iter().map(Record::unanalysed).collect(), ..Corpus::default() }
    }

    /// The games.
    pub fn games(&self) -> impl ExactSizeIterator<Item = &Game> {
        self.records.iter().map(|record| &record.game)
    }

    pub(crate) fn game(&self, index: usize) -> &Game {
        &self.records[index].game
    }

    /// Each game with its selected sides.
    pub(crate) fn selected(&self) -> impl Iterator<Item = (&Game, &[Color])> {
        self.records.iter().map(|record| (&record.game, &record.wanted[..]))
    }

    /// The players of the games.
    pub(crate) fn players(&self) -> Players {
        Players::of(self.games())
    }

    /// What was skipped or odd in the inputs.
    pub fn notices(&self) -> &[Problem] {
        &self.notices
    }

    pub(crate) fn effects(&self) -> &[(Correction, Effect)] {
        &self.effects
    }

    /// The games that now have this event and speed, as a correction names them.
    pub(crate) fn members(&self, event: &str, speed: Speed) -> Members {
        let own =
            self.records.iter().filter(|own| own.game.event() == event && own.game.occasion.speed == speed);
        let parts: indexmap::IndexSet<_> = own.clone().filter_map(|own| own.part.clone()).collect();
        let games = own.filter_map(|own| own.game.listings.first().cloned()).collect();
        Members { parts: parts.into_iter().collect(), games }
    }

    /// How many turns have the engine's values.
    pub fn analysed_turns(&self) -> usize {
        self.records.iter().map(|record| record.values.len()).sum()
    }

    /// The engine and plan that analysed the games, if they are analysed.
    ///
    /// # Errors
    /// If the inputs were analysed by different engines or plans.
    pub(crate) fn judge(&self) -> Result<Option<&Judge>, AnalysisError> {
        match &self.judges[..] {
            [] => Ok(None),
            [(judge, _)] => Ok(Some(judge)),
            [(a, first), (b, second), ..] => {
                Err(AnalysisError::Mixed(format!("{a:#} ({first})"), format!("{b:#} ({second})")))
            }
        }
    }

    pub(super) fn add_judge(&mut self, judge: Judge, origin: &str) {
        match self.judges.iter_mut().find(|(known, _)| known.matches(&judge)) {
            Some((known, _)) => {
                known.engine.fingerprint = known.engine.fingerprint.take().or(judge.engine.fingerprint)
            }
            None => self.judges.push((judge, origin.to_owned())),
        }
    }

    /// Whether selected turns of PGN games, or long lines, are still to be analysed.
    pub(crate) fn needs_engine(&self) -> bool {
        let incomplete = |record: &Record| record.missing(&record.game.positions()).next().is_some();
        let owes =
            |record: &Record| self.judges.iter().any(|(judge, _)| record.owed(&judge.plan).next().is_some());
        self.records.iter().any(|record| !record.stored && incomplete(record) || owes(record))
    }

    /// Whether any values are of another plan, and all include the passes of this one.
    pub(super) fn can_convert(&self, plan: &Plan) -> bool {
        let plans = || self.judges.iter().map(|(judge, _)| &judge.plan);
        plans().any(|own| own != plan) && plans().all(|own| own.holds_passes_of(plan))
    }

    /// Converts the stored values to `plan`, if they come from plans that include its passes. Long lines of
    /// another depth are dropped. An unselected side that would then lack a search loses all its values.
    pub(crate) fn convert(&mut self, plan: &Plan) {
        if !self.can_convert(plan) {
            return;
        }
        for (judge, origin) in std::mem::take(&mut self.judges) {
            self.add_judge(Judge { plan: plan.clone(), ..judge }, &origin);
        }
        for Record { game, values, wanted, .. } in &mut self.records {
            values.values_mut().for_each(|values| plan.adopt(Arc::make_mut(values)));
            // Drop the whole side: the turns that need no long line would be a biased sample of its play.
            let owing: Vec<Color> = values
                .iter()
                .filter(|(_, values)| plan.searches_owed(values) > 0)
                .map(|(&ply, _)| game.mover(ply))
                .collect();
            values.retain(|&ply, _| wanted.contains(&game.mover(ply)) || !owing.contains(&game.mover(ply)));
        }
    }

    /// Keeps the games for which `keep` is true, given their index and their selected sides.
    pub(super) fn retain(&mut self, mut keep: impl FnMut(usize, &mut Vec<Color>) -> bool) {
        let mut indices = 0..;
        self.records.retain_mut(|record| indices.next().is_some_and(|index| keep(index, &mut record.wanted)));
    }

    pub(crate) fn is_selected(&self, (game, color): SideIndex) -> bool {
        self.records[game].wanted.contains(&color)
    }

    /// Overrides what the clocks and tags say of every game's speed.
    pub fn set_speed(&mut self, speed: Speed) {
        for Record { game, .. } in &mut self.records {
            (game.stated.speed, game.occasion.speed) = (Some(speed), speed);
        }
    }

    /// Writes an analysis file.
    ///
    /// # Errors
    /// If writing fails, or the games have no single judge.
    pub fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        let judge = self
            .judge()
            .map_err(io::Error::other)?
            .ok_or_else(|| io::Error::other("the games are not analysed"))?;
        file::write(out, judge, self.shard.as_ref(), &self.records)
    }
}
