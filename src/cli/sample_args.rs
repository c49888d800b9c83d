//! The arguments that draw a random sample of players.

use clap::ValueEnum;

use crate::fit::Fit;
use crate::games::{RatingPool, Speed};
use crate::workflow::{Error, Sample, load_fit};

#[derive(clap::Args)]
#[command(next_help_heading = "Sample")]
pub(super) struct SampleArgs {
    /// Take only N players, drawn at random and evenly from the rating bands
    #[arg(long, value_name = "N", conflicts_with = "player")]
    sample: Option<usize>,
    /// Leave out the first N of them, who make up the sample of that size
    #[arg(long, value_name = "N", default_value_t = 0, requires = "sample")]
    sample_skip: usize,
    /// Draw from events of this kind, FIDE id or not. The default is classical events, and players with an id
    #[arg(long, value_name = "KIND", requires = "sample")]
    sample_of: Option<KindArg>,
    /// Draw only players with at least this rating
    #[arg(long, value_name = "ELO", default_value_t = 0, hide_default_value = true, requires = "sample")]
    sample_from: u16,
    /// Take whole events of each sampled player until they have at least N games
    #[arg(long, value_name = "N", default_value_t = 1, requires = "sample")]
    sample_games: usize,
    /// Of a longer event, take only a run of N consecutive games
    #[arg(long, value_name = "N", requires = "sample", value_parser = clap::value_parser!(u16).range(1..))]
    sample_run: Option<u16>,
    /// Pass over players, events and games that this fit has seen; may be repeated
    #[arg(long, value_name = "NAME|FILE", requires = "sample")]
    unseen_by: Vec<String>,
    /// Pass over players who would bring a game that the shipped board network has learnt from
    #[arg(long, requires = "sample")]
    unseen_by_board: bool,
    /// The seed of the sample
    #[arg(long, default_value_t = 1, requires = "sample")]
    seed: u64,
}

#[derive(Clone, Copy, ValueEnum)]
enum KindArg {
    Classical,
    Rapid,
    Blitz,
    LichessClassical,
    LichessRapid,
    LichessBlitz,
}

impl SampleArgs {
    pub fn unseen_by(&self) -> Result<Vec<Fit>, Error> {
        self.unseen_by.iter().map(|name| load_fit(name)).collect()
    }

    pub fn sample(&self) -> Option<Sample> {
        let kind = |kind| match kind {
            KindArg::Classical => (Speed::Classical, RatingPool::Fide),
            KindArg::Rapid => (Speed::Rapid, RatingPool::Fide),
            KindArg::Blitz => (Speed::Blitz, RatingPool::Fide),
            KindArg::LichessClassical => (Speed::Classical, RatingPool::Lichess),
            KindArg::LichessRapid => (Speed::Rapid, RatingPool::Lichess),
            KindArg::LichessBlitz => (Speed::Blitz, RatingPool::Lichess),
        };
        self.sample.map(|players| Sample {
            players,
            skipped: self.sample_skip,
            least_games: self.sample_games,
            most_games: self.sample_run.map(usize::from),
            least_rating: self.sample_from,
            kind: self.sample_of.map(kind),
            is_new_to_board: self.unseen_by_board,
            seed: self.seed,
        })
    }
}
