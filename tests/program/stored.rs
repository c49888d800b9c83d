//! Files that each format version has written go on opening, whole. Never change those in `tests/stored`.

use serde_json::{Value, json};

use crate::support::{Desk, SAMPLE, assert_has, assert_near, number};

fn stored(version: u32) -> Desk {
    let desk = Desk::new();
    for file in std::fs::read_dir(format!("{}/tests/stored/{version}", env!("CARGO_MANIFEST_DIR")))
        .unwrap()
        .map(Result::unwrap)
    {
        std::fs::copy(file.path(), desk.path(file.file_name().to_str().unwrap())).unwrap();
    }
    desk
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
    let found =
        desk.json(&["assess", "analysis.jsonl.zst", "--player", "Assisted 2000", "--fit", "fit.json.zst"]);
    for figure in ["turns", "z", "classic_z", "rating_free_z"] {
        assert_near(&found[figure], number(&expected["assess"][figure]), 1e-4);
    }
    let table = desk.json(&["tally", "--table", "sums.csv", "--fit", "fit.json.zst"]);
    for figure in ["players", "mean", "sd", "highest"] {
        assert_near(&table["null"][figure], number(&expected["tally"][figure]), 1e-4);
    }
    let made = desk.json(&["calibrate", SAMPLE, "--model", "model.toml", "-o", "again.json"]);
    assert_eq!(made["model"], expected["model"]);
}

#[test]
fn analysis_files_with_two_searches() {
    let desk = stored(2);
    desk.json(&["analyze", "double.jsonl", "-o", "again.jsonl"]);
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
