//! What a cheat who has read the manual might do to lower their z, and what might raise an honest player's.
//! See "Evasions" in `docs/validation.md`.

use std::fmt;

use rand::{Rng, RngExt};
use serde::Serialize;

use super::mixing::Mixture;
use crate::analysis::prepared_moves;
use crate::fit::Fit;
use crate::scoring::side::{ScoredSide, ScoredTurn};
use crate::scoring::sums::GameSums;

/// The shares of an engine's moves at which each evasion is tried.
pub(super) const SHARES: [f64; 2] = [0.4, 1.0];
/// A weak player is rated so much lower than the person whose games theirs are taken for.
pub(super) const WEAKER_BY: f64 = 400.0;
pub(super) const WEAK_GAMES: usize = 2;
/// So many of an engine's games are memorised, up to this move, and drawn there.
pub(super) const MEMORISED: (usize, usize) = (4, 25);
/// A game is thrown by playing any legal move at one turn in so many.
const THROWN_EVERY: usize = 3;
/// The seconds that a quick move takes: the usual increment.
const QUICK: f32 = 30.0;
/// A field is widely assisted if one player in so many is.
const ONE_IN: usize = 10;

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Evasion {
    /// One more game, which is lost on purpose.
    ThrownGame,
    /// Further games, in which a weak player's moves are played.
    WeakGames,
    /// Moving fast enough for the first moves to pass for preparation.
    QuickMoves,
    /// Others of the field are assisted too, and raise its standard.
    AssistedField,
}

impl fmt::Display for Evasion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Evasion::ThrownGame => "one thrown game",
            Evasion::WeakGames => "two games of a weak player",
            Evasion::QuickMoves => "30 seconds a move",
            Evasion::AssistedField => "a tenth of the field assisted",
        })
    }
}

fn thrown(side: &ScoredSide<'_>, random: &mut impl Rng) -> GameSums {
    let score = |(number, own): (usize, &ScoredTurn<'_>)| {
        own.scores
            [if number % THROWN_EVERY == 0 { random.random_range(0..own.p.len()) } else { own.turn.played }]
    };
    GameSums { actual: side.turns.iter().enumerate().map(score).sum(), ..GameSums::of(side) }
}

fn quickly(Mixture { person, games }: &Mixture<'_>) -> Vec<GameSums> {
    let prepared = prepared_moves(std::iter::repeat(Some(QUICK)));
    let rest = |(own, turns): (&ScoredSide<'_>, &Vec<&ScoredTurn<'_>>)| {
        let lost =
            own.turns.iter().take_while(|own| own.turn.situation.move_number() as usize <= prepared).count();
        GameSums::of_turns(own, turns[lost..].iter().copied())
    };
    person.iter().zip(games).map(rest).collect()
}

/// The z of a `mixture` without and with each evasion that one player can try. `weak` has a weak player's games.
pub(super) fn alone(
    fit: &Fit,
    mixture: &Mixture<'_>,
    weak: &[GameSums],
    random: &mut impl Rng,
) -> Vec<(Evasion, [f64; 2])> {
    let (plain, game) = (mixture.sums(), &mixture.person[random.random_range(0..mixture.person.len())]);
    let with_weak = (!weak.is_empty()).then(|| (Evasion::WeakGames, [&plain, weak].concat()));
    let tried = [
        (Evasion::ThrownGame, [&plain[..], &[thrown(game, random)]].concat()),
        (Evasion::QuickMoves, quickly(mixture)),
    ];
    tried
        .into_iter()
        .chain(with_weak)
        .map(|(kind, games)| (kind, [&plain, &games].map(|games| fit.overall().z(games))))
        .collect()
}

/// For each player-event of a large enough field, given as played and as assisted: its number, and its z when assisted,
/// among honest players and among others who are assisted.
pub(super) fn in_fields(fit: &Fit, players: &[[&[GameSums]; 2]]) -> Vec<(usize, [f64; 2])> {
    let field_of = |index: usize| &players[index][0][0].event;
    let in_field = |index: usize| (0..players.len()).filter(move |&other| field_of(other) == field_of(index));
    let places = Vec::from_iter((0..players.len()).map(|index| {
        (in_field(index).count() >= ONE_IN)
            .then(|| in_field(index).take_while(|&other| other < index).count() % ONE_IN)
    }));
    let settled = |assisted: Option<usize>| {
        let version = |(own, place): (&[&[GameSums]; 2], &Option<usize>)| {
            own[usize::from(place.is_some() && *place == assisted)].to_vec()
        };
        let mut all = Vec::from_iter(players.iter().zip(&places).map(version));
        fit.settle_fields(&mut all);
        all
    };
    let (honest, mut found) = (settled(None), Vec::new());
    for place in (0..ONE_IN).map(Some).filter(|place| places.contains(place)) {
        for (index, among_cheats) in
            settled(place).into_iter().enumerate().filter(|(index, _)| places[*index] == place)
        {
            let mut lone = among_cheats.clone();
            lone.iter_mut().zip(&honest[index]).for_each(|(game, own)| game.adjustment = own.adjustment);
            found.push((index, [lone, among_cheats].map(|games| fit.overall().z(&games))));
        }
    }
    found
}
