//! Tables for researchers, and the probabilities that they bring back.

use serde_json::{Value, json};

use crate::support::{
    DEFAULT_FIT, Desk, ONE_POOL_FIT, SAMPLE, assert_has, assert_near, changed_sample, number,
};

const PLAYER: &str = "Assisted 2000";

fn export(desk: &Desk, input: &str, rows: &str, flags: &[&str]) -> Vec<Value> {
    let count =
        desk.json(&[&["export", input, "--rows", rows, "-o", "e.jsonl"], flags].concat())["rows"].clone();
    let rows = desk.json_lines("e.jsonl");
    assert_eq!(count, rows.len());
    rows
}

fn sum(rows: &[Value], column: &str) -> f64 {
    rows.iter().filter_map(|row| row[column].as_f64()).sum()
}

#[test]
fn moves_turns_and_games_agree_with_each_other_and_give_the_z_of_assess() {
    let desk = Desk::new();
    desk.write(
        "two.jsonl",
        changed_sample(|index, game| game["tags"]["Event"] = json!(["North", "South"][index / 6])),
    );
    for fit in [ONE_POOL_FIT, DEFAULT_FIT, "sf15.1-screen-basic"] {
        let flags = ["--player", PLAYER, "--fit", fit];
        let found = desk.json(&[&["assess", "two.jsonl"], &flags[..]].concat());
        let [moves, turns, games] =
            ["moves", "turns", "games"].map(|rows| export(&desk, "two.jsonl", rows, &flags));

        let left_out = |reason: Value| turns.iter().filter(|turn| turn["left_out"] == reason).count();
        assert_eq!(found["turns"], left_out(Value::Null));
        found["excluded"]
            .as_object()
            .unwrap()
            .iter()
            .for_each(|(reason, count)| assert_eq!(*count, left_out(json!(reason))));
        for test in ["move_match", "scaled_error", "overall", "stronger"] {
            let (score, expected) = (&format!("score_{test}"), &format!("expected_{test}"));
            let weighted = |by: &str| {
                moves.iter().filter_map(|row| Some(row[score].as_f64()? * number(&row[by]))).sum::<f64>()
            };
            for rows in [&turns, &games] {
                assert!(
                    (weighted("played") - sum(rows, score)).abs()
                        + (weighted("probability") - sum(rows, expected)).abs()
                        < 1e-9
                );
            }
        }
        let alone = desk.json(&[&["assess", desk.alone("two.jsonl", PLAYER)], &flags[..]].concat());
        assert_near(&alone["tests"]["move_match"]["expected"], sum(&games, "expected_move_match"), 1e-9);

        let effect = |game: &Value, share: f64| number(&game["player_effect"]) * share.sqrt();
        let lasting: f64 = games.iter().map(|game| effect(game, number(&game["lasting"]))).sum();
        let [north, south] = ["North", "South"].map(|event| {
            let own = games.iter().filter(|game| game["event"] == event);
            own.map(|game| effect(game, 1.0 - number(&game["lasting"]))).sum::<f64>()
        });
        let variance = sum(&games, "null_variance") + lasting * lasting + north * north + south * south;
        let t = (sum(&games, "excess") - sum(&games, "null_mean")) / variance.sqrt();
        let skewness = (sum(&games, "third_moment") / variance.powf(1.5)).max(1e-7);
        assert_near(
            &found["z"],
            6.0 / skewness * ((1.0 + skewness * t / 2.0).cbrt() - 1.0) + skewness / 6.0,
            1e-5,
        );
    }
}

/// Writes the sample's moves with this probability for each, or without their rows.
fn write_table(desk: &Desk, moves: &[Value], probability: impl Fn(&Value) -> Option<f64>) {
    let row = |row: &Value| {
        Some(format!("{},{},{},{}\r\n", row["move"], row["game"], row["ply"], probability(row)?))
    };
    desk.write(
        "own.csv",
        "\u{feff}Move,game,ply,probability\r\n".to_owned() + &String::from_iter(moves.iter().filter_map(row)),
    );
}

#[test]
fn an_outside_model_is_scored_beside_ours_on_the_same_turns() {
    let desk = Desk::new();
    desk.json(&["export", SAMPLE, "-o", "ours.csv.gz"]);
    let moves = export(&desk, SAMPLE, "moves", &[]);
    // Only the engine's move, in the first six games. The other moves share the rest.
    write_table(&desk, &moves, |row| (row["rank"] == 1 && number(&row["game"]) <= 6.0).then_some(0.5));
    let call = ["validate", SAMPLE, "--probabilities", "ours.csv.gz", "--probabilities", "own.csv"];
    let found = desk.json(&call);
    let [same, own] = [0, 1].map(|index| &found["outside"][index]);
    assert_near(&same["log_loss"]["value"], number(&found["log_loss"]), 1e-3);
    assert_eq!((&same["turns"], number(&same["top1_change"]["value"])), (&found["turns"], 0.0));

    let played = Vec::from_iter(moves.iter().filter(|row| row["played"] == 1 && number(&row["game"]) <= 6.0));
    let mean = |value: &dyn Fn(&Value) -> f64| {
        played.iter().map(|row| value(row)).sum::<f64>() / played.len() as f64
    };
    let others = |own: &Value| {
        moves.iter().filter(|row| row["game"] == own["game"] && row["ply"] == own["ply"]).count() as f64 - 1.0
    };
    assert_eq!(own["turns"], played.len());
    assert_near(
        &own["log_loss"]["value"],
        mean(&|row| if row["rank"] == 1 { 2.0 } else { 2.0 * others(row) }.ln()),
        1e-9,
    );
    assert_near(&own["own_log_loss"]["value"], mean(&|row| -number(&row["probability"]).ln()), 1e-9);
    assert_has(
        &desk.text(&call),
        &format!("The outside model own.csv, on the {} turns that both have", played.len()),
    );

    // Each player is given an event of their own, for the folds.
    let apart = changed_sample(|_, game| {
        game["tags"]["Event"] = game["tags"]["White"].clone();
        game["turns"].as_array_mut().unwrap().retain(|turn| number(&turn["ply"]) % 2.0 == 0.0);
    });
    desk.write("apart.jsonl", apart);
    let rank = |flags: &[&str]| {
        // The export's fit counts won positions too.
        let call = ["rank", "apart.jsonl", "--model", "basic", "--folds", "2", "--max-advantage", "600"];
        desk.json(&[&call, flags].concat())["models"].clone()
    };
    let (alone, beside) =
        (rank(&[]), rank(&["--probabilities", "ours.csv.gz", "--probabilities", "own.csv"]));
    assert_eq!([0, 1, 2].map(|place| beside[place]["model"].clone()), ["ours.csv.gz", "own.csv", "basic"]);
    assert!(beside[2]["log_loss"] != alone[0]["log_loss"] && beside[0]["status"].is_null());
    let of_white = Vec::from_iter(
        played.iter().filter(|row| row["color"] == "white").map(|row| -number(&row["probability"]).ln()),
    );
    assert_near(&beside[0]["log_loss"], of_white.iter().sum::<f64>() / of_white.len() as f64, 1e-3);
}

#[test]
fn a_table_that_cannot_be_right_is_refused_with_its_line() {
    let desk = Desk::new();
    let first = export(&desk, SAMPLE, "moves", &[]).swap_remove(0);
    let row = |uci: &Value, p: &str| format!("{},{},{uci},{p}\n", first["game"], first["ply"]);
    let table = |rows: &[String]| "game,ply,move,probability\n".to_owned() + &rows.concat();
    for (text, cause) in [
        ("game;ply;move;probability\n".to_owned(), "with commas between them"),
        (table(&[row(&first["move"], "45")]), "line 2: \"45\" is no probability"),
        (table(&[row(&json!("Nf3"), "0.5")]), "line 2: \"Nf3\" is no legal move there"),
        (
            table(&[row(&first["move"], "0.5"), row(&first["move"], "0.1")]),
            "line 3: that move of that turn has a row already",
        ),
        (table(&["99,20,e2e4,1\n".to_owned()]), "none of the turns"),
    ] {
        desk.write("own.csv", text);
        assert_has(&desk.stderr(&["validate", SAMPLE, "--probabilities", "own.csv"], 1), cause);
    }
    write_table(&desk, &desk.json_lines("e.jsonl"), |_| Some(0.9));
    assert_has(
        &desk.stderr(&["validate", SAMPLE, "--probabilities", "own.csv"], 1),
        "the probabilities add up to",
    );
}
