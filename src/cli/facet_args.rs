//! The arguments that keep some values of a facet, or leave out kinds of game.

use clap::ValueEnum;

use crate::games::GameKind;
use crate::rate::{Facet, Filter};

#[derive(clap::Args)]
#[command(next_help_heading = "Selection")]
pub(super) struct FacetArgs {
    /// Keep only this value of a facet, as in phase=endgame or player=NAME; several values of one facet are alternatives
    #[arg(long, value_name = "FACET=VALUE", value_parser = condition)]
    only: Vec<(Facet, String)>,
    /// Leave out these kinds of game
    #[arg(long, value_name = "KIND,…", value_delimiter = ',', ignore_case = true)]
    without: Vec<KindArg>,
}

#[derive(Clone, Copy, ValueEnum)]
enum KindArg {
    /// One side starts with less material, or the event says so
    Odds,
    /// Simultaneous, blindfold, consultation and casual games
    #[value(alias = "exhibitions")]
    Exhibition,
    /// Tiebreaks and playoffs, and four or more games in a day
    #[value(alias = "tiebreaks")]
    Tiebreak,
    /// Draws in 30 moves or fewer
    #[value(alias = "short-draws")]
    ShortDraw,
}

#[derive(Clone, Copy, ValueEnum)]
pub(super) enum FacetArg {
    Player,
    Event,
    Year,
    Decade,
    #[value(alias = "colour")]
    Color,
    /// opening, middlegame or endgame
    Phase,
    /// ahead, even or behind
    Standing,
    /// attack, defence or neither
    #[value(alias = "defence", alias = "defense")]
    Attack,
    /// classical, rapid, blitz, bullet or unclear
    #[value(alias = "pace", alias = "speed")]
    TimeControl,
    Game,
    /// the first move of each side, and the player's colour
    Opening,
    /// the time on the player's clock
    #[value(alias = "clock")]
    TimeLeft,
}

impl From<FacetArg> for Facet {
    fn from(facet: FacetArg) -> Facet {
        match facet {
            FacetArg::Player => Facet::Player,
            FacetArg::Event => Facet::Event,
            FacetArg::Year => Facet::Year,
            FacetArg::Decade => Facet::Decade,
            FacetArg::Color => Facet::Color,
            FacetArg::Phase => Facet::Phase,
            FacetArg::Standing => Facet::Standing,
            FacetArg::Attack => Facet::Attack,
            FacetArg::TimeControl => Facet::TimeControl,
            FacetArg::Game => Facet::Game,
            FacetArg::Opening => Facet::Opening,
            FacetArg::TimeLeft => Facet::TimeLeft,
        }
    }
}

fn condition(text: &str) -> Result<(Facet, String), String> {
    let facets: Vec<String> =
        FacetArg::value_variants().iter().map(|&facet| Facet::from(facet).to_string()).collect();
    let wrong = || format!("write FACET=VALUE, where the facets are {}", facets.join(", "));
    let (facet, value) = text.split_once('=').ok_or_else(wrong)?;
    let facet = Facet::from(FacetArg::from_str(facet.trim(), true).map_err(|_| wrong())?);
    Ok((facet, facet.checked(value)?))
}

impl FacetArgs {
    pub fn filter(self) -> Filter {
        let kind = |kind| match kind {
            KindArg::Odds => GameKind::Odds,
            KindArg::Exhibition => GameKind::Exhibition,
            KindArg::Tiebreak => GameKind::Tiebreak,
            KindArg::ShortDraw => GameKind::ShortDraw,
        };
        Filter { only: self.only, without: self.without.into_iter().map(kind).collect() }
    }
}
