//! The rating map while a calibration is at work on it. See "How the map is measured" in `docs/contributing/fits.md`.

use super::cohort::Cohort;
use super::error_bars;
use super::fitted::VarianceModels;
use super::out_of_fold::{self, OutOfFold};
use super::rating_map::{LEAST_PLAYERS, RatingMap};
use super::{Kept, Start};
use crate::analysis::Side;
use crate::scoring::predictor::Predictor;
use crate::scoring::variance::VarianceModel;
use crate::stats::NotConverged;

pub(super) struct Mapping {
    pub map: RatingMap,
    /// The priors, if the map is to be measured and not kept.
    outline: Option<RatingMap>,
}

impl Mapping {
    pub fn new(start: Option<Start<'_>>, sides: &[&Side]) -> Mapping {
        if let Some(start) = start.filter(|start| start.kept != Kept::Nothing) {
            return Mapping { map: start.fit.rating_map.clone(), outline: None };
        }
        let outline = RatingMap::outline(sides, start.map(|start| &start.fit.rating_map));
        Mapping { map: outline.clone(), outline: Some(outline) }
    }

    /// The map, if it is to be measured.
    pub fn open(&mut self) -> Option<&mut RatingMap> {
        self.outline.is_some().then_some(&mut self.map)
    }

    /// The players of the background, if the map learns from them.
    pub fn background<'c, 'a>(&self, cohort: &'c Cohort<'a>) -> &'c [Vec<&'a Side>] {
        if self.outline.is_some() { &cohort.background } else { &[] }
    }

    /// Measures the map, and brings the players' standards up to date. Given the variance model of the score for
    /// `strength`, it measures age too.
    pub fn measure(
        &mut self,
        predictor: Predictor<'_>,
        players: &mut [Vec<OutOfFold<'_>>],
        background: &[Vec<OutOfFold<'_>>],
        strength: Option<&VarianceModel>,
    ) -> Result<(), NotConverged> {
        let Mapping { map, outline: Some(outline) } = self else { return Ok(()) };
        let residuals = map.measure(outline, predictor, [players, background])?;
        strength.into_iter().try_for_each(|strength| map.measure_age(&residuals, strength))?;
        out_of_fold::remap(players, map);
        Ok(())
    }

    /// Measures the error bars of each further pool that has enough players.
    pub fn adjust_pools(
        &mut self,
        predictor: Predictor<'_>,
        variances: &VarianceModels,
        players: &[Vec<OutOfFold<'_>>],
    ) -> Result<(), NotConverged> {
        for (index, pool) in self.map.pools.iter_mut().enumerate().skip(1) {
            let players = out_of_fold::in_pool(players, index);
            if players.len() >= LEAST_PLAYERS {
                pool.errors = error_bars::of_pool(predictor, variances, pool.errors, &players)?;
            }
        }
        Ok(())
    }

    /// The ratings that the fit covers: those of its games, widened to whole hundreds. Also its own
    /// pool's listed ratings, and all that its `start` covered.
    pub fn covered_ratings<'a>(
        &self,
        start: Option<Start<'_>>,
        games: impl Iterator<Item = &'a OutOfFold<'a>>,
    ) -> [f64; 2] {
        let further =
            start.map(|start| start.fit.ratings).into_iter().chain(self.map.pools[0].ratings).flatten();
        let hundreds = games.map(|game| game.standard.rating.0).chain(further).map(|rating| rating / 100.0);
        let (low, high) = hundreds.fold((f64::MAX, 0.0), |(low, high), own| (own.min(low), own.max(high)));
        [100.0 * low.floor(), 100.0 * high.ceil()]
    }
}
