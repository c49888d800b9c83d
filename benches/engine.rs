//! What Touchstone adds to the engine's own time. Run it on idle cores, on a Unix system:
//!
//! `cargo bench --bench engine [-- GAMES.pgn PLAYER]`

mod targets;

use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Command, ExitCode, Stdio};
use std::time::Instant;

use touchstone::engine::Engine;

const ROUNDS: usize = 2;

fn seconds(work: impl FnOnce()) -> f64 {
    let began = Instant::now();
    work();
    began.elapsed().as_secs_f64()
}

/// Feeds the engine recorded commands, and only waits for the end of each answer.
fn replay(engine: &Path, commands: &str) {
    let mut child = Command::new(engine).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let (mut input, mut output) =
        (child.stdin.take().unwrap(), BufReader::new(child.stdout.take().unwrap()).lines());
    for command in commands.lines() {
        input.write_all(format!("{command}\n").as_bytes()).unwrap();
        let ends = [("uci", "uciok"), ("isready", "readyok"), ("go", "bestmove")];
        if let Some((_, end)) = ends.iter().find(|(verb, _)| command.split(' ').next() == Some(verb)) {
            output.find(|line| line.as_ref().unwrap().starts_with(end));
        }
    }
    drop(input);
    child.wait().unwrap();
}

fn main() -> ExitCode {
    let [games, player] =
        targets::arguments().try_into().unwrap_or(["games/sample.pgn", "Simulated 2200"].map(str::to_owned));
    let (engine, folder) = (Engine::find().unwrap(), tempfile::tempdir().unwrap());
    let assess = |cache: &str, flags: &[&str]| {
        let mut command = Command::new(env!("CARGO_BIN_EXE_touchstone"));
        command
            .args(["assess", &games, "--player", &player])
            .args(flags)
            .arg("--cache")
            .arg(folder.path().join(cache));
        command.env("LOG", folder.path().join("commands")).env("ENGINE", engine.path());
        seconds(|| assert!(command.output().unwrap().status.success()))
    };
    assess(
        "recording",
        &[
            "--jobs",
            "1",
            "--engine",
            "/bin/sh",
            "--engine-arg=-c",
            "--engine-arg",
            r#"tee "$LOG" | "$ENGINE""#,
        ],
    );
    let commands = std::fs::read_to_string(folder.path().join("commands")).unwrap();

    // The least of each time over the rounds, since noise only ever adds.
    let mut least = [f64::INFINITY; 4];
    for round in 0..ROUNDS {
        let (one, two) = (format!("one-{round}"), format!("two-{round}"));
        let times = [
            seconds(|| replay(engine.path(), &commands)),
            assess(&one, &["--jobs", "1"]),
            assess(&two, &["--jobs", "2"]),
            assess(&two, &["--jobs", "2"]),
        ];
        least = std::array::from_fn(|index| least[index].min(times[index]));
    }
    let [bare, one, two, repeat] = least;
    println!(
        "{} positions: bare engine {bare:.2} s, one job {one:.2} s, two jobs {two:.2} s, repeated {repeat:.3} s",
        commands.matches("go depth 6").count()
    );
    targets::report(&[
        ("time of one job against the bare engine", one / bare, 0.0..=1.03),
        ("speed of two jobs against one", one / two, 1.85..=f64::INFINITY),
        ("speed of a repeat against the first run", two / repeat, 100.0..=f64::INFINITY),
    ])
}
