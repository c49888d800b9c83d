//! Sides that an analysis file leaves out, in the commands and in the application.

use serde_json::Value;

use crate::app::App;
use crate::support::{Desk, assert_has, dated_sample};

const PLAYER: &str = "Assisted 2000";

/// It has `g.pgn`, and the analyses `whole.jsonl` and `white.jsonl`, which has White's moves alone.
fn desk() -> Desk {
    let desk = Desk::fake_with_fits();
    desk.write(
        "g.pgn",
        dated_sample().split_inclusive("[Event ").take(5).collect::<String>().trim_end_matches("[Event "),
    );
    desk.json(&["analyze", "g.pgn", "-o", "whole.jsonl"]);
    desk.json(&["analyze", "g.pgn", "--color", "white", "-o", "white.jsonl"]);
    desk
}

/// Checks that each player is listed, with all of their games scored or reported.
fn assert_reported(found: &Value, whole: &Value) {
    let (players, mut reported) = (found["players"].as_array().unwrap(), 0);
    for all in whole["players"].as_array().unwrap() {
        let own = players.iter().find(|own| own["player"] == all["player"]).unwrap();
        let lacking = all["games"].as_u64().unwrap() - own["games"].as_u64().unwrap();
        let told = format!("Not analysed: {lacking} of the player's {} game", all["games"]);
        assert_eq!(own["warnings"].to_string().contains(&told), lacking > 0, "{own}");
        reported += lacking;
    }
    assert_eq!(reported, 4);
}

#[test]
fn the_commands_analyse_them_or_else_report_them_with_the_player() {
    let desk = desk();
    let run = |call: &[&str]| desk.json(&[call, &["--fit", "fit.json"]].concat());
    let whole = run(&["screen", "whole.jsonl"]);
    assert_eq!(run(&["screen", "white.jsonl"])["players"], whole["players"]);
    assert_reported(&run(&["screen", "white.jsonl", "--engine", "absent"]), &whole);
    assert_reported(&run(&["screen", "white.jsonl", "g.pgn", "--engine-arg", "NAME:Other"]), &whole);

    let assess = |input, more: &[&str]| run(&[&["assess", input, "--player", PLAYER], more].concat());
    assert_eq!(assess("white.jsonl", &[])["turns"], assess("whole.jsonl", &[])["turns"]);
    assert_has(&assess("white.jsonl", &["--engine", "absent"])["warnings"].to_string(), "Not analysed: ");
}

#[test]
fn so_does_the_application() {
    let desk = desk();
    let whole = desk.json(&["screen", "whole.jsonl", "--fit", "fit.json"]);
    let app = desk.serve(&["--engine", "absent"]);
    let event = App::event_of(&app.upload("", "white.jsonl", desk.read("white.jsonl")));
    assert_reported(&app.settled(&event), &whole);
    drop(app);

    let app = desk.serve(&[]);
    app.post(&format!("{event}/start"), &[]);
    assert_eq!(app.settled(&event)["players"], whole["players"]);
}
