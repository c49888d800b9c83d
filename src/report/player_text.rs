//! One player's result, as the command line prints it.

use super::answers::Crowd;
use super::answers::{defence, player};
use super::assessment::{
    asides, exclusions, heading, level, limits, matches, method, overall, test_row, tests_note,
};
use super::evidence::{self, Section};
use super::text::{bullet, optional, paragraph, table};
use crate::assess::Assessment;
use crate::problem::Wording;
use crate::workflow::Assessed;

pub(crate) fn text(
    Assessed { assessment, sensitivity, rules, details }: &Assessed,
    wording: Wording,
) -> String {
    let mut parts = vec![paragraph(&heading(assessment)), paragraph(&matches(assessment))];
    let complaint = sensitivity.as_ref().and_then(|own| {
        Some(defence::of_complaint(own.complaint.as_ref()?, details.complaints.marked, &Crowd::default()))
    });
    let answers = [player::of_matches(assessment).map(str::to_owned), overall(assessment), complaint];
    parts.extend(answers.into_iter().flatten().chain(asides(assessment)).map(|text| paragraph(&text)));
    if !assessment.warnings.is_empty() {
        parts.push(assessment.warnings.iter().map(|warning| bullet(&wording(warning))).collect());
    }
    if assessment.turns > 0 {
        parts.push(tests(assessment));
        parts.extend(evidence::sections(assessment).iter().map(Section::text));
        parts.push(games(assessment));
        let changes =
            sensitivity.iter().flat_map(defence::changes).map(|(change, z)| vec![change, optional(z, 2)]);
        parts.extend(sensitivity.as_ref().map(|_| table(&["the same games", "z"], "lr", changes)));
    }
    parts.push(paragraph(&exclusions(assessment, rules)) + &paragraph(&method(assessment)));
    parts.extend(evidence::other_engine(assessment).map(|text| paragraph(&text)));
    parts.extend(assessment.z.map(|_| limits()));
    parts.join("\n")
}

fn tests(assessment: &Assessment) -> String {
    let rows = assessment.tests.all().map(|(test, result)| test_row(test, result));
    table(&["test", "found", "expected", &format!("{} range", level(assessment)), "z"], "lrrrr", rows)
        + &paragraph(&tests_note(assessment))
}

fn games(assessment: &Assessment) -> String {
    let several_events = assessment.by_game.iter().any(|game| game.event != assessment.by_game[0].event);
    let skip = usize::from(!several_events);
    let rows = assessment.by_game.iter().map(|game| {
        let (round, color) = (game.round.as_deref().unwrap_or("-"), game.color.pick("white", "black"));
        let words =
            [game.event.as_str(), round, color, &game.opponent].into_iter().skip(skip).map(str::to_owned);
        let figures = [game.expected, game.error, game.expected_error].map(|figure| optional(figure, 1));
        words.chain([game.turns, game.actual].map(|count| count.to_string())).chain(figures).collect()
    });
    table(
        &["event", "round", "colour", "opponent", "moves", "matches", "expected", "error", "expected"]
            [skip..],
        &"llllrrrrr"[skip..],
        rows,
    )
}
