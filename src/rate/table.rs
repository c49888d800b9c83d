//! The ratings of all groups, with their differences and warnings.

use std::collections::BTreeMap;

use serde::Serialize;

use super::division::{Division, MOST_HELD};
use super::group::sort;
use super::{Facet, Filter, RatedGroup};
use crate::analysis::{Analysed, Judge, Rules};
use crate::assess::vetting::{self, LEAST_PLAYERS_IN_FIT};
use crate::cancel::{Cancel, Cancelled};
use crate::fit::Fit;
use crate::games::GameKind;
use crate::problem::{Kind, Problem};
use crate::rating::RatingEstimate;

/// One group's rating minus another's.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Difference {
    /// The first group's label.
    pub first: String,
    /// The second group's label.
    pub second: String,
    /// The first's rating minus the second's.
    pub difference: f64,
    /// Its 95% interval.
    pub interval: [f64; 2],
}

impl Difference {
    pub(crate) fn of(first: &RatedGroup, second: &RatedGroup) -> Option<Difference> {
        let RatingEstimate { rating: difference, interval, .. } =
            first.estimate()?.minus(&second.estimate()?);
        Some(Difference { first: first.label.clone(), second: second.label.clone(), difference, interval })
    }
}

/// The intrinsic rating of each group.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Ratings {
    /// The facets by which the play is grouped.
    pub by: Vec<Facet>,
    /// The groups.
    pub ratings: Vec<RatedGroup>,
    /// The differences that were asked for or, if there are just two groups, the difference between them.
    pub differences: Vec<Difference>,
    /// How many games the filter left out, by kind.
    pub left_out: BTreeMap<GameKind, usize>,
    /// The engine and plan.
    pub judge: Judge,
    /// The name of the fit.
    pub fit: String,
    /// The lowest and the highest rating that the fit was made on.
    pub calibrated: [f64; 2],
    /// What limits the whole result.
    pub warnings: Vec<Problem>,
}

impl Ratings {
    /// The player whose play it all is, if no label says so.
    #[cfg(feature = "cli")]
    pub(crate) fn unlabelled_player(&self) -> Option<&str> {
        let first = self.ratings.first()?.player.as_deref().filter(|_| !self.by.contains(&Facet::Player))?;
        self.ratings.iter().all(|rated| rated.player.as_deref() == Some(first)).then_some(first)
    }

    /// Rates the turns that count under `rules` and pass the `filter`. `differences` and `left_out` stay empty.
    pub(crate) fn of(
        fit: &Fit,
        games: &Analysed,
        rules: &Rules,
        by: Vec<Facet>,
        filter: &Filter,
        cancel: &Cancel,
    ) -> Result<Ratings, Cancelled> {
        let division = Division { fit, games, rules, by: &by, filter, most_held: MOST_HELD, cancel };
        let (mut ratings, unanalysed) = division.rate()?;
        let mut warnings = limits(fit, rules, unanalysed);
        if by.contains(&Facet::Player) {
            warnings.extend(vetting::unnamed(&games.sides_without_turns()));
        }
        sort(&mut ratings, &by);
        if by == [Facet::Player] {
            ratings.sort_by(|a, b| b.rating.unwrap_or(f64::MIN).total_cmp(&a.rating.unwrap_or(f64::MIN)));
        }
        Ok(Ratings {
            by,
            ratings,
            differences: Vec::new(),
            left_out: BTreeMap::new(),
            judge: games.judge().clone(),
            fit: fit.name.clone(),
            calibrated: fit.ratings,
            warnings,
        })
    }
}

/// The warnings that an assessment would give, reworded to refer to ratings instead of z.
fn limits(fit: &Fit, rules: &Rules, unanalysed: usize) -> Vec<Problem> {
    let players = fit.provenance.players;
    let other_rules =
        "Other turns count here than in the games that the fit was made on, so the ratings may be biased.";
    let small_fit = format!(
        "The fit rests on only {players} players, so its scale is itself uncertain. The intervals leave that out."
    );
    let found = [
        (*rules != fit.rules).then(|| Problem::new(Kind::OtherRules, other_rules)),
        (players < LEAST_PLAYERS_IN_FIT).then(|| Problem::new(Kind::SmallFit, small_fit)),
        vetting::unanalysed(unanalysed),
    ];
    found.into_iter().flatten().collect()
}
