//! How far z moves from one judge to another.

use statrs::statistics::Statistics;

use crate::support::{Desk, assert_has, assert_near, dated_sample, number};

#[test]
fn two_judges_are_compared_on_each_players_z() {
    let desk = Desk::fake_with_fits();
    desk.write("g.pgn", dated_sample());
    // The fake engine's values put the field far from its ratings, where `screen` would score the moves again.
    let mut fit: serde_json::Value = serde_json::from_str(&desk.read("fit.json")).unwrap();
    fit["rating_map"]["pools"][0]["field_doubt"] = 5.into();
    desk.write("fit.json", fit.to_string());
    let scores = |file: &str, salt: &str| {
        desk.json(&["analyze", "g.pgn", "--engine-arg", salt, "-o", file]);
        let mut players =
            desk.json(&["screen", file, "--fit", "fit.json"])["players"].as_array().unwrap().clone();
        players.sort_by_key(|player| player["player"].to_string());
        Vec::from_iter(players.iter().map(|player| number(&player["z"])))
    };
    let (first, second) = (scores("a.jsonl", "SALT:1"), scores("b.jsonl", "SALT:2"));
    let differences = Vec::from_iter(first.iter().zip(&second).map(|(first, second)| second - first));
    let compare = ["compare", "judges", "a.jsonl", "--fit", "fit.json", "--with-fit", "fit.json", "--with"];
    let found = desk.json(&[&compare[..], &["b.jsonl"]].concat());
    assert_eq!(found["player_events"], 4);
    assert_near(&found["difference"]["mean"], (&differences).mean(), 1e-9);
    assert_near(&found["difference"]["sd"], (&differences).std_dev(), 1e-9);
    assert_near(&found["largest_difference"], differences.abs_max(), 1e-9);
    assert_has(&desk.text(&[&compare[..], &["a.jsonl"]].concat()), "standard deviation of 0.00");
    assert_has(&desk.stderr(&[&compare[..], &["g.pgn"]].concat(), 1), "two files from `touchstone analyze`");
}

#[test]
fn a_report_says_how_far_z_moves_with_the_engine_as_it_was_measured_for_its_plan() {
    let (desk, measured) = (Desk::fake_with_fits(), include_str!("../../../docs/validation.md"));
    desk.write("g.pgn", dated_sample());
    for (plan, fit) in [("screen", "fit.json"), ("full", "full.json")] {
        let row = measured.lines().find_map(|line| line.strip_prefix(&format!("| `{plan}` | "))).unwrap();
        let sd: f64 = row.split(' ').next().unwrap().parse().unwrap();
        let assess = [
            "assess",
            "g.pgn",
            "--player",
            "Simulated 2200",
            "--plan",
            plan,
            "--fit",
            fit,
            "--report",
            "r.html",
        ];
        for report in [desk.text(&assess), desk.read("r.html")] {
            assert_has(
                &report,
                &format!("Under this analysis, Stockfish 15.1 and 17.1 differ by up to {sd:.1} for"),
            );
        }
    }
}
