//! The arguments that add to what one player's dossier tests.

use std::path::PathBuf;

use crate::games::Rounds;

#[derive(clap::Args)]
pub(super) struct DossierArgs {
    /// The rounds that were complained of, such as 3 or 3,7; the player's other games are then tested apart
    #[arg(long, value_name = "ROUNDS")]
    pub complained: Option<Rounds>,
    /// Another engine's analysis or export of the same games, whose z is then given too
    #[arg(long, value_name = "FILE")]
    pub other_values: Option<PathBuf>,
}
