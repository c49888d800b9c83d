//! Intrinsic ratings: how strong play was, from the moves alone. See `docs/ratings.md`.
//!
//! [`workflow::Rate`](crate::workflow::Rate) makes them.

mod division;
mod estimates;
mod facet;
mod filter;
mod group;
mod play;
mod table;

pub use facet::Facet;
pub use filter::Filter;
pub use group::{RatedGroup, ReganRating};
pub use table::{Difference, Ratings};
