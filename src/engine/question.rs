//! What can be asked of an engine about one position.

use serde::{Serialize, de::DeserializeOwned};
use shakmaty::uci::UciMove;

use super::{EngineError, query::Query, uci::Uci};

/// A question whose answer depends on the engine and the position alone. The cache files answers
/// under the question as it is serialised.
pub(crate) trait Question: Serialize + Sync {
    type Answer: Serialize + DeserializeOwned + Send + Sync;

    fn ask(&self, uci: &mut Uci, query: &Query) -> Result<Self::Answer, EngineError>;
}

/// The move that the engine would play after a search to this depth.
#[derive(Clone, Copy, Serialize)]
pub(crate) struct BestMove {
    pub best_move_at_depth: u8,
}

impl Question for BestMove {
    type Answer = UciMove;

    fn ask(&self, uci: &mut Uci, query: &Query) -> Result<UciMove, EngineError> {
        uci.new_game(query)?;
        uci.best_move(query, self.best_move_at_depth)
    }
}
