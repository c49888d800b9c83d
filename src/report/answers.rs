//! The answers that an arbiter needs first, in words: who to look at, how often chance does as much, and what to do next.

use super::text::count;
use crate::assess::attention::{Attention, LARGE_FIELD, VALIDATED_Z, chance_of_naming};
use crate::assess::{Assessment, Peers, Sensitivity, TestResult};
use crate::scoring::{LEAST_TURNS, NOTABLE_Z};
use crate::stats::normal::chance_of_any;

const MOST_NAMES: usize = 5;
/// Tests whose z are further apart than this are said to disagree.
const DISAGREEMENT: f64 = 2.0;

/// A chance as a count of events: `about 3 in 10`.
pub(super) fn how_often(chance: f64) -> String {
    match chance {
        0.95.. => "nearly all".to_owned(),
        0.095.. => format!("about {:.0} in 10", 10.0 * chance),
        0.0095.. => format!("about {:.0} in 100", 100.0 * chance),
        0.001.. => format!("about {:.0} in 1,000", 1000.0 * chance),
        _ => "fewer than 1 in 1,000".to_owned(),
    }
}

fn names(players: &[&Assessment]) -> String {
    let mut names = Vec::from_iter(players.iter().take(MOST_NAMES).map(|player| player.player.clone()));
    names.extend((players.len() > MOST_NAMES).then(|| format!("{} more", players.len() - MOST_NAMES)));
    let last = names.pop().unwrap_or_default();
    // Names have commas of their own.
    if names.is_empty() { last } else { format!("{} and {last}", names.join("; ")) }
}

pub(super) fn named(field: Peers<'_>) -> Vec<&Assessment> {
    field.assessments().filter(|player| Attention::of(player, field.size()).is_named()).collect()
}

/// Who deserves a closer look in these fields, and then how often chance does that.
pub(super) fn of_fields(fields: &[Peers<'_>]) -> [String; 2] {
    let named = Vec::from_iter(fields.iter().copied().flat_map(named));
    let field = fields.iter().map(|field| field.section.field).sum();
    if field == 0 {
        let advice = format!(
            "A score takes {LEAST_TURNS} moves that count, which is two or three games, and a rating. Each player's games can be looked at all the same."
        );
        return ["Nobody has a score yet.".to_owned(), advice];
    }
    let among = match fields.len() {
        1 => count(field, "player"),
        sections => format!("{} in {sections} sections", count(field, "player")),
    };
    let who = match named.len() {
        0 => format!("Among {among}, nobody calls for a closer look."),
        1 => format!("Among {among}, one deserves a closer look: {}.", names(&named)),
        several => format!("Among {among}, {several} deserve a closer look: {}.", names(&named)),
    };
    let chance = format!(
        "Chance alone names about 1 in 100 ordinary players at any one time, and so names someone in {} clean events of this size.",
        how_often(chance_of_naming(field))
    );
    [who, chance]
}

/// The latest round that anyone has played.
pub(super) fn last_round(field: Peers<'_>) -> Option<u32> {
    field.assessments().filter_map(|player| Some(player.by_round.last()?.round)).max()
}

/// How far this round moved the player's z, if they played in it.
pub(super) fn change(player: &Assessment, round: Option<u32>) -> Option<f64> {
    let [.., before, last] = &player.by_round[..] else { return None };
    Some(last.z? - before.z?).filter(|_| Some(last.round) == round)
}

/// Whether the player was named before this round, and whether they are now.
pub(super) fn naming(player: &Assessment, round: Option<u32>) -> [bool; 2] {
    let (rounds, has_played) =
        (player.by_round.len(), player.by_round.last().is_some_and(|last| Some(last.round) == round));
    [rounds - usize::from(has_played), rounds].map(|rounds| player.was_named_after(rounds))
}

fn is_playing(player: &Assessment) -> bool {
    player.by_game.iter().any(|game| game.result == "*")
}

/// Says that a paper about these players is provisional, if any of them may still be playing.
pub(super) fn provisional<'a>(mut players: impl Iterator<Item = &'a Assessment>) -> Option<&'static str> {
    players.any(is_playing).then_some(
        "Provisional: some games had no result when this was made. If they were still being played, figures and places may change.",
    )
}

/// What the latest round has changed.
pub(super) fn of_last_round(field: Peers<'_>) -> Option<String> {
    let round = last_round(field).filter(|&round| round > 1 && field.section.field > 0)?;
    let told = [([false, true], "newly named"), ([true, false], "no longer named")].map(|(wanted, what)| {
        let players =
            Vec::from_iter(field.assessments().filter(|player| naming(player, Some(round)) == wanted));
        (!players.is_empty())
            .then(|| format!("{} {} {what}.", names(&players), if players.len() == 1 { "is" } else { "are" }))
    });
    let is_in_play = field.assessments().any(is_playing);
    Some(match Vec::from_iter(told.into_iter().flatten()).join(" ") {
        nothing if nothing.is_empty() && is_in_play => {
            format!("So far, round {round} has not changed who is named.")
        }
        nothing if nothing.is_empty() => format!("Round {round} has not changed who is named."),
        changes => format!("With round {round}: {changes}"),
    })
}

pub(super) fn headline(found: &Assessment, attention: Attention) -> &'static str {
    match attention {
        Attention::NoZ if found.games == 1 && found.turns > 0 => {
            "One game is too little for a score, so here is a description."
        }
        Attention::NoZ => "There is no score for these games.",
        Attention::Ordinary if found.z.is_some_and(|z| z > 2.0) => {
            "These moves are on the strong side for the rating, and within what ordinary players do."
        }
        Attention::Ordinary => "Nothing in these moves calls for a closer look.",
        Attention::High if found.z.is_some_and(|z| z <= NOTABLE_Z) => {
            "The score was high in an earlier round, and has since come down."
        }
        Attention::High => {
            "The score is high. It deserves a closer look, though chance gives such scores too."
        }
        Attention::Rare => {
            "The score is very high, even as the highest of a whole field. It deserves a closer look."
        }
    }
}

fn ordinal(number: usize) -> String {
    let ending = if (11..=13).contains(&(number % 100)) { 0 } else { number % 10 };
    format!("{number}{}", ["th", "st", "nd", "rd"].get(ending).unwrap_or(&"th"))
}

/// How often the highest score of a clean field is as high as `z`.
pub(super) fn in_clean_fields(z: f64, field: Option<usize>) -> String {
    let size = field.unwrap_or(LARGE_FIELD);
    let events = field.map_or_else(
        || format!("clean events of {size} players"),
        |_| "clean events of this size".to_owned(),
    );
    let often = |z: f64| how_often(chance_of_any(z, size));
    if z <= VALIDATED_Z || often(z) == often(VALIDATED_Z) {
        return format!("Someone scores this high by chance in {} {events}.", often(z));
    }
    format!(
        "Someone passes {VALIDATED_Z} by chance in {} {events}. For a score this high, theory says {}, but that is an \
         estimate: too few real players have been checked to measure it.",
        often(VALIDATED_Z),
        often(z)
    )
}

/// The player's place in their field, and how often chance gives as much there.
pub(super) fn place(found: &Assessment, peers: Option<Peers<'_>>) -> Option<String> {
    let (z, field) = (found.z?, peers.and_then(Peers::size));
    let chance = (z > 2.0).then(|| in_clean_fields(z, field));
    let Some((peers, field)) = peers.zip(field) else {
        return chance
            .map(|chance| format!("If this player was picked out of many, allow for that. {chance}"));
    };
    let place = match peers.assessments().filter(|player| player.z > Some(z)).count() {
        0 => "highest".to_owned(),
        above => format!("{} highest", ordinal(above + 1)),
    };
    Some(
        format!("It is the {place} of the {field} scores in the field. {}", chance.unwrap_or_default())
            .trim_end()
            .to_owned(),
    )
}

/// Whether a wrong rating would explain a high z.
pub(super) fn of_strength(found: &Assessment, sensitivity: Option<&Sensitivity>) -> Option<&'static str> {
    Some(could_be_strength(found.z?, found.rating_free_z, sensitivity?.z_plus_200))
}

fn could_be_strength(z: f64, rating_free_z: Option<f64>, at_200: Option<f64>) -> &'static str {
    match (z > NOTABLE_Z, rating_free_z.is_some_and(|z| z > NOTABLE_Z)) {
        (true, true) => "Not by strength alone: the moves differ from those of stronger people too.",
        (false, true) => {
            "The score is not high, but the rating-free z is above 2.5. That happens by chance to about 1 in 160 \
             ordinary players."
        }
        (false, false) => "The score is not high, so there is nothing to explain.",
        (true, false) => match at_200 {
            Some(z) if z <= NOTABLE_Z => {
                "It could. Were the player 200 points stronger than rated, this score would not be named."
            }
            Some(_) => "It could, but only if the player is more than 200 points stronger than rated.",
            None => "It could: these games cannot tell that apart from other causes.",
        },
    }
}

/// Why the tests disagree, or that they do not.
pub(super) fn of_tests(found: &Assessment) -> Option<&'static str> {
    let (overall, tests) = (found.z?, &found.tests);
    let z = |test: &TestResult| test.z.unwrap_or(overall);
    let all = || tests.all().map(|(_, test)| z(test));
    let (matches, error) = (z(&tests.move_match), z(&tests.scaled_error));
    Some(if all().fold(f64::MIN, f64::max) - all().fold(f64::MAX, f64::min) < DISAGREEMENT {
        "The tests agree with each other."
    } else if matches - error >= DISAGREEMENT {
        "The tests differ: the count of engine matches is stronger than the total error. A few large mistakes do that, since \
         each adds much to the error, and takes only one from the matches."
    } else if error - matches >= DISAGREEMENT {
        "The tests differ: the total error is stronger than the count of engine matches. Careful play does that, with sound \
         moves that are not the engine's first choice."
    } else if overall > matches {
        "The tests differ: those that weigh each move are higher than the plain counts. The good moves came where people of \
         this rating seldom find them, and the overall z goes by that."
    } else {
        "The tests differ: the plain counts are higher than those that weigh each move. Many of the good moves were ones that \
         people of this rating find too, and the overall z gives those little weight."
    })
}

/// What an arbiter does at this level.
pub(super) fn next_steps(attention: Attention, has_deeper: bool) -> Vec<&'static str> {
    let check = "Check the rating, the year of birth and the speed of the games. An outdated rating is a common cause of a high score.";
    let deeper = Some("Run the deeper check, and then go by its score.").filter(|_| !has_deeper);
    let quiet = "Tell only the chief arbiter and the fair-play officer. Do not confront the player, and take no action on a score alone.";
    let steps = match attention {
        Attention::NoZ => vec![
            Some(
                "Read the notes above, which say what is missing. For a complaint about one game, add the player's other games.",
            ),
            Some(
                "A game picked because it looked odd will look odd here too. Handle a complaint by your event's rules, whatever this page shows.",
            ),
        ],
        Attention::Ordinary => vec![
            Some("Nothing, on the strength of these moves."),
            Some(
                "A low score does not prove honest play, so follow up any other evidence as you would have.",
            ),
        ],
        Attention::High => vec![
            Some(check),
            deeper,
            Some(
                "Watch the next rounds: by chance, a high score usually falls back. Apply the checks that your rules allow for any player.",
            ),
            Some(quiet),
        ],
        Attention::Rare => vec![
            Some(check),
            deeper,
            Some(
                "Observe the player during play, and write down what you see, with times. Apply the checks that your rules allow.",
            ),
            Some(
                "Send the dossier, with your observations, to the fair-play commission that is responsible for the event. It decides what follows.",
            ),
            Some(quiet),
        ],
    };
    steps.into_iter().flatten().collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_score_is_set_against_its_field_and_not_against_one_player() {
        assert_eq!(
            in_clean_fields(3.0, Some(80)),
            "Someone scores this high by chance in about 1 in 10 clean events of this size."
        );
        assert!(in_clean_fields(2.5, None).contains("about 7 in 10 clean events of 200 players"));
        let beyond = in_clean_fields(5.0, Some(80));
        assert!(
            ["about 1 in 10", "fewer than 1 in 1,000", "estimate"].iter().all(|part| beyond.contains(part)),
            "{beyond}"
        );
        assert_eq!([1, 2, 3, 11, 22, 113].map(ordinal), ["1st", "2nd", "3rd", "11th", "22nd", "113th"]);
    }

    #[test]
    fn strength_is_ruled_out_only_for_a_score_that_is_high() {
        let answer = |z, rating_free_z| could_be_strength(z, Some(rating_free_z), Some(z - 1.0));
        assert!(answer(3.0, 2.6).starts_with("Not by strength"));
        assert!(answer(3.0, 1.0).starts_with("It could."));
        assert!(answer(1.5, 2.6).starts_with("The score is not high, but the rating-free z"));
        assert!(answer(1.5, 1.0).ends_with("nothing to explain."));
    }
}
