//! The ratings of all groups, with their differences and warnings.

use std::collections::BTreeMap;

use indexmap::IndexSet;
use serde::Serialize;

use super::division::{Division, MOST_HELD};
use super::group::sort;
use super::{Facet, Filter, Match, Portrait, RatedGroup, Stretch};
use crate::analysis::sample::LEAST_GAMES_IN_EVENT;
use crate::analysis::{Analysed, Judge, Rules, Side};
use crate::assess::by_player;
use crate::assess::vetting::{self, LEAST_PLAYERS_IN_FIT};
use crate::cancel::{Cancel, Cancelled};
use crate::fit::Fit;
use crate::games::GameKind;
use crate::problem::{Kind, Problem};
use crate::rating::RatingEstimate;

/// At most so many players get a portrait.
const MOST_PORTRAITS: usize = 6;

/// What is asked of some analysed games.
pub(crate) struct Question<'a> {
    pub by: Vec<Facet>,
    pub filter: &'a Filter,
    pub peak: Stretch,
}

/// Each named player's sides, from the one with the most games, and how many of those players the games are mainly of.
/// That is all of a few, or else those with several times as many games as most have.
pub(crate) fn leading(sides: Vec<Side>) -> (Vec<Vec<Side>>, usize) {
    let mut players = by_player(sides);
    players.sort_by_key(|sides| std::cmp::Reverse(sides.len()));
    let least = match players.len() {
        ..=MOST_PORTRAITS => 0,
        all => (3 * players[all / 2].len()).max(players[0].len() / 4).max(LEAST_GAMES_IN_EVENT),
    };
    let count = players.iter().take(MOST_PORTRAITS).filter(|sides| sides.len() >= least).count();
    (players, count)
}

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
    /// The events that the games are from.
    pub events: Vec<String>,
    /// The first and the last year of the games.
    pub years: Option<[u16; 2]>,
    /// The values of facets that the play was narrowed to.
    pub only: Vec<(Facet, String)>,
    /// The length of a career's peak.
    pub peak: Stretch,
    /// The players whom the games are mainly of, in detail: up to six, from the highest rated.
    pub portraits: Vec<Portrait>,
    /// If two players met in every game: that match, game by game.
    #[serde(rename = "match")]
    pub head_to_head: Option<Match>,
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
    /// Whether each group is all of one player's play.
    pub(crate) fn is_by_player(&self) -> bool {
        self.by == [Facet::Player]
    }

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
        Question { by, filter, peak }: Question<'_>,
        cancel: &Cancel,
    ) -> Result<Ratings, Cancelled> {
        let division = Division { fit, games, rules, by: &by, filter, most_held: MOST_HELD, cancel };
        let (mut ratings, unanalysed) = division.rate()?;
        let (mut warnings, sides) = (limits(fit, rules, unanalysed), games.sides_without_turns());
        if by.contains(&Facet::Player) {
            warnings.extend(vetting::unnamed(&sides));
        }
        sort(&mut ratings, &by);
        if by == [Facet::Player] {
            ratings.sort_by(|a, b| b.rating.unwrap_or(f64::MIN).total_cmp(&a.rating.unwrap_or(f64::MIN)));
        }
        let (players, count) = leading(sides.clone());
        let mut portraits = Vec::new();
        for sides in players.iter().take(count).filter(|_| by.contains(&Facet::Player) || players.len() == 1)
        {
            cancel.check()?;
            portraits.extend(Portrait::of(fit, games.with_turns(sides, rules), filter, peak));
        }
        portraits.sort_by(|a, b| b.rating.rating.total_cmp(&a.rating.rating));
        ratings.iter_mut().for_each(|rated| rated.pooled = pooled(rated, &portraits));
        let years = || sides.iter().filter_map(|side| Some(side.game.era()?.year()));
        Ok(Ratings {
            events: Vec::from_iter(IndexSet::<_>::from_iter(
                sides.iter().filter_map(|side| Facet::Event.of_side(side)),
            )),
            years: years().min().zip(years().max()).map(Into::into),
            only: filter.only.clone(),
            peak,
            head_to_head: Match::of(&portraits, &sides),
            portraits,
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

/// A group's pooled rating, if it is one of the parts of a portrait.
fn pooled(rated: &RatedGroup, portraits: &[Portrait]) -> Option<RatingEstimate> {
    let portrait = portraits.iter().find(|own| Some(&own.player) == rated.player.as_ref())?;
    let [(facet, value)] =
        Vec::from_iter(rated.group.iter().filter(|(facet, _)| **facet != Facet::Player))[..]
    else {
        return None;
    };
    portrait.by(*facet).find(|part| part.value == *value).map(|part| part.pooled)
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
