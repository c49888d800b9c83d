//! Drawing engines from their own tournaments, each to be judged as a player with nine games.
//! See "Real engines" in `docs/validation.md`.

mod family;

use std::collections::{BTreeMap, HashMap};

use shakmaty::Chess;

use super::{Analysed, Rules, Selected, Side, SideIndex, record::Record};
use crate::games::occasion::Stated;
use crate::games::{Color, Game, RatingPool, Speed};
pub use family::EngineGroup;

pub(crate) const GAMES: usize = 9;
/// Engines play dead endings on for hours, and people do not.
const MOST_PLIES: usize = 90;
const LEAST_PLIES: usize = 50;
/// A game that does not say where its book ends is taken to have this much, which also covers a person's preparation.
const UNMARKED_BOOK: usize = 24;
const LONGEST_BOOK: usize = 30;

/// One engine in one event.
pub(crate) struct EngineEvent {
    pub name: String,
    pub event: String,
    pub family: String,
    pub year: Option<u16>,
    sides: Vec<SideIndex>,
}

/// How many plies were prescribed.
fn book_plies(game: &Game) -> usize {
    game.tag("BookPlies").and_then(|plies| plies.parse().ok()).unwrap_or(UNMARKED_BOOK)
}

fn is_usable(game: &Game) -> bool {
    game.plies() >= LEAST_PLIES
        && book_plies(game) <= LONGEST_BOOK
        && game.start == Chess::default()
        && game.copy.is_none()
        && game.name(Color::White) != game.name(Color::Black)
        && !matches!(game.occasion.speed, Speed::Blitz | Speed::Bullet)
}

/// Each engine's first games in each event where it has enough. Names and events are as their tags spell them, since
/// two versions of an engine are two engines however alike their names are.
fn engine_events(records: &[Record]) -> Vec<EngineEvent> {
    let mut seats: BTreeMap<(&str, &str), Vec<SideIndex>> = BTreeMap::new();
    for (index, Record { game, wanted, .. }) in
        records.iter().enumerate().filter(|(_, record)| is_usable(&record.game))
    {
        for &color in wanted {
            seats
                .entry((game.name(color), game.tag("Event").unwrap_or("?")))
                .or_default()
                .push((index, color));
        }
    }
    let engine_event = |((name, event), sides): ((&str, &str), Vec<SideIndex>)| {
        let sides = sides.get(..GAMES)?.to_vec();
        Some(EngineEvent {
            name: name.to_owned(),
            event: event.to_owned(),
            family: family::family(name).to_owned(),
            year: sides.iter().filter_map(|&(game, _)| Some(records[game].game.era()?.year())).max(),
            sides,
        })
    };
    seats.into_iter().filter_map(engine_event).collect()
}

/// Puts them in an order that is blind to moves and results. A family comes up in proportion to the root of its number
/// of events, so the common engines are in every sample and do not fill it.
fn in_drawing_order(all: Vec<EngineEvent>) -> Vec<EngineEvent> {
    let mut families: HashMap<String, BTreeMap<[u8; 32], EngineEvent>> = HashMap::new();
    for one in all {
        let lot = blake3::hash(format!("{}\n{}", one.name, one.event).as_bytes());
        families.entry(one.family.clone()).or_default().insert(*lot.as_bytes(), one);
    }
    let mut queue = Vec::from_iter(families.into_values().flat_map(|events| {
        let weight = (events.len() as f64).sqrt();
        events
            .into_iter()
            .zip(0..)
            .map(move |((lot, one), place)| ((f64::from(place) + 0.5) / weight, lot, one))
    }));
    queue.sort_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
    queue.into_iter().map(|(.., one)| one).collect()
}

impl Selected {
    /// Keeps up to `count` engine-events of a group, as classical games over the board without clocks or late moves.
    /// A larger sample extends a smaller one.
    pub fn keep_engine_events(&mut self, group: EngineGroup, count: usize) -> Vec<EngineEvent> {
        let mut all = engine_events(&self.0.records);
        all.retain(|one| EngineGroup::of(&one.family, one.year) == group);
        let mut drawn = in_drawing_order(all);
        drawn.truncate(count);

        let mut kept = Vec::from_iter(drawn.iter().flat_map(|one| &one.sides).map(|&(game, _)| game));
        kept.sort_unstable();
        kept.dedup();
        self.keep_sides(&drawn.iter().flat_map(|one| &one.sides).copied().collect());
        for (game, _) in drawn.iter_mut().flat_map(|one| &mut one.sides) {
            *game = kept.partition_point(|earlier| earlier < game);
        }
        let as_people =
            Stated { speed: Some(Speed::Classical), pool: Some(RatingPool::Fide), ..Stated::default() };
        for Record { game, values, .. } in &mut self.edit().records {
            game.moves.truncate(MOST_PLIES);
            values.retain(|&ply, _| ply < MOST_PLIES);
            game.clocks = Default::default();
            game.state(&as_people);
        }
        drawn
    }
}

impl Analysed {
    /// The same games, as draws that were agreed after so many moves.
    pub fn cut_to_draws(&self, moves: usize) -> Analysed {
        let mut games = self.selected();
        for Record { game, values, .. } in &mut games.edit().records {
            game.moves.truncate(2 * moves);
            game.tags.set("Result", "1/2-1/2");
            values.retain(|&ply, _| ply < 2 * moves);
        }
        games.with_stored_values().expect("the games still have their judge")
    }
}

impl EngineEvent {
    /// Its sides, with the turns that count after the book. `all` are those of the `games` that it was drawn from.
    pub fn sides(&self, all: &[Side], games: &Analysed, rules: &Rules) -> Vec<Side> {
        let own = Vec::from_iter(all.iter().filter(|side| self.sides.contains(&side.index())).cloned());
        let mut own = games.with_turns(&own, rules);
        for Side { game, turns, .. } in &mut own {
            turns.retain(|turn| turn.ply >= book_plies(game));
        }
        own
    }
}
