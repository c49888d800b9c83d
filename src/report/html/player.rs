//! What a page shows of one player.

use minijinja::{Value, context, value::Serde};

use super::{game, inline::inline, remedy};
use crate::assess::attention::Attention;
use crate::assess::review::Review;
use crate::assess::{Assessment, GameResult, Peers, ScreenedPlayer, Screening, TestResult, TimeUse};
use crate::games::{correction::Who, span};
use crate::report::text::{Shown, count};
use crate::report::{answers, assessment, evidence, plot};
use crate::scoring::{NOTABLE_Z, definitions::Test};
use crate::stats::normal::critical_z;
use crate::workflow::Assessed;

const SCORE: &str = "This is the score: 0 is average for the rating, and higher is more like an engine.";
const PICKED: &str = "The player was picked on these same moves, so the two z are not independent evidence.";

/// What tells the player from others in an address.
pub(crate) fn id(found: &Assessment) -> String {
    Who { name: found.player.clone(), fide_id: found.fide_id }.id()
}

fn game_row(game: &GameResult) -> Value {
    let outcome = match (game.result, game.color.pick("1-0", "0-1")) {
        ("*", _) => "no result",
        ("1/2-1/2", _) => "drew",
        (result, win) if result == win => "won",
        _ => "lost",
    };
    context! { id => &game.id, outcome, ..Value::from(Serde(game)) }
}

/// What the deeper check gives, for a player who had this much `attention` before it.
fn deeper_answer(deeper: &ScreenedPlayer, attention: Attention, field: Option<usize>) -> String {
    let again = &deeper.assessment;
    let Some(z) = again.z else { return "The deeper check gives no z.".to_owned() };
    let outcome = match (attention.is_named(), Attention::of(again, field).is_named()) {
        (true, true) => ", which bears out the first analysis",
        (true, false) => ", which does not bear out the first analysis",
        (false, true) => ", which is high, although the first analysis was not",
        (false, false) => "",
    };
    let chance = (z > 2.0).then(|| answers::in_clean_fields(z, field));
    let allowance = field.zip(deeper.adjusted_z).map(|(field, adjusted)| {
        format!("Allowing for the pick from among {field} players, the adjusted z is {:.2}.", Shown(adjusted))
    });
    let sentences = [
        Some(format!("The deeper check gives z = {:.2}{outcome}. {SCORE} {PICKED}", Shown(z))),
        allowance,
        chance,
    ];
    Vec::from_iter(sentences.into_iter().flatten()).join(" ")
}

/// The player's points in words: `4.5 points from 6 games`.
fn points(games: &[GameResult]) -> String {
    let (open, ended): (Vec<_>, Vec<_>) = games.iter().partition(|game| game.result == "*");
    let halves = |game: &&GameResult| match game.result {
        "1/2-1/2" => 1,
        result => 2 * u32::from(result == game.color.pick("1-0", "0-1")),
    };
    let points = f64::from(ended.iter().map(halves).sum::<u32>()) / 2.0;
    let parts = [
        (!ended.is_empty()).then(|| {
            format!(
                "{points} point{} from {}",
                if points == 1.0 { "" } else { "s" },
                count(ended.len(), "game")
            )
        }),
        (!open.is_empty()).then(|| format!("{} without a result", count(open.len(), "game"))),
    ];
    Vec::from_iter(parts.into_iter().flatten()).join(", and ")
}

/// The player's result in the deeper check, if they have had it.
fn deeper_result<'a>(found: &Assessment, peers: Option<Peers<'a>>) -> Option<&'a ScreenedPlayer> {
    peers?.screening.followed_up(found)
}

/// The answer and the games: what an event's report has of every player.
pub(super) fn brief(found: &Assessment, peers: Option<Peers<'_>>) -> Value {
    let (size, mut games) = (peers.and_then(Peers::size), Vec::from_iter(&found.by_game));
    let attention = Attention::of(found, size);
    games.sort_by_key(|game| game.place);
    let again = deeper_result(found, peers);
    let decisive = again.map(|again| &again.assessment).filter(|again| again.z.is_some());
    let score = found.z.map(|z| {
        let rarity = answers::place(found, peers).unwrap_or_else(|| assessment::rarity(z, found.checked.as_ref()));
        let z = Shown(z);
        match decisive {
            Some(_) => format!("The first analysis gave z = {z:.2}. All other figures here are from that, since everyone has had it. {rarity}"),
            None => format!("Overall z = {z:.2}. {SCORE} {rarity}"),
        }
    });
    let deeper = again.map(|again| deeper_answer(again, attention, size));
    let answer = [deeper.clone(), score, Some(assessment::matches(found)), evidence::single_game(found)];
    let (shown, attention) = decisive.map_or((found, attention), |again| (again, Attention::of(again, size)));
    context! {
        id => id(found),
        name => &found.player,
        fide_id => found.fide_id,
        heading => assessment::heading(found),
        is_named => attention.is_named(),
        headline => answers::headline(shown, attention),
        deeper_answer => deeper,
        answer => Vec::from_iter(answer.into_iter().flatten()),
        warnings => Vec::from_iter(found.warnings.iter().map(remedy::view)),
        has_events => games.iter().any(|game| game.event != games[0].event),
        has_dates => games.iter().any(|game| game.date.is_some()),
        has_percentiles => games.iter().any(|game| game.percentile.is_some()),
        games => Vec::from_iter(games.into_iter().map(game_row)),
    }
}

/// What a test adds up, and its unit.
fn meaning(test: Test) -> (&'static str, &'static str) {
    match test {
        Test::MoveMatch => ("moves that were the engine's first choice", "moves"),
        Test::EqualValue => ("moves that the engine values as highly as its own", "moves"),
        Test::ScaledError => ("the value given away; less is stronger play", "error points"),
        Test::SwingCredit => ("good moves that look worse at first sight", "credit points"),
        Test::Critical => ("the same, with most weight on each game's hardest choices", "evidence points"),
        _ => ("each move, by how much likelier it is from an engine than from a person", "evidence points"),
    }
}

fn test_row(test: Test, result: &TestResult, confidence: f64) -> Value {
    // Where the result and the range fall on a strip that runs from z = −5 to 5, in per cent.
    let (place, (meaning, unit)) = (|z: f64| 50.0 + 10.0 * z.clamp(-4.9, 4.9), meaning(test));
    context! { cells => assessment::test_row(test, result), meaning, unit, mark => result.z.map(place), from => place(-critical_z(confidence)) }
}

fn time_use(found: &TimeUse) -> [String; 2] {
    let answer = match found.z {
        Some(z) if z > NOTABLE_Z => {
            "The player's thinking time follows the difficulty of the choice less than it does for nearly all others."
        }
        Some(_) => "Nothing stands out in the player's use of time.",
        None => "There is nothing to compare the player's use of time with.",
    };
    [answer.to_owned(), evidence::time_use(found)]
}

/// All that the player's own page and their dossier show.
pub(crate) fn view(detailed: &Assessed, field: Option<&Screening>) -> anyhow::Result<Value> {
    let Assessed { assessment: found, sensitivity, rules, reviews } = detailed;
    let peers = field.and_then(|field| field.field_of(found));
    let (sensitivity, size) = (sensitivity.as_ref(), peers.and_then(Peers::size));
    let deeper = deeper_result(found, peers).map(|again| &again.assessment);
    let scores = Vec::from_iter(peers.into_iter().flat_map(Peers::assessments).filter_map(|player| player.z));
    let strength = [
        evidence::rating_free(found),
        sensitivity.map(assessment::robustness),
        found.given_results.and_then(evidence::results),
    ];
    let has_course = found.by_round.iter().filter(|round| round.z.is_some()).count() > 1;
    Ok(context! {
        found => Serde(found),
        born => reviews.iter().find_map(|review| review.game.birth_year(review.color)),
        events => Vec::from_iter(indexmap::IndexSet::<String>::from_iter(reviews.iter().map(|review| review.game.event()).filter(|&event| event != "?").map(str::to_owned))),
        dates => span::when(reviews.iter().map(|review| &review.game)),
        rating_sources => Vec::from_iter(found.rating_sources.iter().map(ToString::to_string)),
        points => points(&found.by_game),
        field => peers.filter(|_| size.is_some()).map(|peers| context! { size, named => answers::named(peers).len(), chance => &answers::of_fields(&[peers])[1] }),
        place_plot => found.z.filter(|_| size.is_some()).map(|z| inline(plot::place(&scores, z))).transpose()?,
        rarity => found.z.filter(|_| size.is_some()).map(|z| assessment::rarity(z, found.checked.as_ref())),
        strength_answer => answers::of_strength(found, sensitivity),
        strength => Vec::from_iter(strength.into_iter().flatten().chain(assessment::asides(found))),
        course => Vec::from_iter(evidence::alerts(found).into_iter().chain(evidence::stretch(found))),
        course_plot => has_course.then(|| inline(plot::course(&found.by_round))).transpose()?,
        course_tables => Serde(evidence::course(found)),
        level => assessment::level(found),
        tests => Vec::from_iter(found.tests.all().map(|(test, result)| test_row(test, result, found.confidence))),
        tests_answer => answers::of_tests(found),
        other_engine => evidence::other_engine(found),
        visibility => sensitivity.map(assessment::visibility),
        figures => Serde(evidence::figures(found)),
        time_use => found.time_use.as_ref().map(time_use),
        has_clocks => reviews.iter().any(|review| !review.game.clocks.is_empty()),
        clock_faults => Vec::from_iter(reviews.iter().filter_map(|Review { game, .. }| Some(format!("In {}: {}", game.title(), game.clock_fault()?)))),
        surprises => Vec::from_iter(sensitivity.iter().flat_map(|found| &found.surprises).map(game::surprise)),
        exclusions => assessment::exclusions(found, rules),
        deeper => deeper.map(|again| context! { matches => assessment::matches(again), other_engine => evidence::other_engine(again), method => assessment::method(again) }),
        next_steps => answers::next_steps(Attention::of(deeper.unwrap_or(found), size), deeper.is_some()),
        ..brief(found, peers)
    })
}
