//! What the other players of an event say of a player's standard. See "The field" in `docs/method.md`.
//!
//! A whole field can be stronger than its ratings, and can play more like an engine than its strength explains. Both
//! effects are measured alike, the first in rating points and the second on what the first leaves.

use indexmap::IndexMap;

use super::calibrated::CalibratedStatistic;
use super::standard::Adjustment;
use super::statistic::{GameTerm, Statistic, total_excess};
use super::sums::GameSums;
use super::variance::VarianceModel;
use crate::stats::shared_effect::{Belief, SharedEffect};

/// With fewer turns, a player's sum is too far from normal to say anything.
const LEAST_TURNS: f64 = 10.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Aspect {
    Strength,
    Style,
}

/// One aspect of one field, as it holds for one of its players.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct FieldEffect {
    pub belief: Belief,
    /// How many other players it was measured on.
    pub players: usize,
}

/// For each of a player's fields that has other players, by its key.
pub(crate) type FieldEffects = IndexMap<String, FieldEffect>;

/// What one player's games in one field say of it.
pub(crate) struct Testimony {
    pub field: String,
    pub estimate: Option<Belief>,
    /// The standard deviation of the effect among such fields.
    pub prior_sd: f64,
}

impl Aspect {
    /// The standard deviation of the field's effect.
    pub fn sd(self, adjustment: &mut Adjustment) -> &mut f64 {
        match self {
            Aspect::Strength => &mut adjustment.field_sd,
            Aspect::Style => &mut adjustment.style_sd,
        }
    }

    /// Puts what is known of the field in the place of the prior.
    pub fn apply(self, Belief { mean, sd }: Belief, adjustment: &mut Adjustment) {
        *self.sd(adjustment) = sd;
        match self {
            Aspect::Strength => adjustment.shift += mean,
            Aspect::Style => adjustment.style += mean,
        }
    }

    /// What one player's games say of each of their fields. The games must have this aspect's prior, and for the style,
    /// what is known of the strength.
    pub fn testimonies(self, statistic: CalibratedStatistic<'_>, games: &[GameSums]) -> Vec<Testimony> {
        let mut fields: IndexMap<&str, Vec<GameSums>> = IndexMap::new();
        games.iter().for_each(|game| fields.entry(&game.event).or_default().push(game.clone()));
        let testimony = |(field, mut games): (&str, Vec<GameSums>)| {
            let priors = games.iter_mut().map(|game| std::mem::take(self.sd(&mut game.adjustment)));
            let (prior_sd, terms) = (priors.fold(0.0, f64::max), statistic.terms(&games));
            let unit = |game: &GameTerm<'_>| {
                if self == Aspect::Strength { game.per_point } else { game.per_style() }
            };
            let (null, unit) =
                (statistic.variance.null_distribution(&terms), terms.iter().map(unit).sum::<f64>());
            let is_telling = terms.iter().map(|game| game.turns).sum::<f64>() >= LEAST_TURNS && unit > 0.0;
            let estimate = Belief { mean: (total_excess(&terms) - null.mean) / unit, sd: null.sd / unit };
            Testimony { field: field.to_owned(), estimate: is_telling.then_some(estimate), prior_sd }
        };
        fields.into_iter().map(testimony).collect()
    }
}

/// The statistics that measure the two aspects. One that is no likelihood ratio has no style.
pub(crate) fn measures<'a>(
    strength: &'a VarianceModel,
    overall: CalibratedStatistic<'a>,
) -> impl Iterator<Item = (Aspect, CalibratedStatistic<'a>)> {
    let style = overall.statistic.is_ratio().then_some((Aspect::Style, overall));
    [(Aspect::Strength, CalibratedStatistic::plain(Statistic::STRENGTH, strength))].into_iter().chain(style)
}

/// Each field's estimates, and the widest prior that any of its players has.
pub(crate) fn by_field(players: &[Vec<Testimony>]) -> IndexMap<&str, (Vec<Belief>, f64)> {
    let mut fields: IndexMap<&str, (Vec<Belief>, f64)> = IndexMap::new();
    for Testimony { field, estimate, prior_sd } in players.iter().flatten() {
        let (estimates, widest) = fields.entry(field).or_default();
        estimates.extend(estimate);
        *widest = widest.max(*prior_sd);
    }
    fields
}

/// For each player, what the others say of each of their fields.
pub(crate) fn effects(players: &[Vec<Testimony>]) -> Vec<FieldEffects> {
    let fields = by_field(players).into_iter().filter(|(_, (_, prior_sd))| *prior_sd > 0.0);
    let fields: IndexMap<_, _> = fields
        .map(|(field, (estimates, prior_sd))| {
            (field, (SharedEffect::new(&estimates, prior_sd), estimates.len()))
        })
        .collect();
    let effect = |Testimony { field, estimate, .. }: &Testimony| {
        let (shared, all) = fields.get(field.as_str())?;
        let players = all - usize::from(estimate.is_some());
        (players > 0).then(|| (field.clone(), FieldEffect { belief: shared.without(*estimate), players }))
    };
    players.iter().map(|own| own.iter().filter_map(effect).collect()).collect()
}

/// Gives each player's games what the others say of one aspect of their fields.
pub(crate) fn settle(aspect: Aspect, statistic: CalibratedStatistic<'_>, players: &mut [Vec<GameSums>]) {
    let testimonies = Vec::from_iter(players.iter().map(|games| aspect.testimonies(statistic, games)));
    for (games, effects) in players.iter_mut().zip(effects(&testimonies)) {
        for game in games {
            effects
                .get(&game.event)
                .into_iter()
                .for_each(|own| aspect.apply(own.belief, &mut game.adjustment));
        }
    }
}
