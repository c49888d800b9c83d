//! An event never loses a game, a value or a correction, and says truly where it stands.

mod exports;
mod sequences;
mod sources;
mod states;

use std::io::{Cursor, Read, Write};

use rand::{SeedableRng, seq::IteratorRandom};
use rand_chacha::ChaCha8Rng;
use serde_json::Value;
use shakmaty::{Chess, Move, Position, Role, san::SanPlus};

use crate::app::{App, between};
use crate::lichess::Replay;
use crate::serving::PATIENCE;
use crate::support::{Desk, dated_sample};

/// The games are this short, so that they are quickly scored.
const PLIES: usize = 36;

/// The sample's twelve pairings of four players, one to a round, with so many quiet moves that a seed gives.
fn rounds_of(plies: usize, seed: u64) -> Vec<Replay> {
    let (mut games, mut random) = (Replay::all(&dated_sample()), ChaCha8Rng::seed_from_u64(seed));
    for game in &mut games {
        let mut position = Chess::default();
        let play = |ply: usize| {
            let is_quiet = |played: &Move| {
                !played.is_capture()
                    && played.role() != Role::King
                    && !position.clone().play(*played).unwrap().is_check()
            };
            let played = position.legal_moves().into_iter().filter(is_quiet).choose(&mut random).unwrap();
            let number = if ply.is_multiple_of(2) { format!("{}. ", ply / 2 + 1) } else { String::new() };
            format!("{number}{}", SanPlus::from_move_and_play_unchecked(&mut position, played))
        };
        game.plies = (0..plies).map(play).collect();
    }
    games
}

fn rounds() -> Vec<Replay> {
    rounds_of(PLIES, 1)
}

fn pgn(games: &[Replay]) -> String {
    games.iter().map(|game| game.after(PLIES)).collect()
}

fn zipped(members: impl IntoIterator<Item = (impl AsRef<str>, impl AsRef<[u8]>)>) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in members {
        archive.start_file(name.as_ref(), zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(content.as_ref()).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

/// The files of a zip, without its folders.
fn unzipped(zip: &[u8]) -> Vec<(String, Vec<u8>)> {
    let mut archive = zip::ZipArchive::new(Cursor::new(zip)).unwrap();
    let member = |index| {
        let (mut member, mut content) = (archive.by_index(index).unwrap(), Vec::new());
        member.read_to_end(&mut content).unwrap();
        member.is_file().then(|| (member.name().unwrap().into_owned(), content))
    };
    (0..zip::ZipArchive::new(Cursor::new(zip)).unwrap().len()).filter_map(member).collect()
}

fn round_off(value: &mut Value) {
    match value {
        Value::Number(number) if number.is_f64() => {
            *value = format!("{:.9}", number.as_f64().unwrap()).into()
        }
        Value::Array(all) => all.iter_mut().for_each(round_off),
        Value::Object(all) => all.values_mut().for_each(round_off),
        _ => {}
    }
}

/// A screening's players, without what the order of the input decides: that of their games, and the last bits of sums.
fn players(mut screening: Value) -> Vec<Value> {
    round_off(&mut screening);
    let mut players = std::mem::take(screening["players"].as_array_mut().unwrap());
    for player in &mut players {
        player["by_game"].as_array_mut().unwrap().sort_by_key(|game| game["round"].to_string());
    }
    players
}

fn id(event: &str) -> &str {
    &event["events/".len()..]
}

impl App {
    /// A new event that watches the desk's folder `boards`.
    fn watch(&self, desk: &Desk) -> String {
        App::event_of(&self.post("sources", &[("folder", desk.path("boards").to_str().unwrap())]))
    }

    /// A new event of these games, analysed.
    fn analysed(&self, games: &str) -> String {
        let event = App::event_of(&self.upload("", "games.pgn", games));
        self.post(&format!("{event}/start"), &[]);
        self.settled(&event);
        event
    }

    fn import(&self, export: &[u8]) -> String {
        App::event_of(&self.upload("", "export.zip", export))
    }

    fn export(&self, event: &str) -> Vec<u8> {
        self.bytes(&format!("{event}/export.zip"))
    }

    fn await_plies(&self, event: &str, plies: usize) {
        self.await_status(event, PATIENCE / 4, |status| status["plies"] == plies);
    }

    fn await_phase(&self, event: &str, phase: &str) -> Value {
        self.await_status(event, PATIENCE, |status| status["phase"] == phase)
    }

    /// The files and games that are not read, each with the cause.
    fn faults(&self, event: &str) -> Vec<String> {
        let check = self.json(&format!("{event}/check.json"));
        let broken = check["skipped"].as_array().unwrap().iter().filter(|notice| notice["kind"] == "broken");
        broken.map(|notice| format!("{}: {}", notice["file"].as_str().unwrap(), notice["reason"])).collect()
    }

    /// Makes a correction, and gives its id.
    fn correct(&self, event: &str, fields: &[(&str, &str)]) -> String {
        let ids = || {
            Vec::from_iter(
                between(&self.page(&format!("{event}/check")), "/corrections/", '/')
                    .into_iter()
                    .map(str::to_owned),
            )
        };
        let before = ids();
        self.post(&format!("{event}/corrections"), fields);
        ids().into_iter().find(|id| !before.contains(id)).unwrap()
    }

    fn undo(&self, event: &str, correction: &str) {
        self.post(&format!("{event}/corrections/{correction}/undo"), &[]);
    }

    /// The id of a player's game in one round.
    fn game_in(&self, event: &str, player: &str, round: usize) -> String {
        let page = self.page(&format!("{event}/check/{player}"));
        between(page.split(&format!("Round {round}:")).nth(1).unwrap(), "name=\"game\" value=\"", '"')[0]
            .to_owned()
    }
}
