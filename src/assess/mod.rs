//! Assessing one player, or a whole field, against a fit. See `docs/method.md`.

mod assessment;
mod assumptions;
pub(crate) mod attention;
mod check;
pub(crate) mod context;
mod earlier;
mod evidence;
mod field;
mod field_effects;
mod field_fits;
pub(crate) mod figures;
mod follow_up;
mod player;
mod rating_sources;
mod results;
pub(crate) mod review;
mod screening;
mod second_engines;
mod sections;
pub(crate) mod sensitivity;
mod split_event;
pub(crate) mod surprises;
mod timeline;
pub(crate) mod vetting;

pub use assessment::Assessment;
pub(crate) use assumptions::{AssumedRating, Assumptions};
pub(crate) use check::check;
pub use check::{EventSummary, Unscorable};
pub use context::GivenResults;
pub(crate) use earlier::Earlier;
pub(crate) use evidence::Basis;
pub use field::Offset;
pub(crate) use field::{Field, OwnFits, by_player};
pub(crate) use field_effects::Scoring;
pub use figures::{Figure, Figures};
pub(crate) use player::assess;
#[cfg(any(test, feature = "fuzzing"))]
pub(crate) use player::assess_under;
pub use rating_sources::UsedRating;
pub use results::{Checked, FieldEffect, GameResult, TestResult, Tests, TimeUse};
pub(crate) use screening::Peers;
pub use screening::{FollowUp, ScreenedPlayer, Screening, Section};
pub use second_engines::{Lead, Resemblance, SecondEngineResult};
pub use sensitivity::{Complaint, OtherEngine, Sensitivity};
pub(crate) use timeline::{Played, Timeline};
pub use timeline::{RoundResult, Stretch, UnusualStretch};

pub use crate::fit::rating_map::Conversion;
pub use crate::rating::RatingEstimate;

#[cfg(test)]
mod tests;
