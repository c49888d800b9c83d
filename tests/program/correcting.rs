//! Corrections by hand: each gives what the games would have, had they been written right.

mod checking;
mod holding;

use serde_json::{Value, json};

use crate::app::{App, between};
use crate::support::{DEFAULT_FIT, Desk, MOVES, SAMPLE, assert_has, changed_sample, game, wait_until};

fn corrected(desk: &Desk, input: &str, corrections: Value) -> Value {
    desk.write(
        "c.json",
        json!({ "format": "touchstone-corrections", "version": 1, "corrections": corrections }).to_string(),
    );
    desk.json(&["screen", input, "--fit", DEFAULT_FIT, "--corrections", "c.json"])
}

fn scores(screening: &Value) -> Vec<Value> {
    let all = Vec::from_iter(
        screening["players"]
            .as_array()
            .unwrap()
            .iter()
            .map(|one| json!([one["player"], one["games"], one["z"]])),
    );
    assert!(all.iter().any(|one| one[2].is_number()));
    all
}

/// Sets a tag of this player's in the games for which `is_meant` holds, by their index.
fn with_tag(player: &str, suffix: &str, value: &str, is_meant: impl Fn(usize) -> bool) -> String {
    changed_sample(|index, game| {
        let sides = Vec::from_iter(
            ["White", "Black"].into_iter().filter(|side| game["tags"][side] == player && is_meant(index)),
        );
        sides.into_iter().for_each(|side| game["tags"][format!("{side}{suffix}")] = json!(value));
    })
}

#[test]
fn each_kind_gives_the_result_of_games_that_were_right() {
    let desk = Desk::new();
    let (player, event) = (json!({ "name": "Simulated 2200" }), "Simulated games, seed 1");
    let plain = |games: String, flags: &[&str]| {
        desk.write("right.jsonl", games);
        scores(&desk.json(&[&["screen", "right.jsonl", "--fit", DEFAULT_FIT], flags].concat()))
    };
    let (sample, untouched) =
        (|| changed_sample(|_, _| ()), scores(&desk.json(&["screen", SAMPLE, "--fit", DEFAULT_FIT])));
    let date = json!({ "kind": "date", "date": "2025-04" });
    let cases = [
        (
            json!([{ "kind": "rating", "player": player, "rating": 2000 }]),
            plain(with_tag("Simulated 2200", "Elo", "2000", |_| true), &[]),
        ),
        (
            json!([date, { "kind": "born", "player": player, "year": 2012 }]),
            plain(with_tag("Simulated 2200", "BirthYear", "2012", |_| true), &["--set-date", "2025-04"]),
        ),
        (
            json!([{ "kind": "speed", "event": event, "read_as": "classical", "speed": "rapid" }]),
            plain(sample(), &["--speed", "rapid"]),
        ),
        (
            json!([
                { "kind": "pool", "event": event, "read_as": "classical", "pool": "lichess" },
                { "kind": "speed", "event": event, "read_as": "classical", "speed": "classical" }
            ]),
            plain(sample(), &["--pool", "lichess", "--speed", "classical"]),
        ),
    ];
    for (corrections, right) in cases {
        assert!(
            scores(&corrected(&desk, SAMPLE, corrections.clone())) == right && right != untouched,
            "{corrections}"
        );
    }

    desk.write("split.jsonl", with_tag("Simulated 2200", "", "Somebody", |index| index >= 6));
    let join = json!([{ "kind": "join", "player": { "name": "Somebody" }, "into": player }]);
    assert_eq!(scores(&corrected(&desk, "split.jsonl", join.clone())), untouched);
    let alone = desk.json(&[
        "assess",
        "split.jsonl",
        "--player",
        "Simulated 2200",
        "--fit",
        DEFAULT_FIT,
        "--corrections",
        "c.json",
    ]);
    assert!(untouched.contains(&json!(["Simulated 2200", 6, alone["z"]])));
    assert_has(
        &corrected(&desk, SAMPLE, join)["warnings"].to_string(),
        "matches none of these games, and is not applied",
    );

    desk.write(
        "two.jsonl",
        changed_sample(|index, game| game["tags"]["Event"] = json!(["North", "South"][index / 6])),
    );
    assert_eq!(
        scores(&corrected(&desk, "two.jsonl", json!([{ "kind": "one-event", "name": "Both" }]))),
        untouched
    );
    let north = scores(&corrected(
        &desk,
        "two.jsonl",
        json!([{ "kind": "leave-out-all", "event": "South", "read_as": "classical" }]),
    ));
    assert_eq!(north, plain(sample(), &["--round", "1-6"]));
}

#[test]
fn a_file_of_corrections_that_cannot_be_right_is_refused() {
    let desk = Desk::new();
    let file = |version: u32, correction: Value| {
        json!({ "format": "touchstone-corrections", "version": version, "corrections": [correction] })
            .to_string()
    };
    for (text, cause) in [
        (file(3, json!({ "kind": "new" })), "upgrade Touchstone"),
        (
            file(1, json!({ "kind": "rating", "player": { "name": "A" }, "rating": 24000 })),
            "in correction 1, a rating is",
        ),
        (file(1, json!({ "kind": "rate" })), "unknown variant `rate`"),
        ("name,rating".to_owned(), "it is no corrections file"),
    ] {
        desk.write("c.json", text);
        assert_has(&desk.stderr(&["games", SAMPLE, "--corrections", "c.json"], 1), cause);
    }
}

#[test]
fn a_split_and_a_game_left_out_outlast_a_roster_and_can_be_undone() {
    let desk = Desk::fake();
    let app = desk.serve(&[]);
    let event = App::event_of(&app.upload("", "a.jsonl", changed_sample(|_, _| ())));
    let (untouched, form) = (scores(&app.settled(&event)), format!("{event}/corrections"));
    let [player, other] = ["Simulated 2200", "Simulated 2600"].map(|name| app.player(&event, name));
    let page = app.page(&format!("{event}/check/{player}"));
    let games = between(&page, "name=\"game\" value=\"", '"');
    app.post(&form, &[("kind", "split"), ("game", games[0]), ("color", "white"), ("name", "A namesake")]);
    app.post(&form, &[("kind", "leave-out"), ("game", games[2])]);
    app.upload(&event["events/".len()..], "list.csv", "name,spellings\nRenamed,Simulated 2200");
    let counts = Vec::from_iter(scores(&app.settled(&event)).into_iter().map(|one| json!([one[0], one[1]])));
    assert!(
        counts.contains(&json!(["Renamed", 4])) && counts.contains(&json!(["A namesake", 1])),
        "{counts:?}"
    );

    let player = app.player(&event, "Renamed");
    for (fields, cause) in [
        (&[("kind", "join"), ("player", &*player), ("into", &other)], "cannot be one player"),
        (&[("kind", "facts"), ("player", &player), ("rating", "22OO")], "A rating is a whole number"),
        (&[("kind", "facts"), ("player", &player), ("year", "09")], "in full"),
        (&[("kind", "facts"), ("player", "gone"), ("year", "2009")], "no longer in the event"),
    ] {
        assert_has(app.attempt(&form, fields)["error"].as_str().unwrap(), cause);
    }
    for id in between(&app.page(&format!("{event}/check")), "id=\"undo-", '"') {
        app.post(&format!("{form}/{id}/undo"), &[]);
    }
    app.post(&format!("{event}/sources/2/remove"), &[]);
    assert_eq!(scores(&app.settled(&event)), untouched);
}

#[test]
fn a_row_of_the_start_list_under_a_longer_name_is_offered_and_never_guessed() {
    let desk = Desk::fake();
    let app = desk.serve(&[]);
    let relayed = "[UTCDate \"2023.02.11\"]\n[Site \"https://lichess.org/broadcast/a/b/c\"]";
    let games = game("Aaa, Bb", "Ccc, Dd", relayed, MOVES) + &game("Ccc, De", "Eee, F", relayed, "1. e4");
    let event = App::event_of(&app.upload("", "games.pgn", games));
    let list = "name;rating;born\nAaa Zzz, Bb Q;1900;2009\nCcc, D;2000;\nEee, F;2100;\nEee, F G;1500;";
    assert!(app.upload(&event["events/".len()..], "list.csv", list)["error"].is_null());
    let page = || app.page(&format!("{event}/check"));
    wait_until("the list is read", || page().contains("may have 1 player under another name"));
    assert_has(&page(), "the list has <strong>Aaa Zzz, Bb Q</strong>, rated 1900, born in 2009.");
    assert_has(&page(), "about 2023.02.11");
    assert!(!page().contains("<td>1900</td>"));

    let offer =
        page().split("under another name").nth(1).unwrap().split("</form>").next().unwrap().to_owned();
    let fields = between(&offer, "name=\"", '"').into_iter().zip(between(&offer, "value=\"", '"'));
    app.post(&format!("{event}/corrections"), &Vec::from_iter(fields));
    wait_until("the row is used", || page().contains("<td>1900</td><td>2009</td>"));
    assert!(!page().contains("under another name"));
}
