//! Several broadcasts at once: the limit on streams, and the parts of a large open.

use serde_json::json;

use super::{await_bar, await_games, follow, hurried};
use crate::app::between;
use crate::browser::Browser;
use crate::lichess::{Lichess, Replay};
use crate::support::{Desk, HOSTILE, assert_has, dated_sample, wait_until};

const PARTS: [(&str, &str); 2] = [("PaRt0002", "Boards 101-200"), ("PaRt0003", HOSTILE)];

/// Three broadcasts of a group, each with a game after so many plies.
fn play(lichess: &Lichess, plies: usize) {
    let games = Replay::all(&dated_sample());
    lichess.relay(0, 0, &games[0].after(plies));
    for ((id, name), game) in PARTS.into_iter().zip(&games[1..]) {
        lichess.state().parts.insert(id, (name, game.after(plies)));
    }
}

fn addresses(lichess: &Lichess) -> [String; 3] {
    [lichess.page(None), lichess.part(PARTS[0].0), lichess.part(PARTS[1].0)]
}

#[test]
fn without_a_token_two_broadcasts_have_streams_and_a_third_is_polled() {
    let lichess = Lichess::start();
    play(&lichess, 4);
    let desk = Desk::fake_with_fits();
    let app = desk.serve(&[]);
    let said = ["followed live", "followed live", "fetched again every minute"];
    for (address, said) in addresses(&lichess).iter().zip(said) {
        super::await_check(&app, &follow(&app, address), said);
    }
    assert_eq!(lichess.state().asked("/stream/"), 2);
    drop(app);

    let desk = hurried();
    let app = desk.serve(&[]);
    let events = addresses(&lichess).map(|address| follow(&app, &address));
    for plies in [6, 8] {
        play(&lichess, plies);
        events.iter().for_each(|event| await_games(&app, event, &json!(plies)));
    }
    assert_eq!(lichess.state().most_streams, 2);
}

#[test]
fn with_a_token_every_broadcast_has_a_stream() {
    let lichess = Lichess::start();
    play(&lichess, 4);
    let desk = Desk::fake_with_fits().with("TOUCHSTONE_LICHESS", &lichess.origin);
    let desk = desk.with("TOUCHSTONE_LICHESS_TOKEN", "lip_1");
    let app = desk.serve(&[]);
    addresses(&lichess).iter().for_each(|address| drop(follow(&app, address)));
    wait_until("there are three streams", || lichess.state().streams.len() == 3);
}

#[test]
fn a_part_that_the_event_has_is_not_offered_whichever_address_it_was_added_by() {
    let (desk, lichess) = (Desk::fake_with_fits(), Lichess::start());
    play(&lichess, 4);
    let app = desk.serve(&[]);
    let event = follow(&app, &lichess.page(Some(0)));
    let offered = || {
        let page = app.page(&format!("{event}/check"));
        Vec::from_iter(between(&page, "/broadcast/-/", '"').into_iter().map(str::to_owned))
    };
    wait_until("both are offered", || offered() == ["PaRt0002", "PaRt0003"]);
    assert_has(&await_bar(&app, &event, "2 other parts"), "/check#parts");

    app.post("sources", &[("address", &lichess.part("PaRt0003")), ("event", &event["events/".len()..])]);
    await_games(&app, &event, &json!(8));
    assert_eq!(offered(), ["PaRt0002"]);
    app.post(&format!("{event}/sources/2/unfollow"), &[]);
    assert_eq!(offered(), ["PaRt0002"]);
}

#[test]
#[ignore = "needs Chromium"]
fn with_chromium_the_other_parts_of_an_open_are_added_with_a_click() {
    let (desk, browser, lichess) = (Desk::fake_with_fits(), Browser::start(), Lichess::start());
    play(&lichess, 4);
    let app = desk.serve(&[]);
    browser.open(&format!("{}{}/field", app.url, follow(&app, &lichess.page(None))));
    browser.click("//a[contains(., '2 other parts')]");
    browser.sees("separate sections");
    browser.sees(HOSTILE);
    browser.audit();
    browser.click("//li[contains(., 'Boards 101-200')]//button");
    browser.sees("2 games by");
    browser.sees("1 other part");
    browser.click("#parts button");
    browser.sees("3 games by");
    browser.until("!document.body.innerText.includes('other part')");
}
