//! One player's part in one game, with the turns that count.

use std::collections::{HashMap, HashSet};

use shakmaty::Position;

use super::known::KnownPositions;
use super::record::Record;
use super::seat::seats_of;
use super::{
    Corpus, Exclusion, Exclusions, History, Rules, Seat, SideIndex, Situation, Spread, Turn, memory, spread,
};
use crate::engine::Plan;
use crate::games::{Color, Game, Player, RatingPool, Speed, name, rating_scale};
use crate::parallel::Parallel;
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
    /// Whether another player of the corpus has the same name.
    pub(crate) has_namesake: bool,
    pub(crate) rating: Option<ListedRating>,
    pub(crate) turns: Vec<Turn>,
    /// The ply of each turn that does not count, with the first reason that applies.
    pub(crate) left_out: Vec<(usize, Exclusion)>,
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

    /// Whether a fit can learn from it, or be judged on it: that takes a name, and a settled rating.
    pub(crate) fn can_calibrate(&self) -> bool {
        self.player_index.is_some() && self.rating.is_some() && self.seat().unsure_rating().is_none()
    }

    /// The listed rating, brought to the scale of the fits.
    pub(crate) fn model_rating(&self) -> Option<ModelRating> {
        self.rating.map(|rating| rating_scale::model_rating(&self.game, rating))
    }

    pub(crate) fn index(&self) -> SideIndex {
        (self.game_index, self.color)
    }

    /// A key by which sides sort as the corpus lists them.
    pub(crate) fn place(&self) -> (usize, bool) {
        (self.game_index, self.color == Color::Black)
    }

    pub(crate) fn speed(&self) -> Speed {
        self.game.speed_of(self.color)
    }

    pub(crate) fn seat(&self) -> Seat<'_> {
        Seat { game: &self.game, game_index: self.game_index, color: self.color, rating: self.rating }
    }

    pub(crate) fn with_turns(&self, turns: Vec<Turn>) -> Side {
        Side {
            game: self.game.clone(),
            player: self.player.clone(),
            turns,
            left_out: self.left_out.clone(),
            ..*self
        }
    }

    /// A hash of the colour and of so many of the game's first plies, which is the same on every machine.
    pub(crate) fn mark(&self, plies: usize) -> u64 {
        let moves = String::from_iter(self.game.uci().iter().take(plies).map(ToString::to_string));
        let hash = blake3::hash(format!("{} {moves}", self.color.pick('w', 'b')).as_bytes());
        // Any program that reads JSON can hold a number of six bytes.
        hash.as_bytes()[..6].iter().fold(0, |mark, &byte| mark << 8 | u64::from(byte))
    }

    /// The player's name, with what tells them from any namesake.
    pub(crate) fn label(&self) -> String {
        let number =
            self.fide_id.or(self.player_index.map(|index| index as u64 + 1)).filter(|_| self.has_namesake);
        number.map_or_else(|| self.player.clone(), |number| format!("{} ({number})", self.player))
    }

    pub(crate) fn player_key(&self) -> String {
        name::player_key(&self.player, self.fide_id)
    }

    /// A key that those sides share whose ratings may be wrong together: one event's at one speed or, where the ratings
    /// are not FIDE's, all of that speed and pool.
    pub(crate) fn field_key(&self) -> String {
        let occasion = &self.game.occasion;
        let year = || self.game.era().map(|date| date.year());
        let event = (occasion.pool == RatingPool::Fide).then(|| (self.event_key(), year()));
        format!("{event:?} {} {} {}", occasion.pool, occasion.speed, self.speed())
    }

    /// A key that identifies the event, for folds and intervals.
    pub(crate) fn event_key(&self) -> String {
        name::key(self.game.event())
    }
}

impl Exclusions {
    pub(crate) fn total<'a>(sides: impl IntoIterator<Item = &'a Side>) -> Exclusions {
        Exclusions::of(sides.into_iter().flat_map(|side| &side.left_out).map(|(_, reason)| reason))
    }
}

/// Sorts one player's sides as they were played. Within one event the rounds go first, since a broadcast's dates can be wrong.
pub(crate) fn sort_as_played<'a, T>(items: &mut [T], side: impl Fn(&T) -> &'a Side) {
    let game = |item: &T| &side(item).game;
    let event = |item: &T| (game(item).event(), game(item).event_year());
    let has_rounds = items.iter().all(|item| game(item).occasion.round.is_some())
        && items.iter().all(|item| event(item) == event(&items[0]));
    items.sort_by_cached_key(|item| {
        let game = &side(item).game;
        (game.occasion.round.filter(|_| has_rounds), game.order_of_play())
    });
}

/// Who plays each selected side, and at what rating. The sides have no turns yet.
pub(super) fn seated(corpus: &Corpus) -> Vec<Side> {
    let players = corpus.players();
    let mut seated: HashMap<(usize, Color), (usize, &Player, Option<ListedRating>)> = HashMap::new();
    for (index, player) in players.all().iter().enumerate() {
        seated.extend(
            seats_of(corpus, player)
                .iter()
                .map(|seat| ((seat.game_index, seat.color), (index, player, seat.rating))),
        );
    }
    let mut bearers = HashMap::<&str, usize>::new();
    players.all().iter().for_each(|player| *bearers.entry(player.name()).or_default() += 1);
    let side = |game_index: usize, record: &Record, color: Color| {
        let seat = seated.get(&(game_index, color));
        let (player_index, player) = seat.map(|&(index, player, _)| (index, player)).unzip();
        Side {
            game: record.game.clone(),
            game_index,
            color,
            player_index,
            player: player.map_or("?", Player::name).to_owned(),
            fide_id: player.and_then(Player::fide_id),
            has_namesake: player.is_some_and(|player| bearers[player.name()] > 1),
            rating: seat.map_or(record.game.rating(color).map(ListedRating::from), |seat| seat.2),
            turns: Vec::new(),
            left_out: Vec::new(),
        }
    };
    let records = corpus.records.iter().enumerate();
    let seats =
        records.flat_map(|(index, record)| record.wanted.iter().map(move |&color| (index, record, color)));
    seats.par_map(|(index, record, color)| side(index, record, color)).collect()
}

/// Gives these sides the turns that count under `rules`. A player's selected sides must all be there, or none.
pub(super) fn with_turns(corpus: &Corpus, mut sides: Vec<Side>, rules: &Rules) -> Vec<Side> {
    let mut players: HashMap<usize, Vec<SideIndex>> = HashMap::new();
    for side in sides.iter().filter(|_| rules.without_memory) {
        side.player_index
            .into_iter()
            .for_each(|player| players.entry(player).or_default().push(side.index()));
    }
    let familiar: HashMap<_, _> =
        players.into_iter().par_map(|(_, own)| memory::familiar_plies(corpus, own)).flatten().collect();
    let plan = corpus.judge().ok().flatten().map(|judge| &judge.plan);
    sides.iter_mut().par_each(|side| {
        let (record, familiar) = (&corpus.records[side.game_index], familiar.get(&side.index()));
        (side.turns, side.left_out) = turns(record, side.color, plan, rules, familiar);
    });
    sides
}

fn turns(
    record: &Record,
    color: Color,
    plan: Option<&Plan>,
    rules: &Rules,
    familiar: Option<&HashSet<usize>>,
) -> (Vec<Turn>, Vec<(usize, Exclusion)>) {
    let (game, positions) = (&record.game, record.game.positions());
    let (mut turns, mut left_out) = (Vec::new(), Vec::new());
    let prepared = if rules.without_memory { memory::last_prepared_move(game, &positions, color) } else { 0 };
    let is_known = |ply: usize| {
        game.in_book.contains(&ply)
            || rules.without_memory && KnownPositions::shipped().has(&positions[ply], game)
    };
    let mut seen = HashSet::new();
    let is_decided =
        |spread: &Spread| spread.listed() == 0 || spread.best().unsigned_abs() > rules.max_advantage;
    let mut earlier = None;
    for ply in (0..game.plies()).filter(|&ply| game.mover(ply) == color) {
        let (position, values) = (&positions[ply], record.values.get(&ply));
        let values = values.filter(|values| plan.is_some_and(|plan| plan.searches_owed(values) == 0));
        let repeated = !seen.insert(memory::hash(position));
        let offer = values.zip(plan).map(|(values, plan)| spread::of(values, position, plan));
        let number = position.fullmoves().get();
        match &offer {
            _ if number < rules.first_counted_move() => left_out.push((ply, Exclusion::Opening)),
            _ if game.copy.is_some() => left_out.push((ply, Exclusion::Copied)),
            _ if rules.last_move.is_some_and(|last| number > last) => left_out.push((ply, Exclusion::Late)),
            _ if rules.without_memory && game.is_short_draw() => left_out.push((ply, Exclusion::ShortDraw)),
            _ if !Plan::covers(position) => left_out.push((ply, Exclusion::Forced)),
            _ if repeated && !rules.repetitions => left_out.push((ply, Exclusion::Repeated)),
            _ if number <= prepared => left_out.push((ply, Exclusion::Prepared)),
            _ if familiar.is_some_and(|plies| plies.contains(&ply)) => {
                left_out.push((ply, Exclusion::Familiar))
            }
            _ if is_known(ply) => left_out.push((ply, Exclusion::Known)),
            None => left_out.push((ply, Exclusion::Unanalysed)),
            Some((_, spread)) if is_decided(spread) => left_out.push((ply, Exclusion::Decided)),
            Some((_, spread)) if rules.leaves_out_idle() && spread.is_idle() => {
                left_out.push((ply, Exclusion::Idle))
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
    (turns, left_out)
}
