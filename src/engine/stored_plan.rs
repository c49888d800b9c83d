//! A plan as analysis files and fits of any version state it. Its searches say which plan it is, and its name does not.

use serde::{Deserialize, Deserializer, Serialize};

use super::{Plan, candidates::CandidateSearch, long::LongSearch};

/// The id of an old fit is a digest of its text, so this must write what it has read.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct StoredPlan {
    name: String,
    wide_depth: u8,
    deep_depth: u8,
    deep_lines: u8,
    skip_deep_above_cp: u16,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    ties_as_wide: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    long: Option<LongSearch>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    candidates: Option<CandidateSearch>,
    /// The former plan `double` also searched the mirrored board. No score depends on that.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    twice: bool,
}

impl From<StoredPlan> for Plan {
    fn from(stored: StoredPlan) -> Plan {
        let StoredPlan { wide_depth, deep_depth, deep_lines, skip_deep_above_cp, ties_as_wide, .. } = stored;
        let StoredPlan { long, candidates, .. } = stored;
        let named = |name| Plan {
            name,
            wide_depth,
            deep_depth,
            deep_lines,
            skip_deep_above_cp,
            ties_as_wide,
            long,
            candidates,
        };
        let former = || named(long.map_or(stored.name, |long| format!("full-{}", long.depth)));
        Plan::all().into_iter().find(|plan| *plan == named(plan.name.clone())).unwrap_or_else(former)
    }
}

impl<'de> Deserialize<'de> for Plan {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Plan, D::Error> {
        StoredPlan::deserialize(deserializer).map(Plan::from)
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_stored_plan_is_known_by_its_searches_whatever_it_was_called() {
        for plan in Plan::all() {
            let mut stored = json!(plan);
            stored["name"] = json!("any");
            assert_eq!(serde_json::from_value::<Plan>(stored).unwrap(), plan);
        }
        let mut stored = json!(Plan::full());
        stored["candidates"].take();
        let former: Plan = serde_json::from_value(stored).unwrap();
        assert_eq!(former.to_string(), "`full-14` (the former `full` or `double`)");
        assert!(former.is_former() && former.holds(&Plan::screen()) && !former.holds(&Plan::full()));
        assert!(Plan::full().holds(&former) && !former.holds(&Plan::fast()));
    }
}
