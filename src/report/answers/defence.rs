//! What a player's defence would ask: whether strength explains the score, how firm it is, and what the games show that
//! nobody complained of.

use super::{Crowd, player::joined};
use crate::assess::sensitivity::{LATER_FIRST_MOVE, TELLING_MOVES};
use crate::assess::{Assessment, Complaint, Sensitivity};
use crate::games::correction::Stamp;
use crate::rating::ModelRating;
use crate::report::evidence;
use crate::report::text::{Shown, count};
use crate::scoring::NOTABLE_Z;
use crate::stats::summary::span;
use crate::time;

/// A rating can well be too low by so much.
const PLAUSIBLE_LAG: f64 = 200.0;

/// Whether a wrong rating would explain a high z.
pub(in crate::report) fn of_strength(found: &Assessment, sensitivity: &Sensitivity) -> Option<String> {
    let is_free_high = found.rating_free_z.is_some_and(|z| z > NOTABLE_Z);
    if found.z? <= NOTABLE_Z {
        let answer = match is_free_high {
            true => {
                "The score is not above 2.5, but the rating-free z is. That happens by chance to about 1 in 160 ordinary players."
            }
            false if found.is_alerted() => {
                "The score of all the games is not above 2.5, so it needs no explanation."
            }
            false => "The score is not high, so there is nothing to explain.",
        };
        return Some(answer.to_owned());
    }
    let Some(points) = sensitivity.points_to_explain.map(|points| 10.0 * (points / 10.0).ceil()) else {
        return Some("No: the score would stay above 2.5 at any rating that a person has.".to_owned());
    };
    let needed = format!("would take about {points:.0} more rating points to bring the score down to 2.5");
    let intrinsic =
        found.intrinsic.map(|own| ModelRating(own.rating)).filter(|own| *own > own.among_people());
    let others = [
        found.rating_free_z.map(|z| format!(" The score that uses no rating is {:.2}.", Shown(z))),
        found
            .given_results
            .filter(|&own| evidence::results(own).is_some())
            .map(|own| format!(" Among players with results as good, it would be {:.2}.", Shown(own.z))),
    ];
    let answer = match intrinsic {
        _ if is_free_high => {
            format!(
                "Not by strength alone. It {needed}, and the moves differ from those of stronger people too."
            )
        }
        Some(ModelRating(own)) => {
            format!("It {needed}. The moves themselves suggest a rating of {own:.0}, which no person has.")
        }
        None if points <= PLAUSIBLE_LAG => format!("It could. It {needed}."),
        None => format!("Only if the rating is far too low. It {needed}."),
    };
    Some(answer + &String::from_iter(others.into_iter().flatten()))
}

/// Each change that a defence would try, with the z that it gives.
pub(in crate::report) fn changes(found: &Sensitivity) -> Vec<(String, Option<f64>)> {
    let without = |which: &str, game: &Option<String>| {
        format!(
            "without the {which} game{}",
            String::from_iter(game.as_ref().map(|title| format!(" ({title})")))
        )
    };
    let own = [
        (without("best", &found.best_game), found.z_without_best_game),
        (without("worst", &found.worst_game), found.z_without_worst_game),
        (format!("without the {TELLING_MOVES} most telling moves"), found.z_without_telling_moves),
        (format!("with the opening cut later, at move {LATER_FIRST_MOVE}"), found.z_from_move_16),
        ("at a rating 100 points higher".to_owned(), found.z_plus_100),
        ("at a rating 200 points higher".to_owned(), found.z_plus_200),
    ];
    let other = found
        .other_engine
        .iter()
        .map(|other| (format!("by {}", other.judge.replace('`', "")), Some(other.z)));
    own.into_iter().chain(other).collect()
}

/// As in `runs from 2.10 to 3.00`, and then whether a high `z` stays high.
fn under_changes(z: f64, sensitivity: &Sensitivity) -> Option<String> {
    let scores = Vec::from_iter(changes(sensitivity).into_iter().filter_map(|(_, z)| z));
    let [least, most] = span(scores.iter().copied())?.map(Shown);
    let above = match scores.iter().filter(|&&z| z > NOTABLE_Z).count() {
        _ if z <= NOTABLE_Z => String::new(),
        0 => ", and is never above 2.5".to_owned(),
        all if all == scores.len() => ", and stays above 2.5 under all".to_owned(),
        some => format!(", and stays above 2.5 under {some} of {}", scores.len()),
    };
    Some(format!("runs from {least:.2} to {most:.2}{above}."))
}

/// What those changes do to the score.
pub(in crate::report) fn of_firmness(found: &Assessment, sensitivity: &Sensitivity) -> Option<String> {
    let (range, gap) = (under_changes(found.z?, sensitivity)?, evidence::between_engines(found).1);
    let untried = sensitivity
        .other_engine
        .is_none()
        .then(|| format!(" No other engine was tried; that often moves a score by {gap:.1}, either way."));
    Some(format!(
        "Under the changes that a defence would try, the score {range}{}",
        untried.unwrap_or_default()
    ))
}

/// What stands under the headline, if some games were complained of.
pub(in crate::report) fn without_complaint(found: &Complaint) -> String {
    let games = if found.games == 1 { "game that was" } else { "games that were" };
    match found.other_z.map(Shown) {
        Some(z) => format!("Without the {games} complained of, the score is {z:.2}."),
        None => format!("That rests on the {games} complained of, and so may only repeat the complaint."),
    }
}

pub(in crate::report) fn of_complaint(found: &Complaint, marked: Option<Stamp>, crowd: &Crowd) -> String {
    let gives =
        |z: Option<f64>| z.map_or("too few moves for a score".to_owned(), |z| format!("z = {:.2}", Shown(z)));
    let own = format!(
        "The complaint is about {}, with {}. Games that are picked for looking odd score high for that reason alone.",
        count(found.games, "game"),
        gives(found.z)
    );
    let others = match found.other_z {
        _ if found.other_games == 0 => {
            "There is no other game, so nothing here is a fair test. Add the player's other games.".to_owned()
        }
        z => format!(
            "The fair test is the rest, which nobody picked: {}, with {}{}.",
            count(found.other_games, "game"),
            gives(z),
            z.map_or("", |z| if z > NOTABLE_Z { ", which is above 2.5" } else { ", which is not above 2.5" })
        ),
    };
    let chance = found.other_z.filter(|&z| z > NOTABLE_Z).map(|z| crowd.by_chance(z));
    let firmness =
        found.other_z.zip(found.other_sensitivity.as_deref()).and_then(|(z, own)| under_changes(z, own));
    let when = marked.map(|Stamp { at, after_results }| {
        let order = if after_results {
            "after results had been shown, so the scores may have guided the choice"
        } else {
            "before any result was shown"
        };
        format!("The games were marked on {}, {order}.", time::written(at))
    });
    let sentences = [
        Some(own),
        Some(others),
        chance,
        firmness.map(|range| format!("Under the same changes it {range}")),
        when,
    ];
    joined(sentences)
}
