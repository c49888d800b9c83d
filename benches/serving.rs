//! How soon the application's field is final after a live round, and how soon a page of a large event is ready.
//!
//! `cargo bench --bench serving -- live ROUND.pgn` replays the first games of a round through a server on this machine.
//! `cargo bench --bench serving -- pages EVENT [FLAG...]` takes PGN or analysis of 500 players and 11 rounds, and passes
//! the flags to both `screen` and `serve`. `docs/contributing/benchmarks.md` has the figures.

#[expect(dead_code, reason = "the tests use the rest")]
#[path = "../tests/program/app/mod.rs"]
mod app;
#[path = "../tests/program/lichess/mod.rs"]
mod lichess;
#[expect(dead_code, reason = "this benchmark has flags of its own")]
mod targets;

use std::path::Path;
use std::process::{Command, ExitCode, Stdio};
use std::time::{Duration, Instant};

use app::{App, between};
use lichess::{Lichess, Replay};
use serde_json::Value;
use targets::seconds;

const BOARDS: usize = 20;
/// The round is replayed in this many times the time that analysing it afresh takes.
const PACE: f64 = 1.5;
const PATIENCE: Duration = Duration::from_secs(86_400);

fn touchstone(arguments: &[&str], cache: &Path) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_touchstone"));
    command.args(arguments).arg("--cache").arg(cache).env("NO_PROXY", "127.0.0.1").stderr(Stdio::null());
    command
}

/// The time that `screen` takes, and its players.
fn screen(arguments: &[&str], cache: &Path) -> (f64, Value) {
    let mut output = Vec::new();
    let time = seconds(|| {
        output = touchstone(&[&["screen", "--json"], arguments].concat(), cache).output().unwrap().stdout
    });
    (time, serde_json::from_slice::<Value>(&output).expect("`screen` works on these games")["players"].take())
}

fn live(round: &str, scratch: &Path) -> ExitCode {
    let (mut games, server) = (Replay::all(&std::fs::read_to_string(round).unwrap()), Lichess::start());
    games.truncate(BOARDS);
    let relay = |plies: usize| {
        let changed =
            games.iter().enumerate().filter(|(_, game)| plies == usize::MAX || plies <= game.plies.len());
        changed.for_each(|(board, game)| server.relay(0, board, &game.after(plies)));
    };
    relay(usize::MAX);
    let (afresh, players) = screen(&[&server.page(None)], &scratch.join("afresh"));

    relay(0);
    let app = App::start(touchstone(&["serve", "--data", scratch.to_str().unwrap()], &scratch.join("live")));
    let event = App::event_of(&app.post("sources", &[("address", &server.page(None))]));
    app.post(&format!("{event}/start"), &[]);
    let lengths = || games.iter().map(|game| game.plies.len());
    let (total, began, mut sent) = (lengths().sum::<usize>(), Instant::now(), 0);
    // The moves come at an even rate, so the last boards speed up as the others end. The opening takes no time.
    let analysed =
        |plies: usize| if plies > 16 { lengths().filter(|&length| length >= plies).count() } else { 0 };
    let (longest, pause) = (
        lengths().max().unwrap(),
        PACE * afresh / lengths().map(|length| length.saturating_sub(16)).sum::<usize>() as f64,
    );
    for plies in 1..=longest {
        sent += analysed(plies);
        std::thread::sleep(Duration::from_secs_f64(pause * sent as f64).saturating_sub(began.elapsed()));
        relay(plies);
    }
    let is_final = |status: &Value| {
        status["is_settled"] == true
            && status["games_in_play"] == 0
            && status["plies"].as_u64() > Some((total - BOARDS) as u64)
    };
    let wait = seconds(|| drop(app.await_status(&event, PATIENCE, is_final)));
    assert!(app.settled(&event)["players"] == players, "the field is that of `screen`");
    println!("{} games; afresh: {afresh:.1} s; final after the last move: {wait:.2} s", games.len());
    targets::report(&[("the wait, as a share of analysing afresh", wait / afresh, 0.0..=0.05)])
}

fn pages(games: &str, flags: &[&str], scratch: &Path) -> ExitCode {
    let (cache, call) = (scratch.join("cache"), [&[games], flags].concat());
    // The first run fills the cache, so that the one that is timed has no searching in it.
    screen(&call, &cache);
    let (whole, players) = screen(&call, &cache);
    let app =
        App::start(touchstone(&[&["serve", "--data", scratch.to_str().unwrap()], flags].concat(), &cache));
    let event = App::event_of(&app.upload(
        "",
        Path::new(games).file_name().unwrap().to_str().unwrap(),
        std::fs::read(games).unwrap(),
    ));
    app.post(&format!("{event}/start"), &[]);
    app.await_status(&event, PATIENCE, |status| status["is_settled"] == true);
    assert!(app.settled(&event)["players"] == players, "the field is that of `screen`");
    // Values that the engine has added are stored next, which would disturb the timing.
    while !games.contains(".jsonl") && !scratch.join(&event).join("analysis.jsonl.zst").exists() {
        std::thread::sleep(Duration::from_millis(200));
    }

    let player = format!("players/{}", between(&app.page(&format!("{event}/field")), "<a id=\"to-", '"')[0]);
    let game =
        format!("{player}/games/{}", between(&app.page(&format!("{event}/{player}")), "/games/", '"')[0]);
    let time = |(name, page): (&'static str, &str)| {
        let mut times = [(); 5].map(|()| seconds(|| drop(app.bytes(&format!("{event}/{page}")))));
        times.sort_by(f64::total_cmp);
        println!("{name}: {:.3} s", times[2]);
        (name, times[2] / whole, 0.0..=0.01)
    };
    println!("{} players; `screen` from the cache: {whole:.1} s", players.as_array().unwrap().len());
    targets::report(
        &[
            ("Check", "check"),
            ("Field", "field"),
            ("Player", &player),
            ("Game", &game),
            ("Dossier", &format!("{player}/dossier")),
        ]
        .map(time),
    )
}

fn main() -> ExitCode {
    let (arguments, scratch) = (
        Vec::from_iter(std::env::args().skip(1).filter(|word| word != "--bench")),
        tempfile::tempdir().unwrap(),
    );
    match Vec::from_iter(arguments.iter().map(String::as_str))[..] {
        ["live", round] => live(round, scratch.path()),
        ["pages", games, ref flags @ ..] => pages(games, flags, scratch.path()),
        _ => {
            eprintln!("usage: cargo bench --bench serving -- live ROUND.pgn | pages EVENT [FLAG...]");
            ExitCode::from(2)
        }
    }
}
