//! Valuing the moves of some games with an engine.

use std::path::Path;

use anyhow::ensure;

use super::error::require;
use super::job::{Job, runs};
use super::second_engine::Consultants;
use super::{EngineSettings, Games, SecondEngine};
use crate::analysis::sample::Sample;
use crate::analysis::searcher::stamp;
use crate::analysis::shard::MOST_SHARDS;
use crate::analysis::{Analysed, Corpus, Judge, Rules, Selected, Work};
use crate::file;
use crate::fit::{Fit, has_learnt};
use crate::games::{Game, Player};
use crate::model::board::shipped::BoardName;
use crate::plural::count;
use crate::problem::Kind;
use crate::rate::Filter;

/// Has an engine value every selected move. [`Analysis::save`] then stores the result, and any other
/// job takes that file in place of the games. The [module's docs](super#another-round) have an example.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Analyse {
    /// The games.
    pub games: Games,
    /// Which of them to keep. It may name only facets of whole games.
    pub filter: Filter,
    /// Keep only a random sample of the players.
    pub sample: Option<Sample>,
    /// Pass over the sampled players whom any of these fits has seen, or whose games or events it has.
    pub unseen_by: Vec<Fit>,
    /// Then keep only every Nth game.
    pub every: Option<usize>,
    /// Then keep only shard number `.0` of `.1`. The first is number 1.
    pub shard: Option<(usize, usize)>,
    /// Whether to discard the values in analysis files, and analyse the same sides again.
    pub afresh: bool,
    /// The engine.
    pub engine: EngineSettings,
    /// Further engines whose moves are recorded.
    pub second_engines: Vec<SecondEngine>,
}

/// Analysed games.
#[derive(Debug)]
#[non_exhaustive]
pub struct Analysis {
    /// The games and their values.
    pub corpus: Corpus,
    /// The engine and plan.
    pub judge: Judge,
    /// What the engines did, and the turns on which they failed. Running the job again retries those.
    pub work: Work,
    /// The names under which the second engines' moves are stored.
    pub second_engines: Vec<String>,
}

impl Analysis {
    /// Writes the analysis file, whole or not at all. A name that ends in `.zst`, `.gz` or `.bz2` compresses it.
    ///
    /// # Errors
    /// If it cannot be written.
    pub fn save(&self, path: &Path) -> std::io::Result<()> {
        file::write(path, |out| self.corpus.write(out)).map_err(std::io::Error::other)
    }

    pub(super) fn new(games: Analysed, work: Work, second_engines: Vec<String>, job: &Job) -> Analysis {
        job.sum_up_input(games.corpus());
        let judge = games.judge().clone();
        Analysis { corpus: games.finish(work.failures.len(), &second_engines), judge, work, second_engines }
    }
}

runs!(Analyse => Analysis);

impl Analyse {
    /// An analysis of these games with the default engine and plan.
    pub fn new(games: Games) -> Analyse {
        let (filter, sample, unseen_by, every, shard, afresh, engine, second_engines) = Default::default();
        Analyse { games, filter, sample, unseen_by, every, shard, afresh, engine, second_engines }
    }

    /// The games and sides to analyse, before any sharding.
    pub(crate) fn select(&self, job: &Job) -> anyhow::Result<Selected> {
        require(
            !self.filter.names_turns(),
            "an analysis takes whole games; choose a phase, standing or attack when you rate them",
        )?;
        require(self.every != Some(0), "the step from one game to the next must be at least 1")?;
        let is_shard = |(index, count)| (1..=count).contains(&index) && count <= MOST_SHARDS;
        require(
            self.shard.is_none_or(is_shard),
            format!("a shard is number 1 to N of N, and N is at most {MOST_SHARDS}"),
        )?;
        self.second_engines.iter().try_for_each(|second| second.engine().map(drop))?;

        let mut games = self.games.load(job)?;
        ensure!(
            !games.has_gaps(),
            "the output would look whole, and the input is not; add the missing shards, or the games as PGN"
        );
        self.filter.apply(&mut games)?;
        if let Some(sample) = self.sample {
            let board = sample.is_new_to_board.then(|| BoardName::First.network());
            let is_unseen = |player: &Player, game: &Game| {
                let has_seen = |fit: &Fit| {
                    fit.provenance.has_met(player.name(), player.fide_id(), game) || fit.board_has_seen(game)
                };
                !self.unseen_by.iter().any(has_seen) && !board.is_some_and(|board| has_learnt(board, game))
            };
            let (drawn, players) = (games.keep_sample(&sample, is_unseen), sample.players);
            let wanted =
                sample.kind.map_or("a FIDE id, a rating and a classical".to_owned(), |(speed, pool)| {
                    format!("a {pool} rating and a {speed}")
                });
            ensure!(drawn > 0, "no player has {wanted} event of six games or more");
            require(
                sample.skipped < drawn,
                format!("the players to skip leave none of the {}", count(drawn, "player")),
            )?;
            if drawn < players {
                job.warn(Kind::SmallSample, format!("only {} can be sampled", count(drawn, "player")));
            }
        }
        self.every.iter().for_each(|&step| games.keep_every(step, 0));
        Ok(games)
    }

    /// A text that changes with whatever would change the shards of this analysis. No engine is run.
    pub(crate) fn signature(&self, job: &Job) -> anyhow::Result<String> {
        let (games, engine) = (self.select(job)?.digest(), stamp(&self.engine.engine(job)?)?);
        let of_second =
            |second: &SecondEngine| anyhow::Ok((stamp(&second.engine()?)?, second.limit().to_string()));
        let second: Vec<_> = self.second_engines.iter().map(of_second).collect::<Result<_, _>>()?;
        Ok(format!("{games} {} {engine} {:?} {second:?}", self.afresh, self.engine.plan))
    }

    fn work(self, job: &Job) -> anyhow::Result<Analysis> {
        let mut games = self.select(job)?;
        self.shard.iter().for_each(|&(index, count)| games.keep_shard(index, count));
        games.reopen(self.afresh);
        let mut second = Consultants::prepare(&self.second_engines, &self.engine, job)?;
        let (mut games, mut work) = self.engine.analyse_and_recheck(games, job)?;
        let any_fits = Rules { without_memory: false, ..Rules::of_trait_model() };
        let second_engines = second.consult(&mut games, &any_fits, &mut work, job)?;
        Ok(Analysis::new(games, work, second_engines, job))
    }
}
