//! Respelling, reordering, re-relaying or retagging the same games never raises a z without a warning.

use std::sync::LazyLock;

use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

use crate::support::{Desk, number, sample_lines};

const NAME: &str = "D'Grünholt, Jörg";

/// The header, and the assisted player's games as one event of 2019. With a high z, a low rating
/// and that year, every way to count a game twice, split the event or lose the date raises z.
static CLEAN: LazyLock<(Value, Vec<Value>)> = LazyLock::new(|| {
    let mut lines = sample_lines();
    let header = json!({"format": lines[0]["format"], "version": 1, "engine": lines[0]["engine"], "plan": lines[0]["plan"]});
    lines.retain(|game| game["tags"].to_string().contains("Assisted 2000"));
    for (game, round) in lines.iter_mut().zip(1..) {
        let (own, other) =
            if game["tags"]["White"] == "Assisted 2000" { ("White", "Black") } else { ("Black", "White") };
        game["tags"] = json!({
            "Event": "Quay Open", "Round": format!("{round}.3"), "Date": format!("2019.05.2{round}"),
            own: NAME, format!("{own}Elo"): "1800", other: format!("Belmar, Iago{}", "x".repeat(3 * round)),
        });
    }
    (header, lines)
});

/// A tag with its new value, in which `#` stands for the round. `Own` and `Other` stand for the two
/// sides. The first so many must change nothing at all.
const HARMLESS: usize = 17;
const CHANGES: [(&str, &str); 38] = [
    ("Own", "D'Gruenholt, Joerg"),
    ("Own", "Jörg D'Grünholt"),
    ("Own", "FM D\\'Grunholt, Jorg"),
    ("Own", "D&#39;GRÜNHOLT,Jörg"),
    ("Event", "Quay Open - Round #"),
    ("Event", "QUAY OPEN"),
    ("Event", "Quay Open R#: A - B"),
    ("BroadcastName", "Quay Open | Rd #"),
    ("Round", "#"),
    ("Round", "0#-03"),
    ("Round", "Round #"),
    ("Date", "2#.05.2019"),
    ("Date", "2019-5-2#"),
    ("UTCTime", "1#:00:00"),
    ("Site", "https://lichess.org/broadcast/quay/round-#/a"),
    ("Site", "chess24.com"),
    ("TimeControl", "1h30 + 30s"),
    ("Own", "Jörg, D'Grünholt"),
    ("Own", "D'Grünholt J"),
    ("Own", "D'Grünhold, Jörg"),
    ("Other", "Ибрагим"),
    ("Other", "?"),
    ("OwnElo", "?"),
    ("OwnElo", "1500"),
    ("OwnElo", "1.800"),
    ("Event", "Round #: A - B"),
    ("Event", "Quay Open 2019"),
    ("Event", "Table # of the Quay Open"),
    ("Event", "?"),
    ("Event", "Quay Open, part #"),
    ("Round", "1"),
    ("BroadcastName", "Quay Festival"),
    ("Round", "?"),
    ("Round", "1#"),
    ("Date", "????.??.??"),
    ("Date", "2019.05.??"),
    ("Date", "0#/12/2019"),
    ("Date", "2#.05.19"),
];

#[derive(Clone, Debug)]
struct Edit {
    game: Index,
    changes: Vec<usize>,
    /// Whether the changed game is added beside the old one, and if so how many plies it lacks.
    relayed: Option<usize>,
}

/// Some edits, and which game then comes first.
fn edits(changes: usize) -> impl Strategy<Value = (Vec<Edit>, usize)> {
    let edit = (
        any::<Index>(),
        prop::collection::vec(0..changes, 1..4),
        prop::option::of(prop::sample::select(&[0, 0, 1, 12][..])),
    );
    (
        prop::collection::vec(
            edit.prop_map(|(game, changes, relayed)| Edit { game, changes, relayed }),
            1..5,
        ),
        0..6usize,
    )
}

fn assess((edits, first): &(Vec<Edit>, usize)) -> Value {
    let (header, clean) = &*CLEAN;
    let mut games = clean.clone();
    for edit in edits {
        let index = edit.game.index(clean.len());
        let (own, other) =
            if clean[index]["tags"]["White"] == NAME { ("White", "Black") } else { ("Black", "White") };
        let mut game = games[index].clone();
        for (tag, value) in edit.changes.iter().map(|&change| CHANGES[change]) {
            game["tags"][tag.replace("Own", own).replace("Other", other)] =
                json!(value.replace("&#", "&@").replace('#', &(index + 1).to_string()).replace('@', "#"));
        }
        let plies = game["moves"].as_array().unwrap().len() - edit.relayed.unwrap_or(0);
        game["moves"].as_array_mut().unwrap().truncate(plies);
        game["turns"].as_array_mut().unwrap().retain(|turn| number(&turn["ply"]) < plies as f64);
        match edit.relayed {
            Some(_) => games.push(game),
            None => games[index] = game,
        }
    }
    games.rotate_left(*first);
    let desk = Desk::new();
    desk.write(
        "a.jsonl",
        [header].into_iter().chain(&games).map(|line| format!("{line}\n")).collect::<String>(),
    );
    desk.json(&["assess", "a.jsonl", "--player", NAME])
}

fn codes(assessment: &Value) -> Vec<&Value> {
    assessment["warnings"].as_array().unwrap().iter().map(|warning| &warning["code"]).collect()
}

static BASELINE: LazyLock<Value> = LazyLock::new(|| assess(&(Vec::new(), 0)));

fn config(cases: u32) -> ProptestConfig {
    let cases = std::env::var("PROPTEST_CASES").map_or(cases, |cases| cases.parse().unwrap());
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(14),
        failure_persistence: None,
        max_shrink_iters: 60,
        ..ProptestConfig::default()
    }
}

proptest! {
    #![proptest_config(config(60))]

    #[test]
    fn no_edit_raises_z_without_a_warning(edits in edits(CHANGES.len())) {
        let found = assess(&edits);
        let is_raised = found["z"].as_f64().is_some_and(|z| z > number(&BASELINE["z"]) + 1e-9);
        prop_assert!(!is_raised || codes(&found).iter().any(|code| !codes(&BASELINE).contains(code)), "z = {}", found["z"]);
    }

    #[test]
    fn the_usual_edits_change_nothing(edits in edits(HARMLESS)) {
        let found = assess(&edits);
        prop_assert_eq!(codes(&found), codes(&BASELINE));
        prop_assert!((number(&found["z"]) - number(&BASELINE["z"])).abs() < 1e-9, "z = {}", found["z"]);
    }
}
