//! What a dossier says, and that its own commands give all of it again.

use serde_json::{Value, json};

use crate::app::{App, between};
use crate::seasons::added;
use crate::serving::started;
use crate::support::{
    Desk, EXAMPLE, HOSTILE, analysis_lines, as_json_lines, assert_has, dated_sample, number, sample_lines,
};

/// A dossier from its first heading to where it says how it was made, a line for each element.
fn content(dossier: &str) -> Vec<String> {
    let dossier = dossier.replace("&#x2f;", "/").replace("&#x27;", "'");
    let content =
        dossier.split("<h1>").nth(1).unwrap().split("How to get these numbers again").next().unwrap();
    content.split('<').map(str::to_owned).collect()
}

/// The arguments of the dossier's first command, which gives its figures again, or its second, which confirms them.
fn command(dossier: &str, index: usize) -> Vec<String> {
    let line = between(dossier, "<pre>touchstone ", '\n')[index];
    shlex::split(
        &line
            .replace("&quot;", "\"")
            .replace("sf17.1-screen", "fit.json")
            .replace("sf17.1-full", "full.json"),
    )
    .unwrap()
}

/// Runs the dossier's command where there is no engine and no cache, but only these files, and compares every figure.
/// It gives what the command prints.
#[track_caller]
pub fn assert_repeated(dossier: &str, files: &[(&str, Vec<u8>)]) -> Value {
    let desk = Desk::fake_with_fits().with("TOUCHSTONE_ENGINE", "absent");
    files.iter().for_each(|(name, content)| desk.write(name, content));
    let found = desk.json(&Vec::from_iter(command(dossier, 0).iter().map(String::as_str)));
    let (again, own) = (content(&desk.read("dossier.html")), content(dossier));
    assert_eq!(again.iter().zip(&own).find(|(again, own)| again != own), None);
    assert_eq!(again.len(), own.len());
    found
}

/// The text of an export's descriptions and notes.
pub fn notes_in(export: Vec<u8>) -> String {
    let mut archive = zip::ZipArchive::new(std::io::Cursor::new(export)).unwrap();
    let members = 0..archive.len();
    let text = |index| {
        let member = archive.by_index(index).unwrap();
        member.name().unwrap().ends_with(".json").then(|| std::io::read_to_string(member).unwrap())
    };
    members.filter_map(text).collect()
}

#[track_caller]
pub fn repeated(app: &App, event: &str, player: &str) -> (String, Value) {
    let dossier = app.page(&format!("{event}/players/{player}/dossier.html"));
    let found = assert_repeated(
        &dossier,
        &[("export.zip", app.bytes(&format!("{event}/players/{player}/export.zip")))],
    );
    (dossier, found)
}

#[test]
fn each_dossiers_command_gives_every_figure_again_from_the_export_with_no_engine() {
    let desk = Desk::fake_with_fits();
    let app = desk.serve(&[]);
    let unrated = dated_sample().replace("Elo \"1800\"", "Elo \"\"").replace("Simulated 1800", "-Un'rated");
    let event = App::event_of(&app.upload("", "games.pgn", unrated));
    app.post(&format!("{event}/start"), &[]);
    app.post(&format!("{event}/rename"), &[("name", "Our open")]);
    app.settled(&event);
    let players = ["-Un'rated", "Assisted 2000", "Simulated 2200", "Simulated 2600"]
        .map(|name| app.player(&event, name));
    app.post(
        &format!("{event}/corrections"),
        &[("kind", "facts"), ("player", &players[3]), ("rating", "2500")],
    );
    app.post(&format!("{event}/players/{}/deeper", players[2]), &[]);
    app.settled(&event);
    let game = between(&app.page(&format!("{event}/players/{}", players[2])), "/games/", '"')[1].to_owned();
    app.post(&format!("{event}/players/{}/case", players[2]), &[(&game, "on"), ("opinion", HOSTILE)]);
    app.post(&format!("{event}/idle-work/stop"), &[]);
    app.settled(&event);
    let has_opinion =
        |path: &str| notes_in(app.bytes(&format!("{event}/{path}export.zip"))).contains("onerror");
    assert_eq!(
        ["".to_owned(), format!("players/{}/", players[3])].map(|path| has_opinion(&path)),
        [true, false]
    );
    let dossiers = players.map(|player| repeated(&app, &event, &player).0);
    for part in [
        "The deeper check gives",
        "The complaint is about 1 game",
        "5 games, with z",
        "after results had been shown",
        "&lt;img",
    ] {
        assert_has(&dossiers[2], part);
    }
    assert!(
        !dossiers[2].contains("<img")
            && !dossiers[3].contains("&lt;img")
            && !dossiers[3].contains("The complaint")
    );
    assert_has(&dossiers[0], "Our open");
}

#[test]
fn a_deeper_check_that_is_due_shows_in_the_dossier_and_in_its_repetition() {
    let desk = Desk::new();
    let app = desk.serve(&["--engine", "absent"]);
    app.post("example", &[]);
    app.settled("events/example");
    let (dossier, _) = repeated(&app, "events/example", &app.player("events/example", "Assisted 2150"));
    assert_has(&dossier, "deeper check had not ended");
}

#[test]
fn another_engines_z_is_given_where_another_event_has_its_values() {
    let (desk, mut lines) = (Desk::new(), analysis_lines(EXAMPLE));
    let app = desk.serve(&["--engine", "absent"]);
    let event = added(&app, as_json_lines(&lines));
    lines[0]["engine"] = sample_lines()[0]["engine"].take();
    let other = added(&app, as_json_lines(&lines));
    let z = number(&app.settled(&other)["players"][0]["z"]);
    let dossier = app.page(&format!("{event}/players/{}/dossier.html", app.player(&event, "Assisted 2150")));
    assert_has(&dossier, &format!("by Stockfish 15.1 under the plan screen</td><td>{z:.2}<"));
    let export = |event: &str| app.bytes(&format!("{event}/export.zip"));
    assert_repeated(&dossier, &[("export.zip", export(&event)), ("other.zip", export(&other))]);
}

#[test]
fn the_log_keeps_each_correction_even_if_undone_and_whether_results_had_been_shown() {
    let desk = Desk::fake_with_fits();
    let app = desk.serve(&[]);
    let event = started(&app);
    app.await_status(&event, crate::serving::PATIENCE, |status| status["is_settled"] == true);
    let player = app.player(&event, "Simulated 2200");
    let rate = |rating| {
        app.post(
            &format!("{event}/corrections"),
            &[("kind", "facts"), ("player", &player), ("rating", rating)],
        )
    };
    rate("2210");
    app.page(&format!("{event}/field"));
    rate("1900");
    app.upload(&event["events/".len()..], "list.csv", "name,rating\nSimulated 2600,2550");
    let log =
        serde_json::from_str::<Value>(&desk.read(&format!("data/{event}/corrections.json"))).unwrap()["log"]
            .take();
    let log =
        Vec::from_iter(log.as_array().unwrap().iter().map(|own| json!([own["text"], own["after_results"]])));
    let expected = json!([
        ["Simulated 2200 is rated 2210", false],
        ["Undone: Simulated 2200 is rated 2210", true],
        ["Simulated 2200 is rated 1900", true],
        ["The list of players list.csv is added", true]
    ]);
    assert_eq!(json!(log), expected);
    app.settled(&event);
    assert_has(
        &repeated(&app, &event, &player).0,
        "3 corrections of the games or ratings came after results had been shown",
    );
}

#[test]
fn a_sample_is_searched_afresh_and_other_values_are_found_out() {
    let desk = Desk::fake_with_fits();
    let app = desk.serve(&[]);
    let event = started(&app);
    app.settled(&event);
    let dossier = app.page(&format!("{event}/players/{}/dossier.html", app.player(&event, "Simulated 2200")));
    desk.write("export.zip", app.bytes(&format!("{event}/export.zip")));
    drop(app);
    let (confirm, before) = (command(&dossier, 1), desk.read("commands").matches("go depth").count());
    assert_has(
        &desk.text(&Vec::from_iter(confirm.iter().map(String::as_str))),
        "All have the stored values.",
    );
    assert!(desk.read("commands").matches("go depth").count() >= before + 100, "the cache is not asked");

    desk.json(&["analyze", "export.zip", "-o", "values.jsonl"]);
    let mut lines = desk.json_lines("values.jsonl");
    let turns = lines[1..].iter_mut().flat_map(|game| game["turns"].as_array_mut().unwrap());
    turns.for_each(|turn| turn["wide"].as_array_mut().unwrap().reverse());
    desk.write("forged.jsonl", as_json_lines(&lines));
    assert_has(&desk.stderr(&["confirm", "forged.jsonl"], 1), "the stored values are not this engine's");
}

#[test]
fn one_players_games_make_no_field_of_their_opponents() {
    let (desk, mut lines) = (Desk::new(), analysis_lines(EXAMPLE));
    lines.retain(|line| {
        line["tags"].is_null() || ["White", "Black"].iter().any(|tag| line["tags"][tag] == "Assisted 2150")
    });
    for (game, index) in lines[1..5].iter_mut().zip(0..) {
        let other = if game["tags"]["White"] == "Assisted 2150" { "Black" } else { "White" };
        (game["tags"][other], game["tags"]["Round"]) =
            (json!("Simulated often"), json!((10 + index).to_string()));
    }
    desk.write("own.jsonl", as_json_lines(&lines));
    let found = desk.json(&["screen", "own.jsonl", "--dossier", "Assisted 2150", "--report", "dossier.html"]);
    assert!(found["players"][1]["z"].is_number() && number(&found["players"][0]["z"]) > 2.5);
    let dossier = desk.read("dossier.html");
    assert!(dossier.contains("clean events of 200 players") && !dossier.contains("scores in the field"));
}

#[test]
fn the_games_that_nobody_complained_of_are_tested_apart() {
    let desk = Desk::new();
    let assess = ["assess", EXAMPLE, "--player", "Assisted 2150", "--report", "dossier.html"];
    let whole = desk.json(&assess);
    let found = desk.json(&[&assess[..], &["--complained", "2,3"]].concat());
    let complaint = &found["scrutiny"]["complaint"];
    assert_eq!(
        (&found["z"], &complaint["games"], &complaint["other_games"]),
        (&whole["z"], &json!(2), &json!(5))
    );
    assert!(complaint["other_z"].is_number() && complaint["other_z"] != whole["z"]);
    assert!(number(&complaint["other_scrutiny"]["z_plus_100"]) < number(&complaint["other_z"]));
    let without = format!("complained of, the score is {:.2}.", number(&complaint["other_z"]));
    assert_has(&desk.read("dossier.html"), &without);
    assert_has(&desk.stderr(&[&assess[..], &["--complained", "20"]].concat(), 2), "no game in the rounds");
}
