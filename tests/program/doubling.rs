//! The `double` plan, and how far z moves from one judge to another.

use serde_json::{Value, json};
use statrs::statistics::Statistics;

use crate::support::{Desk, MOVES, assert_has, assert_near, dated_sample, game, number};

fn rewritten(desk: &Desk, file: &str, header: &Value, change: impl Fn(&mut Value)) -> String {
    let mut lines = desk.json_lines(file);
    lines[0] = header.clone();
    lines[1..].iter_mut().flat_map(|game| game["turns"].as_array_mut().unwrap()).for_each(change);
    lines.iter().map(|line| format!("{line}\n")).collect()
}

#[test]
fn double_adds_a_search_of_the_mirrored_board_and_full_takes_it_off() {
    let desk = Desk::fake();
    desk.write("g.pgn", game("A", "B", "", MOVES));
    desk.json(&["analyze", "g.pgn", "--plan", "full", "-o", "full.jsonl"]);
    let turns = desk.json_lines("full.jsonl")[1]["turns"].as_array().unwrap().len();
    let added =
        desk.json(&["analyze", "full.jsonl", "--plan", "double", "--cache", "other", "-o", "added.jsonl"]);
    assert_eq!(added["searched"], turns);
    desk.json(&["analyze", "g.pgn", "--plan", "double", "--cache", "third", "-o", "double.jsonl"]);
    assert_eq!(desk.read("added.jsonl"), desk.read("double.jsonl"));
    assert!(!desk.read("commands").contains("ILLEGAL MOVE"));
    let first = &desk.json_lines("double.jsonl")[1]["turns"][0];
    assert!(first["mirrored"]["deep"].is_array() && first["mirrored"]["wide"] != first["wide"]);

    desk.json(&["analyze", "double.jsonl", "--plan", "full", "--engine", "absent", "-o", "back.jsonl"]);
    assert_eq!(desk.read("back.jsonl"), desk.read("full.jsonl"));
    for (file, header, fault) in
        [("full.jsonl", "double.jsonl", "is missing"), ("double.jsonl", "full.jsonl", "no mirrored")]
    {
        desk.write("cut.jsonl", rewritten(&desk, file, &desk.json_lines(header)[0], |_| ()));
        assert_has(&desk.json(&["games", "cut.jsonl"])["skipped"][0]["reason"].to_string(), fault);
    }
}

#[test]
fn under_double_a_games_ratio_scores_are_the_mean_of_the_two_searches() {
    let desk = Desk::fake_with_fits();
    desk.write("g.pgn", dated_sample());
    desk.json(&["analyze", "g.pgn", "--player", "Simulated 2200", "--plan", "double", "-o", "double.jsonl"]);
    desk.json(&["analyze", "double.jsonl", "--plan", "full", "-o", "first.jsonl"]);
    let header = &desk.json_lines("first.jsonl")[0];
    let take = |turn: &mut Value| {
        let ply = turn["ply"].take();
        *turn = turn["mirrored"].take();
        turn["ply"] = ply;
    };
    desk.write("second.jsonl", rewritten(&desk, "double.jsonl", header, take));
    let exported = |name: &str, rows: &str| {
        desk.json(&[
            "export",
            &format!("{name}.jsonl"),
            "--fit",
            "full.json",
            "--rows",
            rows,
            "-o",
            "rows.jsonl",
        ]);
        desk.json_lines("rows.jsonl")
    };
    let [both, first, second] = ["double", "first", "second"].map(|name| exported(name, "games"));
    assert_eq!(both.len(), 6);
    for ((both, first), second) in both.iter().zip(&first).zip(&second) {
        let mean = |column: &str| number(&first[column]).midpoint(number(&second[column]));
        for column in ["score_overall", "expected_overall", "score_stronger", "expected_stronger"] {
            assert_near(&both[column], mean(column), 1e-9);
        }
        assert_ne!(first["score_overall"], second["score_overall"]);
        assert_eq!(
            [&both["score_move_match"], &both["variance_move_match"]],
            [&first["score_move_match"], &first["variance_move_match"]]
        );
    }
    let total =
        |rows: &[Value], column: &str| rows.iter().filter_map(|row| row[column].as_f64()).sum::<f64>();
    assert!(
        (total(&exported("double", "turns"), "expected_overall") - total(&both, "expected_overall")).abs()
            < 1e-9
    );

    // A second search that only repeats the first changes nothing.
    let repeat = |turn: &mut Value| {
        turn["mirrored"] = json!({ "wide": turn["wide"], "deep": turn["deep"], "long": turn["long"] })
    };
    desk.write("same.jsonl", rewritten(&desk, "first.jsonl", &desk.json_lines("double.jsonl")[0], repeat));
    let z = |file: &str| {
        desk.json(&["assess", file, "--player", "Simulated 2200", "--fit", "full.json"])["z"].take()
    };
    assert_near(&z("same.jsonl"), number(&z("first.jsonl")), 1e-9);
}

#[test]
fn two_judges_are_compared_on_each_players_z() {
    let desk = Desk::fake_with_fits();
    desk.write("g.pgn", dated_sample());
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
    let (desk, measured) = (Desk::fake_with_fits(), include_str!("../../docs/validation.md"));
    desk.write("g.pgn", dated_sample());
    for (plan, fit) in [("screen", "fit.json"), ("full", "full.json"), ("double", "full.json")] {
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
