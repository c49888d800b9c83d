//! Random sequences of what a user and a source can do. No game that was seen is gone, every correction that was not
//! undone applies, and in the end the field is that of `screen` on the finished games.

use std::collections::BTreeMap;

use rand::{RngExt, SeedableRng, seq::IteratorRandom, seq::SliceRandom};
use rand_chacha::ChaCha8Rng;

use super::{PLIES, id, players, rounds, rounds_of};
use crate::app::{App, between};
use crate::lichess::Replay;
use crate::support::{Desk, wait_until};

/// A part of each name that lasts however a list spells it. Stranger is Simulated 2600, in round 3.
const RATED: [&str; 3] = ["ller", "Assisted", "Stranger"];

#[derive(Clone, Copy, Debug)]
enum Action {
    Add,
    Overwrite,
    Truncate,
    Move,
    Rate,
    LeaveOut,
    Join,
    Undo,
    AddList,
    ExportAndImport,
    Restart,
}

#[derive(Debug, PartialEq)]
enum Made {
    Rating(&'static str, u16),
    LeftOut(usize),
    Join,
}

struct Run {
    app: App,
    desk: Desk,
    event: String,
    random: ChaCha8Rng,
    games: Vec<Replay>,
    /// How many plies of each game the event has been shown.
    seen: BTreeMap<usize, usize>,
    /// The corrections that stand, by their ids.
    made: BTreeMap<String, Made>,
    /// A game that gains a ply after each change to the folder. When that has arrived, the change has been seen.
    pacer: (Replay, usize),
    lists: Vec<String>,
}

impl Run {
    fn new(seed: u64) -> Run {
        let text = String::from_iter(rounds().iter().enumerate().map(|(index, game)| {
            let text = game.after(PLIES).replace("Simulated 1800", "Mueller, Jan");
            if index == 2 { text.replace("Simulated 2600", "Stranger") } else { text }
        }));
        let pacer = rounds_of(PLIES, 2)[0]
            .after(PLIES)
            .replace("Assisted 2000", "Pacer")
            .replace("Simulated 1800", "Other");
        let desk = Desk::fake_with_fits();
        desk.write("boards/games.pgn", "");
        let app = desk.serve(&[]);
        let (event, random, (seen, made, lists)) =
            (app.watch(&desk), ChaCha8Rng::seed_from_u64(seed), Default::default());
        let mut run = Run {
            app,
            desk,
            event,
            random,
            games: Replay::all(&text),
            seen,
            made,
            pacer: (Replay::all(&pacer).remove(0), 0),
            lists,
        };
        run.show("games.pgn", &[(0, PLIES), (2, PLIES), (4, PLIES)]);
        run.check();
        run
    }

    fn post(&self, path: &str) {
        self.app.post(&format!("{}/{path}", self.event), &[]);
    }

    fn text(&mut self, versions: &[(usize, usize)]) -> String {
        let note = |&(game, plies): &(usize, usize)| {
            self.seen.entry(game).and_modify(|seen| *seen = plies.max(*seen)).or_insert(plies);
            self.games[game].after(plies)
        };
        versions.iter().map(note).collect()
    }

    fn pace(&mut self) {
        self.pacer.1 += 1;
        self.desk.write("boards/zz.pgn", self.pacer.0.after(self.pacer.1));
    }

    fn show(&mut self, file: &str, versions: &[(usize, usize)]) {
        let text = self.text(versions);
        self.desk.write(&format!("boards/{file}"), text);
        self.pace();
    }

    /// Two games, each finished or at some point of its play, which may be before the last that was seen.
    fn some_versions(&mut self) -> Vec<(usize, usize)> {
        let first = self.random.random_range(0..self.games.len() - 1);
        [first, first + 1].map(|game| (game, self.random.random_range(17..2 * PLIES).min(PLIES))).to_vec()
    }

    fn some_file(&mut self) -> Option<std::path::PathBuf> {
        let mut files =
            Vec::from_iter(self.desk.path("boards").read_dir().unwrap().map(|entry| entry.unwrap().path()));
        files.sort();
        files.into_iter().filter(|file| !file.ends_with("zz.pgn")).choose(&mut self.random)
    }

    /// The id of the player whose name has this part.
    fn player(&self, part: &str) -> Option<String> {
        let page = self.app.page(&format!("{}/check", self.event));
        let link = between(&page, "<a id=\"to-", '<')
            .into_iter()
            .find(|link| link.rsplit('>').next().unwrap().contains(part))?;
        link.split('"').next().map(str::to_owned)
    }

    fn correct(&mut self, made: Made, fields: &[(&str, &str)]) {
        self.made.insert(self.app.correct(&self.event, fields), made);
    }

    /// `None` if the action is not possible now.
    fn act(&mut self, action: Action, step: usize) -> Option<()> {
        match action {
            Action::Add => {
                let versions = self.some_versions();
                let text = self.text(&versions);
                assert!(self.app.upload(id(&self.event), "games.pgn", text)["error"].is_null());
            }
            Action::Overwrite => {
                let versions = self.some_versions();
                self.show("games.pgn", &versions);
            }
            Action::Truncate => {
                let file = self.some_file()?;
                let text = std::fs::read(&file).unwrap();
                std::fs::write(file, &text[..self.random.random_range(0..=text.len())]).unwrap();
                self.pace();
            }
            Action::Move => {
                let to = if self.random.random() {
                    "elsewhere.pgn".to_owned()
                } else {
                    format!("boards/round-{step}.pgn")
                };
                std::fs::rename(self.some_file()?, self.desk.path(&to)).unwrap();
                self.pace();
            }
            Action::Rate => {
                let (part, rating) = (RATED[self.random.random_range(0..RATED.len())], 2101 + step as u16);
                let player = self.player(part)?;
                self.made.retain(|_, made| !matches!(made, Made::Rating(own, _) if *own == part));
                self.correct(
                    Made::Rating(part, rating),
                    &[("kind", "facts"), ("player", &player), ("rating", &rating.to_string())],
                );
            }
            Action::LeaveOut => {
                // Those of Mueller, but for the first, which keeps him in the event.
                let is_left = |game: &usize| {
                    self.seen.contains_key(game)
                        && !self.made.values().any(|made| *made == Made::LeftOut(*game))
                };
                let game = [1, 4, 6, 7, 10].into_iter().filter(is_left).choose(&mut self.random)?;
                let listed = self.app.game_in(&self.event, &self.player("ller")?, game + 1);
                self.correct(Made::LeftOut(game), &[("kind", "leave-out"), ("game", &listed)]);
            }
            Action::Join => {
                let (player, into) = (self.player("Stranger")?, self.player("2600")?);
                self.correct(Made::Join, &[("kind", "join"), ("player", &player), ("into", &into)]);
            }
            Action::Undo => {
                let correction = self.made.keys().choose(&mut self.random)?.clone();
                self.app.undo(&self.event, &correction);
                self.made.remove(&correction);
            }
            Action::AddList => {
                let name = ["\"Müller, Jan\"", "Jan Mueller"][self.random.random_range(0..2)];
                let (file, list) = (format!("list-{step}.csv"), format!("name,born\n{name},1990\n"));
                assert!(self.app.upload(id(&self.event), &file, &list)["error"].is_null());
                self.desk.write(&file, list);
                self.lists.push(file);
            }
            Action::ExportAndImport => {
                let imported = self.app.import(&self.app.export(&self.event));
                self.post("delete");
                self.event = imported;
                self.post("sources/1/follow");
            }
            Action::Restart => {
                self.app.process.kill().unwrap();
                self.app.process.wait().unwrap();
                self.app = self.desk.serve(&[]);
            }
        }
        Some(())
    }

    fn check(&self) {
        let is_kept = |game: usize| self.made.values().all(|made| *made != Made::LeftOut(game));
        let plies: usize = self.seen.iter().filter(|(game, _)| is_kept(**game)).map(|(_, plies)| plies).sum();
        self.app.await_plies(&self.event, plies + self.pacer.1);
        let applies = |page: &str, made: &Made| match made {
            Made::Rating(_, rating) => {
                page.split("id=\"player-list\"").nth(1).unwrap().contains(&format!(">{rating}<"))
            }
            // With no game of the other name in the event, there is nothing to join.
            Made::Join => self.player("Stranger").is_none() || self.player("2600").is_none(),
            Made::LeftOut(_) => true,
        };
        wait_until(&format!("all of {:?} apply", self.made.values()), || {
            let page = self.app.page(&format!("{}/check", self.event));
            self.made.values().all(|made| applies(&page, made))
        });
    }

    fn finish(mut self) {
        let all = Vec::from_iter(self.seen.keys().map(|&game| (game, PLIES)));
        let unfinished = Vec::from_iter(
            self.seen.iter().filter(|(_, plies)| **plies < PLIES).map(|(&game, _)| (game, PLIES)),
        );
        self.pacer.0.plies.truncate(self.pacer.1 + 1);
        self.show("games.pgn", &unfinished);
        self.check();
        self.post("start");
        let finished = self.text(&all) + &self.pacer.0.after(self.pacer.1);
        self.desk.write("finished.pgn", finished);
        let corrections = format!("data/{}/corrections.json", self.event);
        let mut command = vec!["screen", "finished.pgn", "--fit", "fit.json", "--corrections", &corrections];
        command.extend(self.lists.iter().flat_map(|list| ["--roster", list]));
        let found = self.app.settled(&self.event);
        assert_eq!(players(found), players(self.desk.json(&command)));
        wait_until("it is up to date", || {
            self.app.page(&format!("{}/field", self.event)).contains("Up to date")
        });
    }
}

/// Every action comes once or twice, in an order that the seed gives.
fn run(seed: u64) {
    use Action::*;
    let mut run = Run::new(seed);
    let mut actions = [
        Add,
        Overwrite,
        Truncate,
        Move,
        Rate,
        LeaveOut,
        Join,
        Undo,
        AddList,
        ExportAndImport,
        Restart,
        Overwrite,
        Truncate,
        Rate,
    ];
    actions.shuffle(&mut run.random);
    for (step, action) in actions.into_iter().enumerate() {
        println!("seed {seed}, step {step}: {action:?}, done: {:?}", run.act(action, step));
        run.check();
    }
    run.finish();
}

/// `TOUCHSTONE_SEEDS` asks for more of them.
#[test]
fn no_sequence_of_actions_loses_a_game_or_a_correction() {
    let seeds = std::env::var("TOUCHSTONE_SEEDS").map_or(4, |count| count.parse().unwrap());
    for batch in Vec::from_iter(0..seeds).chunks(4) {
        std::thread::scope(|scope| batch.iter().for_each(|&seed| drop(scope.spawn(move || run(seed)))));
    }
}
