//! A screening that is kept up to date while games arrive and change.
//!
//! It takes the steps of [`Screen`] one at a time, and repeats only what a change calls for: the engine searches new
//! positions, and players with new moves or corrections are scored again. So its figures are those of `Screen`.

mod valuation;

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::expectation::usual_kind;
use super::{CheckedGames, Digest, EngineSettings, Games, Job, Screen, Standings};
use crate::analysis::{Corpus, Judge, Selected};
use crate::assess::Earlier;
use crate::engine::{Identity, Plan};
use crate::fit::{Fit, catalogue};
use crate::games::roster::Roster;
use crate::games::{Game, Players, correction::Who};
use crate::problem::{Kind, Problem};
use valuation::Valuation;

pub(crate) struct Monitor {
    /// Its games and engine are not used, since each step is given its own.
    request: Screen,
    /// They are kept open, since a rating list takes seconds to read.
    rosters: (Vec<PathBuf>, Arc<[Roster]>),
    fit: Option<Arc<Fit>>,
    deeper_fit: Option<(Judge, Option<Fit>)>,
    /// The values under the screening's plan, and those of some players under the deeper one.
    valuations: [Valuation; 2],
    earlier: [Earlier; 2],
    reading: Option<Arc<Reading>>,
    deeper_players: Vec<Who>,
}

pub(crate) struct ReadRequest<'a> {
    pub games: &'a Games,
    /// Whether values in the inputs are not to be used.
    pub afresh: bool,
    /// Until there are any values, the games are checked against the fit for this engine.
    pub engine: Identity,
    /// The players who get the deeper check.
    pub deeper: &'a [Who],
    /// The files that have not become inputs, each with the cause.
    pub unread: &'a [(String, String)],
}

/// The games as they were last read.
pub(crate) struct Reading {
    pub checked: CheckedGames,
    pub games: Selected,
    pub players: Players,
    /// What was corrected by hand, in words.
    pub corrections: Vec<String>,
    pub digests: Vec<Digest>,
}

/// What the engine has yet to do.
#[derive(Clone, Default)]
pub(crate) struct Backlog {
    pub searches: usize,
    /// Whether any selected game has values already.
    pub has_values: bool,
    /// The ids of the players who await the screening, and of those who await a deeper check.
    pub players: HashSet<String>,
    pub deeper: HashSet<String>,
    /// How many sides of games the engine has failed on.
    pub failed: usize,
}

impl Monitor {
    pub fn new(request: Screen) -> Monitor {
        let (rosters, deeper_fit, valuations, earlier, reading, deeper_players) = Default::default();
        Monitor {
            fit: request.fit.clone().map(Arc::new),
            request,
            rosters,
            deeper_fit,
            valuations,
            earlier,
            reading,
            deeper_players,
        }
    }

    /// Takes up the values that [`Monitor::save`] gave, from those of these files that exist. Says of each whether it
    /// was damaged, which costs only the time to search again.
    pub fn restore(&mut self, files: &[PathBuf; 2]) -> [bool; 2] {
        [0, 1].map(|index| {
            self.valuations[index].spare = Corpus::read(&[&files[index]]).unwrap_or_default();
            files[index].exists() && self.valuations[index].judge().is_none()
        })
    }

    /// Each set of values that has changed since it was saved.
    pub fn unsaved(&self) -> [Option<Corpus>; 2] {
        self.valuations.each_ref().map(Valuation::unsaved)
    }

    /// Hands each set of values that has changed to `save`, with its file.
    pub fn save(
        &mut self,
        files: &[PathBuf; 2],
        save: impl Fn(&Path, Corpus) -> anyhow::Result<()>,
    ) -> anyhow::Result<()> {
        for (valuation, file) in self.valuations.iter_mut().zip(files) {
            valuation.unsaved().map(|values| save(file, values)).transpose()?;
            valuation.is_unsaved = false;
        }
        Ok(())
    }

    /// Of the values that no selected game has, keeps only those of the games that `may_return`.
    pub fn prune(&mut self, may_return: impl Fn(&Game) -> bool) {
        for valuation in &mut self.valuations {
            valuation.is_unsaved |= valuation.spare.keep_games(&may_return);
        }
    }

    pub fn is_unsaved(&self) -> bool {
        self.valuations.iter().any(|valuation| valuation.is_unsaved)
    }

    /// The engine and plan of the values so far.
    pub fn judge(&self) -> Option<&Judge> {
        self.valuations[0].judge()
    }

    fn fit_for(&mut self, judge: Option<&Judge>, corpus: &Corpus) -> Arc<Fit> {
        let shipped = catalogue::nearest_default(judge, usual_kind(corpus));
        self.fit.take_if(|fit| self.request.fit.is_none() && fit.name != shipped.name);
        self.fit.get_or_insert_with(|| shipped.load().into()).clone()
    }

    /// Reads the games again.
    pub fn read(&mut self, request: ReadRequest<'_>, job: &Job) -> anyhow::Result<Arc<Reading>> {
        let ReadRequest { games, afresh, engine, deeper, unread } = request;
        if self.rosters.0 != games.rosters {
            self.rosters = (games.rosters.clone(), games.open_rosters(job)?);
        }
        let read = games.read_with(self.rosters.1.clone(), job)?;
        let mut selected =
            if read.corpus().games().len() == 0 { read.all() } else { games.select(read, job)? };
        if afresh {
            selected.reopen(true);
        }
        let players = selected.corpus().players();
        self.valuations[0].replace(selected, &players)?;
        let games = self.valuations[0].games.clone().expect("they were just replaced");
        let planned = Judge { engine, plan: self.request.engine.plan.clone().unwrap_or_else(Plan::screen) };
        let fit = self.fit_for(Some(&self.judge().cloned().unwrap_or(planned)), games.corpus());
        let mut checked = CheckedGames::of(games.corpus(), &players, &fit);
        checked
            .skipped
            .extend(unread.iter().map(|(file, cause)| Problem::new(Kind::Broken, cause).in_file(file)));
        let (corrections, digests) =
            job.with_sources(|sources| (sources.corrections.clone(), sources.digests()));
        let reading = Arc::new(Reading { checked, games, players, corrections, digests });
        (self.reading, self.deeper_players) = (Some(reading.clone()), deeper.to_vec());
        self.choose_deeper()?;
        Ok(reading)
    }

    /// The fit for the deeper check, if there is one for the engine.
    pub fn deeper_fit(&self) -> Option<&Fit> {
        self.deeper_fit.as_ref()?.1.as_ref()
    }

    fn choose_deeper(&mut self) -> anyhow::Result<()> {
        let (Some(games), Some(reading)) = (&self.valuations[0].games, &self.reading) else { return Ok(()) };
        let Some(judge) = games.corpus().judge()? else { return Ok(()) };
        if self.deeper_fit.as_ref().is_none_or(|(known, _)| known != judge) {
            self.deeper_fit =
                Some((judge.clone(), self.request.deeper_fit(judge, usual_kind(games.corpus())).ok()));
        }
        let chosen = self.deeper_players.iter().filter_map(|who| who.find(&reading.players));
        let sides: HashSet<_> = chosen.flat_map(|player| player.seats()).copied().collect();
        let Some(plan) = self.deeper_fit().map(|_| self.request.deeper_plan()) else { return Ok(()) };
        let mut games = games.clone().narrowed(&sides);
        games.convert(&plan);
        if games.corpus().judge()?.is_some_and(|judge| judge.plan != plan) {
            games.reopen(true);
        }
        self.valuations[1].replace(games, &reading.players)
    }

    pub fn backlog(&self) -> Backlog {
        let ids = |valuation: &Valuation| {
            let players = self.reading.as_ref().map_or(&[][..], |reading| reading.players.all());
            valuation
                .lacking
                .keys()
                .filter_map(|&index| players.get(index))
                .map(|player| Who::of(player).id())
                .collect()
        };
        Backlog {
            searches: self.valuations.iter().map(Valuation::searches_left).sum(),
            has_values: self.valuations[0]
                .games
                .as_ref()
                .is_some_and(|games| games.corpus().analysed_turns() > 0),
            players: ids(&self.valuations[0]),
            deeper: ids(&self.valuations[1]),
            failed: self.valuations.iter().map(|valuation| valuation.given_up.len()).sum(),
        }
    }

    /// Analyses the next few players. A deeper check goes first, since someone is waiting for it.
    pub fn search(&mut self, engine: &Path, job: &Job) -> anyhow::Result<()> {
        let settings = EngineSettings {
            path: Some(engine.to_owned()),
            in_background: true,
            ..self.request.engine.clone()
        };
        let (is_deeper, is_first) = (!self.valuations[1].lacking.is_empty(), self.judge().is_none());
        let plan = match is_deeper {
            true => self.deeper_fit().map(|_| self.request.deeper_plan()),
            false => self.judge().map(|judge| judge.plan.clone()).or(settings.plan.clone()),
        };
        // Each engine process takes hundreds of megabytes.
        self.valuations[usize::from(!is_deeper)].analyzer = None;
        self.valuations[usize::from(is_deeper)].search(&EngineSettings { plan, ..settings }, job)?;
        if is_first { self.choose_deeper() } else { Ok(()) }
    }

    /// Stops the engines. This must follow the cancelling of a job, since they are tied to it.
    pub fn rest(&mut self) {
        self.valuations.iter_mut().for_each(|valuation| valuation.analyzer = None);
    }

    /// Gives the engine another try at the sides on which it has failed.
    pub fn retry(&mut self) {
        for valuation in &mut self.valuations {
            valuation.given_up.clear();
            valuation.count_lacking();
        }
    }

    /// Screens the field on the values so far. `None` if there are none.
    pub fn score(&mut self, job: &Job) -> anyhow::Result<Option<Standings>> {
        let is_analysed = |games: &Selected| games.corpus().analysed_turns() > 0;
        let Some(games) = self.valuations[0].games.clone().filter(is_analysed) else { return Ok(None) };
        let games = games.with_stored_values()?;
        let fit = self.fit_for(Some(games.judge()), games.corpus());
        let mut standings = self.request.score(games, fit, &self.earlier[0], job)?;

        let Valuation { games, lacking, .. } = &self.valuations[1];
        let deeper =
            games.clone().filter(|games| is_analysed(games) && !standings.screening.calibrated_on_field);
        if let Some((games, fit)) = deeper.zip(self.deeper_fit()) {
            let rules = self.request.rules.apply(Some(fit));
            let mut follow_up =
                standings.screening.follow_up(&games.with_stored_values()?, fit, &rules, &self.earlier[1]);
            // The turns that need no long line are no fair sample of a player's.
            follow_up.players.retain(|player| {
                player.assessment.player_index.is_none_or(|index| !lacking.contains_key(&index))
            });
            standings.screening.follow_up = Some(follow_up).filter(|follow_up| !follow_up.players.is_empty());
        }
        Ok(Some(standings))
    }
}
