//! Many models side by side, each fitted by rating and scored on events that it has not seen.

use serde::Serialize;

use super::folds;
use super::outside::OutsideModel;
use super::prediction::{PredictionScore, match_rates};
use crate::analysis::{Side, Turn, searcher::Progress};
use crate::cancel::Cancel;
use crate::fit::{FitError, Method, Status, rated_players, trained::Training};
use crate::model::Model;
use crate::parallel::Parallel;
use crate::scoring::predictor::Predictor;
use crate::stats::jackknife::clustered_ratio;

/// One model's held-out figures, without the correction that a calibration would add.
#[derive(Serialize)]
pub(crate) struct RankedModel {
    pub model: String,
    pub log_loss: f64,
    /// The 95% interval of its log-loss minus the best model's, on the same turns.
    pub behind_interval: Option<[f64; 2]>,
    pub top1: f64,
    /// Expected minus actual engine matches, as a share of turns.
    pub match_bias: f64,
    /// The largest absolute value of that bias in any rating band or phase.
    pub worst_match_bias: f64,
    /// The model's rank by `worst_match_bias`, starting at 1.
    pub bias_rank: usize,
    /// The worst convergence status in any fold. An outside model has none.
    pub status: Option<Status>,
}

/// Ranks the models, best log-loss first, on the turns that all `outside` ones have. `progress` is called with the
/// number of fits done and the total.
pub(crate) fn rank(
    models: &[(String, Model)],
    outside: &[OutsideModel],
    method: Method,
    sides: &[Side],
    count: usize,
    progress: Progress<'_>,
    cancel: &Cancel,
) -> Result<Vec<RankedModel>, FitError> {
    let players = rated_players(sides);
    let folds = folds::split(&players, count)?;
    let is_shared =
        |side: &Side, turn: &Turn| outside.iter().all(|model| model.predict(side, turn).is_some());
    let score = |sides: &[&Side], predict: &dyn Fn(&Side, &Turn) -> Option<Vec<f64>>| {
        let turns = sides.iter().flat_map(|&side| side.turns.iter().map(move |turn| (side, turn)));
        let shared = turns.filter(|(side, turn)| is_shared(side, turn));
        PredictionScore::of(sides, shared.filter_map(|(side, turn)| Some((turn, predict(side, turn)?))))
    };
    if !players.iter().flatten().any(|side| side.turns.iter().any(|turn| is_shared(side, turn))) {
        return Err(FitError::TooLittle("no turn of a named, rated player is in every table".to_owned()));
    }
    let mut results = Vec::new();
    for (name, model) in models {
        let method = if matches!(model, Model::Traits(_)) { Method::Likelihood } else { method };
        let (mut predictions, mut status) = (Vec::new(), Status::Converged);
        for (done, fold) in folds.iter().enumerate() {
            progress(results.len() * count + done, models.len() * count);
            let trained = Training::run(model, method, &fold.training, cancel)?.trained;
            status = status.max(trained.status());
            let predictor = Predictor::uncalibrated(trained.model());
            let predict =
                |side: &Side, turn: &Turn| Some(predictor.predict(&turn.situation, side.model_rating()?));
            predictions.extend(fold.held_out.iter().par_map(|sides| score(sides, &predict)));
        }
        results.push((name, predictions, Some(status)));
    }
    for model in outside {
        let held_out = folds.iter().flat_map(|fold| &fold.held_out);
        let predictions =
            held_out.map(|sides| score(sides, &|side, turn| model.predict(side, turn).cloned()));
        results.push((&model.name, predictions.collect(), None));
    }
    let total = |predictions: &[PredictionScore]| {
        predictions.iter().map(|prediction| prediction.log_loss).sum::<f64>()
    };
    results.sort_by(|a, b| total(&a.1).total_cmp(&total(&b.1)));
    let standing = |(name, predictions, status): &(&String, Vec<PredictionScore>, Option<Status>)| {
        let turns = predictions.iter().map(|prediction| prediction.turns).sum::<usize>() as f64;
        let paired: Vec<_> = predictions.iter().zip(&results[0].1).collect();
        let biases: Vec<f64> = match_rates(&predictions.iter().collect::<Vec<_>>())
            .iter()
            .map(|row| row.expected - row.actual)
            .collect();
        RankedModel {
            model: (*name).clone(),
            log_loss: total(predictions) / turns,
            behind_interval: clustered_ratio(&paired, |(own, best)| {
                (&own.event, (own.log_loss - best.log_loss, own.turns as f64))
            })
            .1,
            top1: predictions.iter().map(|prediction| prediction.top1).sum::<usize>() as f64 / turns,
            match_bias: biases[0],
            worst_match_bias: biases.iter().map(|bias| bias.abs()).fold(0.0, f64::max),
            bias_rank: 0,
            status: *status,
        }
    };
    let mut standings: Vec<RankedModel> = results.iter().map(standing).collect();
    let biases: Vec<f64> = standings.iter().map(|standing| standing.worst_match_bias).collect();
    for standing in &mut standings {
        standing.bias_rank = 1 + biases.iter().filter(|&&bias| bias < standing.worst_match_bias).count();
    }
    Ok(standings)
}
