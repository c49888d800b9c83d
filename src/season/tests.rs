use std::sync::{Arc, LazyLock};

use serde_json::{Value, json};

use super::*;
use crate::workflow::{Cancel, Games, Job, Screen};

const ASSISTED: &str = "Assisted 2150";

static EXAMPLE: LazyLock<Value> = LazyLock::new(|| {
    let games = Games::new([concat!(env!("CARGO_MANIFEST_DIR"), "/games/example.jsonl.zst")]);
    serde_json::to_value(Screen::new(games).standings(&Job::new(Cancel::default(), drop)).unwrap().scores())
        .unwrap()
});

/// The example as the event of this month, with other games than any other month's. `id` gives a FIDE id by the place.
fn event(month: u64, id: impl Fn(u64) -> Option<u64>) -> Enrolled {
    let (mut scores, name) = (EXAMPLE.clone(), format!("Open {month}"));
    for (entry, place) in scores["entries"].as_array_mut().unwrap().iter_mut().zip(0..) {
        (entry["event"], entry["player"]["fide_id"]) = (json!(name), json!(id(place)));
        for game in entry["games"].as_array_mut().unwrap() {
            (game["mark"], game["day"]) =
                (json!(game["mark"].as_u64().unwrap() ^ month), json!([2025, month, 1]));
            (game["field"], game["beginning"]) =
                (json!(name), json!(game["beginning"].as_u64().unwrap() ^ month));
        }
    }
    Enrolled { id: name, title: None, scores: Arc::new(serde_json::from_value(scores).unwrap()) }
}

fn listed(month: u64) -> Enrolled {
    event(month, |place| Some(100 + place))
}

fn register(events: &[Enrolled]) -> Register {
    Register::new(events, &Ties::default(), &Register::default())
}

fn z(register: &Register) -> f64 {
    register.find(ASSISTED).unwrap().season.z.unwrap()
}

#[test]
fn an_id_joins_a_players_events_and_a_name_does_not_until_the_user_says_so() {
    let (one, three) = (register(&[listed(1)]), register(&[1, 2, 3].map(listed)));
    assert!(three.size == 10 && three.namesakes().is_empty() && z(&three) > z(&one) + 0.5);
    let own = &three.find(ASSISTED).unwrap().season;
    assert!(own.high_events == 3 && own.chance_of_as_many.unwrap() < 0.01);
    assert!(own.by_event.iter().all(|event| (event.z.unwrap() - z(&one)).abs() < 1e-9));

    let unlisted = [1, 2, 3].map(|month| event(month, |_| None));
    let apart = register(&unlisted);
    assert!(apart.size == 30 && apart.namesakes().len() == 10 && apart.find(ASSISTED).is_err());
    let places = apart.matching(ASSISTED).into_iter().flat_map(|own| &own.season.places);
    let joined =
        Register::new(&unlisted, &Ties { joins: vec![Person::of(places)], watched: Vec::new() }, &apart);
    assert_eq!((joined.size, joined.rescanned, z(&joined)), (28, 1, z(&three)));
}

#[test]
fn namesakes_with_two_ids_are_two_people() {
    let found = register(&[listed(1), event(2, |place| Some(200 + place))]);
    assert!(found.size == 20 && found.namesakes().is_empty());
}

#[test]
fn an_event_that_is_stored_twice_counts_once_even_without_ids() {
    let once = [event(1, |_| None)];
    let twice = register(&[once[0].clone(), Enrolled { id: "copy".to_owned(), ..event(1, |_| None) }]);
    assert_eq!((twice.size, twice.repeaters, z(&twice)), (10, 0, z(&register(&once))));
}

#[test]
fn a_change_of_one_event_rescans_only_its_players_and_gives_what_a_fresh_register_does() {
    let mut events =
        vec![listed(1), event(2, |place| Some(200 + place)), event(3, |place| Some(300 + place))];
    let before = register(&events);
    events.push(event(4, |place| Some(105 + place)));
    let added = Register::new(&events, &Ties::default(), &before);
    assert_eq!((added.size, added.rescanned, json!(added)), (35, 10, json!(register(&events))));
    let deleted = Register::new(&events[..3], &Ties::default(), &added);
    assert_eq!((deleted.rescanned, json!(deleted)), (5, json!(before)));
}

#[test]
fn a_larger_register_makes_the_same_score_less_rare() {
    let adjusted = |events: u64| {
        let all = Vec::from_iter(
            (0..events).map(|number| event(1 + number, |place| Some(100 * number + place + 1))),
        );
        register(&all).players[0].adjusted_z.unwrap()
    };
    assert!(adjusted(1) == adjusted(20) && adjusted(60) < adjusted(20) - 0.1);
}

/// The event with each entry changed.
fn changed(event: &Enrolled, id: &str, change: impl Fn(&mut Value)) -> Enrolled {
    let mut scores = json!(&*event.scores);
    scores["entries"].as_array_mut().unwrap().iter_mut().for_each(change);
    Enrolled { id: id.to_owned(), title: None, scores: Arc::new(serde_json::from_value(scores).unwrap()) }
}

#[test]
fn a_join_reaches_neither_a_namesake_in_another_edition_nor_a_board_under_another_name() {
    let mut events = vec![event(1, |_| None), event(2, |_| None)];
    let apart = register(&events);
    let joins = vec![Person::of(apart.matching(ASSISTED).into_iter().flat_map(|own| &own.season.places))];
    events.push(changed(&event(3, |_| None), "next year", |entry| entry["event"] = json!("Open 1")));
    for game in 0..7 {
        events.push(changed(&events[0], "board", |entry| {
            (entry["player"], entry["games"]) = (json!({ "name": "Other" }), json!([entry["games"][game]]));
        }));
    }
    let joined = Register::new(&events, &Ties { joins, watched: Vec::new() }, &apart);
    let places = Vec::from_iter(joined.matching(ASSISTED).iter().map(|own| own.season.places.len()));
    assert_eq!(places, [2, 1]);
}
