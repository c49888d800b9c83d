//! A Lichess broadcast, by its API: which rounds it has, their games, and a stream of the games as they change.

use std::io::BufRead;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use serde::Deserialize;

use super::client::{Client, Stream};
use super::error::WebError;
use super::relayed::{GameSplitter, is_id};

/// Clocks are kept, and the site's own evaluations are left out.
const WITHOUT_COMMENTS: &str = "clocks=true&comments=false";

/// A broadcast tournament, or one round of it.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Broadcast {
    pub origin: String,
    pub id: String,
    pub is_round: bool,
}

/// What Lichess says of a broadcast, beside its games.
#[derive(Deserialize)]
pub(crate) struct Details {
    pub tour: Tour,
    #[serde(default)]
    pub rounds: Vec<Round>,
    /// In place of `rounds`, in the answer about one round.
    round: Option<Round>,
    group: Option<Group>,
}

#[derive(Deserialize)]
pub(crate) struct Tour {
    pub id: String,
    #[serde(default)]
    pub name: String,
}

/// Tournaments that are shown together: the parts of a large open, or the sections of a festival.
#[derive(Deserialize)]
struct Group {
    #[serde(default)]
    tours: Vec<Tour>,
}

#[derive(Clone, Default, PartialEq, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub(crate) struct Round {
    pub id: String,
    ongoing: bool,
    /// In milliseconds since 1970.
    starts_at: Option<u64>,
    finished_at: Option<u64>,
    finished: bool,
}

/// The games in play, and then each again whenever it changes.
pub(crate) struct GameStream {
    stream: Stream,
    splitter: GameSplitter,
}

impl Details {
    /// The rounds whose games may be changing: those that are marked so, or else the next, if its time has come.
    pub fn rounds_in_play(&self, now: SystemTime) -> Vec<&Round> {
        let unfinished = || self.rounds.iter().filter(|round| !round.finished && round.finished_at.is_none());
        let has_begun = |round: &&Round| {
            let now = now.duration_since(UNIX_EPOCH).unwrap_or_default();
            round.starts_at.is_none_or(|start| Duration::from_millis(start) <= now)
        };
        let marked = Vec::from_iter(unfinished().filter(|round| round.ongoing));
        if marked.is_empty() { Vec::from_iter(unfinished().next().filter(has_begun)) } else { marked }
    }

    /// The other tournaments of its group.
    pub fn other_tours(&self) -> impl Iterator<Item = &Tour> {
        self.group
            .iter()
            .flat_map(|group| &group.tours)
            .filter(|tour| tour.id != self.tour.id && is_id(&tour.id))
    }
}

impl Broadcast {
    /// A tournament on the same server.
    pub fn tournament(&self, tour: &Tour) -> Broadcast {
        Broadcast { origin: self.origin.clone(), id: tour.id.clone(), is_round: false }
    }

    /// A round on the same server.
    pub fn round(&self, round: &Round) -> Broadcast {
        Broadcast { origin: self.origin.clone(), id: round.id.clone(), is_round: true }
    }

    /// Its address for a browser. Lichess takes a dash for any name in it.
    pub fn page(&self) -> String {
        format!("{}/broadcast/-/{}{}", self.origin, if self.is_round { "-/" } else { "" }, self.id)
    }

    pub fn download(&self) -> String {
        let Broadcast { origin, id, is_round } = self;
        format!("{origin}/api/broadcast/{}{id}.pgn?{WITHOUT_COMMENTS}", if *is_round { "round/" } else { "" })
    }

    pub fn details(&self, client: &Client<'_>) -> Result<Details, WebError> {
        let Broadcast { origin, id, is_round } = self;
        let address = format!("{origin}/api/broadcast/{}{id}", if *is_round { "-/-/" } else { "" });
        let json = client.fetch(&address, 16 << 20)?;
        // The parser's own message would quote the answer.
        let mut details: Details = serde_json::from_slice(&json)
            .map_err(|_| WebError::Answer("it describes no broadcast".to_owned()))?;
        details.rounds.extend(details.round.take());
        let has_ids = is_id(&details.tour.id) && details.rounds.iter().all(|round| is_id(&round.id));
        has_ids.then_some(details).ok_or(WebError::Answer("a bad id".to_owned()))
    }

    /// The text of each game, if they have no more than `most` bytes in all.
    pub fn games(&self, client: &Client<'_>, most: u64) -> Result<Vec<String>, WebError> {
        let mut text = client.fetch(&self.download(), most)?;
        text.extend(b"\n\n");
        GameSplitter::default().feed(&text)
    }

    /// `None` if the server has all the streams that it allows. The stream fails after so long a `silence`.
    pub fn stream(&self, client: &Client<'_>, silence: Duration) -> Result<Option<GameStream>, WebError> {
        let Broadcast { origin, id, is_round } = self;
        let kind = if *is_round { "round" } else { "tour" };
        let address = format!("{origin}/api/stream/broadcast/{kind}/{id}.pgn?{WITHOUT_COMMENTS}");
        let stream = client.stream(&address, silence)?;
        Ok(stream.map(|stream| GameStream { stream, splitter: GameSplitter::default() }))
    }
}

impl GameStream {
    /// The games that arrive next; none, if it is only a sign of life. `None` once the stream has ended or broken.
    pub fn next_games(&mut self) -> Option<Vec<String>> {
        let arrived = self.stream.body.fill_buf().ok().filter(|bytes| !bytes.is_empty())?;
        let (games, length) = (self.splitter.feed(arrived), arrived.len());
        self.stream.body.consume(length);
        games.ok()
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    #[test]
    fn a_round_is_in_play_if_it_is_marked_or_next_and_due() {
        let in_play = |mut rounds: Value| {
            for (round, id) in rounds.as_array_mut().unwrap().iter_mut().zip(["a", "b", "c"]) {
                round["id"] = json!(id);
            }
            let details: Details =
                serde_json::from_value(json!({ "tour": { "id": "t" }, "rounds": rounds })).unwrap();
            let found = details.rounds_in_play(UNIX_EPOCH + Duration::from_secs(5));
            String::from_iter(found.iter().map(|round| round.id.as_str()))
        };
        assert_eq!(in_play(json!([{}, { "ongoing": true }, { "ongoing": true, "startsAt": 9000 }])), "bc");
        assert_eq!(in_play(json!([{ "finishedAt": 1 }, { "startsAt": 4000 }, {}])), "b");
        assert_eq!(in_play(json!([{ "finished": true }, {}, {}])), "b");
        assert_eq!(in_play(json!([{ "finishedAt": 1 }, { "startsAt": 6000 }, {}])), "");
        assert_eq!(in_play(json!([{ "finishedAt": 1, "ongoing": true }])), "");
    }
}
