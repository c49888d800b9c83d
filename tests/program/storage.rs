//! The cache and analysis files: nothing is searched twice, mixed up or lost.

use crate::support::{Desk, MOVES, SAMPLE, SAMPLE_PGN, assert_has, changed_sample, game, number};
use serde_json::json;

const ANALYZE: [&str; 4] = ["analyze", "g.pgn", "-o", "a.jsonl"];

fn two_rounds() -> Desk {
    let desk = Desk::fake();
    desk.write("g.pgn", game("A", "B", "", MOVES));
    desk.write("h.pgn", game("B", "A", "", &MOVES.replace("5. a3 a6", "5. a4 a5")));
    desk
}

fn wide_searches(desk: &Desk) -> usize {
    desk.read("commands").matches("go depth 6").count()
}

#[test]
fn a_repeat_starts_no_engine_and_a_new_round_costs_only_its_own_games() {
    let desk = two_rounds();
    assert_eq!(desk.json(&ANALYZE)["searched"], 23);
    let (first, started) = (desk.read("a.jsonl"), desk.read("pids"));
    assert_eq!(desk.json(&ANALYZE)["cached"], 23);
    assert_eq!((desk.read("a.jsonl"), desk.read("pids")), (first, started));
    desk.json(&["analyze", "g.pgn", "h.pgn", "-o", "a.jsonl"]);
    assert_eq!(wide_searches(&desk), 46);
}

#[test]
fn another_build_or_option_never_gets_the_old_values() {
    let desk = two_rounds();
    desk.json(&ANALYZE);
    assert_eq!(desk.json(&[&ANALYZE[..], &["--engine-option", "Hash=8"]].concat())["cached"], 0);
    // The same file and name with other values, as behind a wrapper script.
    let desk = desk.with("FAKE_SALT", "2");
    assert_eq!(desk.json(&["analyze", "g.pgn", "h.pgn", "-o", "b.jsonl"])["cached"], 0);
    assert_has(&desk.stderr(&["fit", "a.jsonl", "b.jsonl"], 1), "cannot be mixed");
    assert_has(&desk.stderr(&["fit", SAMPLE, "g.pgn"], 1), "cannot be mixed");
}

#[test]
fn a_killed_run_loses_only_the_positions_in_flight() {
    let whole = two_rounds();
    whole.json(&ANALYZE);
    let desk = two_rounds().with("FAKE_FAULT", "hang 15");
    let mut program = desk.command(&[&ANALYZE[..], &["--jobs", "2"]].concat()).spawn().unwrap();
    // Twelve turns come before move 15, where both engines hang.
    crate::support::wait_until("both engines hang", || wide_searches(&desk) == 14);
    program.kill().unwrap();
    program.wait().unwrap();
    let desk = desk.with("FAKE_FAULT", "");
    assert_eq!(desk.json(&ANALYZE)["cached"], 12);
    assert_eq!(desk.read("a.jsonl"), whole.read("a.jsonl"));
}

#[test]
fn several_runs_can_share_a_new_cache() {
    let desk = two_rounds().with("FAKE_DELAY_MS", "5");
    let outputs = ["0.jsonl", "1.jsonl", "2.jsonl", "3.jsonl"];
    std::thread::scope(|scope| {
        for output in outputs {
            let desk = &desk;
            scope.spawn(move || {
                assert_eq!(desk.json(&["analyze", "g.pgn", "h.pgn", "-o", output])["turns"], 46)
            });
        }
    });
    assert!(
        outputs
            .iter()
            .all(|output| desk.json_lines(output).len() == 3 && desk.read(output) == desk.read("0.jsonl"))
    );
}

#[test]
fn a_damaged_or_newer_cache_is_named_and_left_alone() {
    let desk = two_rounds();
    desk.json(&ANALYZE);
    let first = desk.read("a.jsonl");
    let change = |sql: &str| {
        rusqlite::Connection::open(desk.path("cache/analysis.sqlite")).unwrap().execute_batch(sql).unwrap()
    };
    change("UPDATE positions SET lines = substr(lines, 1, 40) WHERE rowid = 1");
    assert_eq!((&desk.json(&ANALYZE)["searched"], desk.read("a.jsonl")), (&json!(1), first));
    change("PRAGMA user_version = 99");
    assert_has(&desk.stderr(&ANALYZE, 1), "newer Touchstone");
    desk.write("cache/analysis.sqlite", "not a database, but long enough to be read as one");
    assert_has(&desk.stderr(&ANALYZE, 1), "cannot use the cache");
    assert_has(&desk.read("cache/analysis.sqlite"), "not a database");
}

#[test]
fn shards_and_sides_merge_without_an_engine() {
    let desk = two_rounds();
    let run = |output: &str, flags: &[&str]| {
        desk.json(&[&["analyze", "g.pgn", "h.pgn", "-o", output], flags].concat())
    };
    run("whole.jsonl", &[]);
    assert_eq!(run("1.jsonl.gz", &["--shard", "1/2"])["games"], 1);
    run("2.jsonl.bz2", &["--shard", "2/2"]);
    assert_eq!(run("a.jsonl.zst", &["--player", "A"])["turns"], 23);
    run("b.jsonl", &["--player", "B"]);
    for parts in [["1.jsonl.gz", "2.jsonl.bz2"], ["a.jsonl.zst", "b.jsonl"]] {
        desk.json(&["analyze", parts[0], parts[1], "-o", "merged.jsonl", "--engine", "absent"]);
        assert_eq!(desk.read("merged.jsonl"), desk.read("whole.jsonl"));
    }
    assert_has(
        &desk.stderr(&["assess", "b.jsonl", "--player", "A", "--engine", "absent"], 1),
        "not analysed",
    );
    desk.stderr(&["analyze", "g.pgn", "-o", "x.jsonl", "--shard", "0/2"], 2);
}

#[test]
fn stored_games_can_be_analysed_again_by_another_engine() {
    let desk = two_rounds();
    desk.json(&[&ANALYZE[..], &["--player", "B"]].concat());
    let again = desk
        .with("FAKE_NAME", "Other")
        .json(&["analyze", "a.jsonl", "--again", "-o", "b.jsonl", "--cache", "new"]);
    assert_eq!((&again["turns"], &again["engine"]["name"]), (&json!(11), &json!("Other")));
}

#[test]
fn a_game_beside_its_analysis_needs_no_engine() {
    let desk = Desk::new().with("TOUCHSTONE_ENGINE", "absent");
    assert_eq!(desk.json(&["fit", SAMPLE_PGN, SAMPLE]), desk.json(&["fit", SAMPLE]));
}

#[test]
fn output_never_replaces_an_input_and_fails_before_the_work() {
    let desk = two_rounds();
    desk.write("games.txt", game("A", "B", "", MOVES));
    assert_has(&desk.stderr(&["analyze", "games.txt", "-o", "./games.txt"], 2), "is an input");
    for name in ["h.pgn", "h.PGN.zst", "h.pgn.bak"] {
        assert_has(&desk.stderr(&["analyze", "g.pgn", "-o", name], 2), "ends in .jsonl");
    }
    assert_has(&desk.stderr(&["analyze", "g.pgn", "-o", "absent/a.jsonl"], 1), "folder does not exist");
    assert_eq!(desk.read("pids"), "");
}

#[test]
fn damaged_lines_of_an_analysis_file_are_reported() {
    let desk = Desk::new();
    let text = changed_sample(|index, game| match index {
        0 => game["moves"][3] = json!("a1a8"),
        1 => game["turns"][0]["wide"][0][0] = json!("a1a1"),
        2 => game["turns"][0]["wide"][0][1] = json!([1]),
        3 => game["turns"][0]["ply"] = json!(9999),
        _ => game["a field from a later release"] = json!(1),
    });
    desk.write("a.jsonl", &text[..text.len() - 50]);
    let found = desk.json(&["games", "a.jsonl"]);
    assert_eq!(number(&found["games"]), number(&desk.json(&["games", SAMPLE])["games"]) - 5.0);
    for (index, cause) in
        ["is illegal", "illegal or listed twice", "has 1 values", "no move", "cut short"].iter().enumerate()
    {
        assert_has(found["skipped"][index]["reason"].as_str().unwrap(), cause);
    }
    desk.write("a.jsonl", text.replacen("\"version\":2", "\"version\":3", 1));
    assert_has(&desk.stderr(&["games", "a.jsonl"], 1), "upgrade Touchstone");
}

#[test]
fn a_sample_is_seeded_even_across_bands_and_classical() {
    let desk = Desk::fake();
    let mut pgn = String::new();
    for (player, round) in (0..24).flat_map(|player| (1..=6).map(move |round| (player, round))) {
        let (event, rating) = (if player < 12 { "Open" } else { "Blitz" }, [1700, 2100, 2500][player % 3]);
        let tags = format!(
            "[Event \"{event}\"]\n[Round \"{round}\"]\n[WhiteElo \"{rating}\"]\n[WhiteFideId \"{}\"]",
            player + 1
        );
        pgn += &game(&format!("P{player}"), &format!("Q{round}"), &tags, "1. e4");
    }
    desk.write("g.pgn", pgn);
    let draw = |count: &str, seed: &str| -> Vec<String> {
        desk.json(&[&ANALYZE[..], &["--sample", count, "--seed", seed]].concat());
        let tags =
            desk.json_lines("a.jsonl")[1..].iter().map(|game| game["tags"].clone()).collect::<Vec<_>>();
        tags.iter()
            .step_by(6)
            .map(|tags| format!("{} {} {}", tags["White"], tags["WhiteElo"], tags["Event"]))
            .collect()
    };
    let (three, six) = (draw("3", "1"), draw("6", "1"));
    assert!(
        ["1700", "2100", "2500"].iter().all(|rating| six
            .iter()
            .filter(|player| player.contains(rating))
            .count()
            == 2)
    );
    assert!(three.len() == 3 && three.iter().all(|player| six.contains(player)));
    assert_ne!(six, draw("6", "2"));
    assert!(draw("99", "1").iter().all(|player| player.contains("Open")));
}
