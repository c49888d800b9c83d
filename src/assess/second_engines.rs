//! A player's matches with engines that are not the judge, and which of those the play resembles most.

use serde::Serialize;

use super::TestResult;
use crate::scoring::NOTABLE_Z;
use crate::scoring::second_engine::Chances;
use crate::scoring::statistic::total_excess;
use crate::scoring::sums::GameSums;
use crate::scoring::variance::VarianceModel;
use crate::stats::normal::{critical_z, sidak_z};

/// Matches with an engine that is not the judge.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct SecondEngineResult {
    /// Its name and depth, or the name of a list of moves.
    pub engine: String,
    /// The turns that count and have its move.
    pub turns: usize,
    /// The turns that count and lack its move.
    pub lacking: usize,
    /// The matches.
    #[serde(flatten)]
    pub matches: TestResult,
}

impl SecondEngineResult {
    /// Whether it has a move at 49 turns in 50. With fewer, they may have been picked for matching.
    pub(crate) fn is_whole(&self) -> bool {
        49 * self.lacking <= self.turns
    }
}

/// Which of several second engines is matched most beyond expectation.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Resemblance {
    /// The one with the highest z.
    pub engine: String,
    /// Its z, allowing for its being the highest of several.
    pub adjusted_z: f64,
    /// How far it is ahead of each other one, from the nearest.
    pub leads: Vec<Lead>,
    /// Whether that z is above 2.5, and every lead's interval above 0. Otherwise the data cannot tell.
    pub is_clear: bool,
}

/// One engine's matches beyond expectation less another's, at the turns where both have a move.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Lead {
    /// The other engine.
    pub over: String,
    /// The difference, in moves.
    pub matches: f64,
    /// Its interval.
    pub interval: [f64; 2],
}

impl Resemblance {
    /// `None` unless two of the `engines` have a z.
    pub(super) fn of<'a>(
        engines: impl Iterator<Item = (&'a SecondEngineResult, &'a (Chances, VarianceModel))>,
        games: &[GameSums],
        confidence: f64,
    ) -> Option<Resemblance> {
        let mut ranked =
            Vec::from_iter(engines.filter_map(|(own, chances)| Some((own.matches.z?, own, chances))));
        ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
        let [(z, first, (chances, variance)), others @ ..] = &ranked[..] else { return None };
        let leads = Vec::from_iter(others.iter().map(|(_, other, (theirs, _))| {
            let terms = chances.terms_beyond(theirs, games);
            let null = variance.null_distribution(&terms);
            let matches = total_excess(&terms) - null.mean;
            let interval = [-null.sd, null.sd].map(|sd| matches + critical_z(confidence) * sd);
            Lead { over: other.engine.clone(), matches, interval }
        }));
        let (engine, adjusted_z) = (first.engine.clone(), sidak_z(*z, ranked.len()));
        let mut found = Resemblance { engine, adjusted_z, leads, is_clear: false };
        found.is_clear = found.is_beyond_chance() && found.leads.iter().all(|lead| lead.interval[0] > 0.0);
        (!others.is_empty()).then_some(found)
    }

    pub(crate) fn is_beyond_chance(&self) -> bool {
        self.adjusted_z > NOTABLE_Z
    }
}
