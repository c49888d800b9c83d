//! Games between modelled players, some of whom take a known share of their moves from an engine.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use shakmaty::{Chess, Position};

use crate::analysis::{AnalysisError, Analyzer};
use crate::engine::{BestMove, Plan, Question, pool::EnginePool, query::Query};
use crate::fit::Fit;
use crate::games::{Color, Game, Tags, ending};
use crate::model::cheat::Cheat;
use crate::parallel::Parallel;

/// A move number and a margin in centipawns: from that move on, a game within the margin is agreed drawn.
const AGREED_DRAW: (u32, i16) = (50, 20);
/// A player this far behind resigns.
const HOPELESS: i16 = -600;
const MAX_PLIES: usize = 300;

#[derive(Clone, Debug)]
pub(crate) struct Contestant {
    pub name: String,
    pub rating: u16,
    /// The chance that they consult the assistant at a move.
    pub assistance: f64,
    pub cheat: Cheat,
    /// The chance that they have any help in a game.
    pub assisted_games: f64,
}

/// A game's round, and the indices of White and Black.
pub(crate) type Pairing = (usize, [usize; 2]);

/// So many games, one to a round, in which the players meet in turn and change colours.
pub(crate) fn in_turn(players: usize, games: usize) -> Vec<Pairing> {
    let pairs = Vec::from_iter((1..players).flat_map(|gap| (gap..players).map(move |b| (b - gap, b))));
    let pairing = |number: usize| {
        let (pair, cycle) = (number % pairs.len(), number / pairs.len());
        let (a, b) = pairs[pair];
        (number + 1, if (pair + cycle).is_multiple_of(2) { [a, b] } else { [b, a] })
    };
    (0..games).map(pairing).collect()
}

/// So many rounds of an all-play-all, by the circle method. With an odd number of players, one rests.
pub(crate) fn all_play_all(players: usize, rounds: usize) -> Vec<Pairing> {
    let circle = players.next_multiple_of(2) - 1;
    let pairing = |round: usize, board: usize| {
        let [a, b] = [round + board, round + circle - board].map(|seat| seat % circle);
        let (b, is_swapped) =
            if board == 0 { (circle, round % circle % 2 == 1) } else { (b, board % 2 == 1) };
        (round + 1, if is_swapped == (round / circle % 2 == 1) { [a, b] } else { [b, a] })
    };
    let all = (0..rounds).flat_map(|round| (0..=circle / 2).map(move |board| pairing(round, board)));
    all.filter(|(_, pair)| pair.iter().all(|&index| index < players)).collect()
}

pub(crate) struct Simulation<'a> {
    pub analyzer: &'a Analyzer,
    pub fit: &'a Fit,
    /// The assisting engine and its depth.
    pub assistant: (EnginePool, BestMove),
    pub seed: u64,
}

impl Simulation<'_> {
    /// Plays these games. Each has its own stream of random numbers, so the number of threads changes nothing.
    pub fn play(
        &self,
        contestants: &[Contestant],
        pairings: &[Pairing],
        progress: &(dyn Fn(usize, usize) + Sync),
    ) -> Result<Vec<Game>, AnalysisError> {
        let (count, done) = (pairings.len(), AtomicUsize::new(0));
        progress(0, count);
        let game = |number: usize| {
            let (round, players) = pairings[number];
            let game = self.game(number, round, players.map(|index| &contestants[index]));
            progress(done.fetch_add(1, Relaxed) + 1, count);
            game
        };
        (0..count).try_par_map(game)
    }

    fn game(
        &self,
        number: usize,
        round: usize,
        [white, black]: [&Contestant; 2],
    ) -> Result<Game, AnalysisError> {
        let mut random = ChaCha8Rng::seed_from_u64(self.seed);
        random.set_stream(number as u64);
        let mut game = Game::new(Tags::default(), Chess::default(), Vec::new());
        let mut assisted = Vec::new();
        // A certainty draws no number, so that it changes no game of a seed.
        let has_help =
            [white, black].map(|own| own.assisted_games == 1.0 || random.random_bool(own.assisted_games));
        let winner = loop {
            let (ply, positions) = (game.plies(), game.positions());
            let (position, mover) = (&positions[ply], game.mover(ply));
            if position.is_checkmate() {
                break Some(mover.other());
            } else if ending::is_over(&positions) || ply >= MAX_PLIES {
                break None;
            }
            let situation = self.analyzer.confirmed_situation(&game)?;
            let (player, value) = (mover.pick(white, black), situation.spread().best());
            if value <= HOPELESS {
                break Some(mover.other());
            } else if situation.move_number() >= AGREED_DRAW.0 && value.abs() <= AGREED_DRAW.1 {
                break None;
            }
            let (helped, mut lot): (bool, f64) = (random.random_bool(player.assistance), random.random());
            let p = self.fit.probabilities(&situation, player.rating.into());
            let own = p.iter().position(|p| {
                lot -= p;
                lot < 0.0
            });
            let mut chosen = own.unwrap_or(0);
            if helped && mover.pick(has_help[0], has_help[1]) && Plan::covers(position) {
                let ((pool, question), query) = (&self.assistant, Query::after(&positions, &game.moves));
                let best = pool.run(|uci| question.ask(uci, &query))??.to_move(position).ok();
                let engines = situation.moves.iter().position(|&legal| Some(legal) == best);
                chosen = player.cheat.choice(
                    &situation,
                    &p,
                    chosen,
                    engines.expect("an engine's best move is checked"),
                );
                if player.cheat == Cheat::Best || Some(chosen) != own {
                    assisted.push(ply.to_string());
                }
            }
            game.moves.push(situation.moves[chosen]);
        };
        let result = winner.map_or("1/2-1/2", |winner: Color| winner.pick("1-0", "0-1"));
        let tags = [
            ("Event", format!("Simulated games, seed {}", self.seed)),
            ("Site", "?".to_owned()),
            ("Date", "????.??.??".to_owned()),
            ("Round", round.to_string()),
            ("White", white.name.clone()),
            ("Black", black.name.clone()),
            ("Result", result.to_owned()),
            ("WhiteElo", white.rating.to_string()),
            ("BlackElo", black.rating.to_string()),
            ("Simulated", format!("played by the Touchstone fit {}, not by people", self.fit.name)),
            ("AssistedPlies", assisted.join(" ")),
        ];
        game.tags = tags.into_iter().filter(|(_, value)| !value.is_empty()).collect();
        Ok(game)
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    #[test]
    fn in_a_double_all_play_all_each_meets_each_with_both_colours_and_plays_once_a_round() {
        for players in 2..=9usize {
            let games = super::all_play_all(players, 2 * (players.next_multiple_of(2) - 1));
            let pairs: HashSet<_> = games.iter().map(|(_, pair)| pair).collect();
            let seats: HashSet<_> =
                games.iter().flat_map(|(round, pair)| pair.map(|player| (round, player))).collect();
            assert_eq!([games.len(), pairs.len(), seats.len() / 2], [players * (players - 1); 3]);
        }
    }
}
