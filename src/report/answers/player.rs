//! The answer about one player.

use super::Crowd;
use crate::assess::attention::Attention;
use crate::assess::{Assessment, TestResult};
use crate::report::assessment::{observed, rarity};
use crate::report::text::Shown;
use crate::scoring::NOTABLE_Z;
use crate::stats::{normal::sidak_z, summary::span};

/// From here a score is set against its crowd.
const STRONG_Z: f64 = 2.0;
/// Tests whose z are so far apart are said to differ.
const DISAGREEMENT: f64 = 1.0;
const SCORE: &str = "This is the score: 0 is average for the rating, and higher is more like an engine.";

pub(super) fn joined(sentences: impl IntoIterator<Item = Option<String>>) -> String {
    Vec::from_iter(sentences.into_iter().flatten()).join(" ")
}

/// The one sentence that leads.
pub(in crate::report) fn headline(z: Option<f64>, attention: Attention, is_one_game: bool) -> String {
    let Some((z, shown)) = z.map(|z| (z, Shown(z))) else {
        let lack = if is_one_game {
            "One game is too little for a score, so here is a description."
        } else {
            "There is no score for these games."
        };
        return lack.to_owned();
    };
    match attention {
        Attention::Rare => format!(
            "The score is very high, at {shown:.2}, even as the highest of a whole field, and deserves a closer look."
        ),
        Attention::High if z > NOTABLE_Z => {
            format!(
                "The score is high, at {shown:.2}, and deserves a closer look, though chance gives such scores too."
            )
        }
        Attention::High => {
            format!("The score raised an alert in an earlier round, and has since come down to {shown:.2}.")
        }
        _ if z > STRONG_Z => format!(
            "The score of {shown:.2} is on the strong side for the rating, and within what ordinary players do."
        ),
        _ => format!("Nothing in these moves calls for a closer look: the score is {shown:.2}."),
    }
}

/// What the score is. If it is that of a deeper check, `first` is the result of the first analysis.
pub(in crate::report) fn score(
    found: &Assessment,
    first: Option<&Assessment>,
    crowd: &Crowd,
) -> Option<String> {
    let z = Shown(found.z?);
    let Some((first, first_z)) = first.and_then(|first| Some((first, first.z?))) else {
        return Some(format!("Overall z = {z:.2}. {SCORE}"));
    };
    let outcome = match [first, found].map(|own| Attention::of(own, crowd.size()).is_named()) {
        [true, true] => ", which bears out the first analysis",
        [true, false] => ", which does not bear out the first analysis",
        _ => "",
    };
    let place = String::from_iter(crowd.place(first_z).map(|place| format!(", {place}")));
    Some(format!(
        "The deeper check gives z = {z:.2}{outcome}. {SCORE} It looks at the same moves with longer searches, so it takes the \
         place of the first, and every other figure here is from it. The first analysis gave z = {:.2}{place}.",
        Shown(first_z)
    ))
}

/// How rare the score is: for one player or, if it is high enough to have picked them, in their crowd.
pub(in crate::report) fn how_rare(found: &Assessment, is_deeper: bool, crowd: &Crowd) -> Option<String> {
    let z = found.z?;
    let (place, alone) = (crowd.place(z).filter(|_| !is_deeper), rarity(z, found.checked.as_ref()));
    let place = place.map(|place| format!("It is {place}."));
    if z <= STRONG_Z {
        return Some(joined([place, Some(alone)]));
    }
    let unknown = "No whole field is known, so the player is taken to have been picked out of many.";
    let picked = crowd.size().filter(|_| is_deeper).map(|size| {
        format!(
            "The player was picked on these same moves, so the two z are not independent evidence. Allowing for the pick from among \
             {size} players, the adjusted z is {:.2}.",
            Shown(sidak_z(z, size))
        )
    });
    Some(joined([
        place,
        crowd.size().is_none().then(|| unknown.to_owned()),
        Some(crowd.by_chance(z)),
        picked,
        Some(
            found
                .checked
                .as_ref()
                .map_or("False alarms have not been counted for such games.".to_owned(), |own| {
                    observed(own).trim().to_owned()
                }),
        ),
    ]))
}

/// Why the count of engine matches and the score tell different stories, if they do.
pub(in crate::report) fn of_matches(found: &Assessment) -> Option<&'static str> {
    let (matches, is_high) = (&found.tests.move_match, found.z? > NOTABLE_Z);
    let [low, high] = matches.interval?.map(f64::round);
    found.tests.occasional.as_ref()?;
    match (is_high, matches.actual > high) {
        (false, true) => Some(
            "That is above the range, although the score is not above 2.5. The score weighs each move by how much likelier it is \
             from an engine than from a person, and many of these matches were moves that stronger people find too.",
        ),
        (true, false) => Some(
            "That is not above the range, although the score is high. The score weighs each move, and the good moves came where people \
             of this rating seldom find them.",
        ),
        (false, false) if matches.actual < low => Some(
            "That is below the range. The score weighs each move by how much likelier it is from an engine than from a person, so \
             it need not follow the count, and few matches call for nothing.",
        ),
        _ => None,
    }
}

/// How far the tests are apart, and why.
pub(in crate::report) fn of_tests(found: &Assessment) -> Option<String> {
    let (overall, tests) = (found.z?, &found.tests);
    let z = |test: &TestResult| test.z.unwrap_or(overall);
    let [least, most] = span(tests.all().map(|(_, test)| z(test)))?;
    let (range, matches, error) = (
        format!("their z run from {:.2} to {:.2}", Shown(least), Shown(most)),
        z(&tests.move_match),
        z(&tests.scaled_error),
    );
    let weighed = tests.occasional.as_ref().map_or(matches, z);
    let cause = if most - least < DISAGREEMENT {
        return Some(format!("The tests agree with each other: {range}."));
    } else if matches - error >= DISAGREEMENT {
        "The count of engine matches is stronger than the total error. A few large mistakes do that, since each adds much to the \
         error, and takes only one from the matches."
    } else if error - matches >= DISAGREEMENT {
        "The total error is stronger than the count of engine matches. Careful play does that, with sound moves that are not the \
         engine's first choice."
    } else if weighed - matches >= DISAGREEMENT {
        "Those that weigh each move are higher than the plain counts, since the good moves came where people of this rating seldom \
         find them."
    } else if matches - weighed >= DISAGREEMENT {
        "The plain counts are higher than those that weigh each move, since many of the good moves were ones that people of this \
         rating find too."
    } else {
        "Each looks at the moves in another way, so such a gap is common."
    };
    Some(format!("The tests differ: {range}. {cause}"))
}

/// What an arbiter does at this level.
pub(in crate::report) fn next_steps(attention: Attention, has_deeper: bool) -> Vec<&'static str> {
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
