//! Building two opening books, against `polyglot make-book`. Run it on idle cores:
//!
//! `cargo bench --bench books -- FIRST.pgn SECOND.pgn`
//!
//! It needs `polyglot`, and `pgn-extract` to clean the games for both, since Polyglot stops at the
//! first fault. Touchstone's time includes finding duplicates and comparing the books.

mod programs;
mod targets;

use std::process::{Command, ExitCode};

const PLIES: &str = "40";
const ROUNDS: usize = 2;

/// The time that the commands take when they run side by side.
fn seconds(commands: &mut [Command]) -> f64 {
    targets::seconds(|| {
        std::thread::scope(|scope| {
            for command in commands {
                scope.spawn(|| assert!(command.output().unwrap().status.success()));
            }
        })
    })
}

fn main() -> ExitCode {
    let inputs: [String; 2] =
        targets::arguments().try_into().unwrap_or(["games/sample.pgn"; 2].map(str::to_owned));
    let folder = tempfile::tempdir().unwrap();
    let program = |name: &str| Command::new(programs::find(name));
    let games = ["first.pgn", "second.pgn"].map(|name| folder.path().join(name));
    seconds(&mut [0, 1].map(|book| {
        let mut command = program("pgn-extract");
        command.args(["-s", "--nosetuptags", &inputs[book], "-o"]).arg(&games[book]);
        command
    }));
    let mut theirs = games.each_ref().map(|games| {
        let mut command = program("polyglot");
        command
            .args(["make-book", "-max-ply", PLIES, "-pgn"])
            .arg(games)
            .arg("-bin")
            .arg(games.with_extension("bin"));
        command
    });
    let mut ours = [Command::new(env!("CARGO_BIN_EXE_touchstone"))];
    ours[0].args(["compare", "books", "--min-games", "3", "--plies", PLIES]).args(&games);
    let (polyglot, touchstone) =
        (0..ROUNDS).fold((0.0, 0.0), |sum, _| (sum.0 + seconds(&mut theirs), sum.1 + seconds(&mut ours)));
    assert!(games.iter().all(|games| games.with_extension("bin").exists()), "Polyglot stopped short");
    println!("{ROUNDS} rounds: Polyglot {polyglot:.1} s, Touchstone {touchstone:.1} s");
    targets::report(&[("speed against polyglot make-book", polyglot / touchstone, 1.0..=f64::INFINITY)])
}
