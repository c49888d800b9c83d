//! Intrinsic ratings: how strong play was, from the moves alone. See `docs/ratings.md`.
//!
//! [`workflow::Rate`](crate::workflow::Rate) makes them.

mod career;
mod division;
mod estimates;
mod facet;
mod filter;
mod group;
mod head_to_head;
mod mistakes;
mod play;
mod portrait;
mod strength;
mod table;

pub use career::{Career, Moment, Peak, Stretch};
pub use facet::Facet;
pub(crate) use facet::NO_CLOCK;
pub use filter::Filter;
pub use group::{RatedGroup, ReganRating};
pub use head_to_head::{Match, MatchGame};
pub use mistakes::Mistake;
pub use portrait::{Part, Portrait};
pub use table::{Difference, Ratings};
pub(crate) use table::{Question, leading};

pub(crate) use division::groups;
