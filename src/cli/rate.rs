//! `touchstone rate`

use std::path::PathBuf;

use anyhow::{Context, ensure};
use indexmap::IndexSet;
use rayon::prelude::*;

use super::console::{Console, WrongCall};
use super::facet_args::FacetArgs;
use super::rule_args::RuleArgs;
use super::{engine_args::EngineArgs, fit_args, input_args::InputArgs, report_args::ReportArgs};
use crate::analysis::Exclusions;
use crate::assess::LEAST_PLAYERS_IN_FIT;
use crate::assess::rating::{self, Difference, Rated, Ratings, facet::Facet};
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
        let (mut sides, mut warnings, players) =
            (corpus.sides(&rules), corpus.caveats(None), fit.provenance.players);
        warnings.extend((rules != fit.rules).then(|| "Other turns count here than in the games that the fit was made on, so the ratings may be biased.".to_owned()));
        warnings.extend((players < LEAST_PLAYERS_IN_FIT).then(|| format!("The fit rests on only {players} players, so its scale is itself uncertain. The intervals leave that out.")));
        if let turns @ 1.. = Exclusions::total(&sides).unanalysed {
            warnings.push(format!(
                "The engine's values are missing for {}, which are left out.",
                count(turns, "turn")
            ));
        }
        let unnamed =
            sides.extract_if(.., |side| by.contains(&Facet::Player) && side.player_index.is_none()).count();
        warnings.extend(
            (unnamed > 0)
                .then(|| format!("In {unnamed} of the games a player has no name, and is left out.")),
        );

        let groups = Vec::from_iter(rating::groups(&sides, &by, |side, turn| self.facets.admits(side, turn)));
        ensure!(!groups.is_empty(), "no move that counts is left to rate");
        let mut ratings: Vec<Rated> = groups
            .into_par_iter()
            .map(|(key, sides)| Rated::of(fit, by.iter().copied().zip(key).collect(), &sides))
            .collect();
        if by == [Facet::Player] {
            ratings.sort_by(|a, b| b.rating.unwrap_or(f64::MIN).total_cmp(&a.rating.unwrap_or(f64::MIN)));
        }
        let differences = self.differences(&ratings)?;
        let found = Ratings {
            by,
            ratings,
            differences,
            left_out,
            judge,
            fit: fit.name.clone(),
            calibrated: fit.ratings,
            warnings,
        };
        if let Some(folder) = folder {
            plot::ratings(&found).into_iter().try_for_each(|(name, svg)| folder.save(&name, svg))?;
        }
        self.outputs.write(
            (&self.input, self.fit.as_deref()),
            |origin| report::html::ratings(&found, origin),
            |out| report::ratings::write_csv(&found, out),
        )?;
        console.print(&found, || report::ratings::text(&found))
    }
}
