//! Making a set of positions in which engines can differ, by the filters of Dailey, Hair and Watkins:
//! not early, not late, not one-sided, and with no clearly best move.

use std::collections::HashSet;
use std::ops::RangeInclusive;

use rand::SeedableRng;
use rand::seq::{IndexedRandom, SliceRandom};
use rand_chacha::ChaCha8Rng;
use shakmaty::{Chess, Position};

use super::reading::TestPosition;
use crate::analysis::AnalysisError;
use crate::analysis::searcher::{Progress, Searcher};
use crate::engine::{Limit, TopMoves, query::Query};
use crate::games::Game;
use crate::parallel::Parallel;

const MOVES: RangeInclusive<u32> = 12..=50;
/// In centipawns: the largest advantage allowed, and the gap to the second move that makes a
/// move clearly best.
const MOST_ADVANTAGE: i16 = 200;
const CLEAR_LEAD: i16 = 200;
const FILTER: TopMoves = TopMoves { lines: 2, limit: Limit::Depth(10) };
/// Self-play games choose at random among these top moves, if within `PLAY_MARGIN` centipawns of the best.
const PLAY: TopMoves = TopMoves { lines: 4, limit: Limit::Depth(5) };
const PLAY_MARGIN: i16 = 25;
/// Positions of one game are taken this many plies apart. It is odd, so that the side to move alternates.
const SPACING: usize = 7;

/// Whether a turn passes the filters, given its values, best first.
pub(crate) fn is_open(move_number: u32, values: &[i16]) -> bool {
    matches!(*values, [best, second, ..] if MOVES.contains(&move_number) && best.abs() <= MOST_ADVANTAGE && best - second < CLEAR_LEAD)
}

fn candidates(positions: &[Chess], offset: usize) -> impl Iterator<Item = TestPosition> {
    let spaced = positions.iter().skip(offset % SPACING).step_by(SPACING);
    spaced
        .filter(|position| MOVES.contains(&position.fullmoves().get()) && position.legal_moves().len() > 1)
        .map(TestPosition::of)
}

pub(crate) struct Drawing<'a> {
    pub judge: &'a mut Searcher,
    pub count: usize,
    pub seed: u64,
    pub progress: Progress<'a>,
}

impl Drawing<'_> {
    /// Adds the candidates that pass, in order, until there are enough.
    fn sift(
        &mut self,
        mut candidates: impl Iterator<Item = TestPosition>,
        kept: &mut Vec<TestPosition>,
    ) -> Result<(), AnalysisError> {
        let mut seen: HashSet<u64> = kept.iter().map(TestPosition::key).collect();
        loop {
            (self.progress)(kept.len(), self.count);
            let fresh = candidates.by_ref().filter(|test| seen.insert(test.key()));
            let batch: Vec<TestPosition> = fresh.take((self.count - kept.len()).min(100)).collect();
            if batch.is_empty() {
                return Ok(());
            }
            let queries: Vec<&Query> = batch.iter().map(|test| &test.query).collect();
            let outcomes = self.judge.answers(&FILTER, &queries, &|_, _| {})?.outcomes;
            for (test, lines) in batch.into_iter().zip(outcomes) {
                let values: Vec<i16> = lines?.iter().map(|(_, score)| score.clipped()).collect();
                kept.extend(is_open(test.query.position.fullmoves().get(), &values).then_some(test));
            }
        }
    }

    /// Draws `count` positions from the games, or fewer if the games run out.
    pub fn draw(&mut self, mut games: Vec<&Game>) -> Result<Vec<TestPosition>, AnalysisError> {
        games.shuffle(&mut ChaCha8Rng::seed_from_u64(self.seed));
        let of_game =
            |(index, game): (usize, &Game)| candidates(&game.positions(), index).collect::<Vec<_>>();
        let mut kept = Vec::new();
        self.sift(games.into_iter().enumerate().flat_map(of_game), &mut kept)?;
        Ok(kept)
    }

    /// Draws positions from games that the judge plays against itself, with some randomness in its moves.
    pub fn generate(&mut self) -> Result<Vec<TestPosition>, AnalysisError> {
        const GAMES_AT_ONCE: usize = 8;
        self.judge.confirm()?;
        let mut kept = Vec::new();
        // Limit the number of games, or an engine whose games give too few positions would never finish.
        for first in (0..self.count.max(10) * 2).step_by(GAMES_AT_ONCE) {
            if kept.len() < self.count {
                let games: Vec<Vec<TestPosition>> =
                    (first..first + GAMES_AT_ONCE).try_par_map(|number| self.play(number))?;
                self.sift(games.into_iter().flatten(), &mut kept)?;
            }
        }
        Ok(kept)
    }

    fn play(&self, number: usize) -> Result<Vec<TestPosition>, AnalysisError> {
        let mut random = ChaCha8Rng::seed_from_u64(self.seed);
        random.set_stream(number as u64);
        let (mut positions, mut moves) = (vec![Chess::default()], Vec::new());
        loop {
            let query = Query::after(&positions, &moves);
            if query.position.is_game_over() || query.position.fullmoves().get() > *MOVES.end() {
                break;
            }
            let mut lines = self.judge.answer(&PLAY, &query)?;
            let best = lines.first().map_or(0, |(_, score)| score.clipped());
            lines.retain(|(_, score)| best - score.clipped() <= PLAY_MARGIN);
            let chosen = lines.choose(&mut random).and_then(|(uci, _)| uci.to_move(&query.position).ok());
            let Some(chosen) = chosen.filter(|_| best.abs() <= 2 * MOST_ADVANTAGE) else { break };
            let mut position = query.position;
            position.play_unchecked(chosen);
            positions.push(position);
            moves.push(chosen);
        }
        Ok(candidates(&positions, number).collect())
    }
}
