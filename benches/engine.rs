//! What Touchstone adds to the engine's own time. Run it on idle cores, on a Unix system:
//!
//! `cargo bench --bench engine [-- GAMES.pgn PLAYER]`

mod targets;

use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Command, ExitCode, Stdio};
use std::time::Instant;

use touchstone::engine::Engine;

/// A shared machine's speed drifts by more than 3% from one minute to the next, so the bare engine
/// and Touchstone take turns on this many shards of the games. Each shard pays for its own start-up.
const SHARDS: usize = 8;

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
    let (log, output) = (folder.path().join("commands"), folder.path().join("analysis.jsonl"));
    let run = |verb: &str, cache: &str, flags: &[&str]| {
        let mut command = Command::new(env!("CARGO_BIN_EXE_touchstone"));
        command
            .args([verb, &games, "--player", &player])
            .args(flags)
            .arg("--cache")
            .arg(folder.path().join(cache));
        command.env("LOG", &log).env("ENGINE", engine.path());
        seconds(|| assert!(command.output().unwrap().status.success()))
    };
    let recorder = ["--engine", "/bin/sh", "--engine-arg=-c", "--engine-arg", r#"tee "$LOG" | "$ENGINE""#];
    let (mut bare, mut ours, mut positions) = (0.0, 0.0, 0);
    for shard in 1..=SHARDS {
        let name = format!("{shard}-of-{SHARDS}");
        let flags =
            ["--jobs", "1", "--shard", &name.replace("-of-", "/"), "--output", output.to_str().unwrap()];
        run("analyze", &format!("recording-{name}"), &[&flags[..], &recorder].concat());
        let commands = std::fs::read_to_string(&log).unwrap();
        positions += commands.matches("go depth 6").count();
        for turn in [shard, shard + 1] {
            if turn % 2 == 0 {
                bare += seconds(|| replay(engine.path(), &commands));
            } else {
                ours += run("analyze", &name, &flags);
            }
        }
    }
    let [one, two, repeat] = ["1", "2", "2"].map(|jobs| run("assess", jobs, &["--jobs", jobs]));
    println!("{positions} positions in shards: bare engine {bare:.2} s, Touchstone {ours:.2} s");
    println!("assess: one job {one:.2} s, two jobs {two:.2} s, repeated {repeat:.3} s");
    targets::report(&[
        ("time of one job against the bare engine", ours / bare, 0.0..=1.03),
        ("speed of two jobs against one", one / two, 1.85..=f64::INFINITY),
        ("speed of a repeat against the first run", two / repeat, 100.0..=f64::INFINITY),
    ])
}
