//! A correction holds until it is undone, whatever is done before and after it.

use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;
use serde_json::{Value, json};

use crate::app::{App, between};
use crate::support::{Desk, MOVES, ONE_POOL, SAMPLE, assert_has, game, wait_until};

/// An event in the application, which has no engine.
struct Event<'a> {
    desk: &'a Desk,
    app: &'a App,
    path: String,
}

impl<'a> Event<'a> {
    fn new(desk: &'a Desk, app: &'a App, games: &str) -> Event<'a> {
        let event = Event { desk, app, path: App::event_of(&app.upload("", "games.pgn", games)) };
        wait_until("the games are read", || event.page().contains("What was read"));
        event
    }

    fn page(&self) -> String {
        self.app.page(&format!("{}/check", self.path))
    }

    fn add(&self, name: &str, content: &str) {
        assert!(self.app.upload(&self.path["events/".len()..], name, content)["error"].is_null());
    }

    fn correct(&self, fields: &[(&str, &str)]) {
        self.app.post(&format!("{}/corrections", self.path), fields);
        wait_until("the correction is read", || !self.page().contains("not been read with it yet"));
    }

    /// The id of the player who now has the first of these names that anyone has.
    fn player(&self, names: &[&str]) -> String {
        let page = self.page();
        self.app.player(&self.path, names.iter().find(|name| page.contains(&format!(">{name}</a>"))).unwrap())
    }

    fn first_game_of(&self, name: &str) -> String {
        let page = self.app.page(&format!("{}/check/{}", self.path, self.player(&[name])));
        between(&page, "name=\"game\" value=\"", '"')[0].to_owned()
    }

    fn undo(&self, index: usize) {
        let page = self.page();
        self.app.post(
            &format!("{}/corrections/{}/undo", self.path, between(&page, "id=\"undo-", '"')[index]),
            &[],
        );
    }

    /// What `games` finds in other games, with this event's corrections.
    fn applied_to(&self, games: &str) -> Value {
        self.desk.write("other.pgn", games);
        self.desk.json(&[
            "games",
            "other.pgn",
            "--corrections",
            &format!("data/{}/corrections.json", self.path),
        ])
    }
}

/// A rated game that begins differently in each round.
fn played(event: &str, round: usize, white: &str, black: &str) -> String {
    let pawns = [
        "5. a3 a6 6. h3 h6",
        "5. a4 a6 6. h3 h6",
        "5. a3 a5 6. h3 h6",
        "5. a3 a6 6. h4 h6",
        "5. a4 a5 6. h3 h6",
    ];
    let tags = format!(
        "[Event \"{event}\"]\n[Date \"2025.04.0{round}\"]\n[Round \"{round}\"]\n[WhiteElo \"2000\"]\n[BlackElo \"2000\"]"
    );
    game(white, black, &tags, &MOVES.replace(pawns[0], pawns[round - 1]).replace(" 20. Qxh7#", ""))
}

fn players(found: &Value) -> Vec<String> {
    let one = |one: &Value| format!("{} {} {}", one["name"].as_str().unwrap(), one["rating"], one["games"]);
    found["players"].as_array().unwrap().iter().map(one).collect()
}

#[test]
fn corrections_and_a_start_list_give_the_same_in_any_order() {
    let desk = Desk::new();
    let (app, mut random) = (desk.serve(&["--engine", "absent"]), ChaCha8Rng::seed_from_u64(29));
    let games = [
        played("North", 1, "Gruenholt, Joerg", "Arvik, Tove"),
        played("North", 2, "Gruenholt,J", "Belmar, Iago"),
        played("Side", 3, "Arvik, Tove", "Belmar, Iago").replace("[Round", "[TimeControl \"180+2\"]\n[Round"),
    ];
    for listed in ["Grünholt, Jörg", "Jörg Grünholt"] {
        let (full, short) = ([listed, "Gruenholt, Joerg"], ["Gruenholt,J", listed, "Gruenholt, Joerg"]);
        for _ in 0..8 {
            let (event, mut steps) = (Event::new(&desk, &app, &games.concat()), [0, 1, 2, 3, 4, 5]);
            steps.shuffle(&mut random);
            for step in steps {
                match step {
                    0 => {
                        event.add("list.csv", &format!("name;fide id\n{listed};77"));
                        wait_until("the list is read", || event.page().contains("<td>77</td>"));
                    }
                    1 => event.correct(&[
                        ("kind", "facts"),
                        ("player", &event.player(&short)),
                        ("rating", "2345"),
                    ]),
                    2 => event.correct(&[
                        ("kind", "facts"),
                        ("player", &event.player(&full)),
                        ("year", "2009"),
                    ]),
                    3 => event.correct(&[
                        ("kind", "join"),
                        ("player", &event.player(&short)),
                        ("into", &event.player(&full)),
                    ]),
                    4 => event.correct(&[("kind", "one-event"), ("name", "Side")]),
                    _ => event.correct(&[("kind", "leave-out-all"), ("event", "Side"), ("read_as", "blitz")]),
                }
            }
            let page = event.page();
            assert_has(&page, &format!(">{listed}</a></td><td>77</td><td>2345</td><td>2009</td><td>2</td>"));
            assert!(
                page.contains("2 games by 3 players") && !page.contains("Not applied"),
                "{steps:?}: {page}"
            );
        }
    }
}

#[test]
fn a_correction_of_an_events_games_outlasts_the_making_and_undoing_of_others() {
    let desk = Desk::new();
    let app = desk.serve(&["--engine", "absent"]);
    let games = played("North", 1, "A", "B") + &played("South", 2, "C", "D");
    let later = games.clone() + &played("South", 3, "D", "C");

    let event = Event::new(&desk, &app, &games);
    event.correct(&[("kind", "speed"), ("event", "South"), ("read_as", "classical"), ("speed", "rapid")]);
    event.correct(&[("kind", "leave-out-all"), ("event", "South"), ("read_as", "rapid")]);
    event.undo(0);
    event.correct(&[("kind", "one-event"), ("name", "South")]);
    let found = event.applied_to(&later);
    assert_eq!(
        (players(&found), &found["warnings"]),
        (vec!["A 2000 1".to_owned(), "B 2000 1".to_owned()], &json!([]))
    );

    let event = Event::new(&desk, &app, &games);
    event.correct(&[("kind", "one-event"), ("name", "Both")]);
    event.correct(&[("kind", "speed"), ("event", "Both"), ("read_as", "classical"), ("speed", "rapid")]);
    event.undo(0);
    let events = event.applied_to(&later)["events"].clone();
    let summary = |one: &Value| json!([one["name"], one["speed"], one["games"]]);
    assert_eq!(
        events.as_array().unwrap().iter().map(summary).collect::<Value>(),
        json!([["North", "rapid", 1], ["South", "rapid", 2]])
    );
}

#[test]
fn a_correction_follows_a_mended_game_but_passes_to_no_twin_or_substitute() {
    let desk = Desk::new();
    let app = desk.serve(&["--engine", "absent"]);
    let (first, second) =
        (played("Open", 1, "Arwik, Tove", "Belmar, Iago"), played("Open", 2, "Cole, Ann", "Dorn, Eli"));
    let begun = format!("{}1. d4 d5 *\n\n", &second[..second.find("1. d4").unwrap()]);
    let event = Event::new(&desk, &app, &(first.clone() + &begun));
    event.correct(&[("kind", "facts"), ("player", &event.player(&["Arwik, Tove"])), ("rating", "2345")]);
    event.correct(&[("kind", "leave-out"), ("game", &event.first_game_of("Cole, Ann"))]);
    let mended = first.replace("Arwik", "Arvik")
        + &second.replace("Cole, Ann", "Cole, Anna").replace("04.02", "04.03");
    let found = event.applied_to(&mended);
    assert_eq!(
        (players(&found).join("; "), &found["warnings"]),
        ("Arvik, Tove 2345 1; Belmar, Iago 2000 1".to_owned(), &json!([]))
    );
    let found = event.applied_to(&(first.replace("Arwik, Tove", "Wexcombe, Hal") + &second));
    assert_eq!(players(&found), ["Belmar, Iago 2000 1", "Wexcombe, Hal 2000 1"]);
    assert_has(&found["warnings"].to_string(), "not applied: Arwik, Tove is rated 2345");

    event.add("games.pgn", &mended);
    wait_until("the mended copy is read", || {
        event.page().contains(">Arvik, Tove</a></td><td>-</td><td>2345</td>")
    });
    assert!(event.page().contains("1 game by 2 players") && !event.page().contains("Not applied"));

    let misplaced = first.replace("[Round \"1", "[Round \"4").replace("04.01", "04.04");
    let event = Event::new(&desk, &app, &(misplaced.clone() + &first));
    event.correct(&[("kind", "leave-out"), ("game", &event.first_game_of("Arwik, Tove"))]);
    for games in [misplaced + &first, first] {
        assert_eq!(event.applied_to(&games)["events"][0]["rounds"], json!([1]));
    }
}

#[test]
fn corrections_of_version_1_hold_through_a_list_a_join_and_one_event() {
    let desk = Desk::new();
    desk.write(
        "g.pgn",
        played("North", 1, "Gruenholt, Joerg", "Arvik, Tove")
            + &played("North", 2, "Joe", "Arvik, Tove")
            + &played("South", 3, "C", "D"),
    );
    let corrections = json!([
        { "kind": "leave-out-all", "event": "South", "read_as": "classical" },
        { "kind": "rating", "player": { "name": "Joe" }, "rating": 2345 },
        { "kind": "join", "player": { "name": "Joe" }, "into": { "name": "Gruenholt, Joerg" } },
        { "kind": "one-event", "name": "South" },
    ]);
    desk.write(
        "c.json",
        json!({ "format": "touchstone-corrections", "version": 1, "corrections": corrections }).to_string(),
    );
    desk.write("r.csv", "name;born\nJörg Grünholt;2001");
    let found = desk.json(&["games", "g.pgn", "--corrections", "c.json", "--roster", "r.csv"]);
    assert_eq!(
        (players(&found).join("; "), &found["warnings"]),
        ("Arvik, Tove 2000 2; Jörg Grünholt 2345 2".to_owned(), &json!([]))
    );
}

#[test]
fn a_dossier_lists_only_the_corrections_that_apply() {
    let desk = Desk::new();
    let rating =
        |name: &str, rating: u16| json!({ "kind": "rating", "player": { "name": name }, "rating": rating });
    let corrections =
        [rating("Nobody", 1900), rating("simulated 2200", 2100), rating("Simulated 2200", 2250)];
    desk.write(
        "c.json",
        json!({ "format": "touchstone-corrections", "version": 2, "corrections": corrections }).to_string(),
    );
    let flags =
        ["--player", "Simulated 2200", "--fit", ONE_POOL[1], "--corrections", "c.json", "--report", "r.html"];
    let found = desk.json(&[&["assess", SAMPLE], &flags[..]].concat());
    assert_eq!(found["rating_sources"], json!([{ "source": "correction", "rating": 2250, "games": 6 }]));
    let dossier = desk.read("r.html");
    assert_has(&dossier, "Simulated 2200 is rated 2250.");
    assert_eq!(
        dossier.matches("Nobody is rated").count(),
        dossier.matches("is not applied: Nobody is rated").count()
    );
    assert!(!dossier.contains("is rated 2100"));
}
