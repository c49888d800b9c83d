//! What a release stored under its plans `full`, `double` and `full-12`: three games of one player, valued by the fake
//! engine with a jump at move 14. `real-full` is from Stockfish 15.1.

use std::time::Duration;

use serde_json::{Value, json};

use super::with_files;
use crate::app::App;
use crate::support::{Desk, assert_has, assert_near, json_lines, wait_until};

const PLAYER: [&str; 2] = ["--player", "Simulated 2200"];
const NO_ENGINE: [&str; 2] = ["--engine", "absent"];

fn desk() -> Desk {
    with_files(Desk::fake_with_fits().with("FAKE_FAULT", "jump 14"), "former-plans")
}

fn games(desk: &Desk, file: &str) -> Vec<Value> {
    let text = zstd::decode_all(std::fs::File::open(desk.path(file)).unwrap()).unwrap();
    json_lines(&String::from_utf8(text).unwrap()).split_off(1)
}

fn turns(games: &[Value]) -> Vec<Value> {
    games.iter().flat_map(|game| game["turns"].as_array().unwrap().clone()).collect()
}

fn having(turns: &[Value], search: &str) -> usize {
    turns.iter().filter(|turn| !turn[search].is_null()).count()
}

#[test]
fn files_and_shards_are_written_again_with_all_their_values() {
    let desk = desk();
    for file in ["full.jsonl.zst", "double.jsonl.zst"] {
        let found = desk.json(&[&["analyze", file, "-o", "again.jsonl.zst"], &NO_ENGINE[..]].concat());
        assert_eq!(found["plan"], "full-14");
        assert_eq!(turns(&games(&desk, "again.jsonl.zst")), turns(&games(&desk, file)));
    }
    desk.json(&["merge", "shard-2.jsonl.zst", "shard-1.jsonl.zst", "-o", "merged.jsonl.zst"]);
    let (mut shards, second) = (games(&desk, "shard-1.jsonl.zst"), games(&desk, "shard-2.jsonl.zst"));
    shards.splice(1..1, second);
    assert_eq!(turns(&games(&desk, "merged.jsonl.zst")), turns(&shards));
}

#[test]
fn full_adds_only_rechecks_and_candidates_and_gives_the_values_of_a_new_analysis() {
    let desk = desk();
    let analysed = |input: &str, cache: &str| {
        let call = ["analyze", input, "--plan", "full", "--cache", cache, "-o", "new.jsonl.zst"];
        (desk.json(&[&call[..], &PLAYER].concat())["searched"].take(), turns(&games(&desk, "new.jsonl.zst")))
    };
    let (_, fresh) = analysed("games.pgn", "fresh");
    for (file, cache) in [("full.jsonl.zst", "first"), ("double.jsonl.zst", "second")] {
        let (before, (searched, mut after)) = (turns(&games(&desk, file)), analysed(file, cache));
        // A false jump had made the release skip the long line.
        let long_lines = having(&after, "long") - having(&before, "long");
        assert!((1..=having(&after, "recheck")).contains(&long_lines));
        assert_eq!(searched, having(&after, "recheck") + long_lines + having(&after, "candidates"));
        assert_eq!(having(&after, "mirrored"), having(&before, "mirrored"));
        after.iter_mut().for_each(|turn| drop(turn.as_object_mut().unwrap().remove("mirrored")));
        assert_eq!(after, fresh);
    }
}

#[test]
fn without_an_engine_they_are_read_under_screen_and_the_user_is_told() {
    let desk = desk();
    let assess = ["assess", "real-full.jsonl.zst", "--player", "Assisted 2000", "--engine", "absent"];
    let asked = desk.json(&[&assess[..], &["--plan", "screen"]].concat());
    let screened = desk.json(&["screen", "real-full.jsonl.zst", "--engine", "absent"]);
    let assessed = desk.json(&assess);
    for (found, player) in [(&assessed, &assessed), (&screened, &screened["players"][0])] {
        assert!(asked["z"].is_number() && player["z"] == asked["z"] && player["fit"] == "sf15.1-screen");
        let told = &found["warnings"].to_string();
        assert_has(told, "`full-14` (the former `full` or `double`)");
        assert_has(told, "give --plan full");
    }
}

#[test]
fn a_users_own_fit_serves_its_values_and_brings_its_plan() {
    let desk = desk();
    let assess = |input: &str, more: &[&str]| {
        desk.json(&[&["assess", input, "--fit", "fit-full.json"], &PLAYER[..], more].concat())
    };
    let stored = assess("full.jsonl.zst", &NO_ENGINE);
    assert!(stored["z"].is_number() && stored["judge"]["plan"]["name"] == "full-14");
    assert_eq!(assess("double.jsonl.zst", &NO_ENGINE)["z"], stored["z"]);
    let fresh = assess("games.pgn", &["--plan", "full"]);
    assert!(fresh["z"].is_number() && !desk.read("commands").contains("searchmoves"));
    assert_near(&fresh["z"], stored["z"].as_f64().unwrap(), 0.5);
}

#[test]
fn an_events_deeper_check_waits_calmly_for_an_engine_and_is_then_topped_up() {
    let (desk, event) = (desk(), "events/kept");
    let export = std::fs::read(desk.path("export.zip")).unwrap();
    zip::ZipArchive::new(std::io::Cursor::new(&export))
        .unwrap()
        .extract(desk.path("data/events/kept"))
        .unwrap();
    let files = ["analysis", "deeper"].map(|name| format!("data/{event}/{name}.jsonl.zst"));
    let before = turns(&games(&desk, &files[1]));

    let app = desk.serve(&NO_ENGINE);
    let found = app.settled(event);
    assert!(found["players"][0]["z"].is_number() && found["follow_up"].is_null());
    app.await_status(event, Duration::from_secs(60), |status| status["phase"] == "done");
    let page = app.page(&format!("{event}/players/{}", app.player(event, PLAYER[1])));
    assert_has(&page, "The deeper check needs the engine that analysed this event");
    let imported = App::event_of(&app.upload("", "export.zip", &export));
    assert_eq!(app.settled(&imported)["players"], found["players"]);
    drop(app);
    assert_eq!(turns(&games(&desk, &files[1])), before);

    let app = desk.serve(&[]);
    assert_eq!(app.settled(event)["follow_up"]["players"][0]["player"], json!(PLAYER[1]));
    wait_until("the rechecks are stored", || having(&turns(&games(&desk, &files[0])), "recheck") > 0);
    let after = turns(&games(&desk, &files[1]));
    assert!(having(&after, "candidates") > 40 && having(&after, "mirrored") == having(&before, "mirrored"));
    let searches = |command: &str| desk.read("commands").matches(command).count();
    assert!(searches("go depth 6") == 0 && searches("go depth 14") <= having(&after, "recheck"));
}
