//! `touchstone analyze`

use std::path::{Path, PathBuf};

use anyhow::ensure;

use super::sample_args::SampleArgs;
use super::slurm::{Array, Task};
use super::{Console, analysis_file, listener, output::OutputKind};
use super::{engine_args::EngineArgs, facet_args::FacetArgs, input_args::InputArgs, second_args::SecondArgs};
use crate::analysis::{prepare_for_network_disk, shard::MOST_SHARDS};
use crate::games::source;
use crate::plural::count;
use crate::problem::Problem;
use crate::workflow::{Analyse, Games, tools};

/// The cores that a task on a cluster uses unless --jobs is given. Its machine has others, which are not ours.
const TASK_CORES: usize = 1;

/// Value every move with an engine, and write an analysis file
#[derive(clap::Args)]
#[command(visible_alias = "analyse")]
pub(super) struct Args {
    /// The analysis file to write; .zst, .gz or .bz2 compresses it
    #[arg(long, short, value_name = "FILE")]
    output: PathBuf,
    /// Analyse only every Nth game, starting with game I (from 1); `merge` joins the shards
    #[arg(long, value_name = "I/N", value_parser = shard)]
    shard: Option<(usize, usize)>,
    /// Run N shards as a Slurm job array, each with --jobs cores (1), and merge them
    #[arg(long, value_name = "N", conflicts_with = "shard", value_parser = clap::value_parser!(u16).range(1..=1000))]
    slurm: Option<u16>,
    /// An option for sbatch, as in --sbatch=--time=2:00:00; may be repeated
    #[arg(long, value_name = "OPTION", requires = "slurm", allow_hyphen_values = true)]
    sbatch: Vec<String>,
    /// Discard the values in analysis files, and analyse the same sides with this engine and plan
    #[arg(long)]
    again: bool,
    /// Analyse only every Nth selected game, as a sample
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    every: Option<u32>,
    #[command(flatten)]
    sample: SampleArgs,
    #[command(flatten)]
    input: InputArgs,
    #[command(flatten)]
    facets: FacetArgs,
    #[command(flatten)]
    engine: EngineArgs,
    #[command(flatten)]
    second: SecondArgs,
}

fn shard(text: &str) -> Result<(usize, usize), String> {
    let numbers = text.split_once('/').and_then(|(shard, count)| shard.parse().ok().zip(count.parse().ok()));
    numbers
        .filter(|(shard, count)| (1..=*count).contains(shard) && *count <= MOST_SHARDS)
        .ok_or(format!("write I/N with I from 1 to N, as in 2/8, and N at most {MOST_SHARDS}"))
}

impl Args {
    pub fn run(self, console: Console) -> anyhow::Result<()> {
        let mut request = Analyse {
            games: self.input.games(),
            filter: self.facets.filter(),
            sample: self.sample.sample(),
            unseen_by: self.sample.unseen_by()?,
            every: self.every.map(|step| step as usize),
            shard: self.shard,
            afresh: self.again,
            engine: self.engine.settings(),
            second_engines: self.second.0,
        };
        let (mut output, mut own_cache) = (self.output, None);
        ensure!(
            self.shard.is_none() || !is_among_inputs(&output, &request.games)?,
            Problem::bad_request(
                "the other shards would read this one as input; write it outside the input's folder"
            )
        );
        if let Some(shards) = self.slurm.map(usize::from) {
            request.engine.jobs.get_or_insert(TASK_CORES);
            let Some(task) = Task::current(request.engine.cache.as_deref()) else {
                return submit(request, &output, shards, &self.sbatch, console);
            };
            prepare_for_network_disk(&task.cache)?;
            (request.shard, output, own_cache) = (Some((task.index, shards)), task.output, Some(task.cache));
            request.engine.cache.clone_from(&own_cache);
        }
        OutputKind::Analysis.check(&output, request.games.files())?;
        let outcome = listener::run(|cancel, listener| request.run(cancel, listener))?;
        let failures = outcome.result.work.failures.len();
        // A task's file says that it is done, and its cache keeps the rest.
        if failures == 0 || self.slurm.is_none() {
            analysis_file::save(&outcome, &output, console)?;
            // It may be on this node's own disk, where nobody else would remove it. The shard is done in any case.
            own_cache.into_iter().for_each(|folder| drop(std::fs::remove_dir_all(folder)));
        }
        ensure!(
            failures == 0,
            "{} could not be analysed; run the command again to retry",
            count(failures, "turn")
        );
        Ok(())
    }
}

/// Whether `output` would be written into a folder that is an input.
fn is_among_inputs(output: &Path, games: &Games) -> anyhow::Result<bool> {
    let home = std::path::absolute(output)?.parent().and_then(|folder| folder.canonicalize().ok());
    Ok(home.is_some_and(|home| {
        games.files().any(|input| input.canonicalize().is_ok_and(|input| home.starts_with(input)))
    }))
}

/// Has Slurm run this same command once for each shard, and merges what they write.
fn submit(
    request: Analyse,
    output: &Path,
    shards: usize,
    sbatch: &[String],
    console: Console,
) -> anyhow::Result<()> {
    ensure!(
        !request.games.files().any(source::is_pipe),
        Problem::bad_request("every shard reads the input, so --slurm takes files and not a pipe")
    );
    OutputKind::Analysis.check(output, request.games.files())?;
    let cores = request.engine.jobs();
    let work = listener::run_tool(move |job| request.signature(job))?.result;
    let array = Array::new(output, &work, shards, cores, sbatch)?;
    array.complete()?;
    let written = Games::new(array.outputs());
    // The shards repeat the notices that were printed when the input was read.
    let merged = listener::Listener::new(true).run_tool(move |job| tools::merge(&written, job))?;
    analysis_file::save(&merged, output, console)?;
    array.clean_up();
    Ok(())
}
