//! How an engine was compiled, which decides its speed and not its values.

use serde::{Deserialize, Serialize};

use super::{Engine, EngineError, Identity, uci::Uci};

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Build {
    pub identity: Identity,
    /// The sets of instructions that it uses, if it says. Of two builds, the one with more is the faster.
    pub instructions: Vec<String>,
}

pub(super) fn has_avx2() -> bool {
    #[cfg(target_arch = "x86_64")]
    return is_x86_feature_detected!("avx2");
    #[cfg(not(target_arch = "x86_64"))]
    false
}

impl Build {
    pub fn of(engine: &Engine) -> Result<Build, EngineError> {
        let mut uci = Uci::start(engine)?;
        Ok(Build { instructions: uci.instructions()?, identity: Identity::of(&mut uci)? })
    }

    /// Whether it leaves this processor's AVX2 unused, and so takes about twice the time that it could.
    pub fn is_slow(&self) -> bool {
        has_avx2() && !self.instructions.is_empty() && !self.instructions.iter().any(|set| set == "AVX2")
    }
}
