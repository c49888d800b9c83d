//! `touchstone analyze`

use std::path::PathBuf;

use anyhow::ensure;
use serde_json::json;

use super::facet_args::FacetArgs;
use super::second_args::SecondArgs;
use super::{Console, WrongCall, console, engine_args::EngineArgs, input_args::InputArgs};
use crate::analysis::Rules;
use crate::report::{file, text::count};

/// Value every move with an engine, and write an analysis file
#[derive(clap::Args)]
#[command(visible_alias = "analyse")]
pub(super) struct Args {
    /// The analysis file to write; .zst, .gz or .bz2 compresses it
    #[arg(long, short, value_name = "FILE")]
    output: PathBuf,
    /// Analyse only every Nth game, starting with game I (from 1)
    #[arg(long, value_name = "I/N", value_parser = shard)]
    shard: Option<(usize, usize)>,
    /// Discard the values in analysis files, and analyse the same sides with this engine and plan
    #[arg(long)]
    again: bool,
    /// Analyse only N players, drawn at random from classical events and evenly from the rating bands
    #[arg(long, value_name = "N", conflicts_with = "player")]
    sample: Option<usize>,
    /// Give each sampled player whole events until they have this many games
    #[arg(long, value_name = "N", default_value_t = 1, requires = "sample")]
    sample_games: usize,
    /// The seed of the sample
    #[arg(long, default_value_t = 1, requires = "sample")]
    seed: u64,
    #[command(flatten)]
    input: InputArgs,
    #[command(flatten)]
    facets: FacetArgs,
    #[command(flatten)]
    engine: EngineArgs,
    #[command(flatten)]
    second: SecondArgs,
}

fn shard(text: &str) -> Result<(usize, usize), &'static str> {
    let numbers = text.split_once('/').and_then(|(shard, count)| shard.parse().ok().zip(count.parse().ok()));
    numbers
        .filter(|(shard, count)| (1..=*count).contains(shard))
        .ok_or("write I/N with I from 1 to N, as in 2/8")
}

impl Args {
    pub fn run(self, console: Console) -> anyhow::Result<()> {
        let is_pgn =
            self.output.to_string_lossy().to_lowercase().split('.').rev().take(2).any(|part| part == "pgn");
        ensure!(
            !is_pgn,
            WrongCall("an analysis file is not PGN; give --output a name that ends in .jsonl".to_owned())
        );
        self.input.protect(&self.output)?;
        self.second.engine()?;
        let mut corpus = self.input.load()?;
        ensure!(
            !self.facets.names_turns(),
            WrongCall(
                "`analyze` takes whole games; give --only for a phase, standing or attack to `rate`"
                    .to_owned()
            )
        );
        self.facets.select(&mut corpus)?;
        if let Some(players) = self.sample {
            let drawn = corpus.keep_sample(players, self.sample_games, self.seed);
            ensure!(
                drawn > 0,
                "no player has a FIDE id, a rating and a classical event of six games or more"
            );
            if drawn < players {
                console::warn(&format!("only {} can be sampled", count(drawn, "player")));
            }
        }
        if let Some((shard, shards)) = self.shard {
            corpus.keep_shard(shard, shards);
        }
        corpus.reopen(self.again);
        let (judge, mut work) = self.engine.complete(&mut corpus)?;
        let second = self.second.consult(&mut corpus, &self.engine, &Rules::default(), &mut work)?;
        file::write(&self.output, |out| corpus.write(out))?;

        let (games, turns) = (corpus.games().len(), corpus.analysed_turns());
        let result = json!({
            "games": games, "turns": turns, "searched": work.searched, "cached": work.cached,
            "failed": work.failures, "engine": judge.engine, "plan": judge.plan.name(), "second_engine": second,
        });
        console.print(&result, || {
            format!(
                "Wrote {} with {} to {}.\nEngine: {judge}.{} {} searched, {} from the cache.\n",
                count(games, "game"),
                count(turns, "analysed turn"),
                self.output.display(),
                second.as_ref().map(|name| format!(" Second engine: {name}.")).unwrap_or_default(),
                count(work.searched, "position"),
                work.cached
            )
        })?;
        ensure!(
            work.failures.is_empty(),
            "{} could not be analysed; run the command again to retry",
            count(work.failures.len(), "turn")
        );
        Ok(())
    }
}
