//! Each way in which engines behave and fail, played by the fake engine.

use crate::support::{Desk, FAKE_ENGINE, MOVES, assert_has, game};
use serde_json::{Value, json};

const ANALYZE: [&str; 4] = ["analyze", "g.pgn", "-o", "a.jsonl"];
/// The turns of `MOVES` from move 9.
const TURNS: usize = 23;

fn with_game(desk: Desk) -> Desk {
    desk.write("g.pgn", game("A", "B", "", MOVES));
    desk
}

fn turns(desk: &Desk, flags: &[&str]) -> Value {
    desk.json(&[&ANALYZE, flags].concat());
    desk.json_lines("a.jsonl")[1]["turns"].clone()
}

#[test]
fn the_plan_sends_its_exact_commands() {
    let desk = with_game(Desk::fake());
    let found = turns(&desk, &["--jobs", "1"]);
    assert_eq!((found.as_array().unwrap().len(), &found[0]["ply"]), (TURNS, &json!(16)));
    let position = "position fen rnbqk2r/2p1bpp1/pp2pn1p/3p4/3P1B2/P1N1P2P/1PPQ1PP1/R3KBNR w KQkq - 0 8 moves g1f3 c8b7 e1c1 e8g8";
    let expected = format!(
        "ucinewgame\nisready\nsetoption name MultiPV value 256\n{position}\ngo depth 6\nsetoption name MultiPV value 5\n{position}\ngo depth 10\n"
    );
    let commands = desk.read("commands");
    assert!(commands.starts_with("uci\nsetoption name Hash value 4\nsetoption name Threads value 1\n"));
    assert_has(&commands, &expected);
    assert!(!commands.contains("ILLEGAL") && !commands.contains("searchmoves"));
}

#[test]
fn quirks_of_printing_leave_the_values_alone() {
    let clean = turns(&with_game(Desk::fake()), &[]);
    let quirks = ["reprints", "bounds", "broken-blocks", "chatty", "odd-tokens", "king-takes-rook"];
    for quirk in quirks.into_iter().chain([quirks.join(" ").as_str()]) {
        assert_eq!(turns(&with_game(Desk::fake().with("FAKE_QUIRKS", quirk)), &[]), clean, "{quirk}");
    }
    assert_eq!(turns(&with_game(Desk::fake()), &["--jobs", "7"]), clean);
}

#[test]
fn of_a_block_of_bounds_only_the_lines_once_exact_are_kept() {
    let [clean, bounded] =
        ["", "late-bounds"].map(|quirk| turns(&with_game(Desk::fake().with("FAKE_QUIRKS", quirk)), &[]));
    let last_values = |turns: &Value| -> Vec<Value> {
        turns[0]["deep"]
            .as_array()
            .unwrap()
            .iter()
            .map(|line| line[1][3].clone())
            .filter(|value| !value.is_null())
            .collect()
    };
    assert_eq!(last_values(&bounded), last_values(&clean)[..3]);
}

#[test]
fn few_moves_give_few_lines_and_an_only_move_is_never_searched() {
    let desk = Desk::fake().with("FAKE_QUIRKS", "no-only-move-score");
    desk.write("g.pgn", "[FEN \"k7/8/1K6/8/8/8/8/7R b - - 0 30\"]\n30... Kb8 31. Rh2 Kc8 *");
    let found = turns(&desk, &[]);
    assert_eq!((&found[0]["ply"], &found[1]["ply"]), (&json!(1), &json!(2)));
    assert_eq!(found[1]["wide"].as_array().unwrap().len(), 2);
    assert_eq!(found[1]["deep"].as_array().unwrap().len(), 2);
}

#[test]
fn chess960_castles_onto_the_rook_and_only_in_its_own_games() {
    let desk = Desk::fake();
    desk.write("g.pgn", game("A", "B", "[Variant \"Chess960\"]", MOVES) + &game("C", "D", "", MOVES));
    desk.json(&[&ANALYZE[..], &["--jobs", "1"]].concat());
    let games = desk.json_lines("a.jsonl");
    assert_has(&games[1]["turns"][0].to_string(), "e1a1");
    assert_has(&games[2]["turns"][0].to_string(), "e1c1");
    assert!(!desk.read("commands").contains("ILLEGAL"));

    let desk = Desk::fake().with("FAKE_QUIRKS", "no-960");
    desk.write("g.pgn", game("A", "B", "[Variant \"Chess960\"]", MOVES));
    assert_has(&desk.stderr(&ANALYZE, 1), "cannot play Chess960");
}

#[test]
fn an_engine_that_fails_once_is_restarted() {
    let clean = turns(&with_game(Desk::fake()), &[]);
    for fault in [
        "crash",
        "hang",
        "chatter",
        "stop-early",
        "same-move-twice",
        "too-few-lines",
        "only-bounds",
        "illegal-best",
    ] {
        let desk = with_game(Desk::fake().with("FAKE_FAULT", &format!("{fault} 12 once")));
        assert_eq!(turns(&desk, &["--engine-timeout", "2", "--jobs", "1"]), clean, "{fault}");
        assert!(desk.read("pids").lines().count() >= 2, "{fault} went unnoticed");
    }
}

#[test]
fn a_position_that_keeps_failing_is_reported_and_tried_again_next_time() {
    let desk = with_game(Desk::fake().with("FAKE_FAULT", "crash 12"));
    let message = desk.stderr(&ANALYZE, 1);
    assert!(
        message.contains("A - B, move 12. (")
            && message.contains("move 12... (")
            && message.contains("crashed"),
        "{message}"
    );
    assert_eq!(desk.json_lines("a.jsonl")[1]["turns"].as_array().unwrap().len(), TURNS - 2);
    assert_eq!(
        desk.json(&["assess", "g.pgn", "--player", "B", "--repetitions"])["excluded"]["unanalysed"],
        1
    );
    assert_eq!(desk.with("FAKE_FAULT", "").json(&ANALYZE)["searched"], 2);
}

#[test]
fn a_mate_found_early_stands_and_ends_the_turn() {
    let found = turns(&with_game(Desk::fake().with("FAKE_FAULT", "early-mate 9")), &[]);
    assert_eq!((&found[0]["wide"][0][1][5], &found[0]["deep"]), (&json!("#1"), &Value::Null));
}

#[test]
fn an_engine_with_few_lines_still_gives_every_move_a_probability() {
    let desk = with_game(Desk::fake().with("FAKE_QUIRKS", "ten-lines"));
    assert_eq!(turns(&desk, &[])[0]["wide"][9][1].as_array().unwrap().len(), 6);
    let predicted = desk.json(&["predict", "startpos", "--sigma", "0.2", "--c", "0.5"]);
    assert_eq!(predicted["moves"].as_array().unwrap().len(), 20);
}

#[test]
fn useless_engines_are_refused_with_the_cause() {
    let cases: [(&str, &str, &[&str], &str); 11] = [
        (
            "FAKE_QUIRKS",
            "no-library",
            &[],
            "127), and said: error while loading shared libraries: libstdc++.so.6\n",
        ),
        ("FAKE_FAULT", "no-network any", &[], "crashed, and said: ERROR: The network file was not loaded."),
        ("FAKE_NAME", "Lc0 v0.32.1", &[], "its depth is an average"),
        ("FAKE_QUIRKS", "mute", &["--engine-timeout", "0.3"], "does not answer as a UCI engine"),
        ("FAKE_QUIRKS", "single-line", &[], "MultiPV"),
        ("FAKE_FAULT", "crash any", &[], "crashed"),
        ("FAKE_QUIRKS", "", &["--engine", "absent-engine"], "no program at absent-engine"),
        ("FAKE_QUIRKS", "", &["--engine-option", "Colour=1"], "does not exist"),
        ("FAKE_QUIRKS", "", &["--engine-option", "Hash=65"], "from 1 to 64"),
        ("FAKE_QUIRKS", "", &["--engine-option", "multipv=2"], "set by the plan"),
        ("FAKE_QUIRKS", "", &["--engine-option", "Style=a\nquit"], "line break"),
    ];
    for (variable, value, flags, cause) in cases {
        let desk = with_game(Desk::fake().with(variable, value));
        assert_has(&desk.stderr(&[&ANALYZE, flags].concat(), 1), cause);
        assert!(!desk.path("a.jsonl").exists());
    }
}

#[test]
fn leela_is_a_second_engine_by_nodes_only() {
    let desk = with_game(Desk::fake());
    let leela = [
        &ANALYZE[..],
        &["--second-engine", FAKE_ENGINE.to_str().unwrap(), "--second-arg", "NAME:Lc0 v0.32.1"],
    ]
    .concat();
    assert_has(&desk.stderr(&leela, 2), "give it --second-nodes");
    assert!(!desk.read("commands").contains("go "), "neither engine has searched");
    desk.json(&[&leela[..], &["--second-nodes", "800"]].concat());
    assert_eq!(
        desk.json_lines("a.jsonl")[1]["second_engines"]["Lc0 v0.32.1 at 800 nodes"]
            .as_object()
            .unwrap()
            .len(),
        TURNS
    );
    assert_eq!(desk.read("commands").matches("go nodes 800").count(), TURNS);
}

#[test]
fn a_hung_engine_ends_when_the_program_is_killed() {
    let desk = with_game(Desk::fake().with("FAKE_FAULT", "hang any once"));
    let mut program = desk.command(&ANALYZE).spawn().unwrap();
    crate::support::wait_until("the engine hangs", || desk.path("faulted").exists());
    assert!(desk.has_engine());
    program.kill().unwrap();
    program.wait().unwrap();
    crate::support::wait_until("the engines end", || !desk.has_engine());
}

#[cfg(unix)]
#[test]
fn no_engine_outlives_the_program() {
    use std::os::unix::fs::PermissionsExt;
    use std::process::Command;

    for signal in ["INT", "KILL"] {
        // Hung, so that it would not notice its input closing, and the child of a wrapper script.
        let desk = with_game(Desk::fake().with("FAKE_FAULT", "hang any once"));
        desk.write("wrapper", format!("#!/bin/sh\n'{}'\nexit 0\n", crate::support::FAKE_ENGINE.display()));
        std::fs::set_permissions(desk.path("wrapper"), std::fs::Permissions::from_mode(0o755)).unwrap();
        let mut program = desk.command(&[&ANALYZE[..], &["--engine", "./wrapper"]].concat()).spawn().unwrap();
        crate::support::wait_until("the engine hangs", || desk.path("faulted").exists());
        assert!(
            Command::new("kill").args(["-s", signal, &program.id().to_string()]).status().unwrap().success()
        );
        // A shell starts background jobs with Ctrl-C ignored, and children inherit that.
        std::thread::sleep(std::time::Duration::from_millis(200));
        program.kill().unwrap();
        program.wait().unwrap();

        crate::support::wait_until("the engines end", || !desk.has_engine());
    }
}
