//! The installed Stockfish, and the reference games.

use crate::support::{
    Desk, ONE_POOL_FIT, SAMPLE, SAMPLE_PGN, assert_has, assert_near, json_lines, number, reference,
    sample_lines,
};
use rand::{SeedableRng, seq::IndexedRandom};
use rand_chacha::ChaCha8Rng;
use serde_json::json;
use shakmaty::{CastlingMode, Chess, Move, Position, fen::Fen, san::San};

/// White's side of the sample's first game, analysed by the installed Stockfish.
fn analyse(jobs: &str) -> Vec<serde_json::Value> {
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
    let (found, shipped) = (analyse("2"), sample_lines());
    let whites: Vec<_> = shipped[1]["turns"]
        .as_array()
        .unwrap()
        .iter()
        .filter(|turn| number(&turn["ply"]) % 2.0 == 0.0)
        .collect();
    assert_eq!((&found[0]["engine"], &found[0]["plan"]), (&shipped[0]["engine"], &shipped[0]["plan"]));
    assert_eq!(found[1]["turns"], json!(whites));
    let predicted =
        Desk::new().json(&["predict", "startpos", "--moves", "d4 d5 c4 e6 cxd5", "--rating", "2200"]);
    assert_eq!(predicted["moves"][0]["san"], "exd5");
    assert!(number(&predicted["moves"][0]["probability"]) > 0.8);
}

/// Five games in which both players move at random behind locked pawns, but put no piece where it can be taken.
fn shuffling(fen: &str) -> String {
    let mut random = ChaCha8Rng::seed_from_u64(1);
    let game = |round: usize| {
        let mut position: Chess = fen.parse::<Fen>().unwrap().into_position(CastlingMode::Standard).unwrap();
        let moves = (0..70).map(|_| {
            let is_safe = |own: &Move| {
                !own.is_capture()
                    && !position
                        .clone()
                        .play(*own)
                        .unwrap()
                        .legal_moves()
                        .iter()
                        .any(|reply| reply.to() == own.to())
            };
            let chosen = *Vec::from_iter(position.legal_moves().into_iter().filter(is_safe))
                .choose(&mut random)
                .unwrap();
            let san = San::from_move(&position, chosen).to_string();
            position.play_unchecked(chosen);
            san
        });
        format!(
            "[Event \"Locked\"]\n[Date \"2025.01.0{round}\"]\n[Round \"{round}\"]\n[White \"A\"]\n[Black \"B{round}\"]\n\
             [WhiteElo \"2000\"]\n[FEN \"{fen}\"]\n\n{} 1/2-1/2\n\n",
            Vec::from_iter(moves).join(" ")
        )
    };
    (1..=5).map(game).collect()
}

#[test]
#[ignore = "needs Stockfish 15.1"]
fn with_stockfish_15_random_moves_in_a_locked_position_are_no_evidence() {
    let desk = Desk::new();
    desk.json(&["calibrate", SAMPLE, "-o", "own.json"]);
    for fen in [
        "8/4k3/8/1p1p1p1p/pPpPpPpP/P1P1P1P1/8/4K3 w - - 0 20",
        "r3k2r/8/8/p1p1p1p1/PpPpPpPp/1P1P1P1P/8/R3K2R w - - 0 20",
    ] {
        desk.write("locked.pgn", shuffling(fen));
        for fit in [
            "sf15.1-screen",
            "own.json",
            ONE_POOL_FIT,
            concat!(env!("CARGO_MANIFEST_DIR"), "/tests/stored/2/fit.json.zst"),
        ] {
            let found = desk.json(&["assess", "locked.pgn", "--player", "A", "--fit", fit]);
            assert!(
                number(&found["z"]) < 1.0 && found["rating_free_z"].as_f64().is_none_or(|z| z < 1.0),
                "{fit}: {found}"
            );
            // The two fits on four players know too little of people to tell a random mover from one.
            if ["sf15.1-screen", ONE_POOL_FIT].contains(&fit) {
                assert_has(&found["warnings"].to_string(), "kept out of the overall z");
            }
        }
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
    let turns =
        |lines: &[serde_json::Value]| lines.iter().map(|line| line["turns"].clone()).collect::<Vec<_>>();
    let mut found = turns(&desk.json_lines("a.jsonl"));
    desk.json(&["analyze", &analysis, "-o", "rechecked.jsonl"]);
    assert_eq!(found, turns(&desk.json_lines("rechecked.jsonl")));

    // The reference has the first searches alone.
    let all = found.iter_mut().filter_map(|game| game.as_array_mut()).flatten();
    let rechecks = all.filter_map(|turn| turn.as_object_mut()?.remove("recheck")).count();
    assert!((1..10).contains(&rechecks), "{rechecks}");
    assert_eq!(found, turns(&expected));
}

/// The values are from an independent implementation.
#[test]
#[ignore = "needs the reference games"]
fn with_reference_games_the_fits_give_the_reference_values() {
    let (sample, player) = (reference("analysis/sample.jsonl.zst"), reference("analysis/one-player.jsonl"));
    let desk = Desk::new();
    let fits = [
        (["inverse-exp", "power-shares", "log"], [0.19145, 0.45755, 1.752_534]),
        (["inverse-exp", "shares", "log"], [0.10303, 0.71377, 1.732_277]),
        (["inverse-poly-b", "shares", "unit"], [0.50341, 2.96907, 1.726_294]),
    ];
    for ([curve, relation, scale], [sigma, c, log_loss]) in fits {
        let found = desk.json(&["fit", &sample, "--curve", curve, "--relation", relation, "--scale", scale]);
        assert_eq!(found["turns"], 3914);
        assert_near(&found["sigma"], sigma, sigma / 1000.0);
        assert_near(&found["c"], c, c / 1000.0);
        assert_near(&found["log_loss"], log_loss, 1e-5);
    }
    let name = desk.json(&["games", &player])["players"][0]["name"].clone();
    let found =
        desk.json(&["assess", &player, "--player", name.as_str().unwrap(), "--sigma", "0.2", "--c", "0.5"]);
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
