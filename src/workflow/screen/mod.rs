//! Screening a field. There is one `Screener`: [`Screen::run`] runs it to its end, and the application's `Monitor`
//! keeps it running while games arrive and change. So both give the same figures.

#[cfg(feature = "serve")]
mod chosen;
#[cfg(feature = "serve")]
pub(crate) mod monitor;
mod request;
mod screener;
mod standings;
mod to_the_end;
mod valuation;

pub use request::Screen;
pub(crate) use standings::Standings;
