use std::collections::BTreeSet;

use super::{Crowd, defence};
use crate::report::html::{self, Origin};
use crate::workflow::{Assess, Assessed, Cancel, Games, Papers};

/// What a page says only if the leading score is above 2.5.
const OF_HIGH: [&str; 7] = [
    "The score is high",
    "The score is very high",
    "deserves a closer look",
    "more rating points to bring",
    "and stays above 2.5",
    "which bears out",
    "Send the dossier",
];
/// What it says only if that is not.
const OF_LOW: [&str; 5] = [
    "The score is not high",
    "Nothing in these moves calls",
    "within what ordinary players do",
    "does not bear out",
    "Nothing, on the strength",
];
const EXCLUSIVE: [[&str; 2]; 4] = [
    ["It could. ", "which no person has"],
    ["No whole field is known", "scores in the field"],
    ["chance gives such scores too", "Send the dossier"],
    ["The deeper check gives", "Run the deeper check"],
];

/// One of the example's players, at this rating.
fn at(player: &str, rating: u16) -> Assessed {
    let games = Games::new([concat!(env!("CARGO_MANIFEST_DIR"), "/games/example.jsonl.zst")]);
    let request = Assess { rating: Some([rating; 2]), sensitivity: true, ..Assess::new(games, player) };
    request.run(&Cancel::default(), drop).unwrap().result
}

/// The example's assisted player and an ordinary one, at ratings from far too low to far too high.
fn results() -> Vec<Assessed> {
    let ratings = [1500, 1900, 2150, 2280, 2400, 2700];
    ["Assisted 2150", "Simulated 2410"]
        .into_iter()
        .flat_map(|player| ratings.map(|rating| at(player, rating)))
        .collect()
}

#[test]
fn no_two_sentences_of_a_page_contradict_each_other() {
    let (origin, mut seen) = (Origin::new(String::new(), Vec::new(), &Papers::default()), BTreeSet::new());
    for mut found in results() {
        found.details.reviews.clear();
        found.sensitivity.iter_mut().for_each(|own| own.surprises.clear());
        let (z, tests) = (
            found.assessment.z.unwrap(),
            Vec::from_iter(found.assessment.tests.all().filter_map(|(_, own)| own.z)),
        );
        let are_close = tests.iter().all(|a| tests.iter().all(|b| a - b < 1.0));
        for (first, others) in [None, Some(0.4), Some(2.3), Some(2.7), Some(4.6)]
            .into_iter()
            .flat_map(|z| [0, 9, 400].map(|others| (z, others)))
        {
            found.details.first = first.map(|z| {
                let mut first = found.assessment.clone();
                (first.z, first.by_round) = (Some(z), Vec::new());
                first.into()
            });
            let crowd = Crowd { others: vec![0.0; others], is_register: false };
            let steps = html::player::view(&found, &crowd).unwrap().get_attr("next_steps").unwrap();
            let page = format!("{} {steps}", html::dossier(&found, &crowd, None, &origin).unwrap());
            let case = format!("z = {z:.2} after {first:?} among {others} others");
            for (claim, holds) in
                OF_HIGH.map(|own| (own, z > 2.5)).into_iter().chain(OF_LOW.map(|own| (own, z <= 2.5)))
            {
                assert!(holds || !page.contains(claim), "{case}: {claim}");
                seen.extend(page.contains(claim).then_some(claim));
            }
            for claims in EXCLUSIVE {
                assert!(!claims.iter().all(|claim| page.contains(claim)), "{case}: {claims:?}");
            }
            assert_eq!(page.contains("The tests agree"), are_close, "{case}");
            assert_eq!(page.contains("The first analysis gave"), first.is_some(), "{case}");
        }
    }
    assert_eq!(
        seen,
        BTreeSet::from_iter(OF_HIGH.into_iter().chain(OF_LOW)),
        "the grid reaches every sentence"
    );
}

#[test]
fn strength_is_ruled_out_only_for_a_score_that_is_high() {
    let Assessed { assessment: mut found, sensitivity, .. } = at("Assisted 2150", 2280);
    let mut answer = |z, rating_free_z| {
        (found.z, found.rating_free_z) = (Some(z), Some(rating_free_z));
        defence::of_strength(&found, sensitivity.as_ref().unwrap()).unwrap()
    };
    assert!(answer(3.0, 2.6).starts_with("Not by strength"));
    assert!(answer(3.0, 1.0).starts_with("It could."));
    assert!(answer(1.5, 2.6).starts_with("The score is not above 2.5, but the rating-free z"));
    assert!(answer(1.5, 1.0).ends_with("nothing to explain."));
}
