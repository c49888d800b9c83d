//! What Touchstone adds to the engine's own time. Run it on idle cores, on Linux:
//!
//! `cargo bench --bench engine [-- GAMES.pgn PLAYER]`

mod bare;
mod programs;
mod targets;

use std::process::{Command, ExitCode};

use bare::Bare;
use targets::seconds;

/// A shared machine's speed drifts by more than 3% from one minute to the next. So the bare engine
/// and Touchstone run at the same time, each confined to one core, and then change cores. One job
/// and two need the whole machine, so they run in the order 1, 2, 2, 1, in which a steady drift cancels.
fn main() -> ExitCode {
    let engine = programs::find("stockfish");
    if let Some(log) = std::env::var_os("REPLAY") {
        Bare::start(&mut Command::new(&engine)).replay(&std::fs::read_to_string(log).unwrap());
        return ExitCode::SUCCESS;
    }
    let [games, player] =
        targets::arguments().try_into().unwrap_or(["games/sample.pgn", "Simulated 2200"].map(str::to_owned));
    let folder = tempfile::tempdir().unwrap();
    let log = folder.path().join("commands");
    let run = |command: &mut Command| seconds(|| assert!(command.output().unwrap().status.success()));
    let on = |cores: &str| {
        let mut command = Command::new("taskset");
        command.args(["-c", cores]);
        command
    };
    let assess = |cores: &str, cache: &str, flags: &[&str]| {
        let mut command = on(cores);
        command.args([env!("CARGO_BIN_EXE_touchstone"), "assess", &games, "--player", &player]).args(flags);
        run(command
            .arg("--cache")
            .arg(folder.path().join(cache))
            .env("TOUCHSTONE_ENGINE", &engine)
            .env("LOG", &log)
            .env("ENGINE", &engine))
    };
    let recorder = ["--engine", "/bin/sh", "--engine-arg=-c", "--engine-arg", r#"tee "$LOG" | "$ENGINE""#];
    assess("0", "recording", &recorder);
    let (mut bare, mut ours) = (0.0, 0.0);
    for [own, other] in [["0", "1"], ["1", "0"]] {
        std::thread::scope(|scope| {
            scope.spawn(|| bare += run(on(other).arg(std::env::current_exe().unwrap()).env("REPLAY", &log)));
            ours += assess(own, &format!("core-{own}"), &[]);
        });
    }
    let [one, two, two_again, one_again, repeat] =
        [("a", "1"), ("b", "2"), ("c", "2"), ("d", "1"), ("b", "2")]
            .map(|(cache, jobs)| assess("0,1", cache, &["--jobs", jobs]));
    let (one, two) = (one.midpoint(one_again), two.midpoint(two_again));
    let positions = std::fs::read_to_string(&log).unwrap().matches("go depth 6").count();
    println!("{positions} positions, twice: bare engine {bare:.2} s, Touchstone {ours:.2} s");
    println!("assess: one job {one:.2} s, two jobs {two:.2} s, repeated {repeat:.3} s");
    targets::report(&[
        ("time of one job against the bare engine", ours / bare, 0.0..=1.03),
        ("speed of two jobs against one", one / two, 1.85..=f64::INFINITY),
        ("speed of a repeat against the first run", two / repeat, 100.0..=f64::INFINITY),
    ])
}
