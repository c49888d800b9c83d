//! What each plan costs, beside three plain ways to analyse the same games at depth 10. It needs
//! python-chess (`pip install chess`), and games from the usual starting position:
//!
//! `cargo bench --bench plans [-- GAMES.pgn PLAYER]`

mod bare;
mod targets;

use std::process::{Command, ExitCode};

use bare::Bare;
use serde_json::Value;
use targets::seconds;
use touchstone::analysis::{Analyzer, Corpus};
use touchstone::engine::{Engine, Plan};
use touchstone::games::Selection;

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

/// All six take turns, a game at a time and on one core, so that a machine's drift falls on them alike.
fn main() -> ExitCode {
    let [games, player] =
        targets::arguments().try_into().unwrap_or(["games/sample.pgn", "Simulated 2200"].map(str::to_owned));
    let (engine, mut selection) = (Engine::find().unwrap(), Selection::default());
    selection.player = Some(player);
    let mut all = Corpus::read(&[games]).unwrap();
    all.select(&selection).unwrap();
    let mut analyzers = [Plan::fast(), Plan::screen(), Plan::full()]
        .map(|plan| Analyzer::new(engine.clone(), plan, 1, None).unwrap());
    let mut peer = Bare::start(Command::new("python3").arg("benches/peer.py").arg(engine.path()));
    let mut bare = Bare::start(&mut Command::new(engine.path()));
    bare.replay("uci\nsetoption name Hash value 4");
    peer.send("", Some("bestmove"));

    let (mut times, mut positions) = ([0.0; 6], 0);
    for game in all.games() {
        let mut analysed = Vec::new();
        for (analyzer, time) in analyzers.iter_mut().zip(&mut times) {
            let mut corpus = Corpus::from_games([game.clone()]);
            corpus.select(&selection).unwrap();
            *time +=
                seconds(|| assert!(analyzer.complete(&mut corpus, &|_, _| ()).unwrap().failures.is_empty()));
            analysed = turns(&corpus);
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
