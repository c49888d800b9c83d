//! Fitted parameters, as text.

use super::text::{Shown, count, optional, paragraph, range, table};
use crate::fit::rating_map::{PoolMap, RatingMap};
use crate::fit::{Estimate, Fit, Method};
use crate::model::ReganModel;
use crate::rating::ModelRating;
use crate::stats::finite;
use crate::validate::diagnostics::Falloff;
use crate::workflow::GroupSkill;

pub(crate) fn estimate(model: &ReganModel, estimate: &Estimate) -> String {
    let method = match estimate.method {
        Method::Likelihood => "maximum likelihood",
        Method::Percentile => "percentiles",
        Method::LeastSquares => "least squares",
    };
    let row = |name: &str, value: f64, error, interval| {
        vec![name.to_owned(), format!("{value:.5}"), optional(error, 5), range(interval, 5)]
    };
    let mut rows = vec![
        row("sigma", estimate.sigma, estimate.sigma_se, estimate.sigma_interval),
        row("c", estimate.c, estimate.c_se, estimate.c_interval),
    ];
    if let Some(drawn) = &estimate.bootstrap {
        rows.push(row(
            "sigma, by bootstrap",
            estimate.sigma,
            Some(drawn.sigma_se),
            Some(drawn.sigma_interval),
        ));
        rows.push(row("c, by bootstrap", estimate.c, Some(drawn.c_se), Some(drawn.c_interval)));
    }
    rows.retain(|row| model.curve.has_c || !row[0].starts_with('c'));
    rows.extend(estimate.further.iter().map(|own| row(&own.name, own.value, own.se, own.interval)));
    rows.extend(
        estimate.depth_weights.iter().map(|(depth, weight)| {
            vec![format!("weight of depth {depth}"), format!("{:.5}", Shown(*weight))]
        }),
    );
    rows.extend(estimate.swing.map(|swing| vec!["swing".to_owned(), format!("{:.5}", Shown(swing))]));
    let mut notes = vec![format!("Log-loss: {:.6} nats a move.", estimate.log_loss)];
    if let Some((correlation, slope)) = estimate.correlation.map(Shown).zip(estimate.ridge_slope.map(Shown)) {
        notes.push(format!("The estimates have correlation {correlation:.2}, along a ridge of slope {slope:.3} in logarithms."));
    }
    if !estimate.clustered_by_game {
        notes.push(
            "With fewer than 20 games, the standard errors treat turns as independent, and are too small."
                .to_owned(),
        );
    }
    if estimate.fallback_turns > 0 {
        notes.push(format!(
            "The relation has no proper solution in {}, which fall back to the nearest ratios.",
            count(estimate.fallback_turns, "turn")
        ));
    }
    if let Some(drawn) = estimate.bootstrap.as_ref().filter(|drawn| drawn.unsettled > 0) {
        notes.push(format!(
            "{} of the {} bootstrap fits did not plainly converge.",
            drawn.unsettled, drawn.draws
        ));
    }
    notes.extend(estimate.status.advice().map(|advice| format!("Warning: {advice}.")));
    format!(
        "{}\n{}\n{}",
        paragraph(&format!(
            "{model}, fitted by {method} to {} in {}",
            count(estimate.turns, "turn"),
            count(estimate.games, "game")
        )),
        table(&["parameter", "estimate", "standard error", "95% interval"], "lrrr", rows),
        paragraph(&notes.join(" "))
    )
}

pub(crate) fn groups(groups: &[GroupSkill]) -> String {
    let row = |GroupSkill { label, turns, estimate }: &GroupSkill| {
        let figures = estimate.iter().flat_map(|own| {
            let [sigma, c] = [own.sigma, own.c].map(|value| optional(finite(value), 4));
            let further =
                Vec::from_iter(own.further.iter().map(|own| format!("{} = {:.4}", own.name, own.value)));
            let status = serde_json::json!(own.status).as_str().unwrap_or_default().to_owned();
            [sigma, range(own.sigma_interval, 4), c, range(own.c_interval, 4), status, further.join(", ")]
        });
        let lack = estimate.is_none().then(|| ["-", "-", "-", "-", "too few turns"].map(str::to_owned));
        [label.clone(), turns.to_string()]
            .into_iter()
            .chain(figures)
            .chain(lack.into_iter().flatten())
            .collect()
    };
    table(
        &["group", "turns", "sigma", "95% interval", "c", "95% interval", "status", ""],
        "lrrrrrll",
        groups.iter().map(row),
    )
}

pub(crate) fn falloff(rows: &[Falloff]) -> String {
    let row = |row: &Falloff| {
        vec![
            row.standing.to_owned(),
            row.turns.to_string(),
            format!("{:.1}", row.predicted),
            format!("{:.1}", row.actual),
            optional(row.ratio, 2),
        ]
    };
    table(&["falloff, in pawns", "turns", "predicted", "actual", "ratio"], "lrrrr", rows.iter().map(row))
}

pub(crate) fn calibration(fit: &Fit) -> String {
    let (made, [low, high]) = (&fit.provenance, fit.ratings);
    let summary = format!(
        "Model: {}. Engine: {}. Made on {} turns by {} players in {}; on its scale, that of {} chess, it covers ratings {low} to {high}.",
        fit.trained.definition(),
        fit.judge,
        made.turns,
        made.players,
        count(made.events, "event"),
        fit.speed
    );
    let columns = if fit.trained.parameters(ModelRating(low)).is_some() { 4 } else { 2 };
    let rows = (low as u32..=high as u32).step_by(200).map(f64::from).map(|rating| {
        let shape = fit
            .trained
            .parameters(ModelRating(rating))
            .into_iter()
            .flat_map(|at| [at.sigma, at.c])
            .map(|value| format!("{value:.4}"));
        [rating.to_string(), format!("{:.0}", fit.variances.strength.rating_sd(ModelRating(rating)))]
            .into_iter()
            .chain(shape)
            .collect()
    });
    format!(
        "{}\n{}{}",
        paragraph(&summary),
        table(&["rating", "rating uncertainty", "sigma", "c"][..columns], "rrrr", rows),
        pools(&fit.rating_map)
    )
}

/// The speeds and pools that a fit holds for, after an empty line.
fn pools(map: &RatingMap) -> String {
    let row = |PoolMap { speed, pool, players, ratings, line, .. }: &PoolMap| {
        vec![
            format!("{speed}, {pool}"),
            players.to_string(),
            range(*ratings, 0),
            format!("{:+.0}", Shown(line[0].0)),
        ]
    };
    let headings = ["games", "players", "listed ratings", "points added at 2200"];
    format!("\n{}", table(&headings, "lrrr", map.pools.iter().map(row)))
}
