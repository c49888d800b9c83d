//! Screening a field: which fit and which rating each player is assessed with.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};
use statrs::statistics::Statistics;

use super::field_effects::{Member, Scoring};
use super::field_fits::FieldFits;
use super::sections::Division;
use super::vetting::unnamed;
use super::{Assessment, AssumedRating, Assumptions, Basis, FieldEffect, Screening, assess};
use crate::analysis::{Judge, Side, searcher::Progress};
use crate::fit::{Calibration, Fit, FitError, Method};
use crate::parallel::Parallel;
use crate::problem::{Kind, Problem, Remedy};
use crate::stats::summary::median;

/// The fewest rated players from whom an unrated player's strength is taken.
const LEAST_FOR_STAND_IN: usize = 20;

/// Points to add to every listed rating, to bring it to the fit's scale.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Offset {
    /// So many points.
    Stated(f64),
    /// As much as the others played above their ratings. A screening always adds that, and an assessment then analyses
    /// the others too.
    FromField,
}

/// How to screen a field.
pub(crate) struct Field<'a> {
    pub scoring: Scoring<'a>,
    pub fit: &'a Fit,
    /// Points to add to every rating.
    pub offset: Option<f64>,
    /// Whether to calibrate on the field even where `fit` would hold.
    pub must_calibrate: bool,
    /// Hears of the calibrations on the field, if there are any.
    pub calibrating: Progress<'a>,
}

/// The fit that was made on the field for each player, by their index. It is empty if none was made.
pub(crate) type OwnFits = HashMap<usize, Arc<Fit>>;

impl Field<'_> {
    pub fn screen(&self) -> Result<(Screening, OwnFits), FitError> {
        let sides = self.scoring.games.sides_without_turns();
        let events: IndexSet<String> = sides.iter().map(|side| side.game.event().to_owned()).collect();
        let mut warnings = Vec::from_iter(unnamed(&sides));
        let players = by_player(sides);
        let own_fits = self.own_fits(&players, &mut warnings)?;
        if own_fits.is_some() && self.offset.is_some() {
            let message = "The offset is not used, since a fit made on the field is already on the scale of its ratings.";
            warnings.push(Problem::new(Kind::OffsetUnused, message).with(Remedy::DropOffset));
        }
        let (members, division) = self.members(&players, own_fits.as_ref(), true);
        let mut assessments = self.scoring.assess_all(members)?;
        for assessment in assessments.iter_mut().filter(|_| own_fits.is_some()) {
            assessment.warnings.retain(applies_to_own_fit);
        }
        let usual = FieldEffect::median(assessments.iter().filter_map(|own| own.field_effect));
        let stated = self.offset.filter(|_| own_fits.is_none());
        let screening = Screening {
            events: events.into_iter().collect(),
            offset: usual.map(|usual| usual.points + stated.unwrap_or_default()).or(stated),
            offset_se: usual.map(|usual| usual.se),
            calibrated_on_field: own_fits.is_some(),
            warnings,
            ..Screening::of(assessments, division, self.scoring.games.judge())
        };
        let own_fit = |(index, sides): (usize, &Vec<Side>)| {
            Some((sides[0].player_index?, own_fits.as_ref()?.for_player(index).clone()))
        };
        Ok((screening, players.iter().enumerate().filter_map(own_fit).collect()))
    }

    /// Assesses one player of the field on their `own` sides, by the standard that a screening would give them. Those
    /// may be valued by another `judge` than the field. Returns the fit that was made on the field for them, if one was.
    pub fn assess_one(
        &self,
        basis: Basis<'_>,
        (own, judge): (&[Side], &Judge),
        assumptions: Assumptions,
    ) -> Result<(Assessment, Option<Fit>), FitError> {
        let (mut players, mut of_field) = (by_player(self.scoring.games.sides_without_turns()), Vec::new());
        let own_fits =
            self.must_calibrate.then(|| self.own_fits(&players, &mut of_field)).transpose()?.flatten();
        if own_fits.is_none() {
            let fields = HashSet::<String>::from_iter(own.iter().map(Side::field_key));
            players.retain(|sides| sides.iter().any(|side| fields.contains(&side.field_key())));
        }
        let is_own =
            |sides: &Vec<Side>| own.first().is_some_and(|side| side.player_key() == sides[0].player_key());
        let Some(index) = players.iter().position(is_own) else {
            return Ok((assess(basis, own, judge, &assumptions), None));
        };
        let (mut members, _) = self.members(&players, own_fits.as_ref(), false);
        self.scoring.measure(&mut members)?;
        let Member { fit, assumptions: in_field, .. } = members.swap_remove(index);
        let in_field =
            if judge.matches(self.scoring.games.judge()) { in_field } else { in_field.for_another_judge() };
        let Assumptions { rating, field_strengths, field_styles, .. } = in_field;
        let basis = if own_fits.is_some() { Basis::Fit(fit, self.scoring.rules) } else { basis };
        let mut assessment =
            assess(basis, own, judge, &Assumptions { rating, field_strengths, field_styles, ..assumptions });
        assessment.warnings.retain(|warning| own_fits.is_none() || applies_to_own_fit(warning));
        assessment.warnings.extend(of_field);
        Ok((assessment, own_fits.is_some().then(|| fit.clone())))
    }

    /// Each player with their fit and their rating, and the sections that they are in.
    fn members<'a>(
        &'a self,
        players: &'a [Vec<Side>],
        own_fits: Option<&'a FieldFits>,
        wants_intrinsic: bool,
    ) -> (Vec<Member<'a>>, Division) {
        let events = |sides: &'a Vec<Side>| Vec::from_iter(sides.iter().map(|side| side.game.event()));
        let division = Division::of(&Vec::from_iter(players.iter().map(events)));
        let of_section =
            |section| players.iter().zip(&division.of_player).filter(move |(_, own)| **own == section);
        let stand_ins =
            (0..division.events.len()).map(|section| stand_in(of_section(section).map(|(sides, _)| sides)));
        let stand_ins = Vec::from_iter(stand_ins);
        let member = |(index, sides): (usize, &'a Vec<Side>)| {
            let stand_in = stand_ins[division.of_player[index]]
                .filter(|_| sides.iter().all(|side| side.rating.is_none()));
            let assumptions = Assumptions {
                rating: stand_in.unwrap_or(AssumedRating::Listed),
                offset: self.offset.filter(|_| own_fits.is_none()),
                wants_intrinsic,
                ..Assumptions::default()
            };
            Member { sides, fit: own_fits.map_or(self.fit, |fits| fits.for_player(index)), assumptions }
        };
        (players.iter().enumerate().map(member).collect(), division)
    }

    /// Fits from the field itself, if they are asked for, or the fit is for another judge.
    fn own_fits(
        &self,
        players: &[Vec<Side>],
        warnings: &mut Vec<Problem>,
    ) -> Result<Option<FieldFits>, FitError> {
        if self.fit.check_judge(self.scoring.games.judge()).is_ok() && !self.must_calibrate {
            return Ok(None);
        }
        let players: &Vec<_> = &players
            .iter()
            .par_map(|sides| self.scoring.games.with_turns(sides, self.scoring.rules))
            .collect();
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
                let Field { fit, scoring: Scoring { games, rules, cancel, .. }, .. } = *self;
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
    (listed.len() >= LEAST_FOR_STAND_IN).then(|| AssumedRating::OfField {
        median: median(listed.iter().copied()) as u16,
        sd: listed.iter().std_dev(),
    })
}
