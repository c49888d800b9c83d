//! Whole jobs: a request goes in, and a result comes out. The command line is one front on these,
//! so a program that uses them gets the same numbers and the same warnings.
//!
//! | request | result | command |
//! | --- | --- | --- |
//! | [`Check`] | [`CheckedGames`] | `games` |
//! | [`Analyse`] | [`Analysis`] | `analyze` |
//! | [`Assess`] | [`Assessed`] | `assess` |
//! | [`Screen`] | [`Screening`](crate::assess::Screening) | `screen` |
//! | [`Season`] | [`Register`](crate::season::Register) | `season` |
//! | [`Rate`] | [`Ratings`](crate::rate::Ratings) | `rate` |
//! | [`EstimateSkill`] | [`Estimated`] | `fit` |
//! | [`Predict`] | [`Prediction`] | `predict` |
//! | [`Export`] | [`Exported`] | `export` |
//! | [`Calibrate`] | [`Calibrated`] | `calibrate` |
//! | [`Validate`] | [`Validation`](crate::validate::Validation) | `validate` |
//!
//! Make a request with `new`, change its fields, and call `run`. That blocks until the job ends, and
//! meanwhile hands each [`Event`] to a listener on the calling thread. No job prints anything, or
//! leaves any file behind but the engine's cache.
//!
//! ```
//! use touchstone::workflow::{Cancel, Event, Games, Screen};
//!
//! let request = Screen::new(Games::new(["games/sample.jsonl.zst"]));
//! let outcome = request.run(&Cancel::default(), |event| match event {
//!     Event::Progress { stage, done, total } => eprintln!("{stage}: {done}/{total}"),
//!     Event::Warning(warning) => eprintln!("warning: {warning}"),
//!     _ => {}
//! })?;
//! assert_eq!(outcome.result.players[0].assessment.player, "Assisted 2000");
//! # Ok::<(), touchstone::workflow::Error>(())
//! ```
//!
//! # Cancelling
//!
//! Call [`Cancel::cancel`] from the listener or from any thread, and `run` returns within a second,
//! with [`ErrorKind::Cancelled`]. The engines are stopped, and the positions that they finished stay
//! in the cache. A step that cannot be interrupted, such as one call of an optimiser, ends on the
//! job's own thread afterwards.
//!
//! ```
//! use touchstone::workflow::{Cancel, ErrorKind, Games, Screen};
//!
//! let cancel = Cancel::default();
//! let outcome = Screen::new(Games::new(["games/sample.jsonl.zst"])).run(&cancel, |_| cancel.cancel());
//! assert!(outcome.is_err_and(|error| error.kind() == ErrorKind::Cancelled));
//! ```
//!
//! # Another round
//!
//! Add the round's file to the request, or let the event's file grow, and run the same request again.
//! The engine searches only the new positions, since the cache has the others. Reading and scoring
//! are repeated, because each z pools all the rounds; they take seconds.
//!
//! ```
//! use touchstone::workflow::{Analyse, Cancel, Games};
//!
//! let cache = tempfile::tempdir()?;
//! let mut request = Analyse::new(Games::new(["games/sample.pgn"]));
//! request.engine.cache = Some(cache.path().to_owned());
//! request.games.selection.player = Some("Simulated 2200".to_owned());
//! request.games.selection.rounds = Some("2".parse()?);
//! let first = request.run(&Cancel::default(), |_| {})?.result.work;
//!
//! request.games.selection.rounds = Some("2-3".parse()?);
//! let second = request.run(&Cancel::default(), |_| {})?.result.work;
//! assert!(second.cached == first.searched && second.searched > 0);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod analyse;
mod assess;
mod calibrate;
mod check;
mod details;
mod engine;
mod engine_choice;
mod error;
mod estimate;
mod event;
pub(crate) mod expectation;
pub(crate) mod export;
mod games;
mod inputs;
mod job;
pub(crate) mod model;
mod move_lists;
mod outside;
mod peers;
mod predict;
mod rate;
mod real_engines;
mod rules;
mod screen;
pub(crate) mod season;
mod second_engine;
pub(crate) mod settings;
mod small_file;
#[cfg(feature = "cli")]
pub(crate) mod tools;
mod validate;

pub use crate::analysis::sample::Sample;
pub use analyse::{Analyse, Analysis};
pub use assess::{Assess, FromField};
pub use calibrate::{Calibrate, Calibrated};
pub use check::{Check, CheckedGames, PlayerSummary};
pub use details::Assessed;
pub(crate) use details::{Complaints, Details};
pub use engine::EngineSettings;
pub(crate) use error::problem_of;
pub use error::{Error, ErrorKind};
pub use estimate::{EstimateSkill, Estimated, GroupSkill};
pub use event::{Event, Stage};
pub use expectation::{Expectation, load_fit};
pub use export::{Export, Exported, Rows};
pub use games::Games;
#[cfg(feature = "cli")]
pub(crate) use games::encoding;
pub(crate) use job::{Job, Papers, run};
pub use job::{Outcome, Sources};
pub use model::NamedModel;
pub use predict::{Predict, PredictedMove, Prediction};
pub use rate::Rate;
pub use rules::RuleChanges;
pub use screen::Screen;
pub(crate) use screen::Standings;
#[cfg(feature = "serve")]
pub(crate) use screen::monitor;
pub use season::Season;
pub use second_engine::SecondEngine;
pub use validate::Validate;

pub use crate::cancel::Cancel;
pub use crate::games::source::Digest;
