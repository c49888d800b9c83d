//! Tables of sums: a validation that grows, and can be run again without its games.

use serde_json::{Value, json};

use crate::screening::field;
use crate::support::{DEFAULT_FIT, Desk, ONE_POOL_FIT, SAMPLE, assert_has, assert_near, number, shipped_fit};

fn add<'a>(input: &'a str, more: &[&'a str]) -> Vec<&'a str> {
    [&["tally", input, "--table", "t.csv", "--fit", DEFAULT_FIT], more].concat()
}

/// Eight events of four players. Each has ratings of its own, since a game is known again by its sums.
fn others() -> String {
    field(|tags| {
        let group = f64::from(tags["Event"].as_str().unwrap().as_bytes()[6] - b'0');
        for side in ["WhiteElo", "BlackElo"] {
            let listed: f64 = tags[side].as_str().unwrap().parse().unwrap();
            tags[side] =
                json!((listed + if listed < 2100.0 { 20.0 } else { -20.0 } * (group + 1.0)).to_string());
        }
    })
}

#[test]
fn a_table_gives_what_validate_gives_and_names_nobody() {
    let desk = Desk::new();
    desk.json(&add(SAMPLE, &["--label", "first", "--baseline", ONE_POOL_FIT]));
    let (table, direct) =
        (desk.json(&["tally", "--table", "t.csv"]), desk.json(&["validate", SAMPLE, "--fit", DEFAULT_FIT]));
    for figure in ["players", "mean", "sd", "highest", "above_2_5"] {
        assert_near(&table["null"][figure], number(&direct["null"][figure]), 0.05);
    }
    let pool = &table["pools"][0];
    assert_near(&pool["intrinsic_error"]["value"], number(&direct["intrinsic"]["mean_error"]["value"]), 1.0);
    // The default fit, under the other's rules.
    let mut fit = shipped_fit(DEFAULT_FIT);
    fit["rules"] = json!({"first_move": 9, "max_advantage": 300, "repetitions": false});
    desk.write("fit.json", fit.to_string());
    let [own, base] = ["fit.json", ONE_POOL_FIT].map(|fit| desk.json(&["validate", SAMPLE, "--fit", fit]));
    for (change, figure) in [("log_loss_change", "log_loss"), ("top1_change", "top1")] {
        assert_near(
            &pool["baselines"][0][change]["value"],
            number(&own[figure]) - number(&base[figure]),
            1e-4,
        );
    }
    assert!(!desk.read("t.csv").contains("Simulated"));
}

#[test]
fn a_table_only_grows() {
    let desk = Desk::new();
    desk.write("field.jsonl", others());
    desk.json(&add(SAMPLE, &["--label", "first"]));
    let first = desk.read("t.csv");
    assert_has(
        &desk.stderr(&add(SAMPLE, &["--label", "again"]), 0),
        "4 player-events that the table has already",
    );
    assert_eq!(desk.read("t.csv"), first);
    assert_eq!(desk.json(&add("field.jsonl", &["--label", "second"]))["null"]["players"], 36);
    assert!(first.lines().skip(3).all(|line| desk.read("t.csv").contains(line)));
    assert_eq!(desk.json(&["tally", "--table", "t.csv", "--label", "first"])["null"]["players"], 4);
}

#[test]
fn a_table_takes_no_other_fit_no_seen_player_and_no_damage() {
    let desk = Desk::new();
    desk.json(&add(SAMPLE, &["--label", "first"]));
    assert_has(&desk.stderr(&["tally", "--table", "t.csv", "--fit", ONE_POOL_FIT], 1), "another fit");
    let whole = desk.read("t.csv");
    for (text, cause) in [
        (whole.replace("sums 2", "sums 3"), "newer version"),
        (whole.replace("fide", "fido"), "line"),
        (whole.lines().take(9).collect::<Vec<_>>().join("\n"), "should have 4 player-events"),
    ] {
        desk.write("t.csv", text);
        assert_has(&desk.stderr(&["tally", "--table", "t.csv"], 1), cause);
    }
    desk.write("t.csv", format!("\u{feff}{}", whole.replace('\n', "\r\n")));
    assert_eq!(desk.json(&["tally", "--table", "t.csv"])["null"]["players"], 4);

    desk.json(&["calibrate", SAMPLE, "--model", "basic", "-o", "own.json"]);
    let own = ["tally", "--table", "own.csv", "--fit", "own.json", "--label", "own"];
    assert_has(
        &desk.stderr(&[&own[..], &[SAMPLE]].concat(), 0),
        "4 player-events whose player, event or games the fit has seen",
    );
    desk.write("field.jsonl", others());
    desk.json(&[&own[..], &["field.jsonl", "--store"]].concat());
    let fit: Value = serde_json::from_str(&desk.read("own.json")).unwrap();
    assert_eq!(fit["validation"]["null"]["players"], json!(32));
    assert_eq!(desk.json(&own)["null"], fit["validation"]["null"]);
}

#[test]
fn each_committed_table_gives_the_figures_that_its_fit_quotes() {
    let (desk, root) = (Desk::new(), env!("CARGO_MANIFEST_DIR"));
    let tables = Vec::from_iter(
        std::fs::read_dir(format!("{root}/validation")).unwrap().map(|file| file.unwrap().path()),
    );
    assert!(!tables.is_empty());
    for table in tables {
        let found = desk.json(&["tally", "--table", table.to_str().unwrap()]);
        let quoted = &shipped_fit(found["fit"].as_str().unwrap())["validation"]["null"];
        for figure in ["players", "above_2_5", "mean", "sd", "highest"] {
            assert_near(&found["null"][figure], number(&quoted[figure]), 1e-9);
        }
    }
}
