//! A second search of a position, with the colours exchanged.
//!
//! It is the same choice for the player, and the engine values both colours alike. But it generates the moves in
//! another order, so its search prunes other lines, and much of its error is independent of the first search's.

use serde::Serialize;

use super::{EngineError, Plan, Question, Values, pass::Pass, query::Query, uci::Uci};

/// Asks for all of a plan's searches on the mirrored board.
#[derive(Serialize)]
pub(crate) struct Mirrored {
    mirrored: Plan,
}

impl Plan {
    /// The search of the mirrored board, if the plan has one.
    pub(crate) fn mirrored(&self) -> Option<Mirrored> {
        self.twice.then(|| Mirrored { mirrored: self.single() })
    }
}

impl Question for Mirrored {
    type Answer = Values;

    fn ask(&self, uci: &mut Uci, query: &Query) -> Result<Values, EngineError> {
        let query = query
            .mirrored()
            .ok_or_else(|| EngineError::Answer("the position cannot be mirrored".to_owned()))?;
        let values = self.mirrored.ask(uci, &query)?;
        let long = self.mirrored.owes(&values).map(|long| long.ask(uci, &query)).transpose()?;
        let [deep, long] = [values.deep, long].map(|pass| pass.as_ref().map(Pass::mirrored));
        Ok(Values { wide: values.wide.mirrored(), deep, long, ..Values::default() })
    }
}
