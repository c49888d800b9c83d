//! How soon the season's page is ready, at 5,000 players and 100,000 games.
//!
//! `cargo bench --bench season [-- EVENTS]` needs no engine. The games are short and random, and so are their values.

#[expect(dead_code, reason = "the tests use the rest")]
#[path = "../tests/program/app/mod.rs"]
mod app;
mod targets;

use std::path::Path;
use std::process::{Command, ExitCode};
use std::time::Duration;

use app::{App, agent, between, read};
use rand::seq::{IndexedRandom, SliceRandom};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde_json::{Value, json};
use shakmaty::{CastlingMode, Chess, Move, Position};
use targets::seconds;

const FIELD: usize = 50;
const ROUNDS: usize = 8;
const EVENTS_EACH: usize = 5;
/// The first 16 do not count, so a player has 48 turns in an event, which is enough for a z.
const PLIES: usize = 28;

fn uci(chosen: &Move) -> String {
    chosen.to_uci(CastlingMode::Standard).to_string()
}

fn turn(ply: usize, position: &Chess, random: &mut ChaCha8Rng) -> Value {
    let (mut moves, step) = (position.legal_moves(), random.random_range(3..20));
    moves.shuffle(random);
    let lines = |most: usize, depths: usize| {
        Vec::from_iter(
            moves
                .iter()
                .take(most)
                .zip(0..)
                .map(|(own, rank)| json!([uci(own), vec![20 - step * rank; depths]])),
        )
    };
    json!({ "ply": ply, "wide": lines(usize::MAX, 6), "deep": lines(5, 4) })
}

fn game(tags: Value, random: &mut ChaCha8Rng) -> Value {
    let (mut position, mut moves, mut turns) = (Chess::default(), Vec::new(), Vec::new());
    for ply in 0..PLIES {
        let Some(&chosen) = position.legal_moves().choose(random) else { break };
        turns.extend((ply >= 16).then(|| turn(ply, &position, random)));
        moves.push(uci(&chosen));
        position.play_unchecked(chosen);
    }
    json!({ "tags": tags, "moves": moves, "turns": turns })
}

/// An analysis file of one event among so many players.
fn event(number: usize, players: usize) -> Vec<u8> {
    let mut random = ChaCha8Rng::seed_from_u64(number as u64);
    let example =
        String::from_utf8(zstd::decode_all(&include_bytes!("../games/example.jsonl.zst")[..]).unwrap())
            .unwrap();
    let mut header: Value = serde_json::from_str(example.lines().next().unwrap()).unwrap();
    header["games"] = json!(FIELD / 2 * ROUNDS);
    let mut field = Vec::from_iter(
        (0..FIELD).map(|seat| (number * FIELD + seat + 7 * (number * FIELD / players)) % players),
    );
    let mut text = format!("{header}\n");
    for round in 1..=ROUNDS {
        field.shuffle(&mut random);
        for pair in field.chunks(2) {
            let date = format!("2025.{:02}.{:02}", 1 + number % 12, 1 + round);
            let mut tags = json!({ "Event": format!("Simulated event {number}"), "Date": date, "Round": round.to_string(), "Result": "1-0" });
            for (color, player) in ["White", "Black"].into_iter().zip(pair) {
                tags[color] = json!(format!("Simulated {player}"));
                tags[format!("{color}FideId")] = json!((900_000 + player).to_string());
                tags[format!("{color}Elo")] = json!((1800 + player % 600).to_string());
            }
            text += &format!("{}\n", game(tags, &mut random));
        }
    }
    zstd::encode_all(text.as_bytes(), 1).unwrap()
}

fn serve(data: &Path) -> App {
    let mut command = Command::new(env!("CARGO_BIN_EXE_touchstone"));
    command.args(["serve", "--engine", "absent", "--data"]).arg(data);
    App::start(command)
}

fn add(app: &App, games: Vec<u8>) -> String {
    let event = App::event_of(&app.upload("", "games.jsonl.zst", games));
    app.settled(&event);
    event
}

fn time_until_gathered(app: &App) -> f64 {
    seconds(|| {
        // Such a page is refused at once, and takes no time from the scoring.
        while read(agent().get(format!("{}season/season.csv", app.url)).call()).0 != 200 {
            std::thread::sleep(Duration::from_millis(500));
        }
    })
}

fn main() -> ExitCode {
    let events: usize = targets::arguments().first().map_or(500, |events| events.parse().unwrap());
    let (players, data) = (events * FIELD / EVENTS_EACH, tempfile::tempdir().unwrap());
    // The application stores one event, and the others are stored after its pattern.
    let first = data.path().join(add(&serve(data.path()), event(0, players)));
    for number in 1..events {
        let folder = first.with_file_name(format!("event{number}"));
        std::fs::create_dir_all(folder.join("sources/1")).unwrap();
        for name in ["event.json", "corrections.json"] {
            std::fs::copy(first.join(name), folder.join(name)).unwrap();
        }
        std::fs::write(folder.join("sources/1/games.jsonl.zst"), event(number, players)).unwrap();
    }

    let afresh = time_until_gathered(&serve(data.path()));
    let app = serve(data.path());
    let restarted = time_until_gathered(&app);
    assert_eq!(app.json("season/season.json")["size"], players);
    let again = seconds(|| drop(app.page("season")));
    add(&app, event(events, players));
    let mut page = String::new();
    let added = seconds(|| page = app.page("season"));
    println!(
        "{players} players, {} games; afresh: {afresh:.0} s; after a restart: {restarted:.2} s; again: {again:.2} s; after one more event: {added:.2} s",
        events * FIELD / 2 * ROUNDS
    );
    targets::report(&[
        (
            "players rescanned for an event",
            between(&page, "data-rescanned=\"", '"')[0].parse().unwrap(),
            FIELD as f64..=FIELD as f64,
        ),
        ("the page after an event is added, as a share of scoring afresh", added / afresh, 0.0..=0.01),
        ("the page again", again / afresh, 0.0..=0.01),
    ])
}
