//! The memory that each further analysed turn takes, between one copy of some games and many. It needs Debian's `time`:
//!
//! `cargo bench --bench memory -- ANALYSIS.jsonl.zst COPIES [COMMAND...]`

#[expect(dead_code, reason = "nothing is timed here")]
mod targets;

use std::io::{BufWriter, Write};
use std::path::Path;
use std::process::{Command, ExitCode};

use serde_json::{Value, json};

const BYTES_A_TURN: f64 = 1000.0;

/// Writes the games so many times, each as further players' in further events, and returns the number of turns.
fn multiply(analysis: &str, copies: usize, into: &Path) -> usize {
    let text = std::io::read_to_string(niffler::from_path(analysis).unwrap().0).unwrap();
    let mut lines = text.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    let (mut header, mut out) = (lines.next().unwrap(), BufWriter::new(std::fs::File::create(into).unwrap()));
    header.as_object_mut().unwrap().remove("games");
    writeln!(out, "{header}").unwrap();
    let (games, mut turns) = (Vec::from_iter(lines), 0);
    for (copy, mut game) in (0..copies).flat_map(|copy| games.iter().map(move |game| (copy, game.clone()))) {
        let tags = game["tags"].as_object_mut().unwrap();
        // With one address, the copies would be read as one game.
        tags.retain(|name, _| !name.ends_with("FideId") && name != "GameURL");
        let mark = String::from(char::from(b'a' + copy as u8)).repeat(4);
        for name in ["White", "Black", "Event"] {
            tags[name] = json!(format!("{mark}{}", tags[name].as_str().unwrap()));
        }
        turns += game["turns"].as_array().unwrap().len();
        writeln!(out, "{game}").unwrap();
    }
    out.flush().unwrap();
    turns
}

fn peak_bytes(command: &str, games: &Path) -> f64 {
    let mut time = Command::new("/usr/bin/time");
    let output = time
        .args(["--format=%M", env!("CARGO_BIN_EXE_touchstone")])
        .args(command.split(' '))
        .arg(games)
        .output()
        .unwrap();
    assert!(output.status.success());
    1024.0 * String::from_utf8_lossy(&output.stderr).lines().last().unwrap().parse::<f64>().unwrap()
}

fn main() -> ExitCode {
    let (arguments, folder) = (targets::arguments(), tempfile::tempdir().unwrap());
    let [analysis, copies, commands @ ..] = &arguments[..] else { panic!("give ANALYSIS and COPIES") };
    let [(once, few), (often, many)] = [1, copies.parse().unwrap()].map(|copies| {
        let file = folder.path().join(format!("{copies}.jsonl"));
        let turns = multiply(analysis, copies, &file);
        (file, turns)
    });
    let further = |command: &'static str| {
        let (low, high) = (peak_bytes(command, &once), peak_bytes(command, &often));
        println!("{command}: {:.0} MB for {few} turns, and {:.0} MB for {many}", low / 1e6, high / 1e6);
        (command, (high - low) / (many - few) as f64, 0.0..=BYTES_A_TURN)
    };
    let wanted = ["screen", "rate", "rate --by color", "validate"]
        .into_iter()
        .filter(|own| commands.is_empty() || commands.iter().any(|name| name == own));
    targets::report(&Vec::from_iter(wanted.map(further)))
}
