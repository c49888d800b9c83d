//! Screening each event of a collection, or each exported event, for a register.

use std::collections::HashMap;
use std::sync::Arc;

use anyhow::ensure;

use super::dossier::dossier;
use crate::analysis::{Analysed, AnalysisError, Selected, problems};
use crate::fit::Fit;
use crate::games::{InFull, name};
use crate::problem::{Kind, Problem, Remedy};
use crate::season::{Enrolled, EventScores, Person, PlayerSeason, Register};
use crate::store::Stored;
use crate::workflow::error::require;
use crate::workflow::inputs::Part;
use crate::workflow::job::{Job, runs};
use crate::workflow::{Assessed, EngineSettings, Games, Papers, RuleChanges, Screen, Stage, Standings};

/// Follows every player across many events.
///
/// ```
/// use touchstone::workflow::{Cancel, Games, Season};
///
/// let register = Season::new(Games::new(["games/sample.jsonl.zst"])).run(&Cancel::default(), |_| {})?.result;
/// let highest = &register.players[0].season;
/// assert!(highest.player == "Assisted 2000" && highest.by_event[0].z == highest.z);
/// # Ok::<(), touchstone::workflow::Error>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Season {
    /// The games, or exports of events or of a season. Their selection must not name a player.
    pub games: Games,
    /// Each is some names or FIDE ids whose players are all one person.
    pub same_players: Vec<Vec<String>>,
    /// The names or FIDE ids of players to watch.
    pub watched: Vec<String>,
    /// The fit. The default is the shipped one that applies to each event.
    pub fit: Option<Fit>,
    /// Which turns count.
    pub rules: RuleChanges,
    /// The engine.
    pub engine: EngineSettings,
}

runs!(Season => Register);

/// A player of the register, and their games of all events.
type SeasonDossier = (Arc<PlayerSeason>, Assessed);

/// The games and papers of each source, by its id.
type Kept = HashMap<String, (Analysed, Papers)>;

/// Whether the job's games are not there, as when a filter leaves none of one event.
fn is_empty(error: &anyhow::Error) -> bool {
    matches!(error.downcast_ref(), Some(AnalysisError::NoGames(_)))
}

fn left_out(event: &Stored, why: &str) -> Problem {
    Problem::new(Kind::LeftOut, format!("The event \"{}\" is left out: {why}.", event.title()))
}

impl Season {
    /// A season of these games.
    pub fn new(games: Games) -> Season {
        let (same_players, watched, fit, rules, engine) = Default::default();
        Season { games, same_players, watched, fit, rules, engine }
    }

    fn work(self, job: &Job) -> anyhow::Result<Register> {
        Ok(self.register(false, job)?.0)
    }

    /// The register and, if it `keeps_games`, those.
    fn register(&self, keeps_games: bool, job: &Job) -> anyhow::Result<(Register, Kept)> {
        require(self.games.selection.player.is_none(), "a season takes every player; assess one alone")?;
        self.rules.check()?;
        job.begin(Stage::Reading)?;
        let (mut sources, mut kept, mut warnings) = (Vec::new(), HashMap::new(), Vec::new());
        for part in self.games.parts(job)? {
            let (events, papers) = match (self.events_with_papers(&part, &mut warnings, job), &part.event) {
                // As in the application, one stored event that cannot be read spares the others.
                (Err(error), Some((_, stored))) if job.cancel.check().is_ok() => {
                    warnings.push(left_out(stored, &format!("{error:#}")));
                    continue;
                }
                (read, _) => read?,
            };
            for games in events {
                let (standings, id) = (self.screen(games, job)?, sources.len().to_string());
                sources.push(Enrolled {
                    id: id.clone(),
                    title: papers.title.clone(),
                    scores: standings.scores().into(),
                });
                kept.extend(keeps_games.then(|| (id, (standings.games, papers.clone()))));
            }
        }
        ensure!(
            !sources.is_empty(),
            "no event has games that can be scored{}",
            String::from_iter(warnings.iter().map(|own| format!("\n  {own}")))
        );

        let mut ties = job.with_sources(|sources| sources.papers.season.ties.clone());
        let mut register = Register::new(&sources, &ties, &Register::default());
        for names in &self.same_players {
            ties.joins.push(same_player(&register, names)?);
        }
        register = Register::new(&sources, &ties, &register);
        for name in &self.watched {
            ties.watched.push(register.find(name)?.season.person());
        }
        register = Register::new(&sources, &ties, &register);
        register.warnings.extend(warnings);
        job.warn_of_result(&register.warnings);
        Ok((register, kept))
    }

    /// The register, and the dossier of the player with this name or id.
    pub(crate) fn with_dossier(
        &self,
        name: Option<&str>,
        job: &Job,
    ) -> anyhow::Result<(Register, Option<SeasonDossier>)> {
        let (register, games) = self.register(name.is_some(), job)?;
        let Some(name) = name else { return Ok((register, None)) };
        let (player, papers) =
            (register.find(name)?.season.clone(), job.with_sources(|sources| sources.papers.clone()));
        let source = |id: &str| Ok(games[id].clone());
        let (found, own_papers) =
            dossier(&player, (self.fit.as_ref(), self.rules), &papers.season.opinions, source)?;
        job.with_sources(|sources| sources.papers = own_papers);
        Ok((register, Some((player, found))))
    }

    fn events_with_papers(
        &self,
        part: &Part,
        warnings: &mut Vec<Problem>,
        job: &Job,
    ) -> anyhow::Result<(Vec<Selected>, Papers)> {
        let (corrections, log) = job.with_sources(|own| (own.papers.corrections.len(), own.papers.log.len()));
        let events = self.events(part, warnings, job)?;
        let (corrections, log) = job.with_sources(|own| {
            (own.papers.corrections[corrections..].to_vec(), own.papers.log[log..].to_vec())
        });
        let (title, cases) =
            part.event.as_ref().map(|(_, own)| (own.name.clone(), own.cases.clone())).unwrap_or_default();
        Ok((events, Papers { title, corrections, log, cases, ..Papers::default() }))
    }

    /// The games of an exported event, or of each event of a collection.
    fn events(&self, part: &Part, warnings: &mut Vec<Problem>, job: &Job) -> anyhow::Result<Vec<Selected>> {
        let (loaded, mut wanted) = (part.read(job)?, part.games.clone());
        job.warn_of_notices(loaded.corpus());
        let Some((_, stored)) = &part.event else {
            let games = wanted.for_scoring(wanted.select_all(loaded, job)?, job)?;
            warnings.extend(problems::of_result(games.corpus(), None));
            let is_named =
                |games: &Selected| games.sides_without_turns().iter().any(|side| side.player_index.is_some());
            return Ok(games.into_events().into_iter().filter(is_named).collect());
        };
        if loaded.corpus().exports.is_empty() {
            warnings.push(left_out(stored, "it has not been analysed").with(Remedy::Analyse));
            return Ok(Vec::new());
        }
        wanted.selection.in_full = InFull::Everyone;
        match wanted.select_all(loaded, job).and_then(|games| wanted.for_scoring(games, job)) {
            Err(error) if is_empty(&error) => {
                job.report([left_out(stored, &error.to_string())]);
                Ok(Vec::new())
            }
            games => Ok(vec![games?]),
        }
    }

    fn screen(&self, games: Selected, job: &Job) -> anyhow::Result<Standings> {
        let lacks_values = games.lacks_values()?;
        if lacks_values {
            job.note(format!("analysing {}", games.corpus().game(0).event()));
        }
        // The note that stored values are used would be repeated for every event.
        let engine =
            EngineSettings { path: self.engine.path.clone().filter(|_| lacks_values), ..self.engine.clone() };
        Screen { fit: self.fit.clone(), rules: self.rules, engine, ..Screen::new(Games::default()) }
            .of_selected(games, job)
    }

    /// The games, values and papers that its one input, an event's folder, has stored. No engine runs.
    pub(crate) fn stored_games(&self, job: &Job) -> anyhow::Result<Option<(Selected, Papers)>> {
        let (mut events, papers) =
            self.events_with_papers(&self.games.parts(job)?[0], &mut Vec::new(), job)?;
        Ok(events.pop().map(|games| (games, papers)))
    }

    /// Their scores.
    pub(crate) fn stored_scores(&self, job: &Job) -> anyhow::Result<Option<EventScores>> {
        self.stored_games(job)?.map(|(games, _)| Ok(self.screen(games, job)?.scores())).transpose()
    }
}

/// All the players who have one of these names or ids, as one person.
fn same_player(register: &Register, names: &[String]) -> Result<Person, Problem> {
    let mut players: Vec<&PlayerSeason> = Vec::new();
    for name in names {
        let found = register.matching(name);
        let has_one_id = found.iter().filter(|own| own.season.fide_id.is_some()).count() < 2;
        let has_one_name =
            found.iter().all(|own| name::key(&own.season.player) == name::key(&found[0].season.player));
        if found.is_empty() || !has_one_id || !has_one_name {
            register.find(name)?;
        }
        for own in found.into_iter().map(|own| &*own.season) {
            let mut others = players.iter().filter(|other| other.id != own.id);
            if let Some((other, event)) =
                others.find_map(|other| Some((other, other.event_shared_with(own)?)))
            {
                return Err(format!(
                    "{} and {} both played in {event}; if they are one person, correct that event's games",
                    other.player, own.player
                )
                .into());
            }
            players.push(own);
        }
    }
    Ok(PlayerSeason::as_one(players))
}
