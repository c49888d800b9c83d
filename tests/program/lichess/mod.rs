//! A server on this machine that answers as the specification of Lichess's API says, for a group of broadcasts and
//! one account, and that fails on demand.

#![allow(dead_code, reason = "the benchmark of the application uses only a part")]

use std::io::{BufRead, BufReader, ErrorKind, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::{Duration, Instant};

use indexmap::IndexMap;
use serde_json::{Value, json};

pub const TOUR: &str = "ToUr0001";

/// What is sent in place of the right answer.
#[derive(Clone)]
pub enum Fault {
    /// A status with any further headers, a media type and a body.
    Answer(String, &'static str, &'static str),
    /// The connection is closed.
    HangUp,
    /// The start of a body, and then nothing.
    Stall,
    /// A body that comes a byte at a time, for ever.
    Trickle,
}

impl Fault {
    pub fn status(status: &str) -> Fault {
        Fault::Answer(status.to_owned(), "text/plain", "")
    }
}

#[derive(Default)]
pub struct State {
    /// For each round: whether it is over, and the PGN on each board.
    pub rounds: Vec<(bool, IndexMap<usize, String>)>,
    /// The other tournaments of the group, by id: a name, and the games of the one round, which is in play and has
    /// the same id.
    pub parts: IndexMap<&'static str, (&'static str, String)>,
    /// The games of the account `someone`.
    pub account: String,
    /// JSON that is served as it is, by path.
    pub documents: IndexMap<String, Value>,
    /// The `User-Agent` header of the last request.
    pub user_agent: String,
    /// So many of the next requests get a 429, which asks for a pause of one second.
    pub refusals: usize,
    /// It is sent for each path that has this text.
    pub fault: Option<(&'static str, Fault)>,
    /// Requests without this token get a 401.
    pub token: Option<&'static str>,
    /// The `Authorization` header of each request that had one.
    pub authorizations: Vec<String>,
    /// Each request's path and query, with when it came.
    pub requests: Vec<(String, Instant)>,
    /// The most requests that were being answered at once, without open streams.
    pub most_at_once: usize,
    at_once: usize,
    /// How many clients are waiting for a stalled or trickling answer.
    pub dawdling: usize,
    /// The open streams, each with its path.
    pub streams: Vec<(String, TcpStream)>,
    pub most_streams: usize,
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

fn is_open(stream: &TcpStream) -> bool {
    stream.set_nonblocking(true).unwrap();
    let is_open = stream.peek(&mut [0]).is_err_and(|error| error.kind() == ErrorKind::WouldBlock);
    stream.set_nonblocking(false).unwrap();
    is_open
}

impl State {
    /// How many requests had this text in their path.
    pub fn asked(&self, text: &str) -> usize {
        self.requests.iter().filter(|(path, _)| path.contains(text)).count()
    }

    fn group(&self) -> Value {
        let parts = self.parts.iter().map(|(id, (name, _))| (*id, *name));
        let tours = [(TOUR, "An open")].into_iter().chain(parts);
        let tours = tours.map(|(id, name)| json!({ "id": id, "name": name, "active": true, "live": true }));
        json!({ "id": "GrOuP001", "slug": "a-festival", "name": "A festival", "tours": Vec::from_iter(tours) })
    }

    fn about(&self, mut details: Value) -> (&'static str, String) {
        if !self.parts.is_empty() {
            details["group"] = self.group();
        }
        ("application/json", details.to_string())
    }

    fn answer_for_part(&self, path: &str) -> Option<(&'static str, String)> {
        let (id, (name, pgn)) = self.parts.iter().find(|(id, _)| path.contains(*id))?;
        Some(match (path.contains("/stream/"), path.contains(".pgn")) {
            (true, _) => ("stream", pgn.clone()),
            (_, true) => ("application/x-chess-pgn", pgn.clone()),
            _ => self.about(
                json!({ "tour": { "id": id, "name": name }, "rounds": [{ "id": id, "ongoing": true }] }),
            ),
        })
    }

    fn pgn(&self, is_wanted: impl Fn(usize, bool) -> bool) -> String {
        let rounds =
            self.rounds.iter().enumerate().filter(|(index, (is_over, _))| is_wanted(*index, *is_over));
        rounds.flat_map(|(_, (_, games))| games.values().cloned()).collect()
    }

    /// The media type and the body. A type of `stream` stays open.
    fn answer(&self, path: &str) -> Option<(&'static str, String)> {
        if let Some(document) = self.documents.get(path) {
            return Some(("application/json", document.to_string()));
        }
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
            ["api", "broadcast", TOUR] => self
                .about(json!({ "tour": tour, "rounds": Vec::from_iter((0..self.rounds.len()).map(round)) })),
            ["api", "broadcast", "-", "-", id] => {
                self.about(json!({ "tour": tour, "round": round(index(id)?) }))
            }
            ["api", "broadcast", "ToUr0001.pgn"] | ["files", "games.pgn"] => (pgn, self.pgn(|_, _| true)),
            ["api", "broadcast", "round", id] => (pgn, of_round(id)?),
            ["api", "stream", "broadcast", "tour", "ToUr0001.pgn"] => {
                ("stream", self.pgn(|_, is_over| !is_over))
            }
            ["api", "stream", "broadcast", "round", id] => ("stream", of_round(id)?),
            ["api", "games", "user", "someone"] => (pgn, self.account.clone()),
            ["page"] => ("text/html", "<html>".to_owned()),
            _ => return self.answer_for_part(path),
        })
    }
}

/// Starts a body that never ends, and goes on until the client has left.
fn dawdle(mut stream: TcpStream, is_trickle: bool) -> Option<()> {
    stream.write_all(b"HTTP/1.1 200 OK\r\nContent-Length: 1000000\r\n\r\n[Event ").ok()?;
    while is_trickle && stream.write_all(b" ").is_ok() {
        std::thread::sleep(Duration::from_millis(50));
    }
    stream.read(&mut [0]).ok().map(drop)
}

fn serve(mut stream: TcpStream, shared: &Mutex<State>) -> Option<()> {
    let head = Vec::from_iter(
        BufReader::new(&stream).lines().map_while(Result::ok).take_while(|line| !line.is_empty()),
    );
    let path = head.first()?.split(' ').nth(1)?;
    let header = |wanted: &str| {
        let mut headers = head.iter().filter_map(|line| line.split_once(": "));
        headers.find(|(name, _)| name.eq_ignore_ascii_case(wanted)).map(|(_, value)| value.to_owned())
    };
    let authorization = header("authorization");
    {
        let mut state = shared.lock().unwrap();
        state.requests.push((path.to_owned(), Instant::now()));
        state.user_agent = header("user-agent").unwrap_or_default();
        state.authorizations.extend(authorization.clone());
        (state.at_once, state.most_at_once) = (state.at_once + 1, state.most_at_once.max(state.at_once + 1));
    }
    // Long enough for a second request to overlap, if a client makes one.
    std::thread::sleep(Duration::from_millis(20));
    let mut state = shared.lock().unwrap();
    state.at_once -= 1;
    let fault = state.fault.clone().filter(|(text, _)| path.contains(text)).map(|(_, fault)| fault);
    let is_admitted = state.token.is_none_or(|token| authorization == Some(format!("Bearer {token}")));
    let (status, kind, body) = match (&fault, state.answer(path)) {
        (Some(Fault::Answer(status, kind, body)), _) => (status.as_str(), *kind, (*body).to_owned()),
        (Some(Fault::HangUp), _) => return None,
        (Some(slow), _) => {
            state.dawdling += 1;
            drop(state);
            dawdle(stream, matches!(slow, Fault::Trickle));
            shared.lock().unwrap().dawdling -= 1;
            return None;
        }
        _ if state.refusals > 0 => ("429 Too Many Requests\r\nRetry-After: 1", "text/plain", String::new()),
        _ if !is_admitted => {
            ("401 Unauthorized", "application/json", json!({ "error": "No such token" }).to_string())
        }
        (_, Some((kind, body))) => ("200 OK", kind, body),
        (_, None) => ("404 Not Found", "text/html", String::new()),
    };
    state.refusals = state.refusals.saturating_sub(1);
    if kind == "stream" {
        write!(
            stream,
            "HTTP/1.1 {status}\r\nContent-Type: application/x-chess-pgn\r\nTransfer-Encoding: chunked\r\n\r\n"
        )
        .ok()?;
        state.streams.retain(|(_, stream)| is_open(stream));
        state.most_streams = state.most_streams.max(state.streams.len() + 1);
        chunk(&mut stream, &body).then(|| state.streams.push((path.to_owned(), stream)))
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

    /// The address of one of the group's other tournaments.
    pub fn part(&self, id: &str) -> String {
        format!("{}/broadcast/a-part/{id}", self.origin)
    }

    /// Sends `fault` for each path that has this text, and cuts the open streams.
    pub fn fail(&self, text: &'static str, fault: Fault) {
        let mut state = self.state();
        (state.fault, state.streams) = (Some((text, fault)), Vec::new());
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
        let is_own = |path: &str| path.contains(TOUR) || path.contains(&round_id(round));
        state.streams.retain_mut(|(path, stream)| !is_own(path) || chunk(stream, &pgn));
        state.rounds[round].1.insert(board, pgn);
    }
}
