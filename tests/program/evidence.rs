//! What stands beside the overall z: the rating-free z, alerts, the timeline, time use and the raw figures.

use serde_json::{Value, json};

use crate::screening::field;
use crate::support::{
    DEFAULT_FIT, Desk, SAMPLE, as_json_lines, assert_has, assert_near, changed_sample, number, sample_lines,
};

fn assess(desk: &Desk, input: &str, player: &str, more: &[&str]) -> Value {
    desk.json(&[&["assess", input, "--player", player, "--fit", DEFAULT_FIT], more].concat())
}

fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap()
}

#[test]
fn the_rating_free_z_is_the_same_at_any_rating_and_without_one() {
    let desk = Desk::new();
    let unrated = changed_sample(|_, game| {
        game["tags"].as_object_mut().unwrap().retain(|tag, _| !tag.ends_with("Elo"))
    });
    desk.write("unrated.jsonl", unrated);
    let listed = assess(&desk, SAMPLE, "Simulated 2200", &[]);
    let (low, none) = (
        assess(&desk, SAMPLE, "Simulated 2200", &["--rating", "1300"]),
        assess(&desk, "unrated.jsonl", "Simulated 2200", &[]),
    );
    let later = assess(&desk, "unrated.jsonl", "Simulated 2200", &["--first-move", "12"]);
    assert_eq!(
        [0, 1].map(|index| &later["warnings"][index]["code"]),
        [&json!("no-rating"), &json!("other-rules")]
    );
    assert!(number(&low["z"]) > 2.5 && none["z"].is_null() && number(&listed["rating_free_z"]) < 2.0);
    for found in [low, none] {
        assert_eq!(found["rating_free_z"], listed["rating_free_z"]);
    }
    assert!(assess(&desk, SAMPLE, "Simulated 2200", &["--speed", "bullet"])["rating_free_z"].is_null());
    let classic = desk.json(&["assess", SAMPLE, "--player", "Simulated 2200", "--model", "basic"]);
    assert!(classic["rating_free_z"].is_null());
}

#[test]
fn each_round_has_the_z_of_the_games_so_far() {
    let desk = Desk::new();
    // A stated rating takes nothing from the field, which differs between the two inputs.
    let whole = assess(&desk, SAMPLE, "Assisted 2000", &["--rating", "2000"]);
    let rounds = list(&whole["by_round"]);
    assert_near(&rounds[rounds.len() - 1]["z"], number(&whole["z"]), 1e-9);
    assert!(rounds.is_sorted_by_key(|round| number(&round["round"])));

    let mut lines = sample_lines();
    lines[0].as_object_mut().unwrap().remove("games");
    let round = |game: &Value| game["tags"]["Round"].as_str().map_or(0.0, |round| round.parse().unwrap());
    lines.retain(|line| round(line) <= number(&rounds[2]["round"]));
    lines[1..].reverse();
    desk.write("early.jsonl", as_json_lines(&lines));
    assert_near(
        &assess(&desk, "early.jsonl", "Assisted 2000", &["--rating", "2000"])["z"],
        number(&rounds[2]["z"]),
        1e-9,
    );

    let first = rounds.iter().position(|round| round["z"].as_f64().is_some_and(|z| z > 3.1)).unwrap();
    assert!(rounds.iter().enumerate().all(|(index, round)| round["alert"] == (index >= first)));
    assert!(
        list(&assess(&desk, SAMPLE, "Simulated 2200", &[])["by_round"])
            .iter()
            .all(|round| round["alert"] == false)
    );
    assert_has(&desk.text(&["screen", SAMPLE]), "1 player has raised one");
}

#[test]
fn one_assisted_event_stands_out_among_honest_ones() {
    let desk = Desk::new();
    // Three of the sample's players become one, with an event and a month for each. No game is used twice.
    let parts =
        [("Assisted 2000", "February", 2), ("Simulated 1800", "January", 1), ("Simulated 2200", "March", 3)];
    let career = changed_sample(|day, game| {
        let seats = parts.iter().flat_map(|part| [(part, "White"), (part, "Black")]);
        let ((_, event, month), side) =
            seats.clone().find(|((name, ..), side)| game["tags"][side] == *name).unwrap();
        for (tag, value) in
            [(side, "Traveller"), ("Event", event), ("Date", &format!("2025.0{month}.{}", 10 + day))]
        {
            game["tags"][tag] = json!(value);
        }
    });
    desk.write("career.jsonl", career);
    let found = assess(&desk, "career.jsonl", "Traveller", &[]);
    let (events, unusual) = (list(&found["by_event"]), &found["most_unusual"]);
    assert_eq!(Vec::from_iter(events.iter().map(|event| &event["event"])), ["January", "February", "March"]);
    assert_eq!(
        [&found["by_month"][1]["month"], &found["by_month"][1]["z"]],
        [&json!("2025-02"), &events[1]["z"]]
    );
    assert_eq!(unusual["event"], "February");
    assert!(number(&found["z"]) < number(&events[1]["z"]));
    assert!((2.33..number(&unusual["z"])).contains(&number(&unusual["adjusted_z"])), "{unusual}");
    assert_has(
        &desk.text(&["assess", "career.jsonl", "--player", "Traveller"]),
        "stretches is bound to be high; with that allowed for",
    );
}

#[test]
fn thinking_as_long_at_every_move_is_unusual_and_leaves_the_overall_z_alone() {
    let desk = Desk::new();
    let timed = |spent: fn(usize) -> f64| {
        let games = changed_sample(|_, game| {
            let plies = list(&game["moves"]).len();
            let spent = Vec::from_iter((0..plies).map(spent));
            game["clocks"] = json!({ "left": vec![3000; plies], "spent": spent, "increment": 30 });
            game["tags"]["TimeControl"] = json!("5400+30");
        });
        desk.write("timed.jsonl", games);
        assess(&desk, "timed.jsonl", "Simulated 2200", &[])
    };
    let (steady, varied) = (timed(|_| 200.0), timed(|ply| 200.0 + 50.0 * (ply % 7) as f64));
    assert!(number(&steady["time_use"]["z"]) > 3.0 && number(&steady["time_use"]["expected"]) > 0.3);
    assert_ne!(steady["time_use"]["z"], varied["time_use"]["z"]);
    assert_eq!(steady["z"], varied["z"]);
    assert!(assess(&desk, SAMPLE, "Simulated 2200", &[])["time_use"].is_null());
}

#[test]
fn the_raw_figures_are_those_of_the_export() {
    let desk = Desk::new();
    let figures = &assess(&desk, desk.alone(SAMPLE, "Simulated 2200"), "Simulated 2200", &[])["figures"];
    let in_field = assess(&desk, SAMPLE, "Simulated 2200", &[]);
    let matches = number(&in_field["tests"]["move_match"]["expected"]);
    assert_near(&in_field["figures"]["top1"]["expected"], matches / number(&in_field["turns"]), 1e-9);
    desk.json(&["export", SAMPLE, "--player", "Simulated 2200", "--fit", DEFAULT_FIT, "-o", "moves.jsonl"]);
    let moves = desk.json_lines("moves.jsonl");
    let turns = Vec::from_iter(moves.chunk_by(|_, next| next["rank"] != 1));
    let mean = |weight: &str, score: &dyn Fn(&Value, &Value) -> f64| {
        let parts =
            turns.iter().flat_map(|turn| turn.iter().map(|own| number(&own[weight]) * score(&turn[0], own)));
        parts.sum::<f64>() / turns.len() as f64
    };
    for (key, weight) in [("actual", "played"), ("expected", "probability")] {
        for (figure, most) in [("top1", 1.0), ("top2", 2.0), ("top3", 3.0)] {
            assert_near(
                &figures[figure][key],
                mean(weight, &|_, own| f64::from(number(&own["rank"]) <= most)),
                1e-9,
            );
        }
        let loss = mean(weight, &|best, own| number(&best["value"]) - number(&own["value"]));
        assert_near(&figures["centipawn_loss"][key], loss, 1e-9);
    }
    let games = turns.chunk_by(|a, b| a[0]["game"] == b[0]["game"]);
    let runs = games.flat_map(|game| game.split(|turn| turn[0]["played"] == 0));
    assert_eq!(figures["longest_run"]["actual"], runs.map(<[_]>::len).max().unwrap() as f64);
}

#[test]
fn a_table_of_sums_gives_one_game_its_percentile_and_a_score_its_company() {
    let desk = Desk::new();
    desk.write(
        "fit.json",
        std::fs::read(format!("{}/fits/{DEFAULT_FIT}.json", env!("CARGO_MANIFEST_DIR"))).unwrap(),
    );
    let one_game =
        ["assess", SAMPLE, "--player", "Assisted 2000", "--opponent", "Simulated 2200", "--colour", "white"];
    // Four fields of 32, each event with ratings of its own, since a game is known again by its sums.
    for part in 0..4 {
        let games = field(|tags| {
            let shift = 8 * part + i32::from(tags["Event"].as_str().unwrap().as_bytes()[6] - b'0');
            for side in ["WhiteElo", "BlackElo"] {
                tags[side] =
                    json!((tags[side].as_str().unwrap().parse::<i32>().unwrap() - 5 * shift).to_string());
            }
        });
        desk.write("field.jsonl", games);
        desk.json(&[
            "tally",
            "field.jsonl",
            "--table",
            "t.csv",
            "--fit",
            "fit.json",
            "--label",
            "all",
            "--store",
        ]);
    }
    let context = &desk.json(&["tally", "--table", "t.csv", "--fit", "fit.json"])["context"];
    let game = &desk.json(&[&one_game[..], &["--fit", "fit.json"]].concat())["by_game"][0];
    let lower = list(&context["single_games"]).iter().filter(|z| number(z) < number(&game["z"])).count();
    assert!(game["percentile"] == lower && lower > 60, "{game}");
    assert_has(&desk.text(&[&one_game[..], &["--fit", "fit.json"]].concat()), "Of 100 real games");

    let found = desk.json(&["assess", SAMPLE, "--player", "Assisted 2000", "--fit", "fit.json"]);
    let given = &found["given_results"];
    assert!(number(&given["points_above_expectation"]) > 1.5 && number(&given["usual_z"]) > 1.0, "{given}");
    assert_near(
        &given["z"],
        (number(&found["z"]) - number(&given["usual_z"])) / number(&context["residual_sd"]),
        1e-9,
    );
}
