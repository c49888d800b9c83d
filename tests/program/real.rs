//! The installed Stockfish, and the reference games.

use crate::support::{
    Desk, SAMPLE_PGN, analysis_lines, as_json_lines, assert_near, best_value, centipawns, json_lines, number,
    reference, sample_lines,
};
use serde_json::{Value, json};

/// White's side of the sample's first game, analysed by the installed Stockfish.
fn analyse(jobs: &str) -> Vec<Value> {
    let desk = Desk::new();
    desk.json(&["analyze", SAMPLE_PGN, "--round", "1", "--colour", "white", "-o", "a.jsonl", "--jobs", jobs]);
    desk.json_lines("a.jsonl")
}

#[test]
fn stockfish_repeats_itself() {
    assert_eq!(analyse("1"), analyse("3"));
}

#[test]
#[ignore = "needs Stockfish 15.1"]
fn with_stockfish_15_the_analysis_is_the_shipped_sample() {
    let (found, shipped, desk) = (analyse("2"), sample_lines(), Desk::new());
    let whites: Vec<_> = shipped[1]["turns"]
        .as_array()
        .unwrap()
        .iter()
        .filter(|turn| number(&turn["ply"]) % 2.0 == 0.0)
        .collect();
    assert_eq!((&found[0]["engine"], &found[0]["plan"]), (&shipped[0]["engine"], &shipped[0]["plan"]));
    assert_eq!(found[1]["turns"], json!(whites));
    let predicted = desk.json(&["predict", "startpos", "--moves", "d4 d5 c4 e6 cxd5", "--rating", "2200"]);
    assert_eq!(predicted["moves"][0]["san"], "exd5");
    assert!(number(&predicted["moves"][0]["probability"]) > 0.8);
}

#[test]
#[ignore = "needs Stockfish 15.1"]
fn with_stockfish_15_random_moves_in_a_locked_position_are_no_evidence() {
    let (desk, games) = (Desk::new(), concat!(env!("CARGO_MANIFEST_DIR"), "/tests/faults/random-moves.pgn"));
    let stored = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/stored/2/fit.json.zst");
    for flags in [&["--fit", "sf15.1-screen"][..], &["--fit", stored], &["--fit", stored, "--memory"]] {
        let found = desk.json(&[&["assess", games, "--player", "A"], flags].concat());
        assert!(found["turns"] == 0 && number(&found["excluded"]["idle"]) > 50.0, "{flags:?}: {found}");
        assert!(
            ["z", "rating_free_z", "intrinsic"].iter().all(|key| found[key].is_null()),
            "{flags:?}: {found}"
        );
    }
}

#[test]
#[ignore = "needs the reference games and Stockfish 15.1"]
fn with_reference_and_stockfish_15_the_analysis_is_the_reference_one() {
    let (games, analysis) = (reference("analysis/one-player.pgn"), reference("analysis/one-player.jsonl"));
    let (desk, expected) = (Desk::new(), json_lines(&std::fs::read_to_string(&analysis).unwrap()));
    let name = desk.json(&["games", &games])["players"][0]["name"].clone();
    let run = desk.json(&["analyze", &games, "--player", name.as_str().unwrap(), "-o", "a.jsonl"]);
    assert_eq!(run["engine"]["name"], expected[0]["engine"]["name"]);
    let turns = |lines: &[Value]| lines.iter().map(|line| line["turns"].clone()).collect::<Vec<_>>();
    let mut found = turns(&desk.json_lines("a.jsonl"));
    desk.json(&["analyze", &analysis, "-o", "rechecked.jsonl"]);
    assert_eq!(found, turns(&desk.json_lines("rechecked.jsonl")));

    // The reference has the first searches alone.
    let all = found.iter_mut().filter_map(|game| game.as_array_mut()).flatten();
    let rechecks = all.filter_map(|turn| turn.as_object_mut()?.remove("recheck")).count();
    assert!((1..10).contains(&rechecks), "{rechecks}");
    assert_eq!(found, turns(&expected));
}

/// An analysis whose wide passes end on the deep pass's best value, with every move as far behind it as before.
fn levelled(mut lines: Vec<Value>) -> String {
    for turn in lines.iter_mut().filter_map(|game| game.get_mut("turns")?.as_array_mut()).flatten() {
        let (Some(wide), Some(deep)) = (best_value(&turn["wide"], 5), best_value(&turn["deep"], 3)) else {
            continue;
        };
        for line in turn["wide"].as_array_mut().unwrap() {
            line[1][5] = json!(centipawns(line, 5).map(|value| value - wide + deep));
        }
    }
    as_json_lines(&lines)
}

/// The values are from an independent implementation, which keeps a move's distance from the wide pass's best however
/// far that falls. On levelled values the two rules are the same.
#[test]
#[ignore = "needs the reference games"]
fn with_reference_games_the_fits_give_the_reference_values() {
    let (desk, sample, player) = (Desk::new(), "sample.jsonl", "player.jsonl");
    desk.write(sample, levelled(analysis_lines(&reference("analysis/sample.jsonl.zst"))));
    let text = std::fs::read_to_string(reference("analysis/one-player.jsonl")).unwrap();
    desk.write(player, levelled(json_lines(&text)));
    let fits = [
        (["inverse-exp", "power-shares", "log"], [0.19145, 0.45755, 1.752_534]),
        (["inverse-exp", "shares", "log"], [0.10303, 0.71377, 1.732_277]),
        (["inverse-poly-b", "shares", "unit"], [0.50341, 2.96907, 1.726_294]),
    ];
    for ([curve, relation, scale], [sigma, c, log_loss]) in fits {
        let found = desk.json(&["fit", sample, "--curve", curve, "--relation", relation, "--scale", scale]);
        assert_eq!(found["turns"], 3914);
        assert_near(&found["sigma"], sigma, sigma / 1000.0);
        assert_near(&found["c"], c, c / 1000.0);
        assert_near(&found["log_loss"], log_loss, 1e-5);
    }
    let name = desk.json(&["games", player])["players"][0]["name"].clone();
    let found =
        desk.json(&["assess", player, "--player", name.as_str().unwrap(), "--sigma", "0.2", "--c", "0.5"]);
    let test = &found["tests"]["move_match"];
    assert_eq!((&found["turns"], &test["actual"]), (&json!(176), &json!(85.0)));
    assert_near(&test["expected"], 77.651, 0.001);
    assert_near(&test["independent_sd"], 6.2735, 0.0001);
}

#[test]
#[ignore = "needs the reference games"]
fn with_reference_games_the_shipped_fit_knows_the_players_that_it_was_made_on() {
    let more = reference("analysis/classical-2013-more.jsonl.zst");
    let found = Desk::new().json(&["validate", &more]);
    assert!(number(&found["log_loss"]) < 1.45 && number(&found["top1"]) > 0.53);
    assert_eq!((&found["seen_players"], &found["null_unseen"]["players"]), (&found["players"], &0.into()));
    assert_near(&found["null"]["sd"], 1.0, 0.2);
}
