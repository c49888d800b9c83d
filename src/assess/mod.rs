//! Assessing one player, or a whole field, against a fit. See `docs/method.md`.
//!
//! ```
//! use touchstone::analysis::Corpus;
//! use touchstone::assess::Assessment;
//! use touchstone::fit::Fit;
//! use touchstone::games::Selection;
//!
//! let mut corpus = Corpus::read(&["games/sample.jsonl.zst"])?;
//! let mut selection = Selection::default();
//! selection.player = Some("Simulated 2200".to_owned());
//! corpus.select(&selection)?;
//! let judge = corpus.judge()?.expect("the sample is analysed");
//! let fit = Fit::shipped_for(judge).expect("a fit is shipped for the sample's engine");
//! let assessment = Assessment::new(&corpus.sides(fit.rules()), judge, &fit, None);
//! assert!(assessment.z.is_some_and(|z| z.abs() < 3.0));
//!
//! let everyone = Corpus::read(&["games/sample.jsonl.zst"])?;
//! assert_eq!(Assessment::new(&everyone.sides(fit.rules()), judge, &fit, None).z, None);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod assessment;
mod assumptions;
pub(crate) mod attention;
mod check;
pub(crate) mod context;
mod earlier;
mod field;
mod field_fits;
pub(crate) mod figures;
mod follow_up;
mod player;
mod rating_sources;
mod results;
pub(crate) mod review;
mod screening;
mod sections;
pub(crate) mod sensitivity;
mod split_event;
mod timeline;
pub(crate) mod vetting;

pub use assessment::Assessment;
pub(crate) use assumptions::{AssumedRating, Assumptions};
pub(crate) use check::check;
pub use check::{EventSummary, Unscorable};
pub use context::GivenResults;
pub(crate) use earlier::Earlier;
pub use field::Offset;
pub(crate) use field::{Field, OwnFits, by_player};
pub use figures::{Figure, Figures};
pub(crate) use player::{Basis, assess};
pub use rating_sources::UsedRating;
pub use results::{Checked, GameResult, SecondEngineResult, TestResult, Tests, TimeUse};
#[cfg(feature = "cli")]
pub(crate) use screening::Peers;
pub use screening::{FollowUp, ScreenedPlayer, Screening, Section};
pub use sensitivity::Sensitivity;
pub(crate) use timeline::Timeline;
pub use timeline::{RoundResult, Stretch, UnusualStretch};

pub use crate::fit::rating_map::Conversion;
pub use crate::rating::RatingEstimate;

#[cfg(test)]
mod tests;
