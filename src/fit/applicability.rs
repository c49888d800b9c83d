//! Does this fit apply? Every job asks here, and decides for itself only what to do when it does not.

use indexmap::IndexSet;
use statrs::statistics::Statistics;

use super::catalogue::{self, ShippedFit};
use super::rating_map::{Conversion, kind_of, telling_age};
use super::track_record::{Context, PoolRecord};
use super::{Fit, FitError};
use crate::analysis::{Judge, Seat, Side};
use crate::engine::Plan;
use crate::games::rating_scale::{RAISED_BELOW, RatingScale};
use crate::games::{Game, RatingPool, Speed};
use crate::problem::{Problem, Remedy, WayToFit};
use crate::rating::{ListedRating, ModelRating};
use crate::scoring::null_summary::NullSummary;
use crate::scoring::standard::Standard;

/// The standard deviations, in rating points, of: the ratings of a whole pool that the fit has not measured, around the
/// nearest that it has; the error of an offset that the user states; and that of a rating beyond the map's.
const UNMEASURED_POOL_SD: f64 = 300.0;
const STATED_OFFSET_SD: f64 = 100.0;
const BEYOND_MAP_SD: f64 = 100.0;
/// With so much further doubt, a rating is no longer like those that a fit was made and validated on.
const VAGUE_SD: f64 = 150.0;

/// One player in one game, with the rating at which they are to be compared with others.
#[derive(Clone, Copy)]
pub(crate) struct Case<'a> {
    pub game: &'a Game,
    /// How fast this side played. After a berserk that is not the game's speed, whose rating is listed.
    pub speed: Speed,
    /// The rating before anything is added to it.
    pub nominal: Option<ListedRating>,
    pub origin: RatingOrigin,
    /// The player's age, if it is known and the listed rating is used.
    pub age: Option<u16>,
    /// Points that the user adds to the rating, in the place of the rating map's for the speed and pool.
    pub offset: Option<f64>,
    /// Further points for a junior, where the rating map has measured no ages.
    pub allowance: f64,
    /// The standard deviation of the rating's own error, beyond that of a settled one.
    pub rating_sd: f64,
}

/// Where a case's rating comes from.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum RatingOrigin {
    Listed,
    /// From the user, who so vouches for its being from the fit's own pool.
    Stated,
    /// From the other players, for one who has none.
    Field,
}

impl<'a> Case<'a> {
    /// At the `stated` rating or, without one, at the listed one.
    pub fn new(seat: Seat<'a>, stated: Option<ListedRating>) -> Case<'a> {
        Case {
            game: seat.game,
            speed: seat.game.speed_of(seat.color),
            nominal: stated.or(seat.rating),
            origin: if stated.is_some() { RatingOrigin::Stated } else { RatingOrigin::Listed },
            age: telling_age(seat.game, seat.color).filter(|_| stated.is_none()),
            offset: None,
            allowance: 0.0,
            rating_sd: seat.unsure_rating().filter(|_| stated.is_none()).map_or(0.0, |unsure| unsure.sd()),
        }
    }
}

/// A way in which a case is not of the kind that a fit was made on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Mismatch {
    NoRating,
    /// The rating (first) is outside those that the fit covers (second).
    Rating(f64, [f64; 2]),
    /// The game has this speed, and the fit another.
    Speed(Speed),
    /// The rating is from another pool: a server's and FIDE's, or two servers'.
    Pool,
    /// FIDE's change of March 2024 lies between the game and the fit. The fit applies all the same.
    Rescaled,
}

/// A fit that was made for another engine or plan than the one that valued the moves.
pub(crate) struct OtherJudge {
    fit: String,
    pub used: String,
    pub fitted: String,
    pub remedy: Remedy,
}

impl From<OtherJudge> for FitError {
    fn from(OtherJudge { fit, used, fitted, remedy }: OtherJudge) -> FitError {
        Problem::failure(format!("the fit {fit} holds only for {fitted}, not for {used}."), remedy).into()
    }
}

impl Fit {
    /// Checks that the moves were valued as they were for the fit.
    pub(crate) fn check_judge(&self, judge: &Judge) -> Result<(), OtherJudge> {
        if self.judge.matches(judge) {
            return Ok(());
        }
        let [used, fitted] = judge.told_from(&self.judge);
        let remedy = Remedy::GetFit(way_to_a_shipped_fit(judge).into());
        Err(OtherJudge { fit: self.name.clone(), used, fitted, remedy })
    }

    /// The index of the case's speed and pool in the rating map, if the map is to convert its rating.
    pub(crate) fn mapped_pool(&self, case: Case<'_>) -> Option<usize> {
        let (map, (speed, pool)) = (&self.rating_map, kind_of(case.game));
        let index = map
            .index_of((speed, if case.origin == RatingOrigin::Stated { map.pools[0].pool } else { pool }))?;
        (case.speed == speed && (index == 0 || case.offset.is_none())).then_some(index)
    }

    /// The index of the pool as whose rating the case's is converted: its own, or else that of FIDE's list for its speed.
    fn converting_pool(&self, case: Case<'_>) -> usize {
        let nearest =
            || self.rating_map.index_of((case.speed, RatingPool::Fide)).filter(|_| case.offset.is_none());
        self.mapped_pool(case).or_else(nearest).unwrap_or_default()
    }

    /// The index of the pool whose validation speaks for the case: its own, if it has a settled rating of that pool.
    pub(crate) fn validated_pool(&self, case: Case<'_>) -> Option<usize> {
        let is_settled = case.offset.is_none() && self.standard(case)?.adjustment.further_sd() < VAGUE_SD;
        self.mapped_pool(case).filter(|&pool| is_settled && self.rating_map.pool_of(case.game) == Some(pool))
    }

    /// How the rating map converts the case's rating, if it has one.
    pub(crate) fn conversion(&self, case: Case<'_>) -> Option<Conversion> {
        Some(self.rating_map.convert(case.game, case.nominal?, self.converting_pool(case), case.age))
    }

    /// Whether the rating map was measured on listed ratings like the case's. `None` if it does not say.
    fn is_within_map(&self, case: Case<'_>) -> Option<bool> {
        let [low, high] = self.rating_map.pools[self.mapped_pool(case)?].ratings?;
        Some((low..=high).contains(&case.nominal?.0))
    }

    /// What the case is measured against before anything is known of its field, if it has a rating.
    pub(crate) fn standard(&self, case: Case<'_>) -> Option<Standard> {
        let mapped = self.rating_map.standard(case.game, case.nominal?, self.converting_pool(case), case.age);
        let mut standard = mapped.raised(case.offset.unwrap_or_default() + case.allowance);
        let of_pool = match (case.offset, self.mapped_pool(case)) {
            (Some(_), _) => STATED_OFFSET_SD,
            (None, None) => UNMEASURED_POOL_SD,
            (None, Some(_)) => 0.0,
        };
        let beyond_map = if self.is_within_map(case) == Some(false) { BEYOND_MAP_SD } else { 0.0 };
        standard.adjustment.field_sd = standard.adjustment.field_sd.hypot(of_pool);
        standard.adjustment.rating_sd = case.rating_sd.hypot(beyond_map);
        Some(self.scorable(standard))
    }

    /// The same standard, with the moves scored at a rating that the fit covers.
    pub(crate) fn scorable(&self, standard: Standard) -> Standard {
        standard.scored_at(ModelRating(standard.rating.0.max(self.ratings[0]).min(self.ratings[1])))
    }

    /// [`Fit::standard`] at a side's listed rating.
    pub(crate) fn standard_of(&self, side: &Side) -> Option<Standard> {
        self.standard(Case::new(side.seat(), None))
    }

    /// A side's listed rating, with what its date alone makes of it on the fit's scale.
    pub(crate) fn listed_on_scale(&self, side: &Side) -> Option<f64> {
        self.conversion(Case::new(side.seat(), None)).map(|found| found.listed + found.for_date)
    }

    /// The mean of the sides' listed ratings on the fit's scale, with nothing added for age.
    pub(crate) fn mean_listed_rating(&self, sides: &[&Side]) -> f64 {
        let ageless = |side: &&Side| self.standard(Case { age: None, ..Case::new(side.seat(), None) });
        sides.iter().filter_map(ageless).map(|standard| standard.centre().0).mean()
    }

    /// Every way in which the case differs from those that the fit was made on. This needs no engine.
    pub(crate) fn mismatches(&self, case: Case<'_>) -> impl Iterator<Item = Mismatch> + use<> {
        let mapped = self.mapped_pool(case);
        let of_rating = self.standard(case).map_or(Some(Mismatch::NoRating), |standard| {
            let is_measured = self.is_within_map(case) == Some(true) && case.offset.is_none();
            let is_served = is_measured
                || self.covers(standard.centre().0)
                || standard.adjustment.further_sd() >= VAGUE_SD;
            (!is_served).then_some(Mismatch::Rating(standard.centre().0, self.ratings))
        });
        // Where the speed is unclear and the map has the pool, stating the speed may be all that it takes.
        let (speed, pool) = kind_of(case.game);
        let has_pool = self.rating_map.pools.iter().any(|own| own.pool == pool);
        let (is_mapped, may_be_mapped) = (mapped.is_some(), speed == Speed::Unclear && has_pool);
        let of_kind = self.differences(case).filter(move |found| match found {
            Mismatch::Speed(_) => !is_mapped,
            Mismatch::Pool => !is_mapped && !may_be_mapped,
            _ => true,
        });
        of_rating.into_iter().chain(of_kind)
    }

    /// How the case differs from the fit's own speed and pool, whether or not the rating map makes up for it.
    pub(crate) fn differences(&self, case: Case<'_>) -> impl Iterator<Item = Mismatch> + use<> {
        let (occasion, scale) = (&case.game.occasion, RatingScale::of(case.game));
        let is_other_pool = (scale == RatingScale::Online) != (self.scale == RatingScale::Online)
            || self.server.is_some_and(|server| server != occasion.pool);
        let is_rescaled = scale != self.scale
            && case.nominal.is_some_and(|rating| rating.0 < RAISED_BELOW)
            && !self.rating_map.spans_2024;
        let of_pool =
            if is_other_pool { Some(Mismatch::Pool) } else { is_rescaled.then_some(Mismatch::Rescaled) };
        let of_speed = (case.speed != self.speed).then_some(Mismatch::Speed(case.speed));
        of_speed.into_iter().chain(of_pool.filter(|_| case.origin != RatingOrigin::Stated))
    }

    /// The mismatches for which the fit does not apply to the case.
    pub(crate) fn obstacles(&self, case: Case<'_>) -> impl Iterator<Item = Mismatch> + use<> {
        self.mismatches(case).filter(|mismatch| *mismatch != Mismatch::Rescaled)
    }
}

/// The least change after which a shipped fit would hold.
pub(crate) fn way_to_a_shipped_fit(judge: &Judge) -> WayToFit {
    if let Some(fit) = catalogue::ALL.iter().find(|fit| fit.is_for(judge)) {
        return WayToFit::Fit(fit.name);
    }
    let defaults = catalogue::defaults;
    let of_engine = defaults().filter(|fit| fit.engine().matches(&judge.engine));
    // Whoever has values of a former plan chose a deep one.
    if let Some(fit) = of_engine.min_by_key(|fit| judge.plan.is_former() && fit.plan != Plan::full().name()) {
        return WayToFit::Plan(fit.plan, engines_with_plan(judge));
    }

    // The plan to use if this engine has no fit under the judge's plan.
    let with_plan = |fit: &ShippedFit| {
        let has_plan =
            defaults().any(|own| own.is_for(&Judge { engine: fit.engine(), plan: judge.plan.clone() }));
        (!has_plan).then_some(fit.plan)
    };
    let differs_in_options = |fit: &&ShippedFit| {
        fit.engine().name == judge.engine.name && fit.engine().options != judge.engine.options
    };
    if let Some(fit) = defaults().find(differs_in_options) {
        return WayToFit::UsualOptions(with_plan(fit));
    }
    let installed = catalogue::installed_by_default();
    WayToFit::Install(installed.engine().to_string(), with_plan(installed))
}

/// A sentence on the engines that have a fit under the judge's plan, if any has.
pub(crate) fn engines_with_plan(judge: &Judge) -> Option<String> {
    let of_plan = catalogue::defaults().filter(|fit| fit.plan == judge.plan.name());
    let engines = Vec::from_iter(of_plan.map(|fit| fit.engine().name).collect::<IndexSet<_>>()).join(" and ");
    let plan = judge.plan.name();
    (!engines.is_empty())
        .then(|| format!("For the plan `{plan}`, judge with {engines}, which has such a fit"))
}

impl Fit {
    fn pool_record(&self, pool: usize) -> Option<&PoolRecord> {
        let own = &self.rating_map.pools[pool];
        self.validation
            .as_ref()?
            .pools
            .iter()
            .find(|found| (found.speed, found.pool) == (own.speed, own.pool))
    }

    /// The overall z of the validation's players in these [pools](Fit::validated_pool), as far as it tells them apart.
    pub(crate) fn checked_nulls(&self, pools: impl IntoIterator<Item = usize>) -> Vec<&NullSummary> {
        let pools = pools.into_iter();
        match &self.validation {
            Some(whole) if whole.pools.is_empty() => pools.take(1).map(|_| &whole.null).collect(),
            _ => pools.filter_map(|pool| Some(&self.pool_record(pool)?.null)).collect(),
        }
    }

    /// That of the players of one [pool](Fit::validated_pool).
    pub(crate) fn context(&self, pool: usize) -> Option<&Context> {
        self.pool_record(pool)?.context.as_ref().filter(|found| found.residual_sd > 0.0)
    }
}
