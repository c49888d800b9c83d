//! The searches that follow the deep pass where its values call for them: the recheck and the candidate search.

use serde_json::Value;

use super::turns;
use crate::support::{Desk, MOVES, as_json_lines, assert_has, game, number};

fn with_game(desk: Desk) -> Desk {
    desk.write("g.pgn", game("A", "B", "", MOVES));
    desk
}

fn moves(pass: &Value) -> Vec<&str> {
    Vec::from_iter(pass.as_array().into_iter().flatten().map(|line| line[0].as_str().unwrap()))
}

#[test]
fn a_value_that_jumps_is_searched_again_and_the_lower_value_counts() {
    let exported = |desk: &Desk| {
        desk.json(&["analyze", "g.pgn", "--plan", "full", "-o", "full.jsonl"]);
        desk.json(&["export", "full.jsonl", "-o", "moves.csv"]);
        desk.read("moves.csv")
    };
    let (sound, jumping) = (with_game(Desk::fake()), with_game(Desk::fake().with("FAKE_FAULT", "jump 14")));
    assert_eq!(exported(&jumping), exported(&sound));
    for (own, sound) in turns(&jumping, "full.jsonl").iter().zip(turns(&sound, "full.jsonl")) {
        let has_jumped = [26.0, 27.0].contains(&number(&own["ply"]));
        assert_eq!(own["deep"] != sound["deep"], has_jumped);
        assert_eq!(own["recheck"], if has_jumped { sound["deep"].clone() } else { Value::Null });
    }
}

#[test]
fn a_wide_pass_that_jumps_to_a_decided_value_still_gets_its_deep_pass() {
    let sound = with_game(Desk::fake());
    let jumping = with_game(Desk::fake().with("FAKE_FAULT", "wide-jump 14"));
    for plan in ["full", "fast"] {
        let [own, sound] = [&jumping, &sound].map(|desk| {
            desk.json(&["analyze", "g.pgn", "--plan", plan, "-o", &format!("{plan}.jsonl")]);
            turns(desk, &format!("{plan}.jsonl"))
        });
        for (own, sound) in own.iter().zip(sound) {
            let has_jumped = [26.0, 27.0].contains(&number(&own["ply"]));
            assert_eq!(own["deep"].is_null() && !sound["deep"].is_null(), has_jumped);
            assert_eq!(own[if has_jumped { "recheck" } else { "deep" }], sound["deep"]);
            assert_eq!(own["long"], sound["long"]);
        }
    }
    jumping.json(&["analyze", "full.jsonl", "--plan", "fast", "-o", "derived.jsonl"]);
    assert_eq!(turns(&jumping, "derived.jsonl"), turns(&jumping, "fast.jsonl"));
}

#[test]
fn values_without_a_recheck_need_no_engine_and_get_it_from_their_own() {
    let desk = with_game(Desk::fake().with("FAKE_FAULT", "jump 14"));
    desk.json(&["analyze", "g.pgn", "-o", "checked.jsonl"]);
    let mut lines = desk.json_lines("checked.jsonl");
    for turn in lines[1]["turns"].as_array_mut().unwrap() {
        turn.as_object_mut().unwrap().remove("recheck");
    }
    desk.write("old.jsonl", as_json_lines(&lines));

    for engine in [&["--engine", "absent"], &["--engine-arg", "NAME:Other"]] {
        desk.json(&[&["analyze", "old.jsonl", "-o", "copy.jsonl"], &engine[..]].concat());
        assert_eq!(desk.json_lines("copy.jsonl"), lines);
    }
    assert_eq!(desk.json(&["analyze", "old.jsonl", "--cache", "other", "-o", "new.jsonl"])["searched"], 2);
    assert_eq!(desk.json_lines("new.jsonl"), desk.json_lines("checked.jsonl"));
}

#[test]
fn the_candidate_search_is_added_to_stored_values_and_never_sees_the_move_played() {
    let desk = with_game(Desk::fake());
    desk.json(&["analyze", "g.pgn", "-o", "screen.jsonl"]);
    let added =
        desk.json(&["analyze", "screen.jsonl", "--plan", "full", "--cache", "other", "-o", "added.jsonl"]);
    desk.json(&["analyze", "g.pgn", "--plan", "full", "--cache", "third", "-o", "whole.jsonl"]);
    assert_eq!(desk.read("added.jsonl"), desk.read("whole.jsonl"));

    let searched =
        Vec::from_iter(turns(&desk, "added.jsonl").into_iter().filter(|turn| turn["candidates"].is_array()));
    let long_lines = desk.read("added.jsonl").matches("\"long\":[").count();
    assert!(searched.len() > 10 && added["searched"] == long_lines + searched.len());
    for turn in &searched {
        let (own, earlier) =
            (moves(&turn["candidates"]), [moves(&turn["long"]), moves(&turn["deep"])].concat());
        assert!(own.contains(&earlier[0]) && own.iter().all(|uci| earlier.contains(uci)), "{turn}");
        assert_eq!(turn["candidates"][0][1].as_array().unwrap().len(), 4);
    }

    let [mut header, mut game] = desk.json_lines("whole.jsonl").try_into().unwrap();
    for turn in game["turns"].as_array_mut().unwrap() {
        turn.as_object_mut().unwrap().remove("candidates");
    }
    desk.write("cut.jsonl", format!("{header}\n{game}\n"));
    assert_has(
        &desk.json(&["games", "cut.jsonl"])["skipped"][0]["reason"].to_string(),
        "candidate search is missing",
    );
    // As the application stores a deeper check that is stopped.
    header["unfinished"] = true.into();
    desk.write("cut.jsonl", format!("{header}\n{game}\n"));
    let finished = desk.json(&["analyze", "cut.jsonl", "--cache", "fourth", "-o", "finished.jsonl"]);
    assert!(
        finished["searched"] == searched.len()
            && turns(&desk, "finished.jsonl") == turns(&desk, "whole.jsonl")
    );
}

#[test]
fn an_engine_that_ignores_the_candidates_is_refused() {
    let desk = with_game(Desk::fake().with("FAKE_QUIRKS", "all-moves"));
    let said = desk.stderr(&["analyze", "g.pgn", "--plan", "full", "-o", "a.jsonl"], 1);
    assert_has(&said, "searches other moves than it is told to");
}
