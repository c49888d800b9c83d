//! Partial assistance, made by putting some of a real engine's turns in place of a real person's. Each turn brings its
//! own position, so no move is played where its player never stood.

use rand::seq::SliceRandom;
use rand::{Rng, RngExt};

use crate::scoring::side::{ScoredSide, ScoredTurn};
use crate::scoring::sums::GameSums;
use crate::validate::assistance::Assistance;

/// Which of a person's turns give way to an engine's.
#[derive(Clone, Copy, Debug)]
pub(super) enum Mix {
    /// Each one, with this probability.
    Share(f64),
    /// This many of each game, for as many of an engine's game: in both, those with the highest expected error.
    Hardest(usize),
    /// One whole game out of so many.
    OneGameIn(usize),
}

/// A person's games with other turns.
pub(super) struct Mixture<'a> {
    pub person: &'a [ScoredSide<'a>],
    pub games: Vec<Vec<&'a ScoredTurn<'a>>>,
}

impl Mixture<'_> {
    pub fn sums(&self) -> Vec<GameSums> {
        self.person
            .iter()
            .zip(&self.games)
            .map(|(own, turns)| GameSums::of_turns(own, turns.iter().copied()))
            .collect()
    }
}

impl From<Mix> for Assistance {
    fn from(mix: Mix) -> Assistance {
        match mix {
            Mix::Share(share) => Assistance::Share(share),
            Mix::Hardest(turns) => Assistance::CriticalMoves(turns),
            Mix::OneGameIn(games) => Assistance::OneGameIn(games),
        }
    }
}

impl Mix {
    pub const ALL: [Mix; 9] = [
        Mix::Share(0.0),
        Mix::Share(0.2),
        Mix::Share(0.4),
        Mix::Share(0.6),
        Mix::Share(1.0),
        Mix::Hardest(1),
        Mix::Hardest(3),
        Mix::Hardest(5),
        Mix::OneGameIn(3),
    ];

    /// The turns of each of a person's games, mixed with an engine's that were scored at the same rating. No turn of the engine's
    /// is used twice until all have been.
    pub fn apply<'a>(
        self,
        person: &'a [ScoredSide<'a>],
        engine: &'a [ScoredSide<'a>],
        random: &mut impl Rng,
    ) -> Mixture<'a> {
        let mut games = Vec::from_iter(engine.iter().filter(|game| !game.turns.is_empty()));
        games.shuffle(random);
        let mut spare = Vec::from_iter(engine.iter().flat_map(|game| &game.turns));
        spare.shuffle(random);
        let mut spare = spare.into_iter().cycle();
        let first_game = if let Mix::OneGameIn(games) = self { random.random_range(0..games) } else { 0 };

        let mixed =
            person.iter().zip(games.into_iter().cycle()).enumerate().map(
                |(number, (own, other))| match self {
                    Mix::Share(share) => Vec::from_iter(own.turns.iter().map(|turn| {
                        random.random_bool(share).then(|| spare.next()).flatten().unwrap_or(turn)
                    })),
                    Mix::Hardest(most) => Vec::from_iter(own.turns.iter().map(|turn| {
                        let is_as_hard =
                            |other: &&ScoredTurn<'_>| other.criticality_rank == turn.criticality_rank;
                        other
                            .turns
                            .iter()
                            .find(is_as_hard)
                            .filter(|_| turn.criticality_rank <= most)
                            .unwrap_or(turn)
                    })),
                    Mix::OneGameIn(games) => {
                        Vec::from_iter(if number % games == first_game { &other.turns } else { &own.turns })
                    }
                },
            );
        Mixture { person, games: mixed.collect() }
    }
}
