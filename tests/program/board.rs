//! Training a board network, and keeping it from the games on which fits are made and judged.

use serde_json::{Value, json};

use crate::support::{Desk, SAMPLE_PGN, assert_has, number};

#[test]
fn training_learns_leaves_games_aside_and_does_not_depend_on_the_threads() {
    let train = |threads: &str| {
        let desk = Desk::new().with("RAYON_NUM_THREADS", threads);
        desk.json(&["draw", SAMPLE_PGN, "--every", "4", "-o", "aside.pgn"]);
        let found = desk.json(&[
            "train-board",
            SAMPLE_PGN,
            "--set-aside",
            "aside.pgn",
            "--epochs",
            "12",
            "-o",
            "b.bin",
        ]);
        (found, std::fs::read(desk.path("b.bin")).unwrap())
    };
    let (found, file) = train("1");
    assert_eq!([&found["games"], &found["set_aside"]], [&json!(9), &json!(3)]);
    assert!(number(&found["log_losses"][11]) < number(&found["log_losses"][0]) - 1.0, "{found}");
    assert!(train("3").1 == file);
    let all_aside = ["train-board", SAMPLE_PGN, "--set-aside", SAMPLE_PGN, "-o", "b.bin"];
    assert_has(&Desk::new().stderr(&all_aside, 1), "no game is left");
}

#[cfg(unix)]
fn has_seen_any(desk: &Desk, input: &str) -> bool {
    let found = desk.json(&["games", input, "--fit", crate::support::DEFAULT_FIT]);
    found["warnings"].as_array().unwrap().iter().any(|warning| warning["code"] == "seen-games")
}

#[test]
fn no_shipped_fit_was_made_on_a_game_that_its_board_network_has_seen() {
    let files = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/fits")).unwrap();
    let read = |path| serde_json::from_str(&std::fs::read_to_string(path).unwrap()).unwrap();
    let mut fits: Vec<Value> = files.map(|file| read(file.unwrap().path())).collect();
    fits.retain(|fit| fit["model"]["definition"]["board"].is_string());
    assert!(!fits.is_empty() && fits.iter().all(|fit| fit["provenance"]["seen_by_board"] == 0));
}

#[cfg(unix)]
#[test]
#[ignore = "needs the reference games"]
fn with_reference_games_the_board_network_has_seen_none_that_fits_are_made_or_judged_on() {
    let desk = Desk::new();
    assert!(
        has_seen_any(&desk, &crate::support::reference("games/events/olympiad-2022.pgn.zst")),
        "it learnt from these"
    );
    for path in [
        "games/recent",
        "games/champions",
        "games/cases",
        "analysis/classical-2013.jsonl.zst",
        "analysis/classical-2013-more.jsonl.zst",
    ] {
        assert!(!has_seen_any(&desk, &crate::support::reference(path)), "{path}");
    }
    let scripts = concat!(env!("CARGO_MANIFEST_DIR"), "/scripts");
    let script = std::fs::read_to_string(format!("{scripts}/make-board.sh")).unwrap();
    let listed =
        script.split_whitespace().filter(|word| word.starts_with("fit-") || word.starts_with("test-"));
    let samples = Vec::from_iter(listed.filter_map(|word| word.trim_end_matches(';').split_once(':')));
    assert!(samples.len() >= 10);
    for (sample, players) in samples {
        let mut draw = std::process::Command::new(format!("{scripts}/sample.sh"));
        draw.args([&crate::support::reference("games"), sample, players, "draw", "--output"])
            .arg(desk.path("drawn.pgn"));
        assert!(draw.env("TOUCHSTONE", env!("CARGO_BIN_EXE_touchstone")).output().unwrap().status.success());
        assert!(!has_seen_any(&desk, "drawn.pgn"), "{sample}");
    }
}
