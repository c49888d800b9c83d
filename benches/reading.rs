//! Reading against `pgn-extract -r`, and the memory that it takes to pick one player. It needs
//! Debian's `pgn-extract` and `time`, and uncompressed PGN:
//!
//! `cargo bench --bench reading -- GAMES.pgn PLAYER`

mod targets;

use std::io::{BufWriter, Write};
use std::path::Path;
use std::process::{Command, ExitCode};

use targets::seconds;

const TOUCHSTONE: &str = env!("CARGO_BIN_EXE_touchstone");

/// The least that any duplicate check holds of a game: a 16-byte digest in a table that is half full.
const BYTES_A_GAME: f64 = 32.0;

fn peak_bytes(games: &Path, player: &str) -> f64 {
    let mut command = Command::new("/usr/bin/time");
    let output =
        command.args(["--format=%M", TOUCHSTONE, "games", "--player", player]).arg(games).output().unwrap();
    assert!(output.status.success());
    1024.0 * String::from_utf8_lossy(&output.stderr).lines().last().unwrap().parse::<f64>().unwrap()
}

fn main() -> ExitCode {
    let [games, player] = targets::arguments().try_into().expect("give GAMES.pgn and PLAYER");
    let run = |program: &str, arguments: &[&str]| {
        let mut command = Command::new(program);
        command.args(arguments).arg(&games).env("PATH", std::env::var("PATH").unwrap() + ":/usr/games");
        seconds(|| assert!(command.output().unwrap().status.success()))
    };
    let (mut ours, mut theirs) = (0.0, 0.0);
    for _ in 0..2 {
        ours += run(TOUCHSTONE, &["games"]);
        theirs += run("pgn-extract", &["-r", "-s", "--quiet"]);
    }

    // Nine more copies, each in other years, so that they are further games of the same players.
    let text = String::from_utf8_lossy(&std::fs::read(&games).unwrap()).into_owned();
    let larger = tempfile::NamedTempFile::new().unwrap();
    let mut out = BufWriter::new(&larger);
    for century in 11..=20 {
        out.write_all(text.replace("Date \"20", &format!("Date \"{century}")).as_bytes()).unwrap();
    }
    out.flush().unwrap();
    let count = text.matches("[Event ").count() as f64;
    let (once, tenfold) = (peak_bytes(games.as_ref(), &player), peak_bytes(larger.path(), &player));
    println!("{count} games, twice: Touchstone {ours:.1} s, pgn-extract {theirs:.1} s");
    println!("one player: {:.0} MB, and {:.0} MB from ten times the games", once / 1e6, tenfold / 1e6);
    targets::report(&[
        ("speed against pgn-extract -r", theirs / ours, 1.0..=f64::INFINITY),
        ("bytes for each further game", (tenfold - once) / (9.0 * count), f64::NEG_INFINITY..=BYTES_A_GAME),
    ])
}
