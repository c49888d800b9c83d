//! The check before an engine runs: what each event is, and who would get no z.

use std::collections::BTreeSet;

use foldhash::fast::RandomState;
use indexmap::IndexMap;
use serde::Serialize;
use shakmaty::Position;

use super::Assumptions;
use super::vetting::{Vetting, few_turns};
use crate::analysis::{Corpus, Rules, Seat, seats_of};
use crate::fit::Fit;
use crate::games::correction::Who;
use crate::games::discrepancy::Discrepancy;
use crate::games::{Color, Game, Player, Players, RatingPool, Speed, span};
use crate::parallel::Parallel;

use crate::problem::{Problem, Severity};

/// The games of one event that have one speed and one pool.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct EventSummary {
    /// The event's name.
    pub name: String,
    /// How fast the games were played.
    pub speed: Speed,
    /// The pool of their listed ratings.
    pub pool: RatingPool,
    /// How many games there are.
    pub games: usize,
    /// How many have clock readings.
    pub with_clocks: usize,
    /// How many games have a rating for both players, listed in the game or elsewhere in the event.
    pub with_ratings: usize,
    /// The rounds that have games.
    pub rounds: BTreeSet<u32>,
    /// The date of the first game.
    pub first_date: Option<String>,
    /// The date of the last game.
    pub last_date: Option<String>,
    /// When the games were played, in words.
    #[serde(skip)]
    pub(crate) dates: Option<String>,
}

/// A player who would get no z, whatever the engine finds.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Unscorable {
    /// The player's name.
    pub player: String,
    /// The player's FIDE id.
    pub fide_id: Option<u64>,
    /// Why they would get no z.
    pub reasons: Vec<Problem>,
}

/// The events of `corpus`, those of its `players` who would get no z under `fit`, and their odd ratings.
pub(crate) fn check(
    corpus: &Corpus,
    players: &Players,
    fit: &Fit,
) -> (Vec<EventSummary>, Vec<Unscorable>, Vec<Discrepancy>) {
    let seats: Vec<Vec<Seat<'_>>> = players.all().iter().par_map(|player| seats_of(corpus, player)).collect();
    let mut rated: Vec<[bool; 2]> =
        corpus.games().map(|game| Color::BOTH.map(|color| game.rating(color).is_some())).collect();
    seats
        .iter()
        .flatten()
        .for_each(|seat| rated[seat.game_index][seat.color as usize] = seat.rating.is_some());

    let mut events: IndexMap<_, Vec<(&Game, bool)>, RandomState> = IndexMap::default();
    for (game, rated) in corpus.games().zip(rated) {
        events
            .entry((game.event(), game.occasion.speed, game.occasion.pool))
            .or_default()
            .push((game, rated == [true; 2]));
    }
    let odd_ratings = players
        .all()
        .iter()
        .zip(&seats)
        .par_map(|(player, seats)| {
            let (seat, odd) = seats.iter().find_map(|seat| Some((seat, seat.odd_rating()?)))?;
            Some(Discrepancy::OddRating {
                player: Who::of(player),
                game: seat.game.title(),
                odd,
                used: seat.rating?.0 as u16,
            })
        })
        .flatten();
    let odd_ratings = odd_ratings.collect();
    let unscorable = |(player, mut seats): (&Player, Vec<Seat<'_>>)| {
        seats.retain(|seat| corpus.is_selected((seat.game_index, seat.color)));
        let reasons = obstacles(fit, &seats);
        (!seats.is_empty() && !reasons.is_empty()).then(|| Unscorable {
            player: player.name().to_owned(),
            fide_id: player.fide_id(),
            reasons,
        })
    };
    (
        events.values().map(|games| EventSummary::of(games)).collect(),
        players.all().iter().zip(seats).par_map(unscorable).flatten().collect(),
        odd_ratings,
    )
}

impl EventSummary {
    /// Summarises the games. Each is paired with whether both its players are rated.
    fn of(listed: &[(&Game, bool)]) -> EventSummary {
        let (first, games) = (listed[0].0, || listed.iter().map(|&(game, _)| game));
        let ends = span::first_and_last(games().filter_map(Game::date));
        EventSummary {
            name: first.event().to_owned(),
            speed: first.occasion.speed,
            pool: first.occasion.pool,
            games: listed.len(),
            with_clocks: games().filter(|game| !game.clocks.is_empty()).count(),
            with_ratings: listed.iter().filter(|(_, rated)| *rated).count(),
            rounds: games().filter_map(|game| game.occasion.round).collect(),
            first_date: ends.map(|[first, _]| first.to_string()),
            last_date: ends.map(|[_, last]| last.to_string()),
            dates: span::when(games()),
        }
    }
}

/// An upper bound on the counted turns: how many moves the player made from the first that counts.
fn most_turns(seat: &Seat<'_>, rules: &Rules) -> usize {
    let (game, first_move) = (seat.game, rules.first_counted_move());
    if rules.without_memory && game.is_short_draw() {
        return 0;
    }
    let before = 2 * (game.start.fullmoves().get() as usize - 1) + usize::from(game.mover(0) == Color::Black);
    let first = (2 * (first_move as usize - 1)).saturating_sub(before);
    (first..game.plies()).filter(|&ply| game.copy.is_none() && game.mover(ply) == seat.color).count()
}

/// The warnings that would withhold a z from this player, and that can be found without an engine.
fn obstacles(fit: &Fit, seats: &[Seat<'_>]) -> Vec<Problem> {
    let (assumptions, turns) =
        (Assumptions::default().given(Some(fit), seats.iter().copied()), |seat: &Seat<'_>| {
            most_turns(seat, &fit.rules)
        });
    let is_rated = seats.iter().any(|seat| seat.rating.is_some());
    let counted: Vec<Seat<'_>> =
        seats.iter().filter(|seat| turns(seat) > 0 && seat.rating.is_some() == is_rated).copied().collect();
    let vetting = Vetting { fit, assumptions: &assumptions };
    let mut found = Vec::from_iter(vetting.of_rating(seats));
    found.extend(
        vetting.of_speed_and_pool(&counted).into_iter().filter(|own| own.severity() == Severity::Withholds),
    );
    found.extend(few_turns(counted.iter().map(turns).sum()));
    found
}
