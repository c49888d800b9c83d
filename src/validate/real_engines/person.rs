//! One person's event, with real engines' turns mixed into it in every way that the benchmark tries.

use indexmap::IndexMap;
use rand::SeedableRng;
use rand::seq::IteratorRandom;
use rand_chacha::ChaCha8Rng;

use super::evasion::{self, Evasion};
use super::mixing::{Mix, Mixture};
use super::usual::{self, Match};
use crate::analysis::Side;
use crate::analysis::sample::band;
use crate::fit::{Fit, intrinsic::RatingLikelihood};
use crate::scoring::overall_sums::OverallSums;
use crate::scoring::side::ScoredSide;
use crate::scoring::standard::Standard;
use crate::scoring::sums::GameSums;

/// Each person is mixed with so many engines, and so many times with each.
const PAIRINGS: usize = 4;
const DRAWS: usize = 3;
/// The share of an engine's turns that is followed over several events.
pub(super) const LIGHT_SHARE: f64 = 0.2;

/// For each [`Mix`], the engine and the z of each draw.
type Trials = [Vec<(usize, f64)>; Mix::ALL.len()];

pub(super) struct Person {
    pub band: usize,
    /// The overall z as played.
    pub z: f64,
    /// The matches with the material's deep line.
    pub matches: Vec<Match>,
    pub trials: Trials,
    /// It takes a new intrinsic rating, which is too slow for more than one draw of each share.
    pub rating_free: Trials,
    /// The share of an engine's turns, the evasion, and the z without and with it.
    pub evasions: Vec<(f64, Evasion, [f64; 2])>,
    pub rise_by_draws: f64,
    /// As played, and with every turn an engine's.
    pub games: [Vec<GameSums>; 2],
    /// Each draw with the share [`LIGHT_SHARE`] of an engine's turns.
    pub lightly_assisted: Vec<Vec<OverallSums>>,
}

/// What is mixed into people's games.
pub(super) struct Material<'a> {
    pub fit: &'a Fit,
    pub engines: &'a [RatingLikelihood<'a>],
    /// Each engine's games, as short draws.
    pub draws: &'a [Vec<Side>],
    /// A weak player's games.
    pub weak: &'a [Side],
    /// A second engine whose moves the real engines' games have.
    pub line: Option<&'a str>,
}

pub(super) fn scored<'a>(fit: &Fit, games: &RatingLikelihood<'a>, standard: Standard) -> Vec<ScoredSide<'a>> {
    games.games.iter().map(|(_, side)| ScoredSide::new(fit.predictor(), side, standard)).collect()
}

impl Material<'_> {
    /// Mixes engines' turns into each event of one player that has a z.
    pub fn mix_into(&self, sides: &[Side]) -> Vec<Person> {
        let mut events = IndexMap::<_, Vec<_>>::new();
        for side in sides.iter().filter(|side| side.can_calibrate() && !side.turns.is_empty()) {
            events.entry(side.field_key()).or_default().push(side);
        }
        events.values().filter_map(|sides| self.person(sides)).collect()
    }

    /// The sums of other games, as if they were further ones of the player who has this game.
    fn as_own(&self, sides: &[&Side], own: &GameSums) -> Vec<GameSums> {
        let scored = scored(self.fit, &RatingLikelihood::new(self.fit, sides), own.standard());
        scored.iter().map(|side| GameSums { event: own.event.clone(), ..GameSums::of(side) }).collect()
    }

    fn rating_free_z(&self, sides: &[&Side], mixture: &Mixture<'_>) -> Option<f64> {
        let mixed = sides
            .iter()
            .zip(&mixture.games)
            .map(|(side, turns)| side.with_turns(turns.iter().map(|own| own.turn.clone()).collect()));
        let mixed = Vec::from_iter(mixed);
        let likelihood = RatingLikelihood::new(self.fit, &Vec::from_iter(&mixed));
        likelihood.at_own_strength(likelihood.rating()?.rating)?.rating_free_z
    }

    fn person(&self, sides: &[&Side]) -> Option<Person> {
        let (fit, first, forecasts) = (self.fit, sides[0], RatingLikelihood::new(self.fit, sides));
        let own = forecasts
            .games
            .iter()
            .map(|(side, own)| Some(ScoredSide::new(fit.predictor(), own, fit.standard_of(side)?)));
        let own: Vec<_> = own.collect::<Option<_>>()?;
        let games = Vec::from_iter(own.iter().map(GameSums::of));
        let (z, standard) = (fit.overall().z_if_enough(&games)?, games[0].standard());

        let is_weaker = |side: &&Side| {
            !side.turns.is_empty()
                && fit
                    .standard_of(side)
                    .is_some_and(|weak| weak.centre() + evasion::WEAKER_BY <= standard.centre())
        };
        let mut random = ChaCha8Rng::seed_from_u64(2 * first.game_index as u64 + first.color as u64);
        let weak = self
            .as_own(&self.weak.iter().filter(is_weaker).sample(&mut random, evasion::WEAK_GAMES), &games[0]);
        let engines =
            rand::seq::index::sample(&mut random, self.engines.len(), PAIRINGS.min(self.engines.len()));
        let draws = self.as_own(
            &Vec::from_iter(self.draws[engines.index(0)].iter().take(evasion::MEMORISED.0)),
            &games[0],
        );
        let (trials, rating_free, evasions) = Default::default();
        let rise_by_draws = fit.overall().z(&[&games[..], &draws].concat()) - z;
        let mut found = Person {
            band: band(first.rating()?),
            z,
            matches: self.line.map(|line| usual::matches(sides.iter().copied(), line)).unwrap_or_default(),
            trials,
            rating_free,
            evasions,
            rise_by_draws,
            games: [games, Vec::new()],
            lightly_assisted: Vec::new(),
        };

        for (pairing, engine) in engines.into_iter().enumerate() {
            let theirs = scored(fit, &self.engines[engine], standard);
            for (kind, mix) in Mix::ALL.into_iter().enumerate() {
                let mixtures = [(); DRAWS].map(|()| mix.apply(&own, &theirs, &mut random));
                found.trials[kind]
                    .extend(mixtures.iter().map(|mixture| (engine, fit.overall().z(&mixture.sums()))));
                let (Mix::Share(share), [mixture, ..]) = (mix, &mixtures) else { continue };
                if evasion::SHARES.contains(&share) {
                    let tried = evasion::alone(fit, mixture, &weak, &mut random);
                    found.evasions.extend(tried.into_iter().map(|(evasion, z)| (share, evasion, z)));
                }
                if share == LIGHT_SHARE {
                    found
                        .lightly_assisted
                        .extend(mixtures.iter().map(|own| own.sums().iter().map(OverallSums::of).collect()));
                }
                if pairing == 0 {
                    found.rating_free[kind].extend(self.rating_free_z(sides, mixture).map(|z| (engine, z)));
                }
                if share == 1.0 {
                    found.games[1] = mixture.sums();
                }
            }
        }
        Some(found)
    }
}
