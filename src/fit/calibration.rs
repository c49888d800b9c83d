//! Making a fit from rated games: train the model, correct it, and measure how real players vary.

use std::collections::BTreeSet;

use super::cohort::{Cohort, is_of_own_pool, rated_players};
use super::mapping::Mapping;
use super::out_of_fold::{self, BlindModels, OutOfFold};
use super::provenance::{Provenance, digests, name_digest};
use super::rating_map::RatingMap;
use super::reference::ReferenceSet;
use super::start::{Kept, Start};
use super::trained::Training;
use super::{Fit, FitError, Method, catalogue, correction, engine_moves, error_bars, models};
use crate::analysis::{Judge, Rules, Side};
use crate::cancel::Cancel;
use crate::model::{Model, NetworkSettings};
use crate::scoring::engine_move::EngineMoveModel;
use crate::scoring::predictor::Predictor;
use crate::stats::NotConverged;

/// How to make a fit: everything but the players.
#[derive(Clone, Copy)]
pub(crate) struct Calibration<'a> {
    pub model: &'a Model,
    pub method: Method,
    pub judge: &'a Judge,
    pub rules: &'a Rules,
    /// Further sides, which may lack the judge's long line or be from another engine. The trait
    /// model's networks learn from them, but the correction and the error bars do not.
    pub background: &'a [&'a Side],
    /// Sides that real engines played, from which the model of an engine's moves learns.
    pub real_engines: &'a [Side],
    pub start: Option<Start<'a>>,
    pub cancel: &'a Cancel,
}

impl Calibration<'_> {
    pub fn fit<'s>(&self, sides: impl IntoIterator<Item = &'s Side>) -> Result<Fit, FitError> {
        let (sides, kept) =
            (rated_players(sides).concat(), self.start.filter(|start| start.kept == Kept::Networks));
        if let Some(Start { fit, .. }) =
            kept.filter(|start| !start.fit.judge.plan.informs_networks_as(&self.judge.plan))
        {
            return Err(FitError::Unsuitable(format!(
                "the networks of {} are for the plan `{}`, and must learn again for another; do not keep them, or keep only the rating map",
                fit.name,
                fit.judge.plan.name()
            )));
        }
        let mut mapping = Mapping::new(self.start, &sides);
        let cohort = Cohort::new(&sides, self.background, &mapping.map)?;
        if let Some(map) = mapping.open() {
            // Those whom the map has counted before are not counted again.
            let counted = self.start.map(|start| start.fit);
            let is_new = |side: &&Side| counted.is_none_or(|fit| !fit.provenance.was_made_on(side));
            let [own, others] = [cohort.sides.clone(), cohort.background.concat()]
                .map(|sides| Vec::from_iter(sides.into_iter().filter(is_new)));
            map.cover([&own, &others]);
            self.pilot(&cohort, map)?;
        }
        let training = match kept {
            Some(Start { fit, .. }) => Training::kept(&fit.trained, &fit.provenance),
            None => self.train(self.model, &cohort.for_training(), &mapping.map)?,
        };

        let blind = [&cohort.players, mapping.background(&cohort)]
            .map(|players| BlindModels::new(&training, players));
        let [mut players, background] = blind.each_ref().map(|blind| blind.forecasts(&mapping.map));
        // Scoring takes each probability from a game's out-of-fold forecast. Of the whole model, it only
        // asks which tests can be expected.
        let uncorrected = Predictor::uncalibrated(training.trained.model());

        self.cancel.check()?;
        if mapping.open().is_some_and(|map| map.has_work(&cohort.sides)) {
            mapping.measure(uncorrected, &mut players, &background, None)?;
        }
        self.cancel.check()?;
        let own = out_of_fold::in_pool(&players, 0);
        let forecasts =
            Vec::from_iter(own.iter().flatten().map(|game| (&game.forecast, game.standard.rating)));
        let correction = correction::fit(&forecasts, uncorrected.constants)?;
        let corrected = Predictor { correction: Some(&correction), ..uncorrected };
        self.cancel.check()?;
        let engine_moves = self.engine_moves(corrected, &own.concat())?;
        let predictor = Predictor { engine_moves: engine_moves.as_ref(), ..corrected };
        self.cancel.check()?;
        let earlier = kept.map(|start| &start.fit.variances);
        let mut variances =
            error_bars::variances(predictor, &own, &mut mapping.map.pools[0].errors, earlier)?;
        let mut second_engines = kept.map(|start| start.fit.second_engines.clone()).unwrap_or_default();
        second_engines.retain(|_, _| kept.is_some_and(|start| start.fit.judge.matches(self.judge)));
        second_engines.extend(error_bars::second_engines(predictor, &own)?);
        let reference = ReferenceSet::fit(models::basic(), &own);
        self.cancel.check()?;

        // The correction has moved every expectation a little, so the map is measured once more.
        mapping.measure(corrected, &mut players, &background, Some(&variances.strength))?;
        mapping.adjust_pools(predictor, &variances, &players)?;
        let ratings = mapping.covered_ratings(self.start, players.iter().chain(&background).flatten());
        self.cancel.check()?;
        if variances.ratios.is_some() {
            let earlier = self.start.map_or(&[][..], |start| &start.fit.variances.time_use);
            variances.time_use = error_bars::time_use(predictor, &players, ratings, earlier)?;
        }
        let (scale, server) = cohort.scale(&mapping.map);
        let fit = Fit {
            id: String::new(),
            name: "unnamed".to_owned(),
            judge: self.judge.clone(),
            rules: self.rules.clone(),
            speed: mapping.map.pools[0].speed,
            scale,
            server,
            ratings,
            rating_map: mapping.map,
            provenance: self.provenance(&cohort, &training),
            validation: None,
            variances,
            second_engines,
            any_engine: None,
            reference,
            constants: *corrected.constants,
            correction: Some(correction),
            engine_moves,
            trained: training.trained,
        };
        // It changes no other figure, and so has no part in the id.
        let any_engine = kept
            .filter(|start| start.fit.judge.plan == self.judge.plan)
            .and_then(|start| start.fit.any_engine.clone());
        Ok(Fit { any_engine, ..fit.with_new_id() })
    }

    fn train(&self, model: &Model, sides: &[&Side], map: &RatingMap) -> Result<Training, FitError> {
        let start = self
            .start
            .filter(|start| start.kept != Kept::Map)
            .map(|start| start.networks(model))
            .transpose()?;
        // Regan's models take no account of the map, so they learn from the fit's own pool alone.
        let taken =
            sides.iter().filter(|side| matches!(model, Model::Traits(_)) || is_of_own_pool(side, map));
        let rated = taken.filter_map(|&side| Some((side, out_of_fold::standard(side, map)?.rating)));
        Training::continued(model, self.method, &Vec::from_iter(rated), start, self.cancel)
    }

    /// Measures a new map roughly, by a small model of the fit's own pool that knows no speed or clock. Without
    /// that, the networks would take for an effect of the clocks whatever sets the games with clocks apart.
    fn pilot(&self, cohort: &Cohort<'_>, map: &mut RatingMap) -> Result<(), FitError> {
        let (Model::Traits(settings), mut sides) = (self.model, cohort.for_training()) else { return Ok(()) };
        let earlier = self.start.map(|start| &start.fit.rating_map);
        if !map.has_work(&sides) || earlier.is_some_and(|earlier| earlier.pools.len() == map.pools.len()) {
            return Ok(());
        }
        sides.retain(|side| is_of_own_pool(side, map));
        let small = Model::Traits(NetworkSettings { pairs: 1, timing: false, ..settings.clone() });
        let training = Calibration { start: None, ..*self }.train(&small, &sides, map)?;
        let blind = [&cohort.players, &cohort.background].map(|players| BlindModels::new(&training, players));
        let [players, background] = blind.each_ref().map(|blind| blind.forecasts(map));
        map.measure(
            &map.clone(),
            Predictor::uncalibrated(training.trained.model()),
            [&players, &background],
        )?;
        Ok(())
    }

    fn provenance(&self, cohort: &Cohort<'_>, training: &Training) -> Provenance {
        let (sides, start) = (&cohort.sides, self.start.map(|start| start.fit));
        let seen_before = start.iter().flat_map(|fit| fit.provenance.seen.iter().cloned());
        let learnt = cohort.for_training();
        let names = learnt.iter().map(|side| name_digest(&side.player));
        Provenance {
            program: concat!("touchstone ", env!("CARGO_PKG_VERSION")).to_owned(),
            model: self.model.to_string(),
            continues: start.map(|fit| fit.name.clone()),
            halves_by_key: training.has_halves_by_key()
                && start.is_none_or(|fit| fit.provenance.halves_by_key),
            inputs: Vec::new(),
            players: cohort.players.len(),
            background_players: cohort.background.len(),
            events: sides.iter().map(|side| side.event_key()).collect::<BTreeSet<_>>().len(),
            games: sides.chunk_by(|a, b| a.game_index == b.game_index).count(),
            turns: sides.iter().map(|side| side.turns.len()).sum(),
            seen_by_board: self
                .model
                .board()
                .map(|board| learnt.iter().filter(|side| board.has_seen(&side.game.moves)).count()),
            seen: learnt.iter().copied().flat_map(digests).chain(names).chain(seen_before).collect(),
        }
    }

    /// The model of an engine's moves, q. Any fixed q gives a valid test, and a good one a powerful test. Under Regan's
    /// models the likelihood ratios detect less than the counts do, so those get none.
    fn engine_moves(
        &self,
        predictor: Predictor<'_>,
        games: &[&OutOfFold<'_>],
    ) -> Result<Option<EngineMoveModel>, NotConverged> {
        if !matches!(self.model, Model::Traits(_)) {
            return Ok(None);
        }
        let of_start = self.start.map(|start| start.fit).filter(|fit| fit.judge.plan == self.judge.plan);
        Ok(engine_moves::fit(predictor, self.real_engines, games, self.judge)?
            .or_else(|| of_start?.engine_moves.clone())
            .or_else(|| catalogue::nearest_in_plan(&self.judge.plan)?.load().engine_moves))
    }
}
