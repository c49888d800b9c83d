//! An assessment in words that need no statistics. It describes; it never judges.

use serde_json::json;
use statrs::distribution::{ContinuousCDF, Normal};

use super::evidence;
use super::moves;
use super::second_engines;
use super::spreadsheet::Row;
use super::text::{Shown, bullet, count, optional, percent, range};
use crate::analysis::Rules;
use crate::assess::{Assessment, Checked, Conversion, FieldEffect, RatingEstimate, TestResult};
use crate::assess::{Sensitivity, attention::VALIDATED_Z};
use crate::problem::Problem;
use crate::scoring::NOTABLE_Z;
use crate::scoring::definitions::Test;
use crate::stats::normal::critical_z;
use crate::workflow::Assessed;

pub(super) const LIMITS: [&str; 3] = [
    "This is not a verdict, and how rare a score is does not give the chance that anyone cheated. Preparation, good form or an \
     outdated rating also raise z, and a low z does not prove honest play.",
    "In a field of 200 ordinary players, someone passes z = 2.5 in about seven events out of ten. Games picked because they looked \
     odd score high for that reason alone, so assess the player's other games too.",
    "Touchstone is not approved by FIDE, and its z is not the one that FIDE's thresholds refer to.",
];

pub(super) fn heading(assessment: &Assessment) -> String {
    let span = |[low, high]: [u16; 2]| if low == high { low.to_string() } else { format!("{low} to {high}") };
    let mut rating = assessment
        .listed_rating
        .map_or_else(|| "no rating".to_owned(), |listed| format!("rated {}", span(listed)));
    if let Some(stated) = assessment.stated_rating {
        rating += &format!(", taken as {}", span(stated));
    }
    if assessment.offset.abs() >= 0.5 {
        rating += &format!(", moved by {:+.0}", Shown(assessment.offset));
    }
    format!(
        "{}, {rating}: {}, {} counted",
        assessment.player,
        count(assessment.games, "game"),
        count(assessment.turns, "move")
    )
}

pub(super) fn matches(assessment: &Assessment) -> String {
    let (test, turns) = (&assessment.tests.move_match, assessment.turns as f64);
    if assessment.turns == 0 {
        return "No move counts, so there is nothing to compare.".to_owned();
    }
    let found = format!(
        "Engine matches: {:.0} of {turns} moves ({}) were the engine's first choice.",
        test.actual,
        percent(test.actual / turns)
    );
    let Some((expected, [low, high])) = test.expected.zip(test.interval) else { return found };
    let who = if assessment.fit.is_some() {
        "Players of this rating"
    } else {
        "Players with the stated sigma and c"
    };
    format!(
        "{found} {who} would average {expected:.0} ({}) in the same positions, and {} of them would have between {low:.0} and {high:.0}.",
        percent(expected / turns),
        level(assessment)
    )
}

pub(super) fn level(assessment: &Assessment) -> String {
    format!("{}%", (assessment.confidence * 1e4).round() / 100.0)
}

/// The secondary results: the intrinsic rating, and the matches with second engines.
pub(super) fn asides(assessment: &Assessment) -> Vec<String> {
    let intrinsic = assessment.intrinsic.map(|RatingEstimate { rating, interval: [low, high], .. }| {
        format!("Intrinsic rating, from these moves alone: {rating:.0} (95% interval {low:.0} to {high:.0}).")
            + if assessment.intrinsic_is_extrapolated {
                " That is beyond the ratings that the fit was made on."
            } else {
                ""
            }
    });
    let ratings = intrinsic
        .into_iter()
        .chain(assessment.conversion.and_then(conversion))
        .chain(assessment.field_effect.map(field_effect));
    let matches =
        assessment.second_engines.iter().map(|own| second_engines::matches(own, &level(assessment)));
    ratings.chain(matches).chain(assessment.resemblance.iter().map(second_engines::resemblance)).collect()
}

fn field_effect(FieldEffect { points, se, players }: FieldEffect) -> String {
    format!(
        "By the moves of {}, ratings here are worth {:+.0} points (give or take {:.0}), and this player's was moved by as much.",
        count(players, "other player"),
        Shown(points),
        critical_z(0.95) * se
    )
}

pub(super) fn overall(assessment: &Assessment) -> Option<String> {
    let of_z = assessment.z.map(|z| {
        format!(
            "Overall z = {:.2}, where 0 is average for the rating and higher is more like an engine. {}",
            Shown(z),
            rarity(z, assessment.checked.as_ref())
        )
    });
    of_z.into_iter().chain(evidence::single_game(assessment)).reduce(|z, game| format!("{z} {game}"))
}

pub(super) fn tests_note(assessment: &Assessment) -> String {
    let plain = "Error is on the model's own scale, not in pawns, and less is stronger play. Credit for depth rewards good moves that look worse at first.";
    let credit = assessment
        .rating_free_z
        .map_or("", |_| ", takes off the part that a wrong rating is likely to explain");
    match assessment.classic_z.map(Shown) {
        Some(classic) if assessment.tests.occasional.is_some() => format!(
            "{plain} The first three tests together give z = {classic:.2}. The last two weigh each move by how much likelier it is \
             from an engine than from a person of this rating. The overall z adds up their scores{credit}, and has \
             error bars of its own, so it is not an average of their two z."
        ),
        Some(_) => format!("{plain} The first three tests make up the overall z."),
        None => plain.to_owned(),
    }
}

pub(super) fn rarity(z: f64, checked: Option<&Checked>) -> String {
    let (side, tail) = (if z < 0.0 { "low" } else { "high" }, |z: f64| Normal::standard().sf(z.abs()));
    let one_in = |z: f64| {
        let odds = tail(z).recip();
        let unit = 10f64.powf((odds.log10().floor() - 1.0).max(0.0));
        (odds / unit).round() * unit
    };
    if z.abs() < 1.0 {
        "That is typical: two in three ordinary players score between -1 and 1.".to_owned()
    } else if z.abs() <= VALIDATED_Z {
        let caveat = match checked {
            None => " Those odds are extrapolated: this fit has not been validated on such games.".to_owned(),
            Some(checked) if z > NOTABLE_Z => observed(checked),
            Some(_) => String::new(),
        };
        format!(
            "About 1 in {:.0} ordinary players scores this {side} in a set of games like this.{caveat}",
            one_in(z)
        )
    } else {
        format!(
            "By the normal curve, fewer than about 1 in {:.0} ordinary players score this {side}. {}",
            one_in(VALIDATED_Z),
            extrapolation(checked, z)
        )
    }
}

/// A sentence on what real players scored in validation. It accompanies a high z, whose odds
/// come only from the normal curve.
pub(super) fn observed(Checked { player_events, above_2_5, highest_z }: &Checked) -> String {
    format!(
        " Of the {player_events} ordinary results that the fit was checked on, {above_2_5} passed {NOTABLE_Z}, and the \
         highest z was {highest_z:.2}."
    )
}

/// The caution for a z that is too extreme for a validation to confirm its odds.
pub(super) fn extrapolation(checked: Option<&Checked>, z: f64) -> String {
    let Some(checked) = checked else {
        return "All such odds are extrapolated: this fit has not been validated on such games.".to_owned();
    };
    format!(
        "Any rarer figure would be extrapolated, since too few results have been checked to measure it.{}",
        if z > 0.0 { observed(checked) } else { String::new() }
    )
}

pub(super) fn test_row(test: Test, result: &TestResult) -> Vec<String> {
    let decimals = usize::from(!matches!(test, Test::MoveMatch | Test::EqualValue));
    vec![
        test.label().to_owned(),
        format!("{:.decimals$}", Shown(result.actual)),
        optional(result.expected, 1),
        range(result.interval, decimals),
        optional(result.z, 2),
    ]
}

pub(super) fn exclusions(assessment: &Assessment, rules: &Rules) -> String {
    let excluded = assessment.excluded;
    let reasons = [
        (excluded.opening, format!("before move {}", rules.first_move)),
        (excluded.late, format!("after move {}", rules.last_move.unwrap_or_default())),
        (excluded.forced, "forced".to_owned()),
        (excluded.repeated, "in repeated positions".to_owned()),
        (
            excluded.decided,
            format!(
                "with one side more than {} pawns ahead",
                f64::from(rules.max_advantage.min(assessment.judge.plan.skip_deep_above_cp)) / 100.0
            ),
        ),
        (excluded.idle, "with nothing at stake".to_owned()),
        (excluded.short_draw, "in short draws".to_owned()),
        (excluded.known, "in known positions".to_owned()),
        (excluded.prepared, "played within the first five minutes of thought".to_owned()),
        (excluded.familiar, "in positions from the player's earlier games".to_owned()),
        (excluded.unanalysed, "not analysed".to_owned()),
        (excluded.copied, "that another game has too".to_owned()),
    ];
    let listed: Vec<String> = reasons
        .iter()
        .filter(|(turns, _)| *turns > 0)
        .map(|(turns, reason)| format!("{turns} {reason}"))
        .collect();
    format!("Moves not counted: {}.", if listed.is_empty() { "none".to_owned() } else { listed.join(", ") })
}

pub(super) fn method(assessment: &Assessment) -> String {
    let basis = match (&assessment.fit, &assessment.model) {
        (Some(fit), Some(model)) => format!(" Fit: {fit} ({model})."),
        (None, Some(model)) => format!(" Model: {model}."),
        _ => String::new(),
    };
    format!("Engine: {}.{basis}", assessment.judge)
}

/// What the rating map added, if it added anything.
pub(super) fn conversion(found: Conversion) -> Option<String> {
    let parts = [
        (found.for_date, "the date"),
        (found.for_pool, "the speed and rating pool"),
        (found.for_age, "the player's age"),
    ];
    let parts = parts.iter().filter(|(points, _)| points.abs() >= 0.5);
    let parts = Vec::from_iter(parts.map(|(points, cause)| format!("{points:+.0} for {cause}"))).join(", ");
    (!parts.is_empty()).then(|| {
        format!(
            "Players rated {:.0} are expected to play such games like {:.0} on the fit's scale: {parts}.",
            found.listed,
            found.rating()
        )
    })
}

pub(super) fn limits() -> String {
    format!("How to read this:\n{}", LIMITS.map(bullet).concat())
}

pub(super) fn visibility(sensitivity: &Sensitivity) -> String {
    if !(0.0..=1.0).contains(&sensitivity.least_visible_share) {
        return format!(
            "These games could not have revealed assistance: even the engine's move at every turn would not reach z = {NOTABLE_Z}."
        );
    }
    let (source, caveat) = match &sensitivity.assistant {
        Some(engine) => (
            format!("an engine (the model of its moves was learnt from {engine})"),
            "Less help than that would mostly stay unseen, unless it came at the hardest moments.",
        ),
        None => (
            "the judging engine itself".to_owned(),
            "That is the best case: another engine often chooses other moves, so its help could stay unseen at a much larger share.",
        ),
    };
    format!(
        "To pass z = {NOTABLE_Z} in these games half the time, an ordinary player would have to take {:.0}% of their moves from {source}. That is what the test can see, and says nothing of what this player did. {caveat}",
        100.0 * sensitivity.least_visible_share
    )
}

pub(super) fn columns(assessment: &Assessment) -> Row {
    let Assessment { player, fide_id, rating, games, turns, z, classic_z, .. } = assessment;
    let own = [
        ("player", json!(player)),
        ("fide_id", json!(fide_id)),
        ("rating", json!(rating)),
        ("games", json!(games)),
        ("turns", json!(turns)),
        ("z", json!(z)),
        ("classic_z", json!(classic_z)),
        ("intrinsic", json!(assessment.intrinsic.map(|elo| elo.rating))),
        ("intrinsic_se", json!(assessment.intrinsic.map(|elo| elo.se))),
    ];
    let tests = assessment.tests.slots().flat_map(|(test, result)| {
        let [low, high] = [0, 1].map(|end| Some(result?.interval?[end]));
        let figures = [
            ("actual", result.map(|result| result.actual)),
            ("expected", result.and_then(|result| result.expected)),
            ("low", low),
            ("high", high),
            ("z", result.and_then(|result| result.z)),
        ];
        figures.map(|(figure, value)| {
            (format!("{}_{figure}", json!(test).as_str().unwrap_or_default()), json!(value))
        })
    });
    let notes = ("notes".to_owned(), json!(codes(assessment)));
    own.into_iter().map(|(name, value)| (name.to_owned(), value)).chain(tests).chain([notes]).collect()
}

pub(super) const INTRINSIC_EXTRAPOLATED: &str = "intrinsic-extrapolated";

pub(super) fn codes(assessment: &Assessment) -> String {
    let beyond = assessment.intrinsic_is_extrapolated.then_some(INTRINSIC_EXTRAPOLATED);
    assessment.warnings.iter().map(Problem::code).chain(beyond).collect::<Vec<_>>().join(" ")
}

pub(crate) fn rows(assessment: &Assessment) -> Vec<Row> {
    vec![columns(assessment).into_iter().chain(evidence::columns(assessment)).collect()]
}

/// The player's games, annotated.
pub(crate) fn pgn(found: &Assessed) -> String {
    found.details.reviews.iter().map(|review| moves::annotated(review, &method(&found.assessment))).collect()
}

#[cfg(test)]
mod tests {
    use super::{Checked, rarity};

    #[test]
    fn odds_are_rounded_and_stop_where_validation_does() {
        assert!(rarity(0.4, None).contains("typical"));
        assert!(rarity(2.0, None).contains("1 in 44 ordinary players scores this high"));
        assert!(rarity(-2.5, None).contains("1 in 160 ordinary players scores this low"));
        assert!([2.0, 7.0].iter().all(|&z| rarity(z, None).contains("has not been validated")));
        let checked = Some(&Checked { player_events: 500, above_2_5: 4, highest_z: 3.1 });
        let counted = [-3.5, -2.6, 2.4, 2.6, 3.5].map(|z| rarity(z, checked).contains("4 passed 2.5"));
        assert_eq!(counted, [false, false, false, true, true]);
        let beyond = rarity(7.0, checked);
        assert!(
            ["1 in 740", "extrapolated", "the 500 ordinary", "3.10"].iter().all(|part| beyond.contains(part))
        );
    }
}
