//! A season, on the command line and in the application.

use std::ops::RangeInclusive;

use serde_json::{Value, json};

use crate::app::{App, between};
use crate::dossiers::{assert_repeated, notes_in};
use crate::support::{
    Desk, EXAMPLE, HOSTILE, analysis_lines, as_json_lines, assert_has, assert_near, dated_sample, json_lines,
    number, wait_until,
};

pub const ASSISTED: &str = "Assisted 2150";

/// These rounds of the example as an event of their own. A player rated below `unlisted_from` has that for a FIDE id.
pub fn part(name: &str, month: u8, rounds: RangeInclusive<u8>, unlisted_from: u16) -> String {
    let mut lines = analysis_lines(EXAMPLE);
    lines.retain(|line| {
        line["tags"]["Round"].as_str().is_none_or(|round| rounds.contains(&round.parse().unwrap()))
    });
    for game in &mut lines[1..] {
        game["occasion"] = json!({});
        let tags = &mut game["tags"];
        (tags["Event"], tags["Date"]) = (json!(name), json!(format!("2025.{month:02}.01")));
        for color in ["White", "Black"] {
            let rating: u16 = tags[format!("{color}Elo")].as_str().unwrap().parse().unwrap();
            if rating < unlisted_from {
                tags[format!("{color}FideId")] = json!(format!("900{rating}"));
            }
        }
    }
    lines[0].as_object_mut().unwrap().remove("games");
    as_json_lines(&lines)
}

pub fn spring() -> String {
    part("Spring open", 4, 1..=4, 2400)
}

pub fn autumn() -> String {
    part("Autumn open", 10, 5..=7, 2400)
}

fn named<'a>(found: &'a Value, name: &str) -> Vec<&'a Value> {
    found["players"].as_array().unwrap().iter().filter(|own| own["player"] == name).collect()
}

/// Adds an event that needs no engine, and gives its path.
pub fn added(app: &App, games: String) -> String {
    let event = App::event_of(&app.upload("", "games.jsonl", games));
    app.settled(&event);
    event
}

fn register(app: &App) -> Value {
    wait_until("the season is gathered", || !app.page("season").contains("still being gathered"));
    app.json("season/season.json")
}

#[test]
fn each_event_of_a_collection_is_screened_by_itself_and_the_z_over_all_is_that_of_all_the_games() {
    let desk = Desk::new();
    desk.write("year/spring.jsonl", spring());
    desk.write("year/autumn.jsonl", autumn());
    let found = desk.json(&["season", "year"]);
    let own = named(&found, ASSISTED)[0];
    for (event, file) in ["year/spring.jsonl", "year/autumn.jsonl"].iter().enumerate() {
        assert_near(
            &own["by_event"][event]["z"],
            number(&named(&desk.json(&["screen", file]), ASSISTED)[0]["z"]),
            1e-6,
        );
    }
    assert_near(&own["z"], number(&desk.json(&["assess", "year", "--player", ASSISTED])["z"]), 0.02);
    assert!(
        own["games"] == 7
            && own["latest"]["event"] == "Autumn open"
            && number(&own["adjusted_z"]) < number(&own["z"])
    );
    assert_eq!(named(&found, "Simulated 2410").len(), 2);
    let joined =
        desk.json(&["season", "year", "--same-player", "Simulated 2410", "--watch", "Simulated 2410"]);
    assert!(
        matches!(named(&joined, "Simulated 2410")[..], [only] if only["games"] == 7 && only["watched"] == true)
    );
    assert_has(&desk.text(&["season", "year"]), "one deserves a closer look: Assisted 2150");
    assert_has(&desk.stderr(&["season", "year", "--watch", "Simulated 2410"], 1), "could be several players");
    assert_has(&desk.stderr(&["season", "year", "--report", "x.png"], 2), "is no name for a report");
}

/// The same games, each changed.
fn changed(games: &str, change: impl Fn(&mut Value)) -> String {
    let mut lines = json_lines(games);
    lines[1..].iter_mut().for_each(change);
    as_json_lines(&lines)
}

#[test]
fn a_copy_that_is_cut_short_or_rated_otherwise_counts_once_in_either_order() {
    let desk = Desk::new();
    let app = desk.serve(&["--engine", "absent"]);
    let cut_short = changed(&spring(), |game| {
        let plies = game["moves"].as_array_mut().map(|moves| (moves.pop(), moves.len()).1).unwrap();
        game["turns"].as_array_mut().unwrap().retain(|turn| number(&turn["ply"]) < plies as f64);
        (game["tags"]["Date"], game["tags"]["Result"]) = (json!("????.??.??"), json!("*"));
    });
    for (name, games) in
        [("whole", spring()), ("cut", cut_short), ("other", spring().replace("Elo\":\"2150", "Elo\":\"2400"))]
    {
        desk.write(&format!("{name}.zip"), app.bytes(&format!("{}/export.zip", added(&app, games))));
    }
    let season = |inputs: &[&str]| desk.json(&[&["season"], inputs].concat());
    let z = |inputs: &[&str]| number(&named(&season(inputs), ASSISTED)[0]["z"]);
    assert_eq!(z(&["cut.zip", "whole.zip"]), z(&["whole.zip"]));
    assert_eq!([z(&["whole.zip", "other.zip"]), z(&["other.zip", "whole.zip"])], [z(&["other.zip"]); 2]);
    assert_has(
        &season(&["whole.zip", "other.zip"])["warnings"].to_string(),
        "is there twice, with other ratings",
    );
}

#[test]
fn editions_are_two_events_and_one_tournament_under_two_names_is_warned_of() {
    let desk = Desk::new();
    desk.write("editions/a.jsonl", part("Open", 1, 1..=4, 2400));
    desk.write("editions/b.jsonl", part("Open", 12, 5..=7, 2400));
    let found = desk.json(&["season", "editions", "--dossier", ASSISTED, "--report", "dossier.html"]);
    let own = named(&found, ASSISTED)[0];
    assert!(own["by_event"][1]["event"] == "Open (2025-12-01)" && !found.to_string().contains("split-event"));
    assert_has(&desk.read("dossier.html"), &format!("Overall z = {:.2}", number(&own["z"])));

    desk.write("split/a.jsonl", spring());
    desk.write(
        "split/b.jsonl",
        part("12th Spring festival", 4, 5..=7, 2400).replace("2025.04.01", "2025.04.05"),
    );
    assert_has(&desk.json(&["season", "split"])["warnings"].to_string(), "would fit one");
    let opponents = ["season", "split", "--same-player", "Assisted 2150=Simulated 2010"];
    assert_has(&desk.stderr(&opponents, 1), "both played in");
}

#[test]
fn an_import_replaces_no_opinion_and_brings_no_simulated_players_into_a_real_season() {
    let desk = Desk::new();
    let app = desk.serve(&["--engine", "absent"]);
    app.post("example", &[]);
    app.settled("events/example");
    let of_example = app.bytes("season/season.zip");
    app.post("events/example/delete", &[]);
    // Two names of one stored event, which the user joins.
    let renamed = part("Autumn open", 10, 5..=7, 0).replace(ASSISTED, "Other name");
    let both = spring() + renamed.split_once('\n').unwrap().1;
    added(&app, both);
    let player = format!("season/players/{}", named(&register(&app), ASSISTED)[0]["id"].as_str().unwrap());
    app.post(&format!("{player}/join"), &[("who", "Other name")]);
    app.post(&format!("{player}/case"), &[("opinion", "First thoughts.")]);
    let (earlier, found) = (app.bytes("season/season.zip"), register(&app));
    app.post(&format!("{player}/case"), &[("opinion", "Second thoughts.")]);
    for export in [of_example, earlier] {
        assert!(app.upload("", "season.zip", export)["error"].is_null());
    }
    assert_eq!(register(&app), found);
    let dossier = app.page(&format!("{player}/dossier.html"));
    assert!(dossier.contains("Second thoughts.") && dossier.contains("from 7 games"));
}

#[test]
fn a_season_searches_no_position_that_a_screening_has() {
    let desk = Desk::fake_with_fits();
    desk.write("games.pgn", dated_sample());
    let screened = desk.json(&["screen", "games.pgn", "--fit", "fit.json"]);
    let searches = || desk.read("commands").matches("go depth 1").count();
    let (before, season) = (searches(), desk.json(&["season", "games.pgn", "--fit", "fit.json"]));
    assert_near(&season["players"][0]["z"], number(&screened["players"][0]["z"]), 1e-6);
    assert!(before > 500 && searches() < before + 10, "only the engine is recognised");
}

#[test]
fn the_applications_register_follows_its_events_and_outlasts_a_restart_and_an_export() {
    let desk = Desk::new();
    let app = desk.serve(&["--engine", "absent"]);
    assert_has(&app.page("season"), "It fills up as you");
    app.post("example", &[]);
    let first = added(&app, spring());
    let id = named(&register(&app), ASSISTED)[0]["id"].as_str().unwrap().to_owned();
    app.post(&format!("season/players/{id}/watch"), &[]);
    app.post("season/read", &[]);
    assert!(!app.page("season").contains("New since"));

    let second = added(&app, autumn());
    let page = app.page("season");
    ["1 event with new games: Autumn open.", "whom you watch, has a score of", "Your watch list"]
        .iter()
        .for_each(|part| assert_has(&page, part));
    assert_has(
        &app.page(&format!("{second}/players/{}", app.player(&second, ASSISTED))),
        "in the latest event, Autumn open",
    );
    let apart = named(&register(&app), "Simulated 2410")
        .iter()
        .map(|own| own["id"].as_str().unwrap().to_owned())
        .collect::<Vec<_>>();
    assert_has(
        app.attempt(&format!("season/players/{id}/join"), &[("who", &apart[0])])["error"].as_str().unwrap(),
        "Both played in",
    );
    app.post(&format!("season/players/{}/join", apart[0]), &[("who", "Simulated 2410")]);
    app.post(&format!("season/players/{id}/case"), &[("opinion", "My own words.")]);
    let found = register(&app);
    assert!(named(&found, "Simulated 2410").len() == 1 && named(&found, ASSISTED)[0]["watched"] == true);

    let (dossier, export) =
        (app.page(&format!("season/players/{id}/dossier.html")), app.bytes("season/season.zip"));
    let z = number(&named(&found, ASSISTED)[0]["z"]);
    ["Spring open; Autumn open", "My own words.", &format!("Overall z = {z:.2}")]
        .iter()
        .for_each(|part| assert_has(&dossier, part));
    assert_eq!(assert_repeated(&dossier, &[("season.zip", export.clone())]), found);
    assert_repeated(&dossier, &[("season.zip", app.bytes(&format!("season/players/{id}/season.zip")))]);
    let other = named(&found, "Simulated 2410")[0]["id"].as_str().unwrap();
    let notes = [export.clone(), app.bytes(&format!("season/players/{other}/season.zip"))].map(notes_in);
    assert_eq!(
        notes.map(|text| [text.contains("My own words."), text.contains("\"watched\": []")]),
        [[true, false], [false, true]]
    );

    drop(app);
    for _ in ["scored afresh", "from the kept scores"] {
        let app = desk.serve(&["--engine", "absent"]);
        assert_eq!(register(&app), found);
        assert_repeated(
            &app.page(&format!("season/players/{id}/dossier.html")),
            &[("season.zip", export.clone())],
        );
    }
    let other = Desk::new();
    let elsewhere = other.serve(&["--engine", "absent"]);
    for _ in ["once", "and again"] {
        assert!(elsewhere.upload("", "season.zip", &export)["to"].as_str().unwrap().ends_with("/season"));
        assert_eq!(register(&elsewhere), found);
    }

    let app = desk.serve(&["--engine", "absent"]);
    let player = app.player(&first, ASSISTED);
    app.post(&format!("{first}/corrections"), &[("kind", "facts"), ("player", &player), ("rating", "2400")]);
    app.settled(&first);
    drop(app);
    let app = desk.serve(&["--engine", "absent"]);
    assert!(
        number(&named(&register(&app), ASSISTED)[0]["z"]) < z - 0.1,
        "kept scores are not used after a correction"
    );
    app.post(&format!("{first}/delete"), &[]);
    let left = register(&app);
    assert!(left["events"].as_array().unwrap().len() == 1 && named(&left, ASSISTED)[0]["games"] == 3);
}

#[test]
fn names_stay_text_on_the_seasons_pages_and_a_damaged_season_spares_the_events() {
    let desk = Desk::new();
    let (app, hostile) = (desk.serve(&["--engine", "absent"]), json!(HOSTILE).to_string());
    let event =
        added(&app, spring().replace("\"Assisted 2150\"", &hostile).replace("\"Spring open\"", &hostile));
    let player = format!("season/players/{}", between(&app.page("season"), "/season/players/", '"')[0]);
    for page in
        ["season", "season/report.html", &player, &format!("{player}/dossier")].map(|page| app.page(page))
    {
        assert!(page.contains("&lt;img") && !page.contains("<img") && !page.contains("<script>alert"));
    }
    assert!(!app.page("season/season.csv").contains("\"=cmd"));
    desk.write("data/events/season.json", r#"{"format":"touchstone-season","version":2}"#);
    assert_has(app.attempt("season/read", &[])["error"].as_str().unwrap(), "upgrade Touchstone");
    assert_has(
        &app.page(&format!("{event}/players/{}", app.player(&event, "Simulated 2410"))),
        "Game by game",
    );
    assert_has(&desk.read("data/events/season.json"), "\"version\":2");
}
