//! The figures that users know from other programs, each beside what the model expects. They have no z.

use serde::Serialize;

use crate::analysis::{Side, Turn};
use crate::scoring::side::{ScoredSide, ScoredTurn};
use crate::scoring::sums::{GameSums, total_turns};
use crate::stats::runs::{chance_of_run, expected_longest_run};

/// A figure of the player's, and its mean for players of that rating in the same positions.
#[derive(Clone, Copy, Debug, Serialize)]
#[non_exhaustive]
pub struct Figure {
    /// The player's.
    pub actual: f64,
    /// The mean, if anything can be expected.
    pub expected: Option<f64>,
}

/// The raw figures of the turns that count.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Figures {
    /// The share of moves that are the engine's first choice.
    pub top1: Figure,
    /// The share that are among its first two.
    pub top2: Figure,
    /// The share that are among its first three.
    pub top3: Figure,
    /// The average centipawn loss.
    pub centipawn_loss: Figure,
    /// The most engine matches in a row within one game. Turns that do not count are passed over.
    pub longest_run: Figure,
    /// The chance of a run so long, were the turns independent.
    pub chance_of_run: Option<f64>,
}

/// What a move adds to each of the four means.
pub(crate) fn raw_scores(turn: &Turn, index: usize) -> [f64; 4] {
    let loss = f64::from(turn.spread().best()) - f64::from(turn.spread().values()[index]);
    [f64::from(index < 1), f64::from(index < 2), f64::from(index < 3), loss]
}

impl Figures {
    /// How the expected sum of each of one game's [`raw_scores`] rises with the rating.
    pub(super) fn slopes(side: &ScoredSide<'_>) -> [f64; 4] {
        let moves = || {
            side.turns.iter().flat_map(|own| {
                own.gradient.iter().enumerate().map(|(index, slope)| (own.turn, index, slope))
            })
        };
        [0, 1, 2, 3]
            .map(|part| moves().map(|(turn, index, slope)| slope * raw_scores(turn, index)[part]).sum())
    }

    /// Moves the means from the rating at which the `games` were scored to the strength that is expected in them.
    pub(super) fn shift(&mut self, games: &[GameSums], slopes: &[[f64; 4]]) {
        for (part, figure) in
            [&mut self.top1, &mut self.top2, &mut self.top3, &mut self.centipawn_loss].into_iter().enumerate()
        {
            let rise: f64 =
                games.iter().zip(slopes).map(|(game, slopes)| game.adjustment.shift * slopes[part]).sum();
            figure.expected = figure.expected.map(|expected| expected + rise / total_turns(games) as f64);
        }
    }

    /// `scored` is empty if nothing can be expected. `None` if no turn counts.
    pub(super) fn of(sides: &[&Side], scored: &[ScoredSide<'_>]) -> Option<Figures> {
        let turns = Vec::from_iter(sides.iter().flat_map(|side| &side.turns));
        let has_expectation = !scored.is_empty();
        let mean = |part: usize| {
            let expected = |ScoredTurn { turn, p, .. }: &ScoredTurn<'_>| -> f64 {
                p.iter().enumerate().map(|(index, p)| p * raw_scores(turn, index)[part]).sum()
            };
            let actual: f64 = turns.iter().map(|turn| raw_scores(turn, turn.played)[part]).sum();
            let expected: f64 = scored.iter().flat_map(|side| &side.turns).map(expected).sum();
            let count = turns.len() as f64;
            Figure { actual: actual / count, expected: has_expectation.then_some(expected / count) }
        };
        let runs = sides.iter().flat_map(|side| side.turns.split(|turn| turn.played != 0));
        let longest = runs.map(<[Turn]>::len).max().filter(|_| !turns.is_empty())?;
        let chances =
            Vec::from_iter(scored.iter().map(|side| side.turns.iter().map(|turn| turn.p[0]).collect()));
        let [top1, top2, top3, centipawn_loss] = [0, 1, 2, 3].map(mean);
        Some(Figures {
            top1,
            top2,
            top3,
            centipawn_loss,
            longest_run: Figure {
                actual: longest as f64,
                expected: has_expectation.then(|| expected_longest_run(&chances)),
            },
            chance_of_run: has_expectation.then(|| chance_of_run(&chances, longest)),
        })
    }
}
