//! One fit for several speeds, pools, dates and ages; and the field as the standard where it holds for none.

use serde_json::{Value, json};

use crate::screening::field;
use crate::support::{DEFAULT_FIT, Desk, SAMPLE, assert_has, assert_near, number};

fn assess(desk: &Desk, more: &[&str]) -> Value {
    desk.json(&[&["assess", SAMPLE, "--player", "Simulated 2200", "--fit", DEFAULT_FIT], more].concat())
}

fn codes(found: &Value) -> Vec<&str> {
    found["warnings"].as_array().unwrap().iter().map(|warning| warning["code"].as_str().unwrap()).collect()
}

#[test]
fn each_speed_and_pool_gets_a_z_but_bullet_and_only_those_of_the_map_a_validation() {
    let desk = Desk::new();
    let of = |speed, pool| assess(&desk, &["--time-control", speed, "--pool", pool]);
    let [classical, rapid, blitz] = ["classical", "rapid", "blitz"].map(|speed| of(speed, "fide"));
    assert!(number(&classical["z"]) < number(&rapid["z"]) && number(&rapid["z"]) < number(&blitz["z"]));
    assert!(number(&rapid["conversion"]["for_pool"]) < -50.0 && classical["conversion"]["for_pool"] == 0.0);
    for found in [rapid, blitz, of("classical", "lichess"), of("rapid", "lichess")] {
        assert!(found["z"].is_number() && codes(&found).is_empty(), "{found}");
    }
    let bullet = of("bullet", "fide");
    assert!(bullet["z"].is_null() && codes(&bullet) == ["other-time-control"], "{bullet}");
    for found in [of("classical", "chess.com"), of("blitz", "lichess"), assess(&desk, &["--pool", "lichess"])]
    {
        assert!(
            found["z"].is_number() && codes(&found) == ["other-pool"] && found["checked"].is_null(),
            "{found}"
        );
        assert!(number(&found["field_effect"]["se"]) > 2.0 * number(&classical["field_effect"]["se"]));
    }
    let text = desk.text(&[
        "assess",
        SAMPLE,
        "--player",
        "Simulated 2200",
        "--fit",
        DEFAULT_FIT,
        "--speed",
        "blitz",
    ]);
    assert_has(&text, "for the speed and rating pool");
    let everyone = desk.text(&["screen", SAMPLE, "--fit", DEFAULT_FIT, "--speed", "blitz"]);
    assert!(!everyone.contains("for the speed"), "one player's conversion is not the event's");
}

#[test]
fn a_stated_offset_or_rating_is_not_converted_twice() {
    let desk = Desk::new();
    let offset = assess(&desk, &["--speed", "rapid", "--offset", "-300"]);
    assert_eq!((&offset["conversion"]["for_pool"], &offset["checked"]), (&json!(0.0), &Value::Null));
    let alone =
        ["assess", desk.alone(SAMPLE, "Simulated 2200"), "--player", "Simulated 2200", "--speed", "blitz"];
    let mapped = desk.json(&alone);
    let guessed =
        desk.json(&[&alone[..], &["--offset", &mapped["conversion"]["for_pool"].to_string()]].concat());
    let [mapped, guessed] = [&mapped, &guessed].map(|found| &found["tests"]["move_match"]);
    assert_near(&guessed["expected"], number(&mapped["expected"]), 0.05);
    assert!(number(&guessed["sd"]) > 1.02 * number(&mapped["sd"]), "a guess is less sure than a measurement");
    let stated = assess(&desk, &["--speed", "classical", "--pool", "lichess", "--rating", "2000"]);
    assert!(stated["z"].is_number() && stated["conversion"]["for_pool"] == 0.0);
}

#[test]
fn a_rating_beyond_those_of_its_pool_is_less_sure_and_one_beyond_the_fit_gets_no_z() {
    let desk = Desk::new();
    let rated = |rating: u16| {
        desk.write("r.csv", format!("name,rating\nSimulated 2200,{rating}\n"));
        assess(
            &desk,
            &["--roster", "r.csv", "--ratings-from", "roster", "--speed", "classical", "--pool", "lichess"],
        )
    };
    let [within, beyond] = [2500, 2501].map(|rating| number(&rated(rating)["tests"]["move_match"]["sd"]));
    assert!(beyond > 1.02 * within, "{within}, {beyond}");
    assert_eq!((&rated(3400)["z"], codes(&rated(3400))), (&Value::Null, vec!["rating-outside-fit"]));
}

#[test]
fn more_is_expected_of_a_child_than_of_a_veteran_with_the_same_rating() {
    let desk = Desk::new();
    let born = |year: u16, more: &[&str]| {
        desk.write("r.csv", format!("name,birth year\nSimulated 2200,{year}\n"));
        assess(&desk, &[&["--roster", "r.csv", "--set-date", "2025"], more].concat())
    };
    let [child, veteran] = [2013, 1955].map(|year| born(year, &[]));
    assert!(number(&child["conversion"]["for_age"]) > number(&veteran["conversion"]["for_age"]) + 50.0);
    assert!(number(&child["z"]) < number(&veteran["z"]) && codes(&child).is_empty());
    assert_eq!(
        born(1955, &["--speed", "classical", "--pool", "lichess"])["conversion"]["for_age"],
        0.0,
        "a server's rating does not lag"
    );
    assert_eq!(
        born(2013, &["--rating", "2200"])["conversion"]["for_age"],
        0.0,
        "a stated rating is the user's best guess"
    );
}

#[test]
fn assess_takes_the_standard_that_a_screening_would() {
    let desk = Desk::new();
    desk.write("field.jsonl", field(|tags| tags["TimeControl"] = json!("180+2")));
    let common = ["field.jsonl", "--fit", "sf15.1-screen-basic"];
    let assess = |more: &[&str]| {
        desk.json(&[&["assess", "--player", "Simulated 2200 c3"], &common[..], more].concat())
    };
    for (standard, code) in [
        (&[][..], "other-pool"),
        (&["--offset", "field"], "other-pool"),
        (&["--calibrate-on-field"], "calibrated-on-field"),
    ] {
        let (alone, screened) = (assess(standard), desk.json(&[&["screen"], &common[..], standard].concat()));
        let among =
            screened["players"].as_array().unwrap().iter().find(|other| other["player"] == alone["player"]);
        assert_near(&alone["z"], number(&among.unwrap()["z"]), 1e-9);
        assert!(codes(&alone).contains(&code), "{alone}");
    }
    assert_eq!(assess(&["--offset", "field", "--colour", "white"])["games"], 3);
    let few = ["assess", SAMPLE, "--player", "Simulated 2200", "--offset", "field"];
    assert_eq!(desk.json(&few)["field_effect"]["players"], 3);
    assert_has(&desk.stderr(&[&few[..], &["--rating", "2200"]].concat(), 2), "--roster");
}

#[test]
fn a_calibration_continues_only_from_a_fit_of_its_kind() {
    let desk = Desk::new();
    let calibrate =
        |more: &[&'static str]| [&["calibrate", SAMPLE, "-o", "fit.json", "--continue-from"], more].concat();
    desk.json(&calibrate(&[DEFAULT_FIT, "--keep-networks"]));
    let fit: Value = serde_json::from_str(&desk.read("fit.json")).unwrap();
    assert_eq!([&fit["version"], &fit["provenance"]["continues"]], [&json!(3), &json!(DEFAULT_FIT)]);
    assert_has(&desk.stderr(&calibrate(&["sf15.1-screen-basic"]), 2), "must both be trait models");
    assert_has(&desk.stderr(&calibrate(&[DEFAULT_FIT, "--model", "traits"]), 2), "all its inputs");
    assert_has(&desk.stderr(&calibrate(&[DEFAULT_FIT]), 0), "are copied from");
    assert_has(&desk.read("fit.json"), "board-1");
}

#[test]
fn a_new_fit_is_of_the_default_kind_and_allows_for_juniors_until_it_has_measured_ages() {
    let desk = Desk::new();
    let made = desk.json(&["calibrate", SAMPLE, "-o", "own.json"]);
    assert_eq!(made["model"]["board"], "board-1");
    assert!(number(&made["noise"]["ratios"]["style"]) > 0.0);
    desk.write("r.csv", "name,birth year\nAssisted 2000,2013\n");
    let [unknown, junior] = [&[][..], &["--roster", "r.csv"]].map(|more| {
        desk.json(
            &[
                &["assess", SAMPLE, "--player", "Assisted 2000", "--set-date", "2025", "--fit", "own.json"],
                more,
            ]
            .concat(),
        )
    });
    assert!(codes(&junior).contains(&"junior"), "{junior}");
    assert!(number(&junior["classic_z"]) < number(&unknown["classic_z"]), "{junior}");
}
