//! Fetching from the web, as Lichess asks of its clients.

pub(crate) mod address;
mod client;
pub(crate) mod environment;
mod error;
mod host;
pub(crate) mod lichess;
pub(crate) mod relayed;
mod token;

pub(crate) use client::{Client, News};
pub(crate) use error::WebError;
pub(crate) use token::Token;
