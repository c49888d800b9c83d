//! Screening a field: which fit and which offset each player is assessed with.

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use indexmap::{IndexMap, IndexSet};
use statrs::statistics::Statistics;

use super::field_fits::FieldFits;
use super::sections::Division;
use super::vetting::unnamed;
use super::{Assessment, AssumedRating, Assumptions, Basis, Earlier, Screening, assess};
use crate::analysis::{Analysed, Rules, Side, searcher::Progress};
use crate::cancel::Cancel;
use crate::fit::applicability::{AssumedOffset, Case, Mismatch};
use crate::fit::{Calibration, Fit, FitError, Method};
use crate::games::Speed;
use crate::parallel::Parallel;
use crate::problem::{Kind, Problem, Remedy};
use crate::stats::summary::{median, median_with_error};

/// The fewest rated players from whom an offset, or an unrated player's strength, is taken.
const LEAST_FOR_OFFSET: usize = 20;

/// Points to add to every listed rating, to bring it to the fit's scale.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Offset {
    /// So many points.
    Stated(f64),
    /// For each player, the median of how far the others played above their ratings.
    FromField,
}

/// How to screen a field.
pub(crate) struct Field<'a> {
    pub games: &'a Analysed,
    pub fit: &'a Fit,
    pub rules: &'a Rules,
    pub offset: Option<Offset>,
    /// Whether to calibrate on the field even where `fit` would hold.
    pub must_calibrate: bool,
    /// The assessments from an earlier screening of much the same games.
    pub earlier: &'a Earlier,
    pub cancel: &'a Cancel,
    /// Hears of the calibrations on the field, if there are any.
    pub calibrating: Progress<'a>,
    /// Hears of the players. With an offset from the field, they are gone through three times.
    pub scoring: Progress<'a>,
}

/// The fit that was made on the field for each player, by their index. It is empty if none was made.
pub(crate) type OwnFits = HashMap<usize, Arc<Fit>>;

impl Field<'_> {
    pub fn screen(&self) -> Result<(Screening, OwnFits), FitError> {
        let sides = self.games.sides_without_turns();
        let events: IndexSet<String> = sides.iter().map(|side| side.game.event().to_owned()).collect();
        let mut warnings = Vec::from_iter(unnamed(&sides));
        let players = by_player(sides);
        let own_fits = self.own_fits(&players, &mut warnings)?;
        if own_fits.is_some() && self.offset.is_some() {
            let message = "The offset is not used, since a fit made on the field is already on the scale of its ratings.";
            warnings.push(Problem::new(Kind::OffsetUnused, message).with(Remedy::DropOffset));
        }
        let offsets = match self.offset.filter(|_| own_fits.is_none()) {
            None => Vec::new(),
            Some(Offset::Stated(points)) => vec![AssumedOffset::Stated(points); players.len()],
            Some(Offset::FromField) => self.estimate_offsets(&players)?,
        };

        let division = Division::of(&Vec::from_iter(
            players.iter().map(|sides| Vec::from_iter(sides.iter().map(|side| side.game.event()))),
        ));
        let stand_ins = Vec::from_iter((0..division.events.len()).map(|section| {
            stand_in(
                players
                    .iter()
                    .zip(&division.of_player)
                    .filter(|(_, own)| **own == section)
                    .map(|(sides, _)| sides),
            )
        }));
        let mut assessments = self.assess_all(&players, own_fits.as_ref(), |index| {
            let stand_in = stand_ins[division.of_player[index]]
                .filter(|_| players[index].iter().all(|side| side.rating.is_none()));
            Assumptions {
                rating: stand_in.unwrap_or(AssumedRating::Listed),
                offset: offsets.get(index).copied().unwrap_or_default(),
                ..Assumptions::default()
            }
        })?;
        for assessment in assessments.iter_mut().filter(|_| own_fits.is_some()) {
            assessment.warnings.retain(applies_to_own_fit);
        }
        let typical = |part: fn(AssumedOffset) -> f64| {
            Some(median(offsets.iter().copied().map(part))).filter(|value| value.abs() > 0.0)
        };
        let screening = Screening {
            events: events.into_iter().collect(),
            offset: typical(AssumedOffset::points),
            offset_se: typical(AssumedOffset::se),
            calibrated_on_field: own_fits.is_some(),
            warnings,
            ..Screening::of(assessments, division, self.games.judge())
        };
        let own_fit = |(index, sides): (usize, &Vec<Side>)| {
            Some((sides[0].player_index?, own_fits.as_ref()?.for_player(index).clone()))
        };
        Ok((screening, players.iter().enumerate().filter_map(own_fit).collect()))
    }

    /// Assesses one player of the field on their `own` sides, by the standard that a screening would give them.
    /// Returns the fit of that standard too.
    pub fn assess_one(&self, own: &[Side], assumptions: Assumptions) -> Result<(Assessment, Fit), FitError> {
        let (players, mut of_field) = (by_player(self.games.sides_without_turns()), Vec::new());
        let is_own =
            |sides: &Vec<Side>| own.first().is_some_and(|side| side.player_index == sides[0].player_index);
        let index = players.iter().position(is_own);
        let index = index.ok_or_else(|| {
            FitError::TooLittle("no game matches the player, opponent and colour asked for".to_owned())
        })?;
        let own_fits = self.own_fits(&players, &mut of_field)?;
        let (fit, assumptions) = match &own_fits {
            Some(fits) => (&**fits.for_player(index), assumptions),
            None => {
                (self.fit, Assumptions { offset: self.estimate_offsets(&players)?[index], ..assumptions })
            }
        };
        let mut assessment = assess(Basis::Fit(fit, self.rules), own, self.games.judge(), assumptions);
        assessment.warnings.retain(|warning| own_fits.is_none() || applies_to_own_fit(warning));
        assessment.warnings.extend(of_field);
        Ok((assessment, fit.clone()))
    }

    fn assess_all(
        &self,
        players: &[Vec<Side>],
        own_fits: Option<&FieldFits>,
        assumptions: impl Fn(usize) -> Assumptions + Sync,
    ) -> Result<Vec<Assessment>, FitError> {
        let done = AtomicUsize::new(0);
        (self.scoring)(0, players.len());
        let one = |(index, sides): (usize, &Vec<Side>)| {
            self.cancel.check()?;
            let Field { games, rules, .. } = *self;
            let assessment = match own_fits.map(|fits| fits.for_player(index)) {
                Some(fit) => Earlier::default().assess(games, sides, fit, rules, assumptions(index)),
                None => self.earlier.assess(games, sides, self.fit, rules, assumptions(index)),
            };
            (self.scoring)(done.fetch_add(1, Relaxed) + 1, players.len());
            Ok(assessment)
        };
        players.iter().enumerate().par_map(one).collect()
    }

    /// Fits from the field itself, if they are asked for, or the fit is for another judge, or all the
    /// games have one other speed and no offset allows for it.
    fn own_fits(
        &self,
        players: &[Vec<Side>],
        warnings: &mut Vec<Problem>,
    ) -> Result<Option<FieldFits>, FitError> {
        let all_at = |speed: Speed| {
            let differs = |side: &Side| {
                self.fit.mismatches(Case::new(side.seat(), None)).any(|found| found == Mismatch::Speed(speed))
            };
            !players.is_empty() && players.iter().flatten().all(differs)
        };
        let is_other_speed =
            [Speed::Classical, Speed::Rapid, Speed::Blitz, Speed::Bullet].into_iter().any(all_at);
        let fit_serves =
            self.fit.check_judge(self.games.judge()).is_ok() && (!is_other_speed || self.offset.is_some());
        if fit_serves && !self.must_calibrate {
            return Ok(None);
        }
        let players: &Vec<_> =
            &players.iter().par_map(|sides| self.games.with_turns(sides, self.rules)).collect();
        match FieldFits::count_players(players) {
            Err(message) if self.must_calibrate => Err(FitError::TooLittle(message)),
            Err(message) => {
                warnings.push(Problem::new(Kind::SmallField, message));
                Ok(None)
            }
            Ok(count) => {
                let message = format!(
                    "The expectations come from this field's own {count} rated players, each scored by a fit that has not seen them. \
                     Assistance that is widespread would pass for normal, and the fewer the players, the wider the error bars."
                );
                warnings.push(Problem::new(Kind::CalibratedOnField, message));
                let Field { fit, games, rules, cancel, .. } = *self;
                let model = &fit.trained.definition();
                let calibration = Calibration {
                    model,
                    method: Method::Likelihood,
                    judge: games.judge(),
                    rules,
                    background: &[],
                    real_engines: &[],
                    start: None,
                    cancel,
                };
                FieldFits::new(&calibration, players, self.calibrating).map(Some)
            }
        }
    }

    /// Each player's offset. One step of Fisher scoring falls short over a long way, so a second is
    /// taken from where the first ends.
    fn estimate_offsets(&self, players: &[Vec<Side>]) -> Result<Vec<AssumedOffset>, FitError> {
        let step_from = |points: f64| {
            let assumptions = Assumptions {
                offset: AssumedOffset::FromField { points, se: 0.0 },
                wants_intrinsic: false,
                ..Assumptions::default()
            };
            leave_one_out_offsets(&self.assess_all(players, None, |_| assumptions)?)
        };
        let first = median(step_from(0.0)?.iter().map(|(points, _)| *points));
        Ok(step_from(first)?
            .into_iter()
            .map(|(points, se)| AssumedOffset::FromField { points: first + points, se })
            .collect())
    }
}

/// The field's size is reported once, not beside every player, and its own ratings need no date.
fn applies_to_own_fit(warning: &Problem) -> bool {
    !matches!(warning.kind, Kind::SmallFit | Kind::Undated)
}

/// The sides of each named player.
pub(crate) fn by_player(sides: Vec<Side>) -> Vec<Vec<Side>> {
    let mut players: IndexMap<usize, Vec<Side>> = IndexMap::new();
    for (player, side) in sides.into_iter().filter_map(|side| side.player_index.zip(Some(side))) {
        players.entry(player).or_default().push(side);
    }
    players.into_values().collect()
}

/// An unrated player is taken for a random member of their section: its median rating, and their standard deviation.
fn stand_in<'a>(players: impl Iterator<Item = &'a Vec<Side>>) -> Option<AssumedRating> {
    let listed: Vec<f64> = players.filter_map(|sides| sides.iter().find_map(Side::rating)).collect();
    (listed.len() >= LEAST_FOR_OFFSET).then(|| AssumedRating::OfField {
        median: median(listed.iter().copied()) as u16,
        sd: listed.iter().std_dev(),
    })
}

/// For each player, the median of how far the others played above their ratings, and its standard error. A mean would absorb
/// the very players whom the screening is for.
fn leave_one_out_offsets(assessments: &[Assessment]) -> Result<Vec<(f64, f64)>, FitError> {
    let above = |assessment: &Assessment| assessment.z.and(assessment.above_rating);
    let known = assessments.iter().filter_map(above).count();
    if known < LEAST_FOR_OFFSET {
        let message = format!(
            "an offset from the field takes {LEAST_FOR_OFFSET} players with a z, and there are {known}"
        );
        return Err(Problem::failure(message, Remedy::DropOffset).into());
    }
    let without = |left_out: usize| {
        let others = assessments.iter().enumerate().filter(|(index, _)| *index != left_out);
        median_with_error(&Vec::from_iter(others.filter_map(|(_, assessment)| above(assessment))))
    };
    Ok((0..assessments.len()).map(without).collect())
}
