//! The check before an engine runs.

use std::cmp::Reverse;

use serde::Serialize;

use super::Games;
use super::expectation::{nearest_fit, usual_kind};
use super::job::{Job, runs};
use crate::analysis::{Corpus, problems};
use crate::assess::{self, EventSummary, Unscorable};
use crate::fit::Fit;
use crate::games::{Player, Players, discrepancy::Discrepancy};
use crate::problem::{self, Kind, Problem};

/// Reads the games without an engine, and says what they are and who would get no z.
///
/// ```
/// use touchstone::workflow::{Cancel, Check, Games};
///
/// let found = Check::new(Games::new(["games/sample.pgn"])).run(&Cancel::default(), |_| {})?.result;
/// assert!(found.players.len() == 4 && found.no_z.is_empty());
/// # Ok::<(), touchstone::workflow::Error>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Check {
    /// The games.
    pub games: Games,
    /// The fit to check against. The default is the nearest shipped one.
    pub fit: Option<Fit>,
}

/// What was read, and what stands in the way of a z.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct CheckedGames {
    /// How many distinct games are selected.
    pub games: usize,
    /// How many half-moves they have.
    pub plies: usize,
    /// How many turns have an engine's values already.
    pub analysed_turns: usize,
    /// The games that could not be read, or were listed twice.
    #[serde(serialize_with = "problem::by_place")]
    pub skipped: Vec<Problem>,
    /// Whatever else is odd in the inputs.
    #[serde(serialize_with = "problem::by_place")]
    pub notes: Vec<Problem>,
    /// The problems: what may make a result wrong, and only the user can settle.
    pub warnings: Vec<Problem>,
    /// The `warnings` are these, the `others`, and the problems of single games.
    #[serde(skip)]
    pub(crate) discrepancies: Vec<Discrepancy>,
    #[serde(skip)]
    pub(crate) others: Vec<Problem>,
    /// The players, those with the most games first.
    pub players: Vec<PlayerSummary>,
    /// The events.
    pub events: Vec<EventSummary>,
    /// The players who would get no z.
    pub no_z: Vec<Unscorable>,
    /// The name of the fit that `no_z` is about.
    pub fit: String,
    /// The ratings that it covers.
    #[serde(skip)]
    pub(crate) covered: [f64; 2],
}

/// One player of the games.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct PlayerSummary {
    /// Their name.
    pub name: String,
    /// Their FIDE id.
    pub fide_id: Option<u64>,
    /// How many games they have.
    pub games: usize,
    /// Their listed rating.
    pub rating: Option<u16>,
}

impl PlayerSummary {
    fn of(player: &Player) -> PlayerSummary {
        PlayerSummary {
            name: player.name().to_owned(),
            fide_id: player.fide_id(),
            games: player.seats().len(),
            rating: player.rating(),
        }
    }
}

runs!(Check => CheckedGames);

impl Check {
    /// A check of these games.
    pub fn new(games: Games) -> Check {
        Check { games, fit: None }
    }

    fn work(self, job: &Job) -> anyhow::Result<CheckedGames> {
        let read = self.games.read(job)?;
        // With no game to select from, the reasons for that are the result.
        let is_all_skipped = read.corpus().games().len() == 0 && !read.corpus().notices().is_empty();
        let games = if is_all_skipped { read.all() } else { self.games.select(read, job)? };
        let corpus = games.corpus();
        let fit = nearest_fit(self.fit.as_ref(), corpus.judge().ok().flatten(), usual_kind(corpus));
        job.record_fit(&fit);
        let known = corpus.players();
        let found = CheckedGames::of(corpus, &known, &fit);
        job.warn_of_result(&found.warnings);
        // Freeing a large collection game by game takes a tenth of the job's time, so the caller does not wait for it.
        rayon::spawn(move || drop((games, known)));
        Ok(found)
    }
}

impl CheckedGames {
    pub(super) fn of(corpus: &Corpus, known: &Players, fit: &Fit) -> CheckedGames {
        let (events, no_z, odd_ratings) = assess::check(corpus, known, fit);
        let discrepancies = [problems::discrepancies(corpus, || known), odd_ratings].concat();
        let mut players: Vec<PlayerSummary> = known.all().iter().map(PlayerSummary::of).collect();
        players.sort_by_cached_key(|player| (Reverse(player.games), player.name.clone()));
        let is_skipped = |notice: &Problem| matches!(notice.kind, Kind::Broken | Kind::Duplicate);
        let (skipped, notes) = corpus.notices().iter().cloned().partition(is_skipped);
        let learnt = corpus.games().filter(|game| fit.board_has_seen(game)).count();
        let mut others =
            Vec::from_iter(problems::of_selection(corpus).iter().cloned().map(Problem::with_full_stop));
        others.extend(problems::of_unsure_ratings(corpus, known));
        others.extend(assess::vetting::seen_games(learnt));
        let warnings = (discrepancies.iter().map(|own| own.problem().with_full_stop()))
            .chain(others.iter().cloned())
            .chain(problems::of_games(corpus, |_| true).into_iter().map(Problem::with_full_stop))
            .collect();
        CheckedGames {
            games: corpus.games().len(),
            plies: corpus.games().map(|game| game.plies()).sum(),
            analysed_turns: corpus.analysed_turns(),
            skipped,
            notes,
            warnings,
            discrepancies,
            others,
            players,
            events,
            no_z,
            fit: fit.name.clone(),
            covered: fit.ratings,
        }
    }
}
