//! What a page shows of one player.

use indexmap::IndexSet;
use minijinja::{Value, context, value::Serde};

use super::{game, inline::inline, remedy};
use crate::assess::attention::Attention;
use crate::assess::{Assessment, GameResult, TestResult, TimeUse};
use crate::games::{Game, span};
use crate::report::answers::{Crowd, defence, player as answers};
use crate::report::text::count;
use crate::report::{assessment, evidence, plot};
use crate::scoring::{NOTABLE_Z, definitions::Test};
use crate::stats::normal::critical_z;
use crate::workflow::{Assessed, Details};

/// What tells the player from others in an address.
pub(crate) fn id(found: &Assessment) -> String {
    found.who().id()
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

fn asked<'a>(questions: impl IntoIterator<Item = (&'a str, Option<String>)>) -> Vec<Value> {
    questions
        .into_iter()
        .filter_map(|(question, answer)| Some(context! { question, answer => answer? }))
        .collect()
}

/// The questions that need no closer look at the games.
fn first_questions(
    found: &Assessment,
    first: Option<&Assessment>,
    crowd: &Crowd,
) -> [(&'static str, Option<String>); 4] {
    let why = String::from_iter(answers::of_matches(found).map(|why| format!(" {why}")));
    [
        ("What is the score?", answers::score(found, first, crowd)),
        ("How rare is it?", answers::how_rare(found, first.is_some(), crowd)),
        ("How many engine matches?", Some(assessment::matches(found).replace("Engine matches: ", "") + &why)),
        ("What does one game show?", evidence::single_game(found)),
    ]
}

/// The answer and the games: what an event's report has of every player. If `found` is a deeper check, `first` is the
/// result of the first analysis.
pub(super) fn brief(found: &Assessment, first: Option<&Assessment>, crowd: &Crowd) -> Value {
    let (attention, mut games) = (Attention::of(found, crowd.size()), Vec::from_iter(&found.by_game));
    games.sort_by_key(|game| game.place);
    context! {
        id => id(found),
        name => &found.player,
        fide_id => found.fide_id,
        heading => assessment::heading(found),
        is_named => attention.is_named(),
        headline => answers::headline(found.z, attention, found.games == 1 && found.turns > 0),
        picture => (),
        without_complaint => (),
        summary => asked(first_questions(found, first, crowd)),
        complained => Vec::<String>::new(),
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
pub(crate) fn view(detailed: &Assessed, crowd: &Crowd) -> anyhow::Result<Value> {
    let Assessed { assessment: found, sensitivity, rules, details } = detailed;
    let (Details { reviews, complaints, .. }, first, sensitivity) =
        (details, details.first.as_deref(), sensitivity.as_ref());
    let further = [
        ("Could it be mere strength?", sensitivity.and_then(|own| defence::of_strength(found, own))),
        ("How firm is it?", sensitivity.and_then(|own| defence::of_firmness(found, own))),
        (
            "What of the complaint?",
            sensitivity.and_then(|own| {
                Some(defence::of_complaint(own.complaint.as_ref()?, complaints.marked, crowd))
            }),
        ),
    ];
    let strength = [evidence::rating_free(found), found.given_results.and_then(evidence::results)];
    let has_range =
        found.listed_rating.is_some_and(|[low, high]| low < high) && found.rating_sources.len() == 1;
    let has_course = found.by_round.iter().filter(|round| round.z.is_some()).count() > 1;
    let games = || reviews.iter().map(|review| &review.game);
    let complaint = sensitivity.and_then(|own| own.complaint.as_ref());
    let of_others =
        complaint.and_then(|own| own.other_sensitivity.as_deref()).map(defence::changes).unwrap_or_default();
    let change = |(index, (change, z))| context! { change, z, other_z => of_others.get::<usize>(index).and_then(|(_, z)| *z) };
    let changes = sensitivity.into_iter().flat_map(defence::changes).enumerate().map(change);
    Ok(context! {
        found => Serde(found),
        born => reviews.iter().find_map(|review| review.game.birth_year(review.color)),
        events => Vec::from_iter(IndexSet::<String>::from_iter(games().map(Game::event).filter(|&event| event != "?").map(str::to_owned))),
        dates => span::when(games()),
        rating_sources => Vec::from_iter(found.rating_sources.iter().map(|own| format!("{}{own}", if has_range { "around " } else { "" }))),
        points => points(&found.by_game),
        picture => found.z.map(|z| inline(plot::place(&crowd.others, z))).transpose()?,
        crowd => crowd.size().map(|_| crowd.name()),
        summary => asked(first_questions(found, first, crowd).into_iter().chain(further)),
        complained => Vec::from_iter(games().filter(|game| complaints.has(game)).filter_map(|game| game.listings.first().cloned())),
        without_complaint => complaint.map(defence::without_complaint),
        other_z => complaint.and_then(|own| own.other_z),
        opinion => complaints.opinion.clone(),
        changes => Vec::from_iter(changes),
        has_other_engine => sensitivity.is_some_and(|own| own.other_engine.is_some()),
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
        has_clocks => games().any(|game| !game.clocks.is_empty()),
        clock_faults => Vec::from_iter(games().filter_map(|game| Some(format!("In {}: {}", game.title(), game.clock_fault()?)))),
        surprises => Vec::from_iter(sensitivity.iter().flat_map(|found| &found.surprises).map(|own| game::surprise(own, reviews))),
        exclusions => assessment::exclusions(found, rules),
        is_deeper => first.is_some(),
        method => assessment::method(found),
        next_steps => answers::next_steps(Attention::of(found, crowd.size()), first.is_some()),
        ..brief(found, first, crowd)
    })
}
