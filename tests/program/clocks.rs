//! Clock readings, from PGN through analysis files and shards to exports.

use std::time::Duration;

use serde_json::{Value, json};
use touchstone::analysis::Corpus;

use crate::support::{Desk, MOVES, assert_has, game};

/// Writes a move's comment, given its time left and its time spent.
type Comment = fn(&str, &str) -> String;

/// `MOVES` at 90+30, where the move with index i takes i seconds, with each reading written by `comment`.
fn timed(comment: Comment) -> String {
    let face = |seconds: usize| format!("{}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60);
    let mut left = [5400; 2];
    let moves =
        MOVES.split_whitespace().filter(|word| !word.ends_with('.')).enumerate().map(|(ply, played)| {
            left[ply % 2] = left[ply % 2] + 30 - ply;
            format!("{played} {} ", comment(&face(left[ply % 2]), &face(ply)))
        });
    game("A", "B", "[WhiteElo \"2000\"]\n[Round \"1\"]", &moves.collect::<String>())
}

/// The first export row of White's ninth move.
fn exported(desk: &Desk, inputs: &[&str]) -> Value {
    desk.json(&[&["export", "-o", "e.jsonl"], inputs].concat());
    let row = &desk.json_lines("e.jsonl")[0];
    json!([row["ply"], row["time_left"], row["time_spent"], row["rating"]])
}

#[test]
fn every_way_to_write_a_reading_gives_the_same_times() {
    let forms: [Comment; 5] = [
        |left, _| format!("{{ [%eval 0.1] [%clk {left}] }}"),
        |left, spent| format!("{{[%clk 0{left}]}} {{[%emt 0{spent}]}}"),
        |left, spent| format!("{{[%emt {spent}][%clk\r\n{left}.0]}}"),
        |left, _| format!("$1 {{100% sure}} (1. h4 {{[%clk 0:00:01]}}) {{[%clk {left}]}}"),
        |left, _| format!("{{[%clk {left}]}} (1. h4 {{[%clk 0:00:01]}})"),
    ];
    for form in forms {
        let desk = Desk::new();
        desk.write("g.pgn", timed(form));
        let corpus = Corpus::read(&[desk.path("g.pgn")]).unwrap();
        let game = corpus.games().next().unwrap();
        assert_eq!((game.time_left(16), corpus.notices().len()), (Some(Duration::from_secs(5598)), 0));
        assert!(
            (2..39).all(|ply| game.time_spent(ply) == Some(Duration::from_secs(ply as u64))),
            "{}",
            timed(form)
        );
    }
}

#[test]
fn analysis_files_shards_and_exports_keep_the_times() {
    let desk = Desk::fake();
    desk.write("g.pgn", timed(|left, _| format!("{{[%clk {left}]}}")));
    desk.json(&["analyze", "g.pgn", "-o", "1.jsonl", "--shard", "1/1"]);
    desk.json(&["merge", "1.jsonl", "-o", "a.jsonl"]);
    assert_eq!(exported(&desk, &["a.jsonl"]), json!([16, 5598.0, 16.0, 2000]));
    desk.write("damaged.jsonl", desk.read("a.jsonl").replace("5598.0", "-1"));
    assert_has(&desk.stderr(&["games", "damaged.jsonl", "--json"], 0), "its clocks are damaged");
}

#[test]
fn pgn_gives_an_older_analysis_its_clocks_and_tags_with_no_engine() {
    let desk = Desk::fake();
    desk.write("old.pgn", timed(|_, _| String::new()).replace("2000", "1900"));
    desk.write("g.pgn", timed(|left, _| format!("{{[%clk {left}]}}")));
    desk.json(&["analyze", "old.pgn", "-o", "a.jsonl", "--player", "A"]);
    let desk = desk.with("TOUCHSTONE_ENGINE", "absent");
    assert_eq!(exported(&desk, &["a.jsonl"]), json!([16, null, null, 1900]));
    for inputs in [["a.jsonl", "g.pgn"], ["g.pgn", "a.jsonl"]] {
        assert_eq!(exported(&desk, &inputs), json!([16, 5598.0, 16.0, 2000]));
        desk.json(&[&["analyze", "-o", "new.jsonl"], &inputs[..]].concat());
        assert_eq!(exported(&desk, &["new.jsonl"]), json!([16, 5598.0, 16.0, 2000]));
        assert_has(&desk.stderr(&[&["assess", "--player", "B"], &inputs[..]].concat(), 1), "absent");
    }
}

#[test]
fn faults_in_the_clocks_are_named() {
    let cases: [(Comment, u32, &str); 3] = [
        (|_, spent| format!("{{[%clk {}]}}", spent.replace("0:00:", "0:") + ":00"), 0, "count upwards"),
        (
            |left, spent| format!("{{[%clk {}]}}", if spent == "0:00:20" { "soon" } else { left }),
            1,
            "1 of its clock readings",
        ),
        (
            |left, spent| if spent < "0:00:20" { format!("{{[%clk {left}]}}") } else { String::new() },
            1,
            "19 of its 39 moves",
        ),
    ];
    let desk = Desk::new();
    for (comment, with_clocks, note) in cases {
        desk.write("g.pgn", timed(comment));
        let found = desk.json(&["games", "g.pgn"]);
        let event = &found["events"][0];
        assert_eq!((&event["with_clocks"], &event["speed"]), (&json!(with_clocks), &json!("classical")));
        assert_has(found["notes"][0]["reason"].as_str().unwrap(), note);
    }
}
