//! The benchmark of real engines, with the sample's players standing in for them.

use serde_json::{Value, json};

use crate::support::{
    Desk, ONE_POOL, SAMPLE, as_json_lines, assert_has, changed_sample, json_lines, judges_line, number,
    sample_lines,
};

/// Each name is an engine of its own year, with nine games of the sample's two strongest players.
fn engines(names: &[(&str, u16)], book: usize) -> String {
    let lines = sample_lines();
    let own =
        lines[1..].iter().filter(|game| game["moves"].as_array().unwrap().len() >= 50).filter_map(|game| {
            let side = |name| ["White", "Black"].into_iter().find(|side| game["tags"][side] == name);
            Some((side("Assisted 2000").or(side("Simulated 2600"))?, game))
        });
    let own = Vec::from_iter(own);
    let mut header = lines[0].clone();
    header.as_object_mut().unwrap().remove("games");
    let games = names.iter().flat_map(|&(name, year)| {
        own.iter().zip(1..).map(move |(&(side, game), round)| {
            let mut game = game.clone();
            let other = if side == "White" { "Black" } else { "White" };
            game["tags"] = json!({
                "Event": format!("{name} Cup"), "Round": round.to_string(), "Date": format!("{year}.05.0{round}"),
                side: name, other: format!("Opponent{round}x{year}"), "BookPlies": book.to_string(), "TimeControl": "1800+3",
            });
            game
        })
    });
    [header].into_iter().chain(games).map(|line| format!("{line}\n")).collect()
}

fn benchmark(desk: &Desk, flags: &[&str]) -> Value {
    desk.json(&[&["validate", SAMPLE, "--real-engines", "engines.jsonl"], ONE_POOL, flags].concat())["real_engines"]
        .take()
}

fn names(found: &Value) -> Vec<&str> {
    let mut names =
        Vec::from_iter(found["engines"].as_array().unwrap().iter().flat_map(|one| one["engine"].as_str()));
    names.sort_unstable();
    names
}

#[test]
fn held_out_engines_are_drawn_only_on_request() {
    let desk = Desk::new();
    let all = [("Stockfish 9", 2018), ("Stockfish 17", 2024), ("KomodoDragon 2", 2021), ("Gull 3", 2014)];
    desk.write("engines.jsonl", engines(&all, 16));
    let design = benchmark(&desk, &[]);
    assert_eq!(names(&design), ["Gull 3", "Stockfish 9"]);
    assert_eq!(names(&benchmark(&desk, &["--held-out"])), ["KomodoDragon 2", "Stockfish 17"]);
    assert_eq!(benchmark(&desk, &["--real-sample", "1"])["engines"], json!([design["engines"][0]]));
    assert_eq!(design["by_years"]["2012 to 2015"], design["by_family"]["Gull"]);

    desk.write("engines.jsonl", engines(&all[..1], 16));
    let call = ["validate", SAMPLE, "--real-engines", "engines.jsonl"];
    assert_has(&desk.stderr(&[&call[..], &["--held-out"]].concat(), 1), "no engine of that group");
    assert_has(&desk.stderr(&[&call[..], &["--folds", "2"]].concat(), 2), "finished fit");
}

#[test]
fn book_moves_do_not_count_and_more_of_an_engines_turns_give_a_higher_z() {
    let desk = Desk::new();
    let [short, long] = [16, 30].map(|book| {
        desk.write("engines.jsonl", engines(&[("Gull 3", 2014)], book));
        benchmark(&desk, &[])
    });
    assert!(number(&long["engines"][0]["turns"]) < number(&short["engines"][0]["turns"]) - 20.0);
    let z = &short["engines"][0]["z"];
    assert!(number(&z["at_2200"]) > number(&z["at_2600"]) + 1.0);

    // With none of the engine's turns, the people are as `validate` finds each alone.
    let by_share = Vec::from_iter(
        short["mixed"].as_array().unwrap()[..4].iter().map(|mixed| number(&mixed["all"]["mean_z"])),
    );
    let lone = |player: &str| {
        number(&desk.json(&[&["validate", desk.alone(SAMPLE, player)], ONE_POOL].concat())["null"]["mean"])
    };
    let people = ["Simulated 1800", "Simulated 2200", "Simulated 2600", "Assisted 2000"].map(lone);
    assert!((by_share[0] - people.iter().sum::<f64>() / 4.0).abs() < 1e-9);
    assert!(by_share.is_sorted() && by_share[3] > by_share[0] + 0.5, "{by_share:?}");
}

#[test]
fn evasions_keep_most_of_a_cheats_z_and_memorised_draws_add_none() {
    let desk = Desk::new();
    desk.write("engines.jsonl", engines(&[("Gull 3", 2014)], 16));
    let run = |more: &[&str]| {
        desk.json(&[&["validate", SAMPLE, "--real-engines", "engines.jsonl"], more].concat())["real_engines"]
            .take()
    };
    let found = run(&[]);
    let evasions = found["evasions"].as_array().unwrap();
    assert_eq!(evasions.len(), 6, "three evasions at two shares");
    assert!(evasions.iter().all(|own| (0.6..1.2).contains(&number(&own["kept"]["value"]))), "{evasions:?}");
    assert_eq!(found["memorised_draws"]["value"], 0.0);
    assert!(number(&run(&["--memory"])["memorised_draws"]["value"]).abs() > 0.01);
}

#[test]
fn a_count_of_matches_with_a_second_engine_is_set_beside_the_overall_z() {
    let desk = Desk::new();
    let with_line = |games: String| {
        let mut lines = json_lines(&games);
        for game in &mut lines[1..] {
            game["second_engines"] = json!({ "Line at depth 20": judges_line(game, 0) });
        }
        as_json_lines(&lines)
    };
    desk.write("engines.jsonl", with_line(engines(&[("Gull 3", 2014)], 16)));
    desk.write("people.jsonl", with_line(changed_sample(|_, _| ())));
    let found = desk.json(&["validate", "people.jsonl", "--real-engines", "engines.jsonl"])["real_engines"]["usual_method"].take();
    assert_eq!((&found[0]["rating"], &found[1]["rating"]), (&json!(2200.0), &json!(2600.0)));
    assert!(number(&found[0]["mean_z"]) > 0.3 && number(&found[0]["ratio"]["value"]) > 0.3, "{found}");
}
