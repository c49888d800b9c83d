//! The test statistic: from a model's probabilities and the moves played, to z. This is pure
//! mathematics; `docs/method.md` describes it, and `docs/contributing/architecture.md` maps each formula to
//! its function.
//!
//! The steps, in order:
//! 1. [`predictor`] gives each legal move's probability p for a person, after the [`correction`],
//!    and [`engine_move`] its probability q for an engine.
//! 2. [`definitions`] says what each test scores for a move, and [`side`] applies that to a game.
//! 3. [`sums`] adds up a game's actual scores, and their moments under p.
//! 4. [`statistic`] reduces those to one term for each game. For the overall z, [`off_games`] weighs the games and
//!    [`credit`] takes off what strength explains.
//! 5. [`variance`] gives the [`null`] distribution of the terms' total among real players, from what the player's
//!    [`standard`] says of their strength. The rest of their [`field`] says more.
//! 6. [`calibrated`] joins a statistic to its variance model, and gives z.

pub(crate) mod calibrated;
pub(crate) mod constants;
pub(crate) mod correction;
pub(crate) mod credit;
pub(crate) mod definitions;
pub(crate) mod engine_move;
pub(crate) mod field;
pub(crate) mod looks;
pub(crate) mod null;
pub(crate) mod null_summary;
mod off_games;
pub(crate) mod overall_sums;
pub(crate) mod predictor;
pub(crate) mod repeats;
mod scored_turn;
pub(crate) mod second_engine;
pub(crate) mod side;
pub(crate) mod standard;
pub(crate) mod statistic;
pub(crate) mod sums;
pub(crate) mod time_use;
pub(crate) mod variance;

/// With fewer turns, a sum is too far from normal for its z to mean what it says.
pub(crate) const LEAST_TURNS: usize = 40;
/// The z from which FIDE's regulations let statistics support other evidence.
pub(crate) const NOTABLE_Z: f64 = 2.5;

#[cfg(test)]
mod for_tests;
