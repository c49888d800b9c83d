//! Moments, as seconds since 1970.

use std::time::{Duration, SystemTime, UNIX_EPOCH};

/// The last second of the year 9999.
const LATEST: u64 = 253_402_300_799;

pub(crate) fn now() -> u64 {
    SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_secs()
}

/// As in `2025-04-27 14:05 UTC`.
pub(crate) fn written(moment: u64) -> String {
    let text = humantime::format_rfc3339(UNIX_EPOCH + Duration::from_secs(moment.min(LATEST))).to_string();
    format!("{} {} UTC", &text[..10], &text[11..16])
}

#[cfg(test)]
mod tests {
    #[test]
    fn any_moment_is_written_to_the_minute() {
        assert_eq!(
            [1_745_762_759, u64::MAX].map(super::written),
            ["2025-04-27 14:05 UTC", "9999-12-31 23:59 UTC"]
        );
    }
}
