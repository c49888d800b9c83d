//! No failure ends following, and the bar tells of each.

use serde_json::json;

use super::{await_bar, await_check, await_games, follow, hurried};
use crate::browser::Browser;
use crate::lichess::{Fault, Lichess, Replay};
use crate::support::{Desk, assert_has, dated_sample, wait_until};

const LOGIN: &str = "\n<!DOCTYPE html>\n<title>Hotel Wi-Fi</title>\n\n<form>Room number</form>\n\n";

fn live_game() -> (Lichess, Replay) {
    let (lichess, game) = (Lichess::start(), Replay::all(&dated_sample()).remove(0));
    lichess.relay(0, 0, &game.after(2));
    (lichess, game)
}

/// Fails the paths that have `text` in every way in turn, while the game goes on.
fn outlasts_every_failure(address: impl Fn(&Lichess) -> String, text: &'static str) {
    let (desk, (lichess, game)) = (hurried().with("TOUCHSTONE_TIMEOUT", "0.5"), live_game());
    let app = desk.serve(&[]);
    let event = follow(&app, &address(&lichess));
    await_bar(&app, &event, "Up to date");
    let ok = |kind, body| Fault::Answer("200 OK".to_owned(), kind, body);
    let failures = [
        (Fault::status("404 Not Found"), "nothing at that address (404)"),
        (Fault::status("403 Forbidden"), "refuses access (403)"),
        (ok("text/html", LOGIN), "log in to the Wi-Fi"),
        (Fault::status("503 Unavailable"), "busy or failing (503)"),
        (ok("text/plain", LOGIN), "log in to the Wi-Fi"),
        (ok("text/plain", "Your session has ended.\n"), "the answer "),
        (Fault::HangUp, "the connection failed"),
        (Fault::Stall, "has stalled"),
        (Fault::Trickle, "has stalled"),
    ];
    for ((fault, cause), plies) in failures.into_iter().zip(3..) {
        lichess.fail(text, fault);
        let bar = await_bar(&app, &event, cause);
        assert!(!bar.contains("Up to date") && !bar.contains("as they arrive"), "{bar}");
        assert_has(&bar, "Games last arrived");
        assert_eq!(app.json(&format!("{event}/status"))["plies"], plies - 1);

        lichess.relay(0, 0, &game.after(plies));
        lichess.state().fault = None;
        await_games(&app, &event, &json!(plies));
        assert!(!await_bar(&app, &event, "Up to date").contains(cause));
    }
}

#[test]
fn a_file_is_followed_through_every_failure() {
    outlasts_every_failure(|lichess| format!("{}/files/games.pgn", lichess.origin), "");
}

#[test]
fn a_broadcast_is_followed_through_every_failure() {
    outlasts_every_failure(|lichess| lichess.page(None), "");
}

#[test]
fn a_broadcast_is_followed_through_every_failure_of_its_games_alone() {
    outlasts_every_failure(|lichess| lichess.page(None), ".pgn");
}

#[test]
fn an_address_that_fails_from_the_start_is_still_followed_after_a_restart() {
    let (desk, (lichess, _)) = (hurried(), live_game());
    lichess.fail("", Fault::status("404 Not Found"));
    let app = desk.serve(&[]);
    let event = follow(&app, &lichess.page(Some(0)));
    assert_has(&await_bar(&app, &event, "(404)"), "No games have arrived");
    drop(app);
    lichess.state().fault = None;
    await_games(&desk.serve(&[]), &event, &json!(2));
}

#[test]
fn a_stalled_download_holds_up_no_other_from_its_host() {
    for fault in [Fault::Stall, Fault::Trickle] {
        let (desk, (lichess, _)) = (Desk::fake_with_fits().with("TOUCHSTONE_TIMEOUT", "12"), live_game());
        lichess.fail("stuck", fault);
        let app = desk.serve(&[]);
        let add = |path: &str| app.post("sources", &[("address", &format!("{}/{path}", lichess.origin))]);
        add("stuck.pgn");
        wait_until("it is stuck", || lichess.state().asked("stuck") == 1);
        add("files/games.pgn");
        wait_until("the other is asked for", || lichess.state().asked("games.pgn") == 1);
        assert_eq!(lichess.state().dawdling, 1, "the first has not timed out yet");
    }
}

#[test]
fn a_feed_that_hangs_or_is_told_to_pause_is_not_up_to_date() {
    let pause = Fault::status("429 Too Many Requests");
    for (fault, said) in [(Fault::Stall, "is overdue"), (pause, "asks for a pause")] {
        let (desk, (lichess, _)) = (hurried().with("TOUCHSTONE_TIMEOUT", "3600"), live_game());
        let app = desk.serve(&[]);
        let event = follow(&app, &format!("{}/files/games.pgn", lichess.origin));
        await_bar(&app, &event, "Up to date");
        lichess.fail("", fault);
        assert!(!await_bar(&app, &event, said).contains("Up to date"));
    }
}

#[test]
fn the_command_line_gives_up_on_a_stalled_download() {
    let (desk, (lichess, _)) = (Desk::fake_with_fits().with("TOUCHSTONE_TIMEOUT", "0.3"), live_game());
    lichess.fail("", Fault::Stall);
    assert_has(&desk.stderr(&["games", &lichess.page(None)], 1), "the download has stalled");
    let desk = desk.with("TOUCHSTONE_TIMEOUT", "soon");
    assert_has(&desk.stderr(&["games", &lichess.page(None)], 1), "TOUCHSTONE_TIMEOUT cannot be used");
}

#[test]
fn a_broadcast_whose_stream_is_refused_or_dead_is_polled() {
    for fault in [Fault::status("429 Too Many Requests"), Fault::status("401 Unauthorized"), Fault::Stall] {
        let (desk, (lichess, game)) = (hurried(), live_game());
        lichess.fail("/stream/", fault);
        let app = desk.serve(&[]);
        let event = follow(&app, &lichess.page(None));
        wait_until("a stream is asked for", || lichess.state().asked("/stream/") > 0);
        lichess.relay(0, 0, &game.after(5));
        await_games(&app, &event, &json!(5));
        await_bar(&app, &event, "Up to date");
        assert_eq!(lichess.state().asked("/broadcast/ToUr0001.pgn"), 1, "only the round in play is polled");

        lichess.state().fault = None;
        wait_until("it has a stream", || !lichess.state().streams.is_empty());
        await_check(&app, &event, "followed live");
    }
}

#[test]
#[ignore = "needs Chromium"]
fn with_chromium_the_bar_tells_of_a_login_page_and_when_games_last_arrived() {
    let (desk, browser, (lichess, game)) = (Desk::fake_with_fits(), Browser::start(), live_game());
    let app = desk.serve(&[]);
    let event = follow(&app, &lichess.page(None));
    browser.open(&format!("{}{event}/field", app.url));
    browser.sees("Up to date");
    browser.sees("Games last arrived");

    lichess.fail("", Fault::Answer("200 OK".to_owned(), "text/html", LOGIN));
    browser.sees("log in to the Wi-Fi");
    browser.until("!document.body.innerText.includes('Up to date')");
    browser.sees("Games last arrived");
    browser.audit();

    lichess.relay(0, 0, &game.after(5));
    lichess.state().fault = None;
    browser.sees("Up to date");
    await_games(&app, &event, &json!(5));

    // The button starts the feed afresh, which the stalled answer leaves time to see.
    lichess.fail("", Fault::status("404 Not Found"));
    browser.sees("nothing at that address");
    lichess.fail("", Fault::Stall);
    browser.click("//button[text()='Try now']");
    browser.sees("Fetching the games");
}
