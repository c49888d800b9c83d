//! Files that each format version has written go on opening, whole. Never change those in `tests/stored`.

mod former_plans;

use serde_json::{Value, json};

use crate::support::{
    Desk, SAMPLE, analysis_lines, as_json_lines, assert_has, assert_near, best_value, changed_sample, number,
};

fn stored(version: u32) -> Desk {
    with_files(Desk::new(), &version.to_string())
}

fn with_files(desk: Desk, folder: &str) -> Desk {
    for file in std::fs::read_dir(format!("{}/tests/stored/{folder}", env!("CARGO_MANIFEST_DIR")))
        .unwrap()
        .map(Result::unwrap)
    {
        std::fs::copy(file.path(), desk.path(file.file_name().to_str().unwrap())).unwrap();
    }
    desk
}

/// Writes the turns whose best value neither jumps nor falls by over a pawn, and returns the file's name. Every release
/// gives those the same spread.
fn steady(desk: &Desk, mut lines: Vec<Value>) -> &'static str {
    for game in &mut lines[1..] {
        game["turns"].as_array_mut().unwrap().retain(|turn| {
            let fall = |depth| Some(best_value(&turn["wide"], 5)? - best_value(&turn["deep"], depth)?);
            turn["recheck"].is_null() && (0..4).filter_map(fall).all(|fall| fall <= 100)
        });
    }
    desk.write("steady.jsonl", as_json_lines(&lines));
    "steady.jsonl"
}

#[test]
fn analysis_files_and_shards() {
    let desk = stored(1);
    desk.json(&["analyze", "analysis.jsonl", "-o", "again.jsonl"]);
    desk.json(&["merge", "shard-2.jsonl", "shard-1.jsonl", "-o", "merged.jsonl"]);
    for written in ["again.jsonl", "merged.jsonl"] {
        assert_eq!(desk.json_lines(written)[1..], desk.json_lines("analysis.jsonl")[1..]);
    }
}

#[test]
fn analysis_files_with_clocks_and_stated_occasions() {
    let desk = stored(1);
    desk.json(&["analyze", "analysis-with-clocks.jsonl", "-o", "again.jsonl"]);
    assert_eq!(desk.json_lines("again.jsonl")[1..], desk.json_lines("analysis-with-clocks.jsonl")[1..]);
    let event = &desk.json(&["games", "again.jsonl"])["events"][0];
    // Their clocks start from 25 minutes, which is classical on Lichess.
    assert_eq!(
        ["name", "speed", "pool", "with_clocks"].map(|key| &event[key]),
        [&json!("Cup"), &json!("classical"), &json!("lichess"), &json!(2)]
    );
}

#[test]
fn fits_and_models() {
    let desk = stored(1);
    for (fit, expected) in [("fit-basic.json", 1.20252), ("fit-traits.json", 1.11781)] {
        let found =
            desk.json(&["assess", "analysis.jsonl", "--player", "A", "--rating", "2100", "--fit", fit]);
        assert_near(&found["tests"]["move_match"]["expected"], expected, 1e-4);
    }
    let mixed = desk.json(&["fit", SAMPLE, "--round", "1-3", "--model", "model.toml"]);
    assert_has(&mixed["model"].to_string(), "\"depths\":[1,4,8,10]");
}

/// `expected.json` has what the program said of these files when it wrote them.
#[test]
fn a_fit_with_a_rating_map_its_model_and_its_table_of_sums() {
    let desk = stored(2);
    let expected: Value = serde_json::from_str(&desk.read("expected.json")).unwrap();
    let assess = |input| {
        desk.json(&[
            "assess",
            input,
            "--player",
            "Assisted 2000",
            "--fit",
            "fit.json.zst",
            "--engine",
            "absent",
        ])
    };
    assert_eq!(assess("analysis.jsonl.zst")["turns"], expected["assess"]["turns"]);
    let found = assess(steady(&desk, analysis_lines(desk.path("analysis.jsonl.zst").to_str().unwrap())));
    // The figures are those of d5c644e. The test has changed since, so its z are near them, and no longer the same.
    for (figure, released, tolerance) in
        [("z", -0.774, 0.3), ("classic_z", 2.827, 0.01), ("rating_free_z", -0.624, 0.6)]
    {
        assert_near(&found[figure], released, tolerance);
    }
    assert_near(&found["intrinsic"]["rating"], 2615.2, 0.1);
    let table = desk.json(&["tally", "--table", "sums.csv", "--fit", "fit.json.zst"]);
    for figure in ["players", "mean", "sd", "highest"] {
        assert_near(&table["null"][figure], number(&expected["tally"][figure]), 0.05);
    }
    let made = desk.json(&["calibrate", SAMPLE, "--model", "model.toml", "-o", "again.json"]);
    let mut model = expected["model"].clone();
    model.as_object_mut().unwrap().remove("rating_map");
    assert_eq!(made["model"], model);
}

#[test]
fn analysis_files_with_two_searches() {
    let desk = stored(2);
    desk.json(&["analyze", "double.jsonl", "-o", "again.jsonl", "--engine", "absent"]);
    let stored = desk.json_lines("double.jsonl");
    assert!(stored[1]["turns"][0]["mirrored"].is_object());
    assert_eq!(desk.json_lines("again.jsonl")[1..], stored[1..]);
}

/// The cache knows an engine by its file, so a script that never changes stands before the fake one.
#[cfg(unix)]
#[test]
fn the_cache_settings_and_lists_of_engines() {
    let desk = stored(1)
        .with("FAKE_PROGRAM", crate::support::FAKE_ENGINE.to_str().unwrap())
        .with("TOUCHSTONE_CONFIG", "config.toml");
    let found = desk.json(&["analyze", "games.pgn", "--round", "1", "-o", "a.jsonl", "--cache", "."]);
    assert_eq!((&found["searched"], &found["cached"]), (&json!(0), &json!(3)));
    let found = desk.json(&[
        "compare",
        "similarity",
        "--engines",
        "engines.toml",
        "--positions",
        "games.pgn",
        "--depth",
        "2",
    ]);
    assert_eq!(found["engines"][1]["name"], "Second");
    assert_eq!(desk.json(&["compare", "similarity", "--matrix", "matrix.json"])["matrix"], found["matrix"]);
}

#[test]
fn a_table_of_version_1_gives_the_z_that_it_records_and_takes_no_more() {
    let desk = stored(1);
    let tally = |more: &[&'static str]| [&["tally", "--table", "sums.csv"], more].concat();
    for fit in [&["--fit", "fit-shipped.json.zst"][..], &[]] {
        assert_near(&desk.json(&tally(fit))["null"]["highest"], 4.91, 1e-8);
    }
    for more in [&[SAMPLE, "--label", "more"][..], &["--fit", "fit-shipped.json.zst", "--store"]] {
        assert_has(&desk.stderr(&tally(more), 1), "begin a new table");
    }
    assert_eq!(desk.json(&["tally", "--table", "sums-traits.csv"])["null"]["players"], 4);
    assert_eq!(stored(2).json(&["tally", "--table", "sums-shipped.csv"])["null"]["players"], 4);
}

#[test]
fn a_fit_keeps_its_id_when_it_is_written_in_the_present_version() {
    let desk = stored(1);
    let rename = |game: &mut Value, tag: &str| {
        game["tags"][tag] = json!(format!("New {}", game["tags"][tag].as_str().unwrap()))
    };
    desk.write(
        "new.jsonl",
        changed_sample(|_, game| ["White", "Black", "Event"].into_iter().for_each(|tag| rename(game, tag))),
    );
    let tally = ["tally", "--table", "new.csv", "--fit", "fit-traits.json"];
    let before = desk.json(&[&tally[..], &["new.jsonl", "--label", "new", "--store"]].concat());
    assert_has(&desk.read("fit-traits.json"), "\"version\": 3");
    assert!(before["null"]["players"] == 4 && desk.json(&tally)["null"] == before["null"]);
}

/// The figures are those of d5c644e. z may fall a little, since a whole field may now be underrated, and a trait model
/// gives credit for strength.
#[test]
fn a_fit_of_version_1_keeps_its_error_bars_and_its_allowance_for_a_junior() {
    let desk = stored(1);
    desk.write("r.csv", "name,born\nAssisted 2000,2008");
    desk.write("a.jsonl", changed_sample(|_, game| game["tags"]["Date"] = json!("2020.??.??")));
    let alone = steady(&desk, desk.json_lines(desk.alone("a.jsonl", "Assisted 2000")));
    for (fit, released, fall) in
        [("fit-basic.json", 3.205_733_642, 0.05), ("fit-shipped.json.zst", 4.187_124_319, 0.15)]
    {
        let assess = ["assess", alone, "--player", "Assisted 2000", "--engine", "absent"];
        let found = desk.json(&[&assess[..], &["--roster", "r.csv", "--fit", fit]].concat());
        assert!((released - fall..released).contains(&number(&found["z"])), "{fit}: {}", found["z"]);
    }
}

#[test]
fn an_online_fit_of_version_1_that_names_no_server_holds_on_any() {
    let desk = stored(1);
    desk.write(
        "online.json",
        desk.read("fit-basic.json").replacen("\"pool\": \"board\"", "\"pool\": \"online\"", 1),
    );
    let z = |fit, pool| {
        desk.json(&[
            "assess",
            SAMPLE,
            "--player",
            "Assisted 2000",
            "--speed",
            "classical",
            "--pool",
            pool,
            "--fit",
            fit,
        ])["z"]
            .take()
    };
    let usual = z("fit-basic.json", "fide");
    assert!(usual.is_number() && z("online.json", "fide") != usual);
    assert!(["lichess", "chess.com"].into_iter().all(|pool| z("online.json", pool) == usual));
}

#[test]
fn a_fit_with_a_stored_id_its_model_and_its_table_of_sums() {
    let desk = stored(3);
    let expected: Value = serde_json::from_str(&desk.read("expected.json")).unwrap();
    let found = desk.json(&["assess", SAMPLE, "--player", "Assisted 2000", "--fit", "fit.json.zst"]);
    for figure in ["turns", "z", "classic_z", "rating_free_z"] {
        assert_near(&found[figure], number(&expected["assess"][figure]), 1e-4);
    }
    assert_eq!(found["checked"]["player_events"], 4);
    let table = desk.json(&["tally", "--table", "sums.csv", "--fit", "fit.json.zst"]);
    assert_near(&table["null"]["mean"], number(&expected["tally"]["mean"]), 1e-4);
    assert_eq!(
        desk.json(&["calibrate", SAMPLE, "--model", "model.toml", "-o", "again.json"])["model"],
        expected["model"]
    );
}
