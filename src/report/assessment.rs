//! An assessment in words that need no statistics. It describes; it never judges.

use statrs::distribution::{ContinuousCDF, Normal};

use super::text::{bullet, count, optional, paragraph, percent, table};
use crate::analysis::Rules;
use crate::assess::Assessment;
use crate::model::scores::Test;

/// Some hundreds of players can confirm odds up to about here, and no further.
const VALIDATED_Z: f64 = 3.0;

pub(crate) fn text(assessment: &Assessment, rules: &Rules) -> String {
    let rating = assessment.rating.map_or_else(|| "no rating".to_owned(), |rating| format!("rated {rating}"));
    let mut parts = vec![
        format!(
            "{}, {rating}: {}, {} that count\n",
            assessment.player,
            count(assessment.games, "game"),
            count(assessment.turns, "move")
        ),
        paragraph(&matches(assessment)),
    ];
    parts.extend(assessment.z.map(|z| paragraph(&overall(z))));
    if !assessment.warnings.is_empty() {
        parts.push(assessment.warnings.iter().map(|warning| bullet(&warning.to_string())).collect());
    }
    if assessment.turns > 0 {
        parts.extend([tests(assessment), games(assessment)]);
    }
    parts.push(paragraph(&exclusions(assessment, rules)) + &paragraph(&method(assessment)));
    parts.extend(assessment.z.map(|_| limits()));
    parts.join("\n")
}

fn matches(assessment: &Assessment) -> String {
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

fn level(assessment: &Assessment) -> String {
    format!("{}%", (assessment.confidence * 1e4).round() / 100.0)
}

fn overall(z: f64) -> String {
    let (side, tail) = (if z < 0.0 { "low" } else { "high" }, |z: f64| Normal::standard().sf(z.abs()));
    let one_in = |z: f64| {
        let odds = tail(z).recip();
        let unit = 10f64.powf((odds.log10().floor() - 1.0).max(0.0));
        (odds / unit).round() * unit
    };
    let rarity = if z.abs() < 1.0 {
        "That is typical: two in three ordinary players score between -1 and 1.".to_owned()
    } else if z.abs() <= VALIDATED_Z {
        format!(
            "About 1 in {:.0} ordinary players scores this {side} in a set of games like this.",
            one_in(z)
        )
    } else {
        format!(
            "Fewer than about 1 in {:.0} ordinary players score this {side}. Longer odds would be extrapolated: the fit has not been \
             checked on enough players to confirm them.",
            one_in(VALIDATED_Z)
        )
    };
    format!(
        "Overall z = {z:.2}, where 0 is average for the rating and higher is closer to the engine. {rarity}"
    )
}

fn tests(assessment: &Assessment) -> String {
    let rows = assessment.tests.all().map(|(test, result)| {
        let decimals = usize::from(!matches!(test, Test::MoveMatch | Test::EqualValue));
        let range = result
            .interval
            .map_or_else(|| "-".to_owned(), |[low, high]| format!("{low:.decimals$} to {high:.decimals$}"));
        vec![
            test.label().to_owned(),
            format!("{:.decimals$}", result.actual),
            optional(result.expected, 1),
            range,
            optional(result.z, 2),
        ]
    });
    table(&["test", "found", "expected", &format!("{} range", level(assessment)), "z"], "lrrrr", rows)
        + &paragraph(
            "Less error is stronger play. Credit for depth rewards good moves that look worse at first; it is not part of the overall z.",
        )
}

fn games(assessment: &Assessment) -> String {
    let several_events = assessment.by_game.iter().any(|game| game.event != assessment.by_game[0].event);
    let skip = usize::from(!several_events);
    let rows = assessment.by_game.iter().map(|game| {
        let (round, color) = (game.round.as_deref().unwrap_or("-"), game.color.pick("white", "black"));
        let words =
            [game.event.as_str(), round, color, &game.opponent].into_iter().skip(skip).map(str::to_owned);
        words.chain([game.turns.to_string(), game.actual.to_string(), optional(game.expected, 1)]).collect()
    });
    table(
        &["event", "round", "colour", "opponent", "moves", "matches", "expected"][skip..],
        &"llllrrr"[skip..],
        rows,
    )
}

fn exclusions(assessment: &Assessment, rules: &Rules) -> String {
    let excluded = assessment.excluded;
    let reasons = [
        (excluded.opening, format!("before move {}", rules.first_move)),
        (excluded.late, format!("after move {}", rules.last_move.unwrap_or_default())),
        (excluded.forced, "forced".to_owned()),
        (excluded.repeated, "in repeated positions".to_owned()),
        (
            excluded.decided,
            format!("with one side more than {} pawns ahead", f64::from(rules.max_advantage) / 100.0),
        ),
        (excluded.unanalysed, "not analysed".to_owned()),
    ];
    let listed: Vec<String> = reasons
        .iter()
        .filter(|(turns, _)| *turns > 0)
        .map(|(turns, reason)| format!("{turns} {reason}"))
        .collect();
    format!("Moves not counted: {}.", if listed.is_empty() { "none".to_owned() } else { listed.join(", ") })
}

fn method(assessment: &Assessment) -> String {
    let basis = match (&assessment.fit, &assessment.model) {
        (Some(fit), Some(model)) => format!(" Fit: {fit} ({model})."),
        (None, Some(model)) => format!(" Model: {model}."),
        _ => String::new(),
    };
    format!("Engine: {}.{basis}", assessment.judge)
}

fn limits() -> String {
    let limits = [
        "This is not a verdict, and how rare a score is does not give the chance that anyone cheated. Preparation, good form or an \
         outdated rating also raise z, and a low z does not prove honest play.",
        "In a field of 200 ordinary players, someone passes z = 2.5 in about seven events out of ten. Games picked because they looked \
         odd score high for that reason alone, so assess the player's other games too.",
        "Touchstone is not approved by FIDE, and its z is not the one that FIDE's thresholds refer to.",
    ];
    format!("How to read this:\n{}", limits.map(bullet).concat())
}

#[cfg(test)]
mod tests {
    use super::overall;

    #[test]
    fn odds_are_rounded_and_stop_where_validation_does() {
        assert!(overall(0.4).contains("typical"));
        assert!(overall(2.0).contains("1 in 44 ordinary players scores this high"));
        assert!(overall(-2.5).contains("1 in 160 ordinary players scores this low"));
        assert!(overall(7.0).contains("1 in 740") && overall(7.0).contains("extrapolated"));
    }
}
