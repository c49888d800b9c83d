//! `touchstone rate`

use std::path::PathBuf;

use anyhow::{Context, ensure};
use indexmap::IndexSet;

use super::console::{Console, WrongCall};
use super::facet_args::FacetArgs;
use super::rule_args::RuleArgs;
use super::{engine_args::EngineArgs, fit_args, input_args::InputArgs, report_args::ReportArgs};
use crate::assess::Coded;
use crate::assess::rating::table::{Difference, Ratings};
use crate::assess::rating::{Rated, facet::Facet};
use crate::games::name;
use crate::report::{self, plot, text::count};

/// Rate play from the moves alone: by player, event, period or kind of position
#[derive(clap::Args)]
pub(super) struct Args {
    /// Give a rating for each value of these facets; without `player`, all players are pooled
    #[arg(long, value_name = "FACET,…", value_delimiter = ',', default_value = "player", ignore_case = true)]
    by: Vec<Facet>,
    /// Give the first group's rating less the second's, each named by a part of its label; may be repeated
    #[arg(long, value_names = ["FIRST", "SECOND"], num_args = 2)]
    difference: Vec<String>,
    /// A shipped fit or a file from `calibrate` [default: the shipped fit for the engine and plan]
    #[arg(long, value_name = "NAME|FILE")]
    fit: Option<String>,
    /// Write the report's plots into this folder, as SVG
    #[arg(long, value_name = "DIR")]
    plots: Option<PathBuf>,
    #[command(flatten)]
    outputs: ReportArgs,
    #[command(flatten)]
    input: InputArgs,
    #[command(flatten)]
    facets: FacetArgs,
    #[command(flatten)]
    rules: RuleArgs,
    #[command(flatten)]
    engine: EngineArgs,
}

/// The one group whose label is `wanted` or, failing that, has all its words.
fn find<'a>(ratings: &'a [Rated], wanted: &str) -> anyhow::Result<&'a Rated> {
    let has_words =
        |rated: &&Rated| name::words(wanted).iter().all(|word| name::words(&rated.label).contains(word));
    let exact = ratings.iter().find(|rated| name::key(&rated.label) == name::key(wanted));
    let found: Vec<&Rated> =
        exact.map_or_else(|| ratings.iter().filter(has_words).collect(), |rated| vec![rated]);
    let candidates = if found.is_empty() { ratings.iter().collect() } else { found.clone() };
    let labels: Vec<&str> = candidates.iter().take(20).map(|rated| rated.label.as_str()).collect();
    ensure!(
        found.len() == 1,
        "--difference: \"{wanted}\" names {} instead of one; choose from: {}",
        count(found.len(), "group"),
        labels.join("; ")
    );
    Ok(found[0])
}

impl Args {
    fn differences(&self, ratings: &[Rated]) -> anyhow::Result<Vec<Difference>> {
        if let ([], [first, second]) = (&self.difference[..], ratings) {
            return Ok(Difference::of(first, second).into_iter().collect());
        }
        let difference = |pair: &[String]| {
            let (first, second) = (find(ratings, &pair[0])?, find(ratings, &pair[1])?);
            ensure!(
                first.label != second.label,
                WrongCall(format!("--difference names {} twice", first.label))
            );
            Difference::of(first, second).with_context(|| {
                format!("{} or {} has too few moves for a rating", first.label, second.label)
            })
        };
        self.difference.chunks(2).map(difference).collect()
    }

    pub fn run(self, console: Console) -> anyhow::Result<()> {
        let by: Vec<Facet> = self.by.iter().copied().collect::<IndexSet<_>>().into_iter().collect();
        let fits = fit_args::Fits::named_or_shipped(self.fit.as_deref())?;
        self.outputs.check(&self.input)?;
        let folder = self.plots.as_deref().map(plot::Folder::create).transpose()?;
        let mut corpus = self.input.load()?;
        let left_out = self.facets.select(&mut corpus)?;
        let (judge, _) = self.engine.complete(&mut corpus)?;
        let fit = &fits.matching(&judge)?;
        let rules = self.rules.resolve(Some(fit));
        let admits = |side: &_, turn: &_| self.facets.admits(side, turn);
        let mut found =
            Ratings { left_out, ..Ratings::of(fit, (judge, &rules), corpus.sides(&rules), by, admits) };
        ensure!(!found.ratings.is_empty(), "no move that counts is left to rate");
        found.differences = self.differences(&found.ratings)?;
        found.warnings.extend(Coded::of_input(&corpus));
        if let Some(folder) = folder {
            plot::ratings(&found).into_iter().try_for_each(|(name, svg)| folder.save(&name, svg))?;
        }
        self.outputs.write(
            (&self.input, [fit]),
            |origin| report::html::ratings(&found, origin),
            |out| report::ratings::write_csv(&found, out),
        )?;
        console.print(&found, || report::ratings::text(&found))
    }
}
