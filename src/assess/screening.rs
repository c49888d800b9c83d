//! The result for a whole field: every player, ranked, beside what chance alone gives in a field of that size.

use serde::Serialize;
use statrs::distribution::{ContinuousCDF, Normal};

use super::{Assessment, Caveat, Warning};
use crate::analysis::Judge;
use crate::scoring::NOTABLE_Z;
use crate::stats::normal::{chance_of_any, sidak_z};

/// One player's assessment, set in their field.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct ScreenedPlayer {
    /// The player's own result.
    #[serde(flatten)]
    pub assessment: Assessment,
    /// The z that is as rare for one player as this player's is for the highest of the field; at least 0.
    pub adjusted_z: Option<f64>,
}

/// The highest players of a screening, assessed again under a deeper plan.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct FollowUp {
    /// The engine and the deeper plan.
    pub judge: Judge,
    /// The players, in the screening's order.
    pub players: Vec<ScreenedPlayer>,
}

/// Every player of a field, ranked by overall z. It is no verdict on any of them.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Screening {
    /// The events of the games.
    pub events: Vec<String>,
    /// How many players have a z.
    pub field: usize,
    /// The z above which a player counts among the `flags`.
    pub threshold: f64,
    /// How many players are above the threshold.
    pub flags: usize,
    /// How many would be on average, if all were ordinary.
    pub flags_by_chance: f64,
    /// The chance that at least one would be.
    pub chance_of_a_flag: f64,
    /// How many players have the warning [`Warning::FarBelow`].
    pub far_below: usize,
    /// The points that were added to the ratings. If they are from the field, this is their median.
    pub offset: Option<f64>,
    /// The offset's standard error, if it is from the field.
    pub offset_se: Option<f64>,
    /// Whether the expectations come from fits made on this field.
    pub calibrated_on_field: bool,
    /// The engine and plan.
    pub judge: Judge,
    /// What limits the whole result. Each player has further warnings of their own.
    pub warnings: Vec<Caveat>,
    /// The players, with the highest z first and those without one last.
    pub players: Vec<ScreenedPlayer>,
    /// The deeper look at the highest players, if one was asked for and could be made.
    pub follow_up: Option<FollowUp>,
}

impl ScreenedPlayer {
    pub(super) fn in_field(mut assessment: Assessment, field: usize) -> ScreenedPlayer {
        if let Some([rating, _]) =
            assessment.assumptions.rating.filter(|_| assessment.assumptions.is_stand_in)
        {
            (assessment.rating, assessment.stated_rating) = (None, None);
            assessment.warnings.push(Warning::Unrated(rating));
        }
        ScreenedPlayer { adjusted_z: assessment.z.map(|z| sidak_z(z, field)), assessment }
    }
}

impl Screening {
    pub(super) fn of(mut assessments: Vec<Assessment>, judge: &Judge) -> Screening {
        let key = |assessment: &Assessment| assessment.z.unwrap_or(f64::NEG_INFINITY);
        assessments.sort_by(|a, b| key(b).total_cmp(&key(a)).then_with(|| a.player.cmp(&b.player)));
        let scores: Vec<f64> = assessments.iter().filter_map(|assessment| assessment.z).collect();
        let field = scores.len();
        Screening {
            events: Vec::new(),
            field,
            threshold: NOTABLE_Z,
            flags: scores.iter().filter(|&&z| z > NOTABLE_Z).count(),
            flags_by_chance: field as f64 * Normal::standard().sf(NOTABLE_Z),
            chance_of_a_flag: chance_of_any(NOTABLE_Z, field),
            far_below: assessments
                .iter()
                .flat_map(|assessment| &assessment.warnings)
                .filter(|warning| matches!(warning, Warning::FarBelow(_)))
                .count(),
            offset: None,
            offset_se: None,
            calibrated_on_field: false,
            judge: judge.clone(),
            warnings: Vec::new(),
            players: assessments
                .into_iter()
                .map(|assessment| ScreenedPlayer::in_field(assessment, field))
                .collect(),
            follow_up: None,
        }
    }
}
