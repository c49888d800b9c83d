//! The `full` plan, second engines, and what they let `calibrate` and `validate` measure.

mod later_searches;
mod real_engines;
mod second_engines;
mod two_judges;

use serde_json::{Value, json};

use crate::support::{
    Desk, FAKE_ENGINE, MOVES, ONE_POOL, SAMPLE, assert_has, assert_near, changed_sample, game, judges_line,
    number,
};

fn searches(desk: &Desk, depth: u8) -> usize {
    desk.read("commands").lines().filter(|line| *line == format!("go depth {depth}")).count()
}

fn turns(desk: &Desk, file: &str) -> Vec<Value> {
    desk.json_lines(file)[1]["turns"].as_array().unwrap().clone()
}

#[test]
fn full_adds_a_long_line_to_stored_values_and_screen_takes_it_off() {
    let desk = Desk::fake();
    desk.write("g.pgn", game("A", "B", "", MOVES));
    desk.json(&["analyze", "g.pgn", "-o", "screen.jsonl"]);
    let wide = searches(&desk, 6);
    desk.json(&["analyze", "screen.jsonl", "--plan", "full", "--cache", "other", "-o", "added.jsonl"]);
    assert_eq!(searches(&desk, 6), wide);
    let long = searches(&desk, 14);
    desk.json(&["analyze", "g.pgn", "--plan", "full", "--cache", "third", "-o", "full.jsonl"]);
    assert_eq!(desk.read("added.jsonl"), desk.read("full.jsonl"));

    for turn in turns(&desk, "full.jsonl") {
        let value = |rank: usize| number(&turn["deep"][rank][1][3]);
        let in_doubt = value(0).abs() <= 300.0 && value(0) - value(1) < 100.0;
        assert_eq!(turn["long"][0][1].as_array().map(Vec::len), in_doubt.then_some(4), "{turn}");
    }
    assert!(long > 10 && long < wide);
    desk.json(&["analyze", "screen.jsonl", "--plan", "full", "--player", "A", "-o", "white.jsonl"]);
    assert!(turns(&desk, "white.jsonl").iter().all(|turn| number(&turn["ply"]) % 2.0 == 0.0));
    desk.json(&["analyze", "full.jsonl", "--plan", "screen", "-o", "back.jsonl"]);
    assert_eq!(desk.read("back.jsonl"), desk.read("screen.jsonl"));
    for former in ["double", "full-14", "candidates"] {
        let said = desk.stderr(&["analyze", "g.pgn", "--plan", former, "-o", "x.jsonl"], 2);
        assert_has(&said, "full has taken the place of double and full-N");
    }

    desk.write(
        "cut.jsonl",
        desk.read("screen.jsonl")
            .lines()
            .nth(1)
            .map(|game| format!("{}\n{game}", desk.json_lines("full.jsonl")[0]))
            .unwrap(),
    );
    assert_has(
        &desk.json(&["games", "cut.jsonl"])["skipped"][0]["reason"].to_string(),
        "long line is missing",
    );
}

#[test]
fn under_full_the_engines_move_is_that_of_the_last_search() {
    let desk = Desk::fake();
    desk.write("g.pgn", game("A", "B", "", MOVES));
    desk.json(&["analyze", "g.pgn", "--plan", "full", "-o", "full.jsonl"]);
    desk.json(&["export", "full.jsonl", "-o", "rows.jsonl"]);
    let (rows, mut promoted) = (desk.json_lines("rows.jsonl"), 0);
    for turn in turns(&desk, "full.jsonl") {
        let Some(first) = rows.iter().find(|row| row["ply"] == turn["ply"]) else { continue };
        let line = &["candidates", "long", "deep"]
            .iter()
            .map(|search| &turn[search])
            .find(|pass| !pass.is_null())
            .unwrap()[0];
        assert_eq!((&first["move"], &first["value"]), (&line[0], &turn["deep"][0][1][3]));
        promoted += usize::from(line[0] != turn["deep"][0][0]);
    }
    assert!(promoted > 0);
}

#[test]
fn a_second_engines_moves_are_stored_and_counted() {
    let desk = Desk::fake();
    desk.write("g.pgn", game("A", "B", "", MOVES));
    let second = ["--second-engine", FAKE_ENGINE.to_str().unwrap(), "--second-depth", "10"];
    desk.json(&[&["analyze", "g.pgn", "-o", "a.jsonl"][..], &second].concat());
    let commands = desk.read("commands");
    // At the judge's own depth, the fake engine has the judge's moves.
    let found = desk.json(&["assess", "a.jsonl", "--player", "A"]);
    let matches = &found["second_engines"][0];
    assert_eq!(matches["engine"], "Fake 1 at depth 10");
    assert_eq!(
        (&matches["actual"], &matches["turns"]),
        (&found["tests"]["move_match"]["actual"], &found["turns"])
    );
    assert!(matches["expected"].is_null() && desk.read("commands") == commands);
    assert_has(
        &desk.text(&["assess", "a.jsonl", "--player", "A"]),
        "one that was calibrated with this second engine",
    );

    let mut lines = desk.json_lines("a.jsonl");
    lines[1]["second_engines"]["Fake 1 at depth 10"]["16"] = json!("a1h8");
    desk.write("bad.jsonl", format!("{}\n{}", lines[0], lines[1]));
    assert_has(&desk.json(&["games", "bad.jsonl"])["skipped"][0]["reason"].to_string(), "a1h8");
    assert_has(&desk.stderr(&["assess", "g.pgn", "--player", "A", "--second-engine", "absent"], 1), "absent");
}

/// The sample's unassisted players in eleven events, with two second engines: one that plays the
/// judge's second line, and the judge itself.
fn consulted() -> String {
    let copy = |copy: usize| {
        changed_sample(|_, game| {
            let assisted = ["White", "Black"].iter().position(|side| game["tags"][side] == "Assisted 2000");
            game["turns"]
                .as_array_mut()
                .unwrap()
                .retain(|turn| Some(number(&turn["ply"]) as usize % 2) != assisted);
            for tag in ["White", "Black", "Event"] {
                game["tags"][tag] = json!(format!("{} c{copy}", game["tags"][tag].as_str().unwrap()));
            }
            let choices = |rank| judges_line(game, rank);
            game["second_engines"] = json!({ "Best at depth 1": choices(0), "Second at depth 1": choices(1), "Stockfish 15.1 at depth 10": choices(0) });
        })
    };
    (0..11).map(copy).collect()
}

#[test]
fn detection_starts_at_the_false_alarms_and_never_uses_the_judge() {
    let desk = Desk::new();
    desk.write("a.jsonl", consulted());
    let found = desk.json(&["validate", "a.jsonl", "--plots", "plots"]);
    let curves = found["detection"].as_array().unwrap();
    assert_eq!(
        curves.iter().map(|curve| &curve["engine"]).collect::<Vec<_>>(),
        ["Best at depth 1", "Second at depth 1"]
    );
    let (best, second) = (&curves[0]["curve"], &curves[1]["curve"]);
    assert_eq!((&curves[0]["player_events"], &curves[0]["tests_fitted_on_it"]), (&json!(33), &json!(false)));
    // Assistance is tried on each player alone. With no field, so are the false alarms.
    let lone = desk.json(&["validate", desk.alone("a.jsonl", "Simulated 2200 c0")]);
    assert_near(
        &lone["detection"][0]["curve"][0]["caught"]["overall"]["mean_z"],
        number(&lone["null"]["mean"]),
        1e-9,
    );
    let z = |curve: &Value, point: usize, test: &str| number(&curve[point]["caught"][test]["mean_z"]);
    assert!((1..8).all(|point| z(best, point, "overall") > z(best, point - 1, "overall")));
    assert_eq!((&best[7]["share"], &best[7]["caught"]["overall"]["share"]), (&json!(1.0), &json!(1.0)));
    assert_eq!(best[10]["critical_moves"], 3);
    assert!(z(best, 10, "critical") > z(best, 10, "occasional") + 0.5 && z(second, 7, "move_match") < -5.0);
    assert_has(&desk.read("plots/detection-1.svg"), "Best at depth 1");

    let (others, hidden) = (&curves[0]["others"], &curves[0]["hidden_event"]);
    assert_eq!([&others[3]["cheat"], &others[4]["one_game_in"]], [&json!("blunder-check"), &json!(3)]);
    assert!([0, 2, 3, 4].iter().all(|&kind| z(others, kind, "overall") < z(best, 7, "overall")));
    assert!(others[1]["cheat"] == "second-best" && z(others, 1, "overall") > 5.0);
    assert!([0, 3, 4].iter().all(|&kind| z(others, kind, "scaled_error") > z(best, 0, "scaled_error")));
    for (point, share) in [(0, 0.0), (7, 1.0)] {
        for figure in [&best[point]["alerted_early"], &best[point]["raw"]["top1"]] {
            assert_eq!(figure["value"], share);
        }
    }
    assert!(number(&hidden["found"]["value"]) > 0.5 && hidden["false_alarms"]["value"] == 0.0, "{hidden}");
}

#[test]
fn a_fit_learns_how_often_people_match_a_second_engine() {
    let desk = Desk::new();
    desk.write("a.jsonl", consulted());
    desk.write(
        "quick.toml",
        "kind = \"traits\"\npairs = 1\nepochs = 1\nlearning_rate = 0.01\nweight_decay = 10.0",
    );
    desk.json(&["calibrate", "a.jsonl", "--model", "quick.toml", "-o", "fit.json"]);
    let fit: Value = serde_json::from_str(&desk.read("fit.json")).unwrap();
    assert_eq!(fit["assistant"]["engine"], "Best at depth 1 and Second at depth 1");
    let screened = desk.json(&["screen", "a.jsonl", "--fit", "fit.json"]);
    let total = |key: &str| -> f64 {
        let players = screened["players"].as_array().unwrap().iter();
        players.filter_map(|player| player["second_engines"][1][key].as_f64()).sum()
    };
    assert!(total("actual") > 300.0 && (total("expected") / total("actual") - 1.0).abs() < 0.05);
}

#[test]
fn the_overall_z_joins_the_two_ratios_unless_the_model_has_none() {
    let desk = Desk::new();
    let assess =
        |flags: &[&str]| desk.json(&[&["assess", SAMPLE, "--player", "Assisted 2000"], flags].concat());
    let (found, basic) = (assess(&[]), assess(&["--model", "basic"]));
    assert!(number(&found["z"]) > 2.5 && found["z"] != found["classic_z"]);
    for test in [&found["tests"]["occasional"], &found["tests"]["critical"]] {
        assert_eq!(number(&test["actual"]) > number(&test["interval"][1]), number(&test["z"]) > 1.96);
    }
    assert!(basic["z"] == basic["classic_z"] && basic["tests"]["occasional"].is_null());
}

#[test]
fn thrown_games_are_reported_but_not_for_a_juniors_allowance() {
    let desk = Desk::new();
    let far_below = |flags: &[&str]| {
        let found =
            desk.json(&[&["assess", "a.jsonl", "--player", "Simulated 2600"], flags, ONE_POOL].concat());
        assert!(found["classic_z"].is_number());
        let warnings = found["warnings"].as_array().unwrap();
        let z = warnings.iter().find(|warning| warning["code"] == "far-below").map(|warning| {
            let (_, rest) = warning["message"].as_str().unwrap().split_once("z = ").unwrap();
            rest.split_once(". ").unwrap().0.parse::<f64>().unwrap()
        });
        (z, number(&found["tests"]["scaled_error"]["z"]))
    };
    desk.write("a.jsonl", changed_sample(|_, _| ()));
    assert_eq!(far_below(&[]).0, None);

    // Each game ends on the player's worst move, at their last turn that is near level.
    let thrown = changed_sample(|_, game| {
        game["tags"]["Date"] = json!("2020.??.??");
        let Some(side) = ["White", "Black"].iter().position(|side| game["tags"][side] == "Simulated 2600")
        else {
            return;
        };
        let mut turns = game["turns"].as_array().unwrap().clone();
        let is_level = |turn: &Value| turn["deep"][0][1][3].as_i64().is_some_and(|best| best.abs() < 200);
        let last = turns.iter().rposition(|turn| number(&turn["ply"]) as usize % 2 == side && is_level(turn));
        turns.truncate(last.unwrap() + 1);
        let turn = turns.last().unwrap();
        let moves = game["moves"].as_array_mut().unwrap();
        moves.truncate(number(&turn["ply"]) as usize);
        moves.push(turn["wide"].as_array().unwrap().last().unwrap()[0].clone());
        game["turns"] = json!(turns);
    });
    desk.write("a.jsonl", thrown);
    let (adult, error_z) = far_below(&[]);
    assert!((adult.unwrap() - error_z).abs() < 0.01);
    assert_eq!(desk.json(&["screen", "a.jsonl"])["far_below"], 1);
    desk.write("r.csv", "name,born\nSimulated 2600,2010");
    let (junior, raised_z) = far_below(&["--roster", "r.csv"]);
    assert!(junior.is_none_or(|z| z > raised_z + 0.1), "{junior:?} {raised_z}");
}

#[test]
fn a_fit_says_when_it_was_made_on_the_games_that_it_scores() {
    let desk = Desk::new();
    desk.json(&["calibrate", SAMPLE, "--model", "basic", "-o", "own.json"]);
    desk.write("later.jsonl", changed_sample(|_, game| game["tags"]["Event"] = json!("Another")));
    let is_seen = |input| {
        let found = desk.json(&[
            "assess",
            input,
            "--player",
            "Simulated 2200",
            "--fit",
            "own.json",
            "--report",
            "r.html",
        ]);
        found["warnings"].as_array().unwrap().iter().any(|warning| warning["code"] == "seen")
    };
    assert_eq!([SAMPLE, "later.jsonl"].map(is_seen), [true, false]);
    assert_has(&desk.read("r.html"), blake3::hash(desk.read("own.json").as_bytes()).to_hex().as_str());
}

#[test]
fn a_junior_is_given_the_range_that_a_user_could_state() {
    let desk = Desk::new();
    desk.write("r.csv", "name,born\nAssisted 2000,2007");
    desk.write("a.jsonl", changed_sample(|_, game| game["tags"]["Date"] = json!("2020.??.??")));
    let alone = desk.alone("a.jsonl", "Assisted 2000");
    let assess = |flags: &[&str]| {
        desk.json(&[&["assess", alone, "--player", "Assisted 2000"], flags, ONE_POOL].concat())
    };
    let junior = assess(&["--roster", "r.csv"]);
    assert_eq!((&junior["z"], &junior["rating"]), (&assess(&["--rating", "2000-2200"])["z"], &json!(2000)));
    assert!(number(&junior["z"]) < number(&assess(&[])["z"]));
}

#[test]
fn a_rating_from_the_years_of_deflation_is_raised_alike_by_every_command() {
    let desk = Desk::new();
    // In January 2019 a rating of 1800 had lost 0.4 · 200 · 61/123 points.
    desk.write("2019.jsonl", changed_sample(|_, game| game["tags"]["Date"] = json!("2019.01.??")));
    let run = |command: &str, input: &str, flags: &[&str]| {
        desk.json(
            &[&[command, desk.alone(input, "Simulated 1800"), "--player", "Simulated 1800"], flags, ONE_POOL]
                .concat(),
        )
    };
    let (later, moved) = (run("assess", "2019.jsonl", &[]), run("assess", SAMPLE, &["--rating", "1840"]));
    assert_near(&later["z"], number(&moved["z"]), 0.003);
    assert!(number(&later["z"]) < number(&run("assess", SAMPLE, &[])["z"]) - 0.05);
    assert_eq!(later["rating"], 1800);
    assert_near(&later["conversion"]["for_date"], 0.4 * 200.0 * 61.0 / 123.0, 1e-9);
    assert_eq!(run("assess", "2019.jsonl", &["--rating", "1800"])["z"], later["z"]);

    let expected = number(&later["tests"]["move_match"]["expected"]);
    let validated = run("validate", "2019.jsonl", &[]);
    assert_near(&validated["match_rates"][0]["expected"], expected / number(&later["turns"]), 1e-9);
    run("export", "2019.jsonl", &["--output", "moves.jsonl"]);
    let firsts = desk.json_lines("moves.jsonl").into_iter().filter(|row| row["rank"] == 1);
    assert_near(&json!(firsts.map(|row| number(&row["probability"])).sum::<f64>()), expected, 1e-6);
}
