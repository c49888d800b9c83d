//! Ratings that are not settled.

use super::faulty::{check, each, fault};
use crate::support::assert_has;

#[test]
fn games_lists_an_unsure_rating_with_its_cause() {
    let unsure = |name| {
        let mut warnings = check(&fault(name), &[])["warnings"].take();
        warnings.as_array_mut().unwrap().retain(|warning| warning["code"] == "unsure-rating");
        each(&warnings, "message").to_string()
    };
    assert_has(&unsure("provisional"), "The rating 1500 of marshwren is unsure: it is the number with which");
    assert_has(&unsure("new-account"), "The rating 1500 of marshwren is unsure: it is the number with which");
    assert_has(
        &unsure("estimated-rating"),
        "The rating 1299 of Ashgrove, Nina is unsure: it is below FIDE's lowest rating",
    );
    assert_eq!(unsure("control-board"), "[]");
}
