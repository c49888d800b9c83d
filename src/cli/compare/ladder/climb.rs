//! Regan's way to rate a strong engine on the human scale: rate it intrinsically at low depths,
//! learn from matches what each further ply is worth, and extrapolate.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use rand::RngExt;
use serde::Serialize;
use shakmaty::Position;
use statrs::distribution::{ContinuousCDF, Normal};
use statrs::statistics::Statistics;

use crate::analysis::searcher::{Progress, Searcher};
use crate::analysis::{Analysed, AnalysisError, Judge, Side, Turn, Work};
use crate::cli::compare::entrant::Failure;
use crate::cli::compare::positions::reading::TestPosition;
use crate::cli::compare::results::strengths::ELO_A_UNIT;
use crate::cli::remedy::worded;
use crate::engine::{BestMove, Limit, query::Query};
use crate::fit::Fit;
use crate::fit::intrinsic::RatingLikelihood;
use crate::games::ending;
use crate::parallel::Parallel;
use crate::rating::RatingEstimate;
use crate::stats::regression;
use crate::stats::{bootstrap::intervals, finite};

/// A game that lasts this many plies is drawn.
const MOST_PLIES: usize = 240;
/// The largest `decay` tried: the fall in the logarithm of a ply's Elo gain from one depth to the next.
const MOST_DECAY: f64 = 0.6;

#[derive(Clone, Serialize)]
pub(crate) struct Rung {
    pub depth: u8,
    /// The intrinsic rating of the engine's moves at this depth, in positions from human games.
    pub intrinsic: Option<RatingEstimate>,
    /// Whether that rating lies within the fit's range, and so anchors the curve.
    pub anchors: bool,
    /// The number of games in the match against the previous depth. The next fields give its result.
    pub games: usize,
    pub score: Option<f64>,
    pub gain: Option<RatingEstimate>,
}

#[derive(Serialize)]
pub(crate) struct Projected {
    pub depth: u8,
    pub rating: f64,
    pub interval: Option<[f64; 2]>,
}

#[derive(Serialize)]
pub(crate) struct Ladder {
    pub engine: String,
    pub judge: Judge,
    pub fit: String,
    pub rungs: Vec<Rung>,
    pub curve: Option<DepthCurve>,
    /// The depths at which the curve lies outside the match's interval, which makes the projection doubtful.
    pub off_curve: Vec<u8>,
    pub projection: Vec<Projected>,
    pub failures: Vec<Failure>,
}

/// An engine to measure, depth by depth: in the positions of analysed games, and in matches from `starts`.
pub(crate) struct Climb<'a> {
    pub engine: &'a mut Searcher,
    pub name: &'a str,
    pub fit: &'a Fit,
    pub games: Analysed,
    pub starts: Vec<TestPosition>,
    pub failures: Vec<Failure>,
}

impl Climb<'_> {
    pub fn rung(&mut self, depth: u8, progress: Progress<'_>) -> Result<Rung, AnalysisError> {
        let (fit, mut work, mut scores) = (self.fit, Work::default(), Vec::new());
        let failure = |position: &str, cause| Failure {
            engine: self.name.to_owned(),
            position: position.to_owned(),
            cause,
        };
        let consulted =
            self.games.consult(self.engine, Limit::Depth(depth), fit.rules(), &mut work, progress)?;
        self.failures.extend(work.failures.into_iter().map(|cause| failure("in the games", worded(&cause))));
        let intrinsic = intrinsic(fit, &self.games.sides(fit.rules()), &consulted);
        let starts = if depth > 1 { &self.starts[..] } else { &[] };
        for (outcome, start) in duel(self.engine, starts, depth, progress).into_iter().zip(starts) {
            match outcome {
                Err(AnalysisError::Engine(error)) => {
                    self.failures.push(failure(&start.query.text, worded(&error.problem())))
                }
                outcome => scores.push(outcome?),
            }
        }
        let (anchors, gain) = (intrinsic.is_some_and(|elo| fit.covers(elo.rating)), gain(&scores));
        Ok(Rung {
            depth,
            intrinsic,
            anchors,
            games: 2 * scores.len(),
            score: gain.map(|_| scores.mean()),
            gain,
        })
    }
}

/// The rating of a second engine's moves, at the turns where it has one.
fn intrinsic(fit: &Fit, sides: &[Side], engine: &str) -> Option<RatingEstimate> {
    let replace = |turn: &Turn| Some(Turn { played: turn.move_of(engine)?, ..turn.clone() });
    let replaced: Vec<Side> =
        sides.iter().map(|side| side.with_turns(side.turns.iter().filter_map(replace).collect())).collect();
    RatingLikelihood::new(fit, &replaced.iter().collect::<Vec<_>>()).rating()
}

/// Plays a game with the sides searching to these depths, and returns the first mover's points. Every move is
/// cached, so an interrupted match can resume.
fn play(engine: &Searcher, start: &TestPosition, depths: [u8; 2]) -> Result<f64, AnalysisError> {
    let (mut positions, mut moves) = (vec![start.query.position.clone()], Vec::new());
    loop {
        let query = Query::after(&positions, &moves);
        let mut position = query.position.clone();
        if position.is_checkmate() {
            return Ok((moves.len() % 2) as f64);
        } else if ending::is_over(&positions) || moves.len() >= MOST_PLIES {
            return Ok(0.5);
        }
        let chosen = engine.answer(&BestMove::within(Limit::Depth(depths[moves.len() % 2])), &query)?;
        let chosen = chosen.to_move(&position).expect("an engine's best move is checked");
        position.play_unchecked(chosen);
        positions.push(position);
        moves.push(chosen);
    }
}

/// The deeper search's score from each start, played with both colours, or why the engine failed there.
fn duel(
    engine: &Searcher,
    starts: &[TestPosition],
    depth: u8,
    progress: Progress<'_>,
) -> Vec<Result<f64, AnalysisError>> {
    let done = AtomicUsize::new(0);
    progress(0, 2 * starts.len());
    let both = |start: &TestPosition| {
        let score =
            (play(engine, start, [depth, depth - 1])? + 1.0 - play(engine, start, [depth - 1, depth])?) / 2.0;
        progress(done.fetch_add(2, Relaxed) + 2, 2 * starts.len());
        Ok(score)
    };
    starts.iter().par_map(both).collect()
}

/// The Elo difference of pairs of games with these scores. One won and one lost pair are added,
/// so that a clean sweep gives a finite figure, and an all-even match a standard error above zero.
fn gain(scores: &[f64]) -> Option<RatingEstimate> {
    let padded = || scores.iter().chain(&[0.0, 1.0]);
    let (score, error) = (padded().mean(), padded().std_dev() / (scores.len() as f64 + 2.0).sqrt());
    (!scores.is_empty()).then(|| {
        RatingEstimate::new(
            ELO_A_UNIT * (score / (1.0 - score)).ln(),
            ELO_A_UNIT * error / (score * (1.0 - score)),
        )
    })
}

/// Elo as a function of depth. Going from depth d − 1 to d gains `first_gain · exp(−decay · (d − 2))` in
/// matches, and `scale` times that on the human scale, since self-play exaggerates differences.
#[derive(Clone, Copy, Serialize)]
pub(crate) struct DepthCurve {
    pub first_gain: f64,
    pub decay: f64,
    pub scale: f64,
    pub rating_at_depth_1: f64,
}

impl DepthCurve {
    /// Fits the curve, which needs two matches and two anchors. `jitter` gives the value to use
    /// for each measurement.
    fn fit(rungs: &[Rung], jitter: &mut dyn FnMut(RatingEstimate) -> f64) -> Option<DepthCurve> {
        let gains: Vec<(f64, f64, f64)> = rungs
            .iter()
            .filter_map(|rung| rung.gain.map(|gain| (f64::from(rung.depth) - 2.0, jitter(gain), gain.se)))
            .collect();
        // For each decay the best first gain has a closed form, so a fine grid is an exact enough search.
        let candidates = (0..=600).map(|step| {
            let decay = MOST_DECAY * f64::from(step) / 600.0;
            let shapes = gains.iter().map(|(step, gain, se)| ((-decay * step).exp() / se, gain / se));
            let (product, square) =
                shapes.fold((0.0, 0.0), |sum, (shape, gain)| (sum.0 + shape * gain, sum.1 + shape * shape));
            (
                product * product / square,
                DepthCurve { first_gain: product / square, decay, scale: 1.0, rating_at_depth_1: 0.0 },
            )
        });
        let (_, matches) = candidates.max_by(|a, b| a.0.total_cmp(&b.0)).filter(|_| gains.len() > 1)?;
        let anchors = rungs.iter().filter(|rung| rung.anchors);
        let anchors: Vec<_> = anchors
            .filter_map(|rung| rung.intrinsic.map(|elo| (matches.at(rung.depth), jitter(elo), elo.se)))
            .collect();
        let [rating_at_depth_1, scale] = regression::weighted(&anchors);
        let scale = finite(scale).filter(|_| anchors.len() > 1)?;
        Some(DepthCurve { scale, rating_at_depth_1, ..matches })
    }

    pub fn gain(&self, depth: u8) -> f64 {
        self.first_gain * (-self.decay * (f64::from(depth) - 2.0)).exp()
    }

    pub fn misses(&self, rungs: &[Rung]) -> Vec<u8> {
        let missed = |rung: &&Rung| rung.gain.is_some_and(|gain| !gain.covers(self.gain(rung.depth)));
        rungs.iter().filter(missed).map(|rung| rung.depth).collect()
    }

    fn at(&self, depth: u8) -> f64 {
        self.rating_at_depth_1 + self.scale * (2..=depth).map(|depth| self.gain(depth)).sum::<f64>()
    }

    /// The curve, and the rating at each depth up to `last`. Intervals come from a parametric bootstrap of
    /// every measurement, plus an error shared by all depths, since they are rated in the same positions.
    pub fn project(rungs: &[Rung], last: u8) -> (Option<DepthCurve>, Vec<Projected>) {
        let curve = DepthCurve::fit(rungs, &mut |elo| elo.rating)
            .filter(|curve| curve.scale > 0.0 && curve.first_gain > 0.0);
        let shared =
            rungs.iter().filter(|rung| rung.anchors).filter_map(|rung| Some(rung.intrinsic?.se)).mean();
        let projected = |depth: u8| {
            let [interval] = intervals(|random| {
                let mut normal = || Normal::standard().inverse_cdf(random.random_range(1e-9..1.0));
                let drawn = DepthCurve::fit(rungs, &mut |elo| elo.rating + elo.se * normal());
                [drawn.map_or(f64::NAN, |curve| curve.at(depth)) + shared * normal()]
            });
            Some(Projected { depth, rating: curve?.at(depth), interval })
        };
        (curve, curve.iter().flat_map(|_| (1..=last).filter_map(projected)).collect())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_known_curve_is_recovered_and_its_doubt_grows_with_depth() {
        let truth = DepthCurve { first_gain: 200.0, decay: 0.1, scale: 0.7, rating_at_depth_1: 1500.0 };
        let rung = |depth: u8| Rung {
            depth,
            intrinsic: Some(RatingEstimate::new(if depth < 6 { truth.at(depth) } else { 9000.0 }, 30.0)),
            anchors: depth < 6,
            games: 0,
            score: None,
            gain: (depth > 1).then(|| RatingEstimate::new(truth.gain(depth), 20.0)),
        };
        let mut rungs: Vec<Rung> = (1..=6).map(rung).collect();
        let (curve, projection) = DepthCurve::project(&rungs, 12);
        rungs[3].gain = Some(RatingEstimate::new(0.0, 20.0));
        assert_eq!(curve.unwrap().misses(&rungs), [4]);
        let width = |depth: usize| projection[depth - 1].interval.map(|[low, high]| high - low).unwrap();
        assert!((projection[11].rating - truth.at(12)).abs() < 0.01 && width(12) > 1.5 * width(3));
    }

    #[test]
    fn a_clean_sweep_has_a_finite_gain() {
        assert!((gain(&[1.0; 8]).unwrap().rating - 400.0 * 9f64.log10()).abs() < 1e-9);
        assert_eq!(gain(&[0.5; 8]).unwrap().rating, 0.0);
    }
}
