//! Validations and rankings of models, as text.

use super::fit::falloff;
use super::text::{Shown, count, optional, paragraph, percent, range, share_range, table};
use crate::fit::Status;
use crate::scoring::NOTABLE_Z;
use crate::scoring::definitions::Test;
use crate::scoring::statistic::Statistic;
use crate::validate::NullSummary;
use crate::validate::Validation;
use crate::validate::accuracy::{Accuracy, Figure};
use crate::validate::assistance::EARLY;
use crate::validate::detection::Detection;
use crate::validate::hidden_event::{EVENTS, HiddenEvent, SHARE};
use crate::validate::outside::Comparison;
use crate::validate::ranking::RankedModel;
use crate::validate::tally::summary::{BaselineSummary, PoolSummary, TallySummary};

fn null_table(nulls: Vec<(String, &NullSummary)>) -> String {
    let rows = nulls.into_iter().map(|(name, null)| {
        let mean = [optional(null.mean, 2), range(null.mean_interval, 2)];
        let sd = [optional(null.sd, 2), range(null.sd_interval, 2)];
        let high = [null.above_2_5.to_string(), share_range(null.above_2_5_interval)];
        let ends = [optional(null.highest, 2), null.below_minus_2_5.to_string()];
        [[name, null.players.to_string()], mean, sd, high, ends].concat()
    });
    let headings =
        ["z", "count", "mean", "interval", "sd", "interval", "> 2.5", "per cent", "highest", "< -2.5"];
    table(&headings, "lrrrrrrrrr", rows)
}

/// What a table of sums shows.
pub(crate) fn tally(summary: &TallySummary) -> String {
    let (mut nulls, mut measures) = (Vec::new(), Vec::new());
    for own @ PoolSummary { speed, pool, null, null_by_band, intrinsic_error, baselines, .. } in
        &summary.pools
    {
        let name = format!("{speed}, {pool}");
        nulls.push((name.clone(), null));
        let others = [(&"rating-free z", &own.rating_free), (&"time use", &own.time_use)];
        let parts = null_by_band.iter().chain(others).filter(|(_, null)| null.players > 0);
        nulls.extend(parts.map(|(part, null)| (format!("  {part}"), null)));
        let mut measure = |what: String, figure: &Figure, unit: f64, decimals| {
            let value = optional(figure.value.map(|value| unit * value), decimals);
            let interval = range(figure.interval.map(|ends| ends.map(|end| unit * end)), decimals);
            measures.push(vec![what, figure.count.to_string(), value, interval]);
        };
        measure(format!("{name}: mean error of the intrinsic rating"), intrinsic_error, 1.0, 0);
        measure("  per cent ever alerted".to_owned(), &own.alerted, 100.0, 1);
        measure(format!("  per cent ever above {NOTABLE_Z}"), &own.ever_above_2_5, 100.0, 1);
        for BaselineSummary { baseline, log_loss_change, top1_change } in baselines {
            measure(format!("  log-loss, less that of {baseline}"), log_loss_change, 1.0, 4);
            measure("  likeliest move played, in points more".to_owned(), top1_change, 100.0, 2);
        }
    }
    nulls.extend(summary.over_events.iter().map(|null| ("three events or more, together".to_owned(), null)));
    let about = format!(
        "The fit {}, on {} that it has not seen. Intervals are 95%, from a jackknife by event or, online, by player.",
        summary.fit,
        count(summary.null.players, "player-event")
    );
    [
        paragraph(&about),
        null_table(nulls),
        table(&["measure", "count", "value", "interval"], "lrrr", measures),
    ]
    .join("\n")
}

pub(crate) fn text(validation: &Validation) -> String {
    let how = match (&validation.fit, validation.folds) {
        (Some(fit), _) => format!("the fit {fit}"),
        (None, folds) => format!("refitted in {} folds by event", folds.unwrap_or_default()),
    };
    let summary = format!(
        "Model: {}, {how}. Scored on {} turns by {} players; each of their {} player-events gives one z. Intervals are 95%, from a jackknife by event.",
        validation.model, validation.turns, validation.players, validation.player_events
    );
    let measures = [
        vec![
            "log-loss, nats a move".to_owned(),
            format!("{:.4}", validation.log_loss),
            range(validation.log_loss_interval, 4),
        ],
        vec!["  before the correction".to_owned(), format!("{:.4}", validation.uncorrected_log_loss)],
        vec![
            "likeliest move played".to_owned(),
            percent(validation.top1),
            share_range(validation.top1_interval),
        ],
    ];
    let rates = validation.match_rates.iter().map(|rate| {
        let bias = format!("{:+.1}", Shown(100.0 * (rate.expected - rate.actual)));
        vec![
            rate.group.clone(),
            rate.turns.to_string(),
            percent(rate.expected),
            percent(rate.actual),
            bias,
            share_range(rate.bias_interval),
        ]
    });
    let mut nulls: Vec<(String, &NullSummary)> = vec![("overall".to_owned(), &validation.null)];
    nulls.extend(validation.null_unseen.iter().map(|null| ("  unseen events".to_owned(), null)));
    nulls.extend(validation.null_by_band.iter().map(|(band, null)| (format!("  {band}"), null)));
    let by_games = validation.null_by_games.iter().filter(|(_, null)| null.players > 0);
    nulls.extend(by_games.map(|(games, null)| (format!("  {games}"), null)));
    let rating_free =
        [("rating-free z", &validation.null_rating_free), ("time use", &validation.null_time_use)];
    nulls.extend(
        rating_free
            .into_iter()
            .filter(|(_, null)| null.players > 0)
            .map(|(name, null)| (name.to_owned(), null)),
    );
    nulls.extend(validation.null_by_test.iter().map(|(test, null)| (test.label().to_owned(), null)));
    nulls.extend(validation.null_by_second_engine.iter().map(|(engine, null)| (engine.clone(), null)));
    nulls.push(("classic, textbook".to_owned(), &validation.null_textbook));
    [
        paragraph(&summary),
        table(&["measure", "value", "interval"], "lrr", measures),
        table(&["engine matches", "turns", "expected", "actual", "bias", "interval"], "lrrrrr", rates),
        null_table(nulls),
        paragraph("A standard normal has 0.6 per cent above 2.5, and as many below -2.5."),
        accuracy(&validation.intrinsic),
        falloff(&validation.falloff),
    ]
    .into_iter()
    .chain(validation.detection.iter().map(detection))
    .chain(validation.real_engines.iter().map(super::real_engines::text))
    .chain(validation.outside.iter().map(outside))
    .collect::<Vec<_>>()
    .join("\n")
}

fn outside(found: &Comparison) -> String {
    let row = |name: &str, figures: [&Figure; 3], unit: f64, decimals: usize| {
        let values = figures.map(|figure| optional(figure.value.map(|value| unit * value), decimals));
        let interval = range(figures[2].interval.map(|ends| ends.map(|end| unit * end)), decimals);
        [name.to_owned()].into_iter().chain(values).chain([interval]).collect()
    };
    let rows = [
        row("log-loss, nats a move", [&found.log_loss, &found.own_log_loss, &found.log_loss_change], 1.0, 4),
        row("likeliest move played, per cent", [&found.top1, &found.own_top1, &found.top1_change], 100.0, 1),
    ];
    paragraph(&format!(
        "The outside model {}, on the {} that both have.",
        found.model,
        count(found.turns, "turn")
    )) + &table(&["measure", "outside", "ours", "difference", "interval"], "lrrrr", rows)
}

fn accuracy(found: &Accuracy) -> String {
    let row = |name: &str, figure: &Figure, decimals: usize| {
        vec![
            name.to_owned(),
            figure.count.to_string(),
            optional(figure.value, decimals),
            range(figure.interval, decimals),
        ]
    };
    let mut rows = vec![
        row("mean distance from the listed rating", &found.mean_error, 0),
        row("correlation with it", &found.correlation, 3),
        row("slope on it", &found.slope, 2),
    ];
    rows.extend(found.bias_by_band.iter().map(|(band, bias)| row(&format!("bias, {band}"), bias, 0)));
    rows.extend([
        row("bias, listed at 2650 and up", &found.bias_of_strongest, 0),
        row("odd and even games agree", &found.halves_covered, 3),
        row("the interval holds the listed rating", &found.listed_covered, 3),
        row("  with that rating's uncertainty", &found.listed_covered_with_doubt, 3),
        row("Regan's: odd and even games agree", &found.regan_halves_covered, 3),
        row("Regan's: mean distance", &found.regan_mean_error, 0),
        row("Regan's: correlation", &found.regan_correlation, 3),
        row("average loss: correlation", &found.average_loss_correlation, 3),
    ]);
    table(&["intrinsic rating", "count", "value", "interval"], "lrrr", rows)
}

fn detection(found: &Detection) -> String {
    let caption = format!(
        "Per cent above z = {NOTABLE_Z}, of {} in which moves were replaced by those of {}. {}",
        count(found.player_events, "player-event"),
        found.engine,
        if found.tests_fitted_on_it {
            "The likelihood ratios were fitted on this engine."
        } else {
            "No test was fitted on this engine."
        }
    );
    let mut columns = vec![Statistic::OVERALL, Statistic::Classic];
    columns.retain(|statistic| found.curve[0].caught.contains_key(statistic));
    let heading = columns.iter().flat_map(|statistic| [statistic.label(), "interval"]);
    let header: Vec<&str> =
        ["assistance"].into_iter().chain(heading).chain(["match", "as good", "error"]).collect();
    let points = || found.curve.iter().chain(&found.others);
    let rows = points().map(|point| {
        let share = |statistic: Statistic| format!("{:.1}", 100.0 * point.caught[&statistic].share);
        let combined =
            columns.iter().flat_map(|&column| [share(column), share_range(point.caught[&column].interval)]);
        let single = Test::CLASSIC.map(|test| share(Statistic::Test(test)));
        [point.assistance.to_string()].into_iter().chain(combined).chain(single).collect()
    });
    let share = |figure: &Figure| optional(figure.value.map(|share| 100.0 * share), 1);
    let further = points().map(|point| {
        let figures = [&point.rating_free, &point.alerted_early].into_iter().chain(point.raw.values());
        [point.assistance.to_string()].into_iter().chain(figures.map(share)).collect()
    });
    let legend = format!(
        "The same by the rating-free z; by an alert within {EARLY} games; and by each raw figure, at {NOTABLE_Z} standard \
         deviations beyond the unassisted players of that rating."
    );
    let HiddenEvent { false_alarms, found: hidden } = &found.hidden_event;
    let timelines = (hidden.count > 0).then(|| {
        paragraph(&format!(
            "Among {EVENTS} events of different players, one with {:.0}% of its moves assisted is found in {}% of timelines. \
             With none assisted, {}% raise that alarm.",
            100.0 * SHARE,
            share(hidden),
            share(false_alarms)
        ))
    });
    let further_header = ["assistance", "rating-free", "alert", "top-1", "top-2", "top-3", "centipawn loss"];
    let tables = [
        paragraph(&caption) + &table(&header, &"lrrrrrrr"[..header.len()], rows),
        paragraph(&legend) + &table(&further_header, "lrrrrrr", further),
    ];
    Vec::from_iter(tables.into_iter().chain(timelines)).join("\n")
}

pub(crate) fn ranking(standings: &[RankedModel]) -> String {
    let rows = standings.iter().map(|standing| {
        let status = match standing.status {
            Some(Status::Converged) => "",
            Some(Status::AtBound) => "c at bound",
            Some(Status::Ridge) => "ran off",
            Some(Status::NotConverged) => "not converged",
            None => "outside",
        };
        vec![
            standing.model.clone(),
            format!("{:.4}", standing.log_loss),
            range(standing.behind_interval, 3),
            percent(standing.top1),
            format!("{:+.1}", Shown(100.0 * standing.match_bias)),
            format!("{:.1}", 100.0 * standing.worst_match_bias),
            standing.bias_rank.to_string(),
            status.to_owned(),
        ]
    });
    let legend = "All figures are on held-out events, without the correction that `calibrate` adds. Behind: the 95% interval of the \
                  log-loss minus the best model's. Bias: expected minus actual engine matches, in points. Worst: its largest size in any \
                  rating band or phase.";
    table(&["model", "log-loss", "behind", "top-1", "bias", "worst", "rank by bias", "fit"], "lrrrrrrl", rows)
        + "\n"
        + &paragraph(legend)
}
