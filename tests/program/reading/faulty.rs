//! The files in `tests/faults`, as they are and with changes.

use serde_json::Value;
use touchstone::{analysis::Corpus, games::Game};

use crate::support::Desk;

pub fn fault(name: &str) -> String {
    std::fs::read_to_string(format!("{}/tests/faults/{name}.pgn", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

/// What `games` says of this PGN.
pub fn check(pgn: &str, flags: &[&str]) -> Value {
    let desk = Desk::new();
    desk.write("g.pgn", pgn);
    desk.json(&[&["games", "g.pgn"], flags].concat())
}

pub fn first_game(pgn: &str) -> Game {
    let desk = Desk::new();
    desk.write("g.pgn", pgn);
    let corpus = Corpus::read(&[desk.path("g.pgn")]).unwrap();
    corpus.games().next().unwrap_or_else(|| panic!("{:?}", corpus.notices())).clone()
}

/// One key of each item of a list.
pub fn each(list: &Value, key: &str) -> Value {
    list.as_array().unwrap().iter().map(|item| item[key].clone()).collect()
}

/// The text with a part replaced, which it must have.
#[track_caller]
pub fn changed(pgn: &str, part: &str, by: &str) -> String {
    assert!(pgn.contains(part), "{part}");
    pgn.replace(part, by)
}
