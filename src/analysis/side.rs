//! One player's part in one game, with the turns that count.

use std::collections::{HashMap, HashSet};

use rayon::prelude::*;
use shakmaty::Position;

use super::record::Record;
use super::seat::seats_of;
use super::{Corpus, Exclusions, History, Rules, Seat, Situation, Turn, memory, spread};
use crate::engine::Plan;
use crate::games::{Color, Game, Player, Speed, name, pool};
use crate::rating::{ListedRating, ModelRating};

/// One player's part in one game.
#[derive(Clone, Debug)]
pub struct Side {
    pub(crate) game: Game,
    /// The game's index in the corpus, which both of its sides share.
    pub(crate) game_index: usize,
    pub(crate) color: Color,
    /// The player's index in the corpus; `None` if the game does not name them.
    pub(crate) player_index: Option<usize>,
    pub(crate) player: String,
    pub(crate) fide_id: Option<u64>,
    pub(crate) rating: Option<ListedRating>,
    pub(crate) turns: Vec<Turn>,
    pub(crate) excluded: Exclusions,
}

impl Side {
    /// The game.
    pub fn game(&self) -> &Game {
        &self.game
    }

    /// Whose side it is.
    pub fn color(&self) -> Color {
        self.color
    }

    /// The player's name, spelled the same in all their games.
    pub fn player(&self) -> &str {
        &self.player
    }

    /// The rating listed in this game or, failing that, in the player's others of the event.
    pub fn rating(&self) -> Option<f64> {
        self.rating.map(|rating| rating.0)
    }

    /// The turns that count.
    pub fn turns(&self) -> &[Turn] {
        &self.turns
    }

    /// How many turns do not count, by reason.
    pub fn excluded(&self) -> Exclusions {
        self.excluded
    }

    /// The listed rating, brought to the scale of the fits.
    pub(crate) fn model_rating(&self) -> Option<ModelRating> {
        self.rating.map(|rating| pool::model_rating(&self.game, rating))
    }

    pub(crate) fn speed(&self) -> Speed {
        self.game.occasion.speed
    }

    pub(crate) fn seat(&self) -> Seat<'_> {
        Seat { game: &self.game, game_index: self.game_index, color: self.color, rating: self.rating }
    }

    pub(crate) fn with_turns(&self, turns: Vec<Turn>) -> Side {
        Side { game: self.game.clone(), player: self.player.clone(), turns, ..*self }
    }

    pub(crate) fn player_key(&self) -> String {
        name::player_key(&self.player, self.fide_id)
    }

    /// A key that identifies the event, for folds and bootstraps.
    pub(crate) fn event_key(&self) -> String {
        name::key(self.game.event())
    }
}

/// Sorts one player's sides as they were played. Within one event the rounds go first, since a broadcast's dates can be wrong.
pub(crate) fn sort_as_played<'a, T>(items: &mut [T], side: impl Fn(&T) -> &'a Side) {
    let game = |item: &T| &side(item).game;
    let has_rounds = items.iter().all(|item| game(item).occasion.round.is_some())
        && items.iter().all(|item| game(item).event() == game(&items[0]).event());
    items.sort_by_cached_key(|item| {
        let game = &side(item).game;
        (game.occasion.round.filter(|_| has_rounds), game.order_of_play())
    });
}

/// The selected sides of all games, with the turns that count under `rules`.
pub(super) fn sides(corpus: &Corpus, rules: &Rules) -> Vec<Side> {
    let players = corpus.players();
    let mut seated: HashMap<(usize, Color), (usize, &Player, Option<ListedRating>)> = HashMap::new();
    for (index, player) in players.all().iter().enumerate() {
        seated.extend(
            seats_of(corpus, player)
                .iter()
                .map(|seat| ((seat.game_index, seat.color), (index, player, seat.rating))),
        );
    }
    let plan = corpus.judge().ok().flatten().map(|judge| &judge.plan);
    let remembering = if rules.without_memory { players.all() } else { &[] };
    let familiar: HashMap<_, _> =
        remembering.par_iter().flat_map_iter(|player| memory::familiar_plies(corpus, player)).collect();
    let side = |game_index: usize, record: &Record, color: Color| {
        let seat = seated.get(&(game_index, color));
        let (player_index, player) = seat.map(|&(index, player, _)| (index, player)).unzip();
        let (turns, excluded) = turns(record, color, plan, rules, familiar.get(&(game_index, color)));
        Side {
            game: record.game.clone(),
            game_index,
            color,
            player_index,
            player: player.map_or("?", Player::name).to_owned(),
            fide_id: player.and_then(Player::fide_id),
            rating: seat.map_or(record.game.rating(color).map(ListedRating::from), |seat| seat.2),
            turns,
            excluded,
        }
    };
    let records = corpus.records.par_iter().enumerate();
    records
        .flat_map_iter(|(index, record)| record.wanted.iter().map(move |&color| side(index, record, color)))
        .collect()
}

fn turns(
    record: &Record,
    color: Color,
    plan: Option<&Plan>,
    rules: &Rules,
    familiar: Option<&HashSet<usize>>,
) -> (Vec<Turn>, Exclusions) {
    let (game, positions) = (&record.game, record.game.positions());
    let (mut turns, mut excluded) = (Vec::new(), Exclusions::default());
    let prepared = if rules.without_memory { memory::end_of_preparation(game, &positions, color) } else { 0 };
    let mut seen = HashSet::new();
    let mut earlier = None;
    for ply in (0..game.plies()).filter(|&ply| game.mover(ply) == color) {
        let (position, values) = (&positions[ply], record.values.get(&ply));
        let values = values.filter(|values| plan.is_some_and(|plan| plan.owes(values).is_none()));
        let repeated = !seen.insert(memory::hash(position));
        let offer = values.zip(plan).map(|(values, plan)| spread::of(values, position, plan));
        let number = position.fullmoves().get();
        match &offer {
            _ if number < rules.first_counted_move() => excluded.opening += 1,
            _ if game.copy.is_some() => excluded.copied += 1,
            _ if rules.last_move.is_some_and(|last| number > last) => excluded.late += 1,
            _ if !Plan::covers(position) => excluded.forced += 1,
            _ if repeated && !rules.repetitions => excluded.repeated += 1,
            _ if ply < prepared => excluded.prepared += 1,
            _ if familiar.is_some_and(|plies| plies.contains(&ply)) => excluded.familiar += 1,
            None => excluded.unanalysed += 1,
            Some((_, spread))
                if spread.listed() == 0 || spread.best().unsigned_abs() > rules.max_advantage =>
            {
                excluded.decided += 1
            }
            Some(offer) => {
                let place = |chosen| offer.0.iter().position(|&legal| legal == chosen);
                let played = place(game.moves[ply]).expect("a game's moves are legal");
                let second_moves = record.second_moves.iter().filter_map(|(name, moves)| {
                    Some((name.clone(), place(moves.get(&ply)?.to_move(position).ok()?)?))
                });
                let history = History::new(&game.moves[..ply], &positions, earlier.as_ref());
                turns.push(Turn {
                    situation: Situation::new(position.clone(), offer.clone(), history, game.timing(ply)),
                    played,
                    ply,
                    spent: game.clocks.spent(ply),
                    second_moves: second_moves.collect(),
                });
            }
        }
        earlier = offer;
    }
    (turns, excluded)
}
