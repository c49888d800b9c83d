//! Fetching from the web, as Lichess and chess.com ask of their clients.

pub(crate) mod address;
pub(crate) mod chess_com;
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
