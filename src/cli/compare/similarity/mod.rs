//! `touchstone compare similarity`

mod chooser;
mod human;
pub(crate) mod matrix;
mod measure;
mod plot;
mod ponder;
mod text;
mod unrelated;

use std::fs::File;
use std::path::{Path, PathBuf};

use anyhow::{Context, anyhow, ensure};

use super::entrants::{EntrantArgs, LimitArgs, require_result};
use super::positions::reading::TestPosition;
use super::{judge::JudgeArgs, plots::PlotArgs, positions::set::PositionArgs};
use crate::cli::{Console, fit_args};
use crate::engine::BestMove;
use crate::games::{name, source};
use crate::problem::Problem;
use crate::workflow::expectation::given_or_shipped;
use crate::workflow::{Assess, Games, Job};
use chooser::{Chooser, Share};
use human::{Human, OwnTurns};
use matrix::{Concordance, Matrix};
use measure::Similarity;

/// How often engines, and a person, choose the same move
#[derive(clap::Args)]
#[command(mut_arg("fit", |fit| fit.requires("games")), mut_arg("plan", |plan| plan.requires("games")))]
pub(super) struct Args {
    /// Instead of running engines: the matrix that Dailey's tester printed, or an earlier --json
    #[arg(long, value_name = "FILE", group = "stored", conflicts_with_all = ["engine", "engines", "games", "positions", "count", "limit", "plan", "fit"])]
    matrix: Option<PathBuf>,
    /// Instead of running engines: engine games that record the predicted move, as TCEC's do
    #[arg(long, value_name = "INPUT", group = "stored", conflicts_with_all = ["engine", "engines", "games", "positions", "count", "limit", "plan", "fit"])]
    ponder_hits: Option<PathBuf>,
    /// Engines of one family, by the beginnings of their names; may be repeated
    #[arg(long, value_name = "NAME,NAME…")]
    family: Vec<String>,
    /// Measure how well the results agree with another experiment's, given as a file like those of --matrix
    #[arg(long, value_name = "FILE")]
    against: Option<PathBuf>,
    /// Run each engine twice, to see how often it agrees with itself
    #[arg(long, conflicts_with = "stored")]
    self_similarity: bool,
    /// Use the positions of one player in these games, and add that player as a row
    #[arg(long, value_name = "INPUT", num_args = 1.., requires = "player", conflicts_with_all = ["positions", "count"])]
    games: Vec<PathBuf>,
    /// The player whose positions --games uses
    #[arg(long, value_name = "NAME", requires = "games")]
    player: Option<String>,
    /// A CSV of players that joins the spellings of their names
    #[arg(long, value_name = "FILE.csv", requires = "games")]
    roster: Option<PathBuf>,
    /// That player's rating [default: as listed in each game]
    #[arg(long, value_name = "ELO", requires = "player", value_parser = fit_args::rating)]
    rating: Option<u16>,
    #[command(flatten)]
    plots: PlotArgs,
    #[command(flatten)]
    positions: PositionArgs,
    #[command(flatten)]
    engines: EntrantArgs,
    #[command(flatten)]
    limits: LimitArgs,
    #[command(flatten)]
    judge: JudgeArgs,
}

fn matrix(path: &Path) -> anyhow::Result<Matrix> {
    let read = || {
        Matrix::parse(&std::io::read_to_string(source::text(File::open(path)?))?)
            .map_err(|cause| anyhow!(cause))
    };
    read().with_context(|| format!("cannot use the matrix {}", path.display()))
}

impl Args {
    pub(super) fn run(self, console: Console) -> anyhow::Result<()> {
        let found = self.plots.clone().run(plot::all, |job| self.work(job))?.result;
        console.print(&found, || text::of(&found))
    }

    fn set_families(&self, choosers: &mut [Chooser]) -> anyhow::Result<()> {
        for (family, start) in
            self.family.iter().flat_map(|family| family.split(',').map(move |start| (family, start)))
        {
            let members =
                choosers.iter_mut().filter(|chooser| name::key(&chooser.name).starts_with(&name::key(start)));
            let count = members.map(|member| member.family = Some(family.clone())).count();
            ensure!(
                count > 0 && !name::key(start).is_empty(),
                Problem::bad_request(format!("--family: no engine's name begins with \"{start}\""))
            );
        }
        Ok(())
    }

    fn assessment(&self, player: &str) -> anyhow::Result<Assess> {
        let games = Games { rosters: Vec::from_iter(self.roster.clone()), ..Games::new(&self.games) };
        Ok(Assess {
            rating: self.rating.map(|rating| [rating; 2]),
            expectation: given_or_shipped(self.judge.fit()?.as_ref()),
            engine: self.judge.settings(&self.engines.run),
            ..Assess::new(games, player)
        })
    }

    fn run_engines(&self, job: &Job) -> anyhow::Result<Similarity> {
        let mut failures = Vec::new();
        let mut engines = self.engines.enter(1, &mut failures, job)?;
        let runs = engines.len() + usize::from(self.player.is_some()) + usize::from(self.self_similarity);
        require_result(runs > 1 && !engines.is_empty(), &failures)?;
        ensure!(
            runs > 1 && !engines.is_empty(),
            Problem::bad_request(
                "name two or more engines with --engine or --engines, or give --matrix or --ponder-hits"
            )
        );
        let limits = self.limits.one_of(&engines)?;
        let mut choosers: Vec<Chooser> = engines
            .iter()
            .map(|engine| Chooser { family: engine.entrant.family.clone(), ..Chooser::named(&engine.name) })
            .collect();
        self.set_families(&mut choosers)?;
        let reported = Vec::from_iter(engines.iter().map(|engine| engine.searcher.identity().name.clone()));
        let mut ask = |choosers: &mut [Chooser], tests: &[TestPosition]| {
            let queries: Vec<_> = tests.iter().map(|test| &test.query).collect();
            for ((engine, chooser), &limit) in engines.iter_mut().zip(choosers).zip(&limits) {
                chooser.limit = Some(limit.to_string());
                chooser.moves = engine.ask(&BestMove::within(limit), &queries, &mut failures, job)?;
                if self.self_similarity {
                    let again = engine.ask(&BestMove { limit, run: 2 }, &queries, &mut failures, job)?;
                    chooser.self_similarity = Share::of(&chooser.moves, &again);
                }
            }
            anyhow::Ok(())
        };
        let human = if let Some(player) = &self.player {
            let mut names = Vec::new();
            let found = self.assessment(player)?.work_with(job, &mut |games, sides, rules| {
                let turns = OwnTurns(games.with_turns(&sides, rules));
                let tests = turns.tests();
                ensure!(!tests.is_empty(), "none of the player's turns is analysed and counts");
                ask(&mut choosers, &tests)?;
                names = turns.record(&Vec::from_iter(choosers.iter().zip(reported.clone())), games);
                choosers.push(turns.chooser());
                Ok(())
            })?;
            Some(Human::of(found.assessment, &names))
        } else {
            ask(&mut choosers, &self.positions.load(job)?)?;
            None
        };
        let found = Similarity { human, failures, ..Similarity::of_moves(choosers) };
        require_result(
            !found.pairs.is_empty() || found.engines[0].self_similarity.is_some(),
            &found.failures,
        )?;
        Ok(found)
    }

    fn work(self, job: &Job) -> anyhow::Result<Similarity> {
        let other = self.against.as_deref().map(matrix).transpose()?;
        let stored = match (&self.matrix, &self.ponder_hits) {
            (Some(path), _) => Some(matrix(path)?.into_shares()),
            (_, Some(path)) => {
                let games = Games::new([path]).read(job)?;
                Some(
                    ponder::hits(games.corpus())
                        .context("no game records a predicted move, as pd=MOVE in a comment")?,
                )
            }
            _ => None,
        };
        let mut found = match stored {
            Some(mut table) => self.set_families(&mut table.choosers).map(|()| Similarity::of(table))?,
            None => self.run_engines(job)?,
        };
        let concordance = |other| {
            Concordance::of(&found.engines, &found.matrix, &other)
                .context("--against needs three engines of the same names in both experiments")
        };
        found.concordance = other.map(concordance).transpose()?;
        Ok(found)
    }
}
