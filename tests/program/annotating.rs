//! What goes to other programs: annotated PGN, and workbooks.

use calamine::{Data, Reader};
use serde_json::json;

use crate::support::{Desk, HOSTILE, SAMPLE, assert_has, changed_sample, number};

#[test]
fn annotated_games_read_back_the_same_and_agree_with_the_assessment() {
    let desk = Desk::new();
    let flags = [SAMPLE, "--player", "Simulated 2200"];
    assert_eq!(desk.json(&[&["annotate", "--output", "a.pgn"], &flags[..]].concat())["games"], 6);
    let (pgn, found) = (desk.read("a.pgn"), desk.json(&[&["assess"], &flags[..]].concat()));
    let [again, original] =
        [&["games", "a.pgn"][..], &[&["games"], &flags[..]].concat()].map(|call| desk.json(call));
    assert!(
        again["plies"] == original["plies"] && again["skipped"] == json!([]) && again["notes"] == json!([]),
        "{again}"
    );
    let counted = Vec::from_iter(pgn.lines().filter(|line| line.contains("Of people of this rating")));
    let matches = counted.iter().filter(|line| line.contains("The engine's choice.")).count();
    assert_eq!(
        [counted.len(), matches].map(|count| count as f64),
        [&found["turns"], &found["tests"]["move_match"]["actual"]].map(number)
    );
    assert!(counted.iter().all(
        |line| line.contains("[%eval ") && line.contains("The engine's choice.") != line.ends_with(" )")
    ));
    assert!(pgn.starts_with("[Event ") && pgn.lines().all(|line| line.len() < 255));
    assert_has(&pgn, "Not counted: one side seems to be far ahead.");
}

#[test]
fn annotated_games_keep_their_clocks_and_their_starting_position() {
    let desk = Desk::fake();
    let tags = "[White \"A\"]\n[Black \"B\"]\n[TimeControl \"5400+30\"]\n[SetUp \"1\"]\n[FEN \"4k3/8/8/8/8/8/4P3/4K3 b - - 0 40\"]";
    let moves =
        "40... Kd7 {[%clk 1:29:00]} 41. e4 {[%clk 1:28:00]} Ke6 {[%clk 1:20:30]} 42. Ke2 {[%clk 1:27:00]} *";
    desk.write("g.pgn", format!("{tags}\n\n{moves}\n"));
    desk.json(&["annotate", "g.pgn", "--player", "B", "-o", "a.pgn"]);
    let pgn = desk.read("a.pgn");
    ["[Result \"*\"]", "[FEN \"4k3/", "\n40... Kd7 {", "[%clk 1:20:30] [%emt 0:09:00]"]
        .iter()
        .for_each(|part| assert_has(&pgn, part));
    assert_has(&desk.stderr(&["annotate", "g.pgn", "--player", "B", "-o", "g.pgn"], 2), "is an input");
}

#[test]
fn a_workbook_has_rounded_numbers_and_names_as_text() {
    let desk = Desk::new();
    desk.write(
        "a.jsonl",
        changed_sample(|_, _| ()).replace("\"Assisted 2000\"", &json!(HOSTILE).to_string()),
    );
    let found = &desk.json(&["screen", "a.jsonl", "--xlsx", "t.xlsx"])["players"][0];
    let mut workbook: calamine::Xlsx<_> = calamine::open_workbook(desk.path("t.xlsx")).unwrap();
    let sheet = workbook.worksheet_range_at(0).unwrap().unwrap();
    let cell = |name: &str| &sheet[(1, sheet.headers().unwrap().iter().position(|own| own == name).unwrap())];
    assert_eq!(cell("player"), &Data::String(HOSTILE.to_owned()));
    assert_eq!(cell("score (z)"), &Data::Float((1000.0 * number(&found["z"])).round() / 1000.0));
    assert_eq!(cell("rating by the moves"), &Data::Float(number(&found["intrinsic"]["rating"]).round()));
    assert!(sheet.height() == 5 && workbook.worksheet_formula("Sheet1").unwrap().is_empty());
}

#[test]
fn a_quick_search_that_alone_finds_a_win_is_not_repeated_as_a_fact() {
    let desk = Desk::new();
    let mut lines = crate::support::sample_lines();
    let (player, game) = (lines[1]["tags"]["White"].as_str().unwrap().to_owned(), &mut lines[1]);
    let turn = game["turns"].as_array_mut().unwrap().iter_mut().find(|turn| turn["ply"] == 20).unwrap();
    turn.as_object_mut().unwrap().remove("deep");
    *turn["wide"][0][1].as_array_mut().unwrap().last_mut().unwrap() = json!(777);
    desk.write("a.jsonl", format!("{}\n{}\n", lines[0], lines[1]));
    desk.json(&["annotate", "a.jsonl", "--player", &player, "-o", "a.pgn"]);
    let pgn = desk.read("a.pgn");
    let line = pgn.lines().find(|line| line.starts_with("11. ")).unwrap();
    assert!(
        line.ends_with("] Not counted: one side seems to be far ahead. }") && !pgn.contains("7.77"),
        "{pgn}"
    );
}

#[test]
fn a_broadcasts_game_is_named_by_its_event_and_round() {
    let desk = Desk::fake_with_fits();
    let tags = "[Event \"Round 3: Aaa - Bbb\"]\n[BroadcastName \"Cup\"]";
    desk.write("g.pgn", crate::support::game("Aaa", "Bbb", tags, crate::support::MOVES));
    desk.json(&["annotate", "g.pgn", "--player", "Aaa", "-o", "a.pgn"]);
    assert_has(&desk.read("a.pgn"), "[Round \"3\"]");
    let found = desk.json(&["assess", "g.pgn", "--player", "Aaa", "--rating", "2000", "--fit", "fit.json"]);
    assert_eq!(found["by_event"][0]["first_game"], "Aaa - Bbb, Cup, round 3");
}
