//! What each plan costs, beside three plain ways to analyse the same games at depth 10. It needs
//! python-chess (`pip install chess`), and games from the usual starting position:
//!
//! `cargo bench --bench plans [-- GAMES.pgn PLAYER]`

mod bare;
mod programs;
mod targets;

use std::process::{Command, ExitCode};
use std::time::Instant;

use bare::Bare;
use serde_json::Value;
use targets::seconds;
use touchstone::analysis::Corpus;
use touchstone::engine::Plan;
use touchstone::workflow::{Analyse, Cancel, Check, Event, Games, Stage};

/// For each analysed turn, the moves that lead to it.
fn turns(corpus: &Corpus) -> Vec<String> {
    let mut file = Vec::new();
    corpus.write(&mut file).unwrap();
    let game: Value = serde_json::from_str(str::from_utf8(&file).unwrap().lines().nth(1).unwrap()).unwrap();
    let moves: Vec<&str> = game["moves"].as_array().unwrap().iter().filter_map(Value::as_str).collect();
    game["turns"]
        .as_array()
        .unwrap()
        .iter()
        .map(|turn| moves[..turn["ply"].as_u64().unwrap() as usize].join(" "))
        .collect()
}

/// The analysis, and its time from the first search on, which leaves out starting the engine.
fn analyse(request: &Analyse) -> (Corpus, f64) {
    let mut began = None;
    let outcome = request.run(&Cancel::default(), |event| {
        if let Event::Progress { stage: Stage::Searching, .. } = event {
            began.get_or_insert_with(Instant::now);
        }
    });
    let (analysis, time) = (outcome.unwrap().result, began.unwrap().elapsed());
    assert!(analysis.work.failures.is_empty());
    (analysis.corpus, time.as_secs_f64())
}

/// All six take turns, a game at a time and on one core, so that a machine's drift falls on them alike.
fn main() -> ExitCode {
    let [games, player] =
        targets::arguments().try_into().unwrap_or(["games/sample.pgn", "Simulated 2200"].map(str::to_owned));
    let (engine, mut request) = (programs::find("stockfish"), Analyse::new(Games::new([games])));
    request.games.selection.player = Some(player);
    (request.engine.path, request.engine.jobs) = (Some(engine.clone()), Some(1));
    let count = Check::new(request.games.clone()).run(&Cancel::default(), drop).unwrap().result.games;
    let mut peer = Bare::start(Command::new("python3").arg("benches/peer.py").arg(&engine));
    let mut bare = Bare::start(&mut Command::new(&engine));
    bare.replay("uci\nsetoption name Hash value 4");
    peer.send("", Some("bestmove"));

    let (mut times, mut positions) = ([0.0; 6], 0);
    for game in 1..=count {
        let mut analysed = Vec::new();
        for (plan, time) in [Plan::fast(), Plan::screen(), Plan::full()].into_iter().zip(&mut times) {
            let cache = tempfile::tempdir().unwrap();
            (request.engine.plan, request.engine.cache) = (Some(plan), Some(cache.path().to_owned()));
            request.shard = Some((game, count));
            let (corpus, taken) = analyse(&request);
            (*time, analysed) = (*time + taken, turns(&corpus));
        }
        positions += analysed.len();
        times[3] += seconds(|| analysed.iter().for_each(|moves| peer.send(moves, Some("bestmove"))));
        for (lines, time) in [10, 256].into_iter().zip(&mut times[4..]) {
            let commands = |moves| {
                format!(
                    "ucinewgame\nisready\nsetoption name MultiPV value {lines}\nposition startpos moves {moves}\ngo depth 10\n"
                )
            };
            *time += seconds(|| bare.replay(&analysed.iter().map(commands).collect::<String>()));
        }
    }
    let [fast, screen, .., ten, every] = times;
    for (name, time) in ["fast", "screen", "full", "python-chess, five lines", "ten lines", "every move"]
        .into_iter()
        .zip(times)
    {
        println!(
            "{name}: {:.0} ms a position, {:.3} of every move",
            1000.0 * time / positions as f64,
            time / every
        );
    }
    targets::report(&[
        ("speed of screen against every move", every / screen, 3.5..=f64::INFINITY),
        ("speed of screen against ten lines", ten / screen, 1.35..=f64::INFINITY),
        ("time of fast against every move", fast / every, 0.0..=0.1),
    ])
}
