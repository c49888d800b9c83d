//! What a rating is worth: as the other players of the event show it, and where it is unsure.

use serde_json::{Value, json};

use crate::screening::field;
use crate::support::{Desk, SAMPLE, SAMPLE_PGN, assert_has, assert_near, number};

/// An online field of 32 players, a quarter of them assisted, with every rating moved by these points.
fn screened(desk: &Desk, points: i32, pool: &str) -> Value {
    let moved = field(|tags| {
        for tag in ["WhiteElo", "BlackElo"] {
            tags[tag] = json!((tags[tag].as_str().unwrap().parse::<i32>().unwrap() + points).to_string());
        }
    });
    desk.write("field.jsonl", moved);
    desk.json(&["screen", "field.jsonl", "--speed", "classical", "--pool", pool])
}

fn mean_z(screening: &Value, kind: &str) -> f64 {
    let players = screening["players"].as_array().unwrap().iter();
    let scores = Vec::from_iter(
        players
            .filter(|own| own["player"].as_str().unwrap().starts_with(kind))
            .filter_map(|own| own["z"].as_f64()),
    );
    scores.iter().sum::<f64>() / scores.len() as f64
}

#[test]
fn a_field_whose_ratings_are_all_wrong_scores_as_it_would_with_the_right_ones() {
    let desk = Desk::new();
    let right = screened(&desk, 0, "lichess");
    for points in [-200, 200] {
        let wrong = screened(&desk, points, "lichess");
        assert_near(&wrong["offset"], number(&right["offset"]) - f64::from(points), 75.0);
        for kind in ["Simulated", "Assisted"] {
            assert!((mean_z(&wrong, kind) - mean_z(&right, kind)).abs() < 0.25, "{points}: {wrong}");
        }
    }
    let unknown = screened(&desk, -600, "unknown");
    assert_near(&unknown["offset"], 600.0, 100.0);
    let [honest, assisted] = ["Simulated", "Assisted"].map(|kind| mean_z(&unknown, kind));
    assert!(honest < 0.25 && assisted > honest + 2.5, "{honest}, {assisted}");
    assert_has(
        &desk.text(&["screen", "field.jsonl", "--pool", "unknown"]).replace('\n', " "),
        "field played as a whole",
    );
}

#[test]
fn assess_gives_the_z_of_screen_and_leaves_the_player_out_of_their_own_field() {
    let desk = Desk::new();
    let everyone = desk.json(&["screen", SAMPLE]);
    let among = &everyone["players"][0];
    let own = desk.json(&["assess", SAMPLE, "--player", "Assisted 2000"]);
    assert_near(&own["z"], number(&among["z"]), 1e-9);
    assert_eq!((&own["field_effect"], &own["field_effect"]["players"]), (&among["field_effect"], &json!(3)));
    assert!(
        number(&own["offset"]) < number(&everyone["players"][1]["offset"]),
        "the others' field has the assisted player"
    );
    assert!(
        desk.json(&["assess", SAMPLE, "--player", "Assisted 2000", "--rating", "2000"])["field_effect"]
            .is_null()
    );
}

#[test]
fn one_account_in_an_unknown_pool_is_measured_by_its_opponents() {
    let desk = Desk::fake_with_fits();
    let assess = ["assess", SAMPLE_PGN, "--player", "Simulated 2200", "--fit", "fit.json"];
    assert!(desk.json(&assess)["field_effect"].is_null());
    let online = [&assess[..], &["--pool", "chess.com", "--speed", "blitz"]].concat();
    assert_has(&desk.stderr(&online, 0), "opponents' moves are analysed too");
    let found = desk.json(&online);
    assert!(
        found["z"].is_number() && found["field_effect"]["players"] == 3 && found["checked"].is_null(),
        "{found}"
    );
}

#[test]
#[ignore = "needs Stockfish 15.1"]
fn with_stockfish_15_an_unsure_rating_gives_no_high_z() {
    let desk = Desk::new();
    for (file, player) in
        [("provisional", "marshwren"), ("new-account", "marshwren"), ("estimated-rating", "Ashgrove, Nina")]
    {
        let file = format!("{}/tests/faults/{file}.pgn", env!("CARGO_MANIFEST_DIR"));
        let found = desk.json(&["assess", &file, "--player", player]);
        assert!(number(&found["z"]) < 2.5 && found["checked"].is_null(), "{file}: {}", found["z"]);
        assert_eq!(found["warnings"][0]["code"], "unsure-rating");
    }
}

#[test]
fn assess_and_screen_give_an_unrated_player_the_same_place_in_the_field() {
    let desk = Desk::new();
    let unrated = field(|tags| {
        // A further event makes the groups one field.
        if [("2200", "1800"), ("2600", "2000")]
            .iter()
            .any(|(white, black)| tags["WhiteElo"] == *white && tags["BlackElo"] == *black)
        {
            tags["Event"] = json!("Final");
        }
        for side in ["White", "Black"] {
            if tags[side] == "Simulated 2200 c0" {
                tags[format!("{side}Elo")] = json!("?");
            }
        }
    });
    desk.write("field.jsonl", unrated);
    let own = desk.json(&["assess", "field.jsonl", "--player", "Simulated 2200 c0"]);
    let all = desk.json(&["screen", "field.jsonl"])["players"].take();
    let among = all.as_array().unwrap().iter().find(|other| other["player"] == own["player"]).unwrap();
    assert_near(&own["z"], number(&among["z"]), 1e-9);
    assert!(own["warnings"].as_array().unwrap().iter().any(|warning| warning["code"] == "unrated"), "{own}");
}
