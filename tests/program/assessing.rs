//! The main job and the commands around it, on the shipped sample.

use crate::support::{Desk, MOVES, ONE_POOL, SAMPLE, assert_has, assert_near, changed_sample, game, number};
use serde_json::{Value, json};

const PLAYER: &str = "Simulated 2200";

fn assess(desk: &Desk, input: &str, flags: &[&str]) -> Value {
    desk.json(&[&["assess", input, "--player", PLAYER], flags].concat())
}

fn codes(assessment: &Value) -> Vec<&str> {
    assessment["warnings"]
        .as_array()
        .unwrap()
        .iter()
        .map(|warning| warning["code"].as_str().unwrap())
        .collect()
}

#[test]
fn modelled_players_are_ordinary_and_the_assisted_one_stands_out() {
    let desk = Desk::new();
    let z = |player| number(&desk.json(&["assess", SAMPLE, "--player", player])["z"]);
    assert!(["Simulated 1800", PLAYER, "Simulated 2600"].into_iter().all(|player| z(player).abs() < 2.0));
    assert!(z("Assisted 2000") > 2.5);
}

#[test]
fn an_assessment_is_consistent_with_itself() {
    let desk = Desk::new();
    for model in ["board-traits", "basic", "depth-mixture"] {
        let found = assess(&desk, SAMPLE, &["--model", model]);
        assert_eq!(
            (&found["player"], &found["rating"], &found["games"], codes(&found)),
            (&json!(PLAYER), &json!(2200), &json!(6), vec![])
        );
        for (name, direction) in
            [("move_match", 1.0), ("equal_value", 1.0), ("scaled_error", -1.0), ("swing_credit", 1.0)]
        {
            let test = &found["tests"][name];
            if (model, name) == ("basic", "swing_credit") {
                assert!(test["actual"].is_number() && test["expected"].is_null());
                continue;
            }
            let [actual, expected, sd] = ["actual", "expected", "sd"].map(|key| number(&test[key]));
            assert!(sd > number(&test["independent_sd"]), "{model} {name}");
            assert_near(&test["z"], direction * (actual - expected) / sd, 1e-9);
            assert_near(&test["interval"][1], expected + 1.959_964 * sd, 1e-4);
        }
        for key in ["actual", "expected"] {
            let by_game = found["by_game"].as_array().unwrap().iter().map(|game| number(&game[key])).sum();
            assert_near(&found["tests"]["move_match"][key], by_game, 1e-9);
        }
    }
    let [usual, wide] = [&[][..], &["--confidence", "99"]]
        .map(|flags| assess(&desk, SAMPLE, flags)["tests"]["move_match"].clone());
    assert_near(&wide["interval"][0], number(&usual["expected"]) - 2.575_829 * number(&usual["sd"]), 1e-4);
}

#[test]
fn an_empty_range_of_moves_is_refused() {
    let desk = Desk::new();
    for command in ["screen", "rate", "fit", "validate"] {
        let said = desk.stderr(&[command, SAMPLE, "--first-move", "21", "--last-move", "20"], 2);
        assert_has(&said, "the first move, 21, is after the last, 20");
    }
    desk.json(&["rate", SAMPLE, "--first-move", "20", "--last-move", "20"]);
}

#[test]
fn every_move_is_counted_or_excluded_for_its_reason() {
    let desk = Desk::fake();
    desk.write("g.pgn", game("A", "B", "", MOVES));
    let found = desk.json(&["assess", "g.pgn", "--player", "B", "--last-move", "17"]);
    assert_eq!(
        found["excluded"],
        json!({"opening": 8, "late": 2, "forced": 0, "repeated": 1, "unanalysed": 0, "decided": 0})
    );
    let white = |flags: &[&str]| desk.json(&[&["assess", "g.pgn", "--player", "A"], flags].concat());
    // The positions before and after 10. Kb1 return at move 12.
    assert_eq!((&white(&[])["excluded"]["repeated"], &white(&[])["turns"]), (&json!(1), &json!(11)));
    assert_eq!(white(&["--repetitions"])["turns"], 12);
    assert!(number(&white(&["--max-advantage", "10"])["excluded"]["decided"]) > 0.0);
}

#[test]
fn more_is_expected_of_a_higher_rating() {
    let found = ["1500", "2000", "2500", "2700", "2900"]
        .map(|rating| assess(&Desk::new(), SAMPLE, &["--rating", rating]));
    assert!(found.is_sorted_by_key(|found| number(&found["tests"]["move_match"]["expected"])));
    assert!(found.is_sorted_by(|a, b| number(&a["z"]) > number(&b["z"])));
}

#[test]
fn no_z_is_given_that_would_mislead() {
    let desk = Desk::new();
    let retagged = |name: &str, tag: &'static str, value: &'static str| {
        desk.write(
            name,
            changed_sample(|_, game| tag.split(' ').for_each(|tag| game["tags"][tag] = json!(value))),
        );
    };
    retagged("unrated.jsonl", "WhiteElo BlackElo", "?");
    retagged("online.jsonl", "Site", "lichess.org");
    retagged("recent.jsonl", "Date", "2025.??.??");
    desk.write("typo.jsonl", changed_sample(|_, _| ()).replacen("Elo\":\"2200", "Elo\":\"1500", 3));
    retagged("blitz.jsonl", "TimeControl", "180+2");
    retagged("bullet.jsonl", "TimeControl", "1+0");
    retagged("crowded.jsonl", "Date", "2020.01.01");
    desk.write("other.jsonl", changed_sample(|_, _| ()).replacen("Stockfish 15.1", "Stockfish 99", 1));
    desk.write(
        "build.jsonl",
        changed_sample(|_, _| ()).replacen("\"fingerprint\":\"", "\"fingerprint\":\"0", 1),
    );
    type Case<'a> = (&'a str, &'a [&'a str], &'a str, &'a str);
    let refuses = |(input, flags, code, advice): Case, fit: &[&str]| {
        let found = assess(&desk, input, &[flags, fit].concat());
        assert!(
            codes(&found).contains(&code)
                && found["z"].is_null()
                && found["tests"]["move_match"]["z"].is_null(),
            "{found}"
        );
        assert!(found["tests"]["move_match"]["actual"].is_number());
        let text = desk.text(&[&["assess", input, "--player", PLAYER], flags, fit].concat());
        assert!(text.contains(advice) && !text.contains("NaN") && !text.contains("Overall z"), "{text}");
    };
    let under_any_fit: [Case; 7] = [
        ("typo.jsonl", &[], "ratings-differ", "rated 1500 to 2200"),
        ("unrated.jsonl", &[], "no-rating", "--rating ELO"),
        (SAMPLE, &["--rating", "500"], "rating-outside-fit", "00 to 2900"),
        (
            SAMPLE,
            &["--opponent", "Simulated 1800", "--colour", "white", "--last-move", "20"],
            "few-turns",
            "at least 40",
        ),
        ("other.jsonl", &[], "no-fit", "touchstone calibrate"),
        ("build.jsonl", &[], "no-fit", "build 0"),
        (SAMPLE, &["--first-move", "400"], "few-turns", "nothing to compare"),
    ];
    let with_one_pool: [Case; 2] = [
        (SAMPLE, &["--rating", "1150"], "rating-outside-fit", "covers 1200 to 2900"),
        ("bullet.jsonl", &[], "other-time-control", "seem to be bullet"),
    ];
    under_any_fit.into_iter().for_each(|case| refuses(case, &[]));
    under_any_fit.into_iter().chain(with_one_pool).for_each(|case| refuses(case, ONE_POOL));

    let assess = |desk: &Desk, input: &str, flags: &[&str]| assess(desk, input, &[flags, ONE_POOL].concat());
    let usual = assess(&desk, SAMPLE, &[]);
    for (input, advice) in [
        ("online.jsonl", "--time-control"),
        ("blitz.jsonl", "are blitz"),
        ("crowded.jsonl", "--time-control"),
    ] {
        let (found, sd) =
            (assess(&desk, input, &[]), |found: &Value| number(&found["tests"]["move_match"]["sd"]));
        assert!(
            codes(&found) == ["other-pool"] && found["checked"].is_null() && sd(&found) > 1.05 * sd(&usual),
            "{found}"
        );
        assert_has(&desk.text(&[&["assess", input, "--player", PLAYER], ONE_POOL].concat()), advice);
    }
    for offset in [&[][..], &["--offset", "-50"]] {
        let recent = desk
            .json(&[&["assess", "recent.jsonl", "--player", "Simulated 1800"], offset, ONE_POOL].concat());
        assert_eq!(codes(&recent), ["ratings-rescaled"]);
    }
    let mut recent = assess(&desk, "recent.jsonl", &[]);
    recent["by_game"]
        .as_array_mut()
        .unwrap()
        .iter_mut()
        .for_each(|game| assert_eq!(game["date"].take(), "2025"));
    assert_eq!(recent, usual);
    assert_has(
        &desk.text(&["assess", SAMPLE, "--player", PLAYER, "--rating", "2300-2500"]),
        "rated 2200, taken as 2300 to 2500",
    );
    assert_eq!(
        assess(&desk, "unrated.jsonl", &["--rating", "2200"])["z"],
        assess(&desk, desk.alone(SAMPLE, PLAYER), &[])["z"]
    );
    // The date bears a little on the lowest rating of the field.
    let stated = assess(&desk, "crowded.jsonl", &["--time-control", "classical"]);
    assert_near(&stated["z"], number(&usual["z"]), 0.01);
    assert!(codes(&stated).is_empty(), "{stated}");
    let other = assess(&desk, "other.jsonl", &[])["tests"]["move_match"].clone();
    assert_eq!(
        (&other["actual"], &other["expected"]),
        (&usual["tests"]["move_match"]["actual"], &Value::Null)
    );
}

#[test]
fn stated_parameters_give_textbook_figures_and_no_overall_z() {
    let desk = Desk::new();
    let found = assess(&desk, SAMPLE, &["--curve", "sech-a", "--sigma", "0.2", "--c", "0.5"]);
    let test = &found["tests"]["move_match"];
    assert_eq!((&found["z"], codes(&found)), (&Value::Null, vec!["uncalibrated"]));
    assert_near(
        &test["z"],
        (number(&test["actual"]) - number(&test["expected"])) / number(&test["independent_sd"]),
        1e-9,
    );
    let wrong: [&[&str]; 5] = [
        &["--sigma", "0.2"],
        &["--sigma", "0", "--c", "1"],
        &["--curve", "sech-a"],
        &["--curve", "sech-c", "--sigma", "1", "--c", "3"],
        &["--fit", "absent"],
    ];
    for flags in wrong {
        desk.stderr(&[&["assess", SAMPLE, "--player", PLAYER], flags].concat(), 2);
    }
    desk.stderr(&["assess", SAMPLE], 2);
}

#[test]
fn the_text_gives_the_counts_and_the_limits_but_no_verdict() {
    let desk = Desk::new();
    let arguments = ["assess", SAMPLE, "--player", "Assisted 2000"];
    let (text, found) = (desk.text(&arguments), desk.json(&arguments));
    assert_has(
        &text,
        &format!("{} of {} moves", number(&found["tests"]["move_match"]["actual"]), found["turns"]),
    );
    assert_has(&text, &format!("Overall z = {:.2}", number(&found["z"])));
    assert!(text.contains("not a verdict") && text.contains("not approved by FIDE"));
}

#[test]
fn any_model_calibrates_and_the_talks_are_unbiased_on_their_own_games() {
    let desk = Desk::new();
    let models: [&[&str]; 4] = [
        &[],
        &["--model", "depth-mixture", "--method", "least-squares"],
        &["--model", "one-parameter"],
        &["--relation", "entropy-shares", "--method", "percentile"],
    ];
    for model in models {
        assert_eq!(desk.json(&[&["calibrate", SAMPLE, "-o", "mine.json"], model].concat())["players"], 4);
        let found = desk.json(&["validate", SAMPLE, "--fit", "mine.json"]);
        assert_eq!(found["seen_players"], 4);
        // The trait model is centred on new players, and not on those that it has learnt from.
        if !model.is_empty() {
            assert_near(
                &found["match_rates"][0]["expected"],
                number(&found["match_rates"][0]["actual"]),
                0.003,
            );
        }
        let assessed = assess(&desk, SAMPLE, &["--fit", "mine.json"]);
        assert_eq!((&assessed["fit"], codes(&assessed)), (&json!("mine"), vec!["small-fit", "seen"]));
    }
    let fit = desk.read("mine.json");
    let faults = [
        (fit.replacen("\"version\": 3", "\"version\": 4", 1), "upgrade"),
        (fit[..fit.len() / 2].to_owned(), "damaged"),
        (fit.replacen("\"centre\": [", "\"centre\": [1,", 1), "do not match"),
        ("{\"a\": 1}".to_owned(), "not a fit file"),
    ];
    for (text, cause) in faults {
        desk.write("mine.json", text);
        assert_has(&desk.stderr(&["validate", SAMPLE, "--fit", "mine.json"], 1), cause);
    }
    assert_has(
        &desk.stderr(&["calibrate", SAMPLE, "-o", "x.json", "--player", PLAYER], 1),
        "at least 4 rated players",
    );
    assert_has(
        &Desk::fake().stderr(&["calibrate", SAMPLE, "-o", "x.json", "--confirm-engine"], 1),
        "does not give the input's values",
    );
}

#[test]
fn folds_are_by_event_and_rankings_put_the_better_model_first() {
    let desk = Desk::new();
    assert_has(&desk.stderr(&["validate", SAMPLE, "--folds", "3"], 1), "at least 3 events");
    desk.write(
        "events.jsonl",
        changed_sample(|index, game| {
            for (tag, value) in [("Event", "E"), ("White", "W"), ("Black", "B")] {
                game["tags"][tag] = json!(format!("{value}{index}"));
            }
        }),
    );
    let found =
        desk.json(&["validate", "events.jsonl", "--folds", "3", "--model", "basic", "--plots", "plots"]);
    assert_eq!(
        (&found["players"], &found["seen_players"], &found["turns"]),
        (&json!(24), &json!(0), &desk.json(&["fit", SAMPLE])["turns"])
    );
    assert_has(&desk.read("plots/null.svg"), "normal distribution");
    let ranked = desk.json(&[
        "rank",
        "events.jsonl",
        "--model",
        "depth-mixture",
        "--curve",
        "inverse-exp",
        "--scale",
        "log",
        "--scale",
        "unit",
    ]);
    let models = ranked["models"].as_array().unwrap();
    let basic = models.iter().find(|model| model["model"] == "inverse-exp power-shares log").unwrap();
    assert_eq!((models.len(), &models[0]["model"]), (3, &json!("depth-mixture")));
    assert_near(&basic["log_loss"], number(&found["uncorrected_log_loss"]), 1e-9);
}

#[test]
fn exports_hold_the_probabilities_that_assess_sums() {
    let desk = Desk::new();
    desk.write("a.jsonl", changed_sample(|_, game| game["tags"]["Event"] = json!("=1+1, \"x\"")));
    let [rows, _] = ["t.csv", "t.json"]
        .map(|name| desk.json(&["export", "a.jsonl", "--player", PLAYER, "-o", name])["rows"].clone());
    let table: Vec<Value> = serde_json::from_str(&desk.read("t.json")).unwrap();
    let sum = |keep: fn(&Value) -> bool, key: &str| {
        table.iter().filter(|row| keep(row)).map(|row| number(&row[key])).sum()
    };
    let found = assess(&desk, desk.alone(SAMPLE, PLAYER), &[]);
    assert_near(&found["turns"], sum(|_| true, "probability"), 1e-6);
    assert_near(&found["tests"]["move_match"]["expected"], sum(|row| row["rank"] == 1, "probability"), 1e-6);
    assert_near(&found["tests"]["move_match"]["actual"], sum(|row| row["rank"] == 1, "played"), 0.0);
    let records: Vec<_> =
        csv::Reader::from_path(desk.path("t.csv")).unwrap().into_records().map(Result::unwrap).collect();
    assert_eq!(
        (rows, &records[0][1], &table[0]["event"]),
        (json!(records.len()), "'=1+1, \"x\"", &json!("=1+1, \"x\""))
    );
}

#[test]
fn predictions_and_simulations_need_a_fit_for_their_engine() {
    let desk = Desk::fake();
    assert_has(&desk.stderr(&["predict", "startpos", "--rating", "2000"], 1), "holds only for Stockfish");
    assert_has(&desk.stderr(&["simulate", "-o", "s.pgn"], 1), "holds only for Stockfish");
    assert_has(&desk.stderr(&["predict", "8/8 w", "--rating", "2000"], 2), "not a valid FEN");
    assert_has(
        &desk.stderr(&["predict", "startpos", "--moves", "f3 e5 g4 Qh4#", "--rating", "2000"], 1),
        "no legal move",
    );

    let mut fit: Value = serde_json::from_str(include_str!("../../fits/sf15.1-screen.json")).unwrap();
    fit["engine"] = json!({"name": "Fake 1", "options": {"Hash": "4", "Threads": "1"}});
    desk.write("fake.json", fit.to_string());
    let found =
        desk.json(&["predict", "startpos", "--moves", "1. e4 e5", "--rating", "2000", "--fit", "fake.json"]);
    assert_eq!(codes(&found), ["opening"]);
    let moves = found["moves"].as_array().unwrap();
    assert!(moves.len() == 29 && moves.is_sorted_by_key(|candidate| -number(&candidate["probability"])));
    assert!(
        (moves.iter().map(|candidate| number(&candidate["probability"])).sum::<f64>() - 1.0).abs() < 1e-12
    );

    let simulate = |more: &[&str]| {
        let common =
            ["simulate", "-o", "s.pgn", "--fit", "fake.json", "--assist", "1", "--assistant-depth", "10"];
        desk.json(&[&common, more].concat());
        desk.read("s.pgn")
    };
    let assisted = |pgn: String| -> usize {
        pgn.lines()
            .filter(|line| line.starts_with("[AssistedPlies"))
            .map(|line| line.split(' ').count() - 1)
            .sum()
    };
    assert_eq!(assisted(simulate(&["--assisted-games", "0"])), 0);
    assert!(2 * assisted(simulate(&["--cheat", "blunder-check"])) < assisted(simulate(&[])));
    assert_ne!(simulate(&["--seed", "2", "--jobs", "2"]), simulate(&["--jobs", "1"]));
    assert_eq!(simulate(&["--jobs", "1"]), simulate(&["--jobs", "3"]));
    let matches = desk.json(&["assess", "s.pgn", "--player", "Assisted 2000"]);
    assert_eq!(number(&matches["tests"]["move_match"]["actual"]), number(&matches["turns"]));
    assert_has(&desk.read("s.pgn"), "[AssistedPlies \"16 18");
}

#[test]
fn a_flag_that_would_do_nothing_is_refused() {
    let desk = Desk::new();
    let calls: [(&[&str], &str); 8] = [
        (&["assess", SAMPLE, "--player", PLAYER, "--fit", "sf15.1-screen", "--curve", "sech-a"], "--curve"),
        (&["screen", SAMPLE, "--player", PLAYER], "takes every player"),
        (&["compare", "plans", SAMPLE, "--plan", "fast"], "--plans"),
        (&["compare", "results", SAMPLE, "--colour", "white"], "both colours"),
        (&["compare", "rankings", "--lists", "e4", "d4", "--depth", "3"], "--depth"),
        (&["compare", "rankings", "--book", "a", "--book", "b", "--fit", "x"], "--rating"),
        (&["compare", "similarity", "--matrix", "m", "--count", "3"], "--count"),
        (&["compare", "similarity", "--engine", "a", "--fit", "x"], "--games"),
    ];
    for (call, cause) in calls {
        assert_has(&desk.stderr(call, 2), cause);
    }
}

#[test]
fn ratings_give_their_warnings_a_code() {
    assert_eq!(codes(&Desk::new().json(&["rate", SAMPLE, "--first-move", "12"])), ["other-rules"]);
}
