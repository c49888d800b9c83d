//! A server on this machine that answers as the specification of Lichess's API says, for one broadcast and one account.

use std::io::{BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::{Duration, Instant};

use indexmap::IndexMap;
use serde_json::json;

pub const TOUR: &str = "ToUr0001";

#[derive(Default)]
pub struct State {
    /// For each round: whether it is over, and the PGN on each board.
    pub rounds: Vec<(bool, IndexMap<usize, String>)>,
    /// The games of the account `someone`.
    pub account: String,
    /// So many of the next requests get a 429, which asks for a pause of one second.
    pub refusals: usize,
    /// Each request's path and query, with when it came.
    pub requests: Vec<(String, Instant)>,
    /// The most requests that were being answered at once, without open streams.
    pub most_at_once: usize,
    at_once: usize,
    pub streams: Vec<TcpStream>,
}

pub struct Lichess {
    pub origin: String,
    state: Arc<Mutex<State>>,
}

/// A game, of which any beginning can be sent.
pub struct Replay {
    tags: String,
    /// Each move with its number and comments.
    pub plies: Vec<String>,
    result: String,
}

impl Replay {
    /// The games of a PGN text that has no variations.
    pub fn all(pgn: &str) -> Vec<Replay> {
        let replay = |game: &str| {
            let game = format!("[Event {game}");
            let (tags, moves): (Vec<_>, Vec<_>) =
                game.lines().partition(|line| line.starts_with('[') && !line.starts_with("[%"));
            let (mut plies, mut number, mut is_comment) = (Vec::<String>::new(), "", false);
            let mut words = Vec::from_iter(moves.iter().flat_map(|line| line.split_whitespace()));
            let result = words.pop().unwrap().to_owned();
            for word in words {
                if is_comment || word.starts_with(['{', '$']) {
                    plies.last_mut().into_iter().for_each(|ply| *ply += &format!(" {word}"));
                    is_comment = !word.starts_with('$') && !word.ends_with('}');
                } else if word.ends_with('.') {
                    number = word;
                } else {
                    plies.push(format!("{} {word}", std::mem::take(&mut number)).trim().to_owned());
                }
            }
            let is_kept =
                |tag: &&str| !["[Result ", "[GameURL ", "[Site "].iter().any(|name| tag.starts_with(name));
            Replay { tags: Vec::from_iter(tags.into_iter().filter(is_kept)).join("\n"), plies, result }
        };
        pgn.split("[Event ").skip(1).map(replay).collect()
    }

    /// The game after so many plies. It has its result if those are all.
    pub fn after(&self, plies: usize) -> String {
        let result = if plies >= self.plies.len() { &self.result } else { "*" };
        format!(
            "{}\n[Result \"{result}\"]\n\n{} {result}\n\n\n",
            self.tags,
            self.plies[..plies.min(self.plies.len())].join(" ")
        )
    }
}

fn round_id(index: usize) -> String {
    format!("RoUnD{:03}", index + 1)
}

fn chunk(stream: &mut TcpStream, text: &str) -> bool {
    text.is_empty() || stream.write_all(format!("{:x}\r\n{text}\r\n", text.len()).as_bytes()).is_ok()
}

impl State {
    fn pgn(&self, is_wanted: impl Fn(usize, bool) -> bool) -> String {
        let rounds =
            self.rounds.iter().enumerate().filter(|(index, (is_over, _))| is_wanted(*index, *is_over));
        rounds.flat_map(|(_, (_, games))| games.values().cloned()).collect()
    }

    /// The media type and the body. A type of `stream` stays open.
    fn answer(&self, path: &str) -> Option<(&'static str, String)> {
        let (pgn, tour) =
            ("application/x-chess-pgn", json!({ "id": TOUR, "name": "An open", "slug": "an-open" }));
        let index =
            |id: &str| (0..self.rounds.len()).find(|&index| round_id(index) == id.trim_end_matches(".pgn"));
        let round = |index: usize| match self.rounds[index].0 {
            true => json!({ "id": round_id(index), "finishedAt": 1_783_389_350_883_u64 }),
            false => json!({ "id": round_id(index), "ongoing": true }),
        };
        let of_round = |id| index(id).map(|own| self.pgn(|index, _| index == own));
        Some(match Vec::from_iter(path.split('?').next()?.split('/'))[1..] {
            ["api", "broadcast", TOUR] => (
                "application/json",
                json!({ "tour": tour, "rounds": Vec::from_iter((0..self.rounds.len()).map(round)) })
                    .to_string(),
            ),
            ["api", "broadcast", "-", "-", id] => {
                ("application/json", json!({ "tour": tour, "round": round(index(id)?) }).to_string())
            }
            ["api", "broadcast", "ToUr0001.pgn"] | ["files", "games.pgn"] => (pgn, self.pgn(|_, _| true)),
            ["api", "broadcast", "round", id] => (pgn, of_round(id)?),
            ["api", "stream", "broadcast", "tour", "ToUr0001.pgn"] => {
                ("stream", self.pgn(|_, is_over| !is_over))
            }
            ["api", "stream", "broadcast", "round", id] => ("stream", of_round(id)?),
            ["api", "games", "user", "someone"] => (pgn, self.account.clone()),
            ["page"] => ("text/html", "<html>".to_owned()),
            _ => return None,
        })
    }
}

fn serve(mut stream: TcpStream, state: &Mutex<State>) -> Option<()> {
    let head = Vec::from_iter(
        BufReader::new(&stream).lines().map_while(Result::ok).take_while(|line| !line.is_empty()),
    );
    let path = head.first()?.split(' ').nth(1)?;
    {
        let mut state = state.lock().unwrap();
        state.requests.push((path.to_owned(), Instant::now()));
        (state.at_once, state.most_at_once) = (state.at_once + 1, state.most_at_once.max(state.at_once + 1));
    }
    // Long enough for a second request to overlap, if a client makes one.
    std::thread::sleep(Duration::from_millis(20));
    let mut state = state.lock().unwrap();
    state.at_once -= 1;
    let (status, kind, body) = match state.answer(path) {
        _ if state.refusals > 0 => ("429 Too Many Requests\r\nRetry-After: 1", "text/plain", String::new()),
        Some((kind, body)) => ("200 OK", kind, body),
        None => ("404 Not Found", "text/html", String::new()),
    };
    state.refusals = state.refusals.saturating_sub(1);
    if kind == "stream" {
        write!(
            stream,
            "HTTP/1.1 {status}\r\nContent-Type: application/x-chess-pgn\r\nTransfer-Encoding: chunked\r\n\r\n"
        )
        .ok()?;
        chunk(&mut stream, &body).then(|| state.streams.push(stream))
    } else {
        let length = body.len();
        stream.write_all(format!("HTTP/1.1 {status}\r\nContent-Type: {kind}\r\nContent-Length: {length}\r\nConnection: close\r\n\r\n{body}").as_bytes()).ok()
    }
}

impl Lichess {
    pub fn start() -> Lichess {
        let (listener, state) = (TcpListener::bind("127.0.0.1:0").unwrap(), Arc::<Mutex<State>>::default());
        let server =
            Lichess { origin: format!("http://{}", listener.local_addr().unwrap()), state: state.clone() };
        std::thread::spawn(move || {
            for (stream, state) in listener.incoming().flatten().zip(std::iter::repeat(state)) {
                std::thread::spawn(move || serve(stream, &state));
            }
        });
        server
    }

    pub fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap()
    }

    /// The address that a browser shows for a round, counted from 0, or for the whole broadcast.
    pub fn page(&self, round: Option<usize>) -> String {
        format!(
            "{}/broadcast/an-open/{}",
            self.origin,
            round.map_or(TOUR.to_owned(), |index| format!("a-round/{}", round_id(index)))
        )
    }

    /// Puts a game on a board, and sends it to every open stream.
    pub fn relay(&self, round: usize, board: usize, pgn: &str) {
        let pgn = pgn.replacen(
            "\n\n",
            &format!("\n[GameURL \"{}/GaMe{board:04}\"]\n\n", self.page(Some(round))),
            1,
        );
        let mut state = self.state();
        let rounds = state.rounds.len().max(round + 1);
        state.rounds.resize_with(rounds, Default::default);
        state.streams.retain_mut(|stream| chunk(stream, &pgn));
        state.rounds[round].1.insert(board, pgn);
    }
}
