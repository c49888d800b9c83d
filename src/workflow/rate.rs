//! Rating play from the moves alone.

use anyhow::{Context, ensure};
use indexmap::IndexSet;

use super::error::require;
use super::expectation::{fit_for, for_judge, given_or_shipped};
use super::job::{Job, runs};
use super::{EngineSettings, Games, RuleChanges, Stage};
use crate::analysis::Analysed;
use crate::fit::{Fit, FitError};
use crate::games::name;
use crate::plural::count;
use crate::rate::{Difference, Facet, Filter, Question, RatedGroup, Ratings, Stretch};

/// Gives intrinsic ratings: by player, event, period or kind of position.
///
/// ```
/// use touchstone::rate::Facet;
/// use touchstone::workflow::{Cancel, Games, Rate};
///
/// let mut request = Rate::new(Games::new(["games/sample.jsonl.zst"]));
/// request.by = vec![Facet::Color];
/// let found = request.run(&Cancel::default(), |_| {})?.result;
/// assert!(found.ratings[0].label == "white" && found.differences.len() == 1);
/// # Ok::<(), touchstone::workflow::Error>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Rate {
    /// The games.
    pub games: Games,
    /// Which of the play to keep.
    pub filter: Filter,
    /// Each combination of these facets' values is one group. Without [`Facet::Player`], all players are pooled.
    pub by: Vec<Facet>,
    /// Pairs of groups to compare, each named by some words of its label.
    pub differences: Vec<[String; 2]>,
    /// The length of a career's peak.
    pub peak: Stretch,
    /// The fit. The default is the shipped one for the engine and plan.
    pub fit: Option<Fit>,
    /// Which turns count.
    pub rules: RuleChanges,
    /// The engine.
    pub engine: EngineSettings,
}

runs!(Rate => Ratings);

impl Rate {
    /// A rating for each player of these games.
    pub fn new(games: Games) -> Rate {
        let (filter, differences, peak, fit, rules, engine) = Default::default();
        Rate { games, filter, by: vec![Facet::Player], differences, peak, fit, rules, engine }
    }

    fn work(self, job: &Job) -> anyhow::Result<Ratings> {
        self.rules.check()?;
        let mut games = self.games.load(job)?;
        let left_out = self.filter.apply(&mut games)?;
        let names_speed = self
            .by
            .iter()
            .chain(self.filter.only.iter().map(|(facet, _)| facet))
            .any(|&facet| facet == Facet::TimeControl);
        let games = if names_speed {
            self.games.ordinary_play(games)?
        } else {
            self.games.for_scoring(games, job)?
        };
        let (games, _) = self.engine.needing(given_or_shipped(self.fit.as_ref())).analyse(games, job)?;
        let fit = for_judge(fit_for(self.fit.as_ref(), &games), games.judge())?;
        Ok(Ratings { left_out, ..self.of_analysed(&fit, &games, job)? })
    }

    /// Rates games that are analysed already, under a `fit` that was chosen for them.
    pub(crate) fn of_stored(&self, fit: &Fit, games: &Analysed, job: &Job) -> anyhow::Result<Ratings> {
        let mut games = games.selected();
        let (left_out, games) = (self.filter.apply(&mut games)?, games.with_stored_values()?);
        fit.check_judge(games.judge()).map_err(FitError::from)?;
        Ok(Ratings { left_out, ..self.of_analysed(fit, &games, job)? })
    }

    fn of_analysed(&self, fit: &Fit, games: &Analysed, job: &Job) -> anyhow::Result<Ratings> {
        job.record_fit(fit);
        job.begin(Stage::Scoring)?;
        let by = self.by.iter().copied().collect::<IndexSet<_>>().into_iter().collect();
        let question = Question { by, filter: &self.filter, peak: self.peak };
        let found = Ratings::of(fit, games, &self.rules.apply(Some(fit)), question, &job.cancel)?;
        ensure!(!found.ratings.is_empty(), "no move that counts is left to rate");
        let mut found = Ratings { differences: self.differences(&found.ratings)?, ..found };
        job.warn_of_result(&found.warnings);
        found.warnings.extend(job.sum_up_input(games.corpus()));
        Ok(found)
    }

    fn differences(&self, groups: &[RatedGroup]) -> anyhow::Result<Vec<Difference>> {
        if let ([], [first, second]) = (&self.differences[..], groups) {
            return Ok(Difference::of(first, second).into_iter().collect());
        }
        let difference = |[first, second]: &[String; 2]| {
            let (first, second) = (find(groups, first)?, find(groups, second)?);
            require(first.label != second.label, format!("a difference names {} twice", first.label))?;
            Difference::of(first, second).with_context(|| {
                format!("{} or {} has too few moves for a rating", first.label, second.label)
            })
        };
        self.differences.iter().map(difference).collect()
    }
}

/// The one group whose label is `wanted` or, failing that, has all its words.
fn find<'a>(ratings: &'a [RatedGroup], wanted: &str) -> anyhow::Result<&'a RatedGroup> {
    let has_words =
        |rated: &&RatedGroup| name::words(wanted).iter().all(|word| name::words(&rated.label).contains(word));
    let exact = ratings.iter().find(|rated| name::key(&rated.label) == name::key(wanted));
    let found: Vec<&RatedGroup> =
        exact.map_or_else(|| ratings.iter().filter(has_words).collect(), |rated| vec![rated]);
    let candidates = if found.is_empty() { ratings.iter().collect() } else { found.clone() };
    let labels: Vec<&str> = candidates.iter().take(20).map(|rated| rated.label.as_str()).collect();
    ensure!(
        found.len() == 1,
        "in a difference, \"{wanted}\" names {} instead of one; choose from: {}",
        count(found.len(), "group"),
        labels.join("; ")
    );
    Ok(found[0])
}
