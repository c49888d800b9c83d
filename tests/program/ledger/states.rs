//! What the bar, the list of events and the papers say of an event.

use serde_json::Value;

use super::{PLIES, pgn, rounds, unzipped};
use crate::app::{App, between};
use crate::browser::{Browser, ENTER};
use crate::serving::{PATIENCE, started};
use crate::support::{Desk, assert_has, wait_until};

fn bar(status: &Value) -> &str {
    status["html"].as_str().unwrap()
}

#[test]
fn an_undo_brings_the_values_back_without_an_engine_even_after_an_export() {
    let (desk, other) = (Desk::fake_with_fits(), Desk::fake_with_fits());
    let (app, elsewhere) = (desk.serve(&[]), other.serve(&["--engine", "absent"]));
    let analysed = app.analysed(&pgn(&rounds()[..4]));
    let (found, event) = (app.settled(&analysed), elsewhere.import(&app.export(&analysed)));
    let player = elsewhere.player(&event, "Simulated 2200");
    let game = elsewhere.game_in(&event, &player, 2);
    for fields in [[("kind", "only-player"), ("player", &player)], [("kind", "leave-out"), ("game", &game)]] {
        let correction = elsewhere.correct(&event, &fields);
        assert_ne!(elsewhere.settled(&event), found);
        elsewhere.undo(&event, &correction);
        assert_eq!(elsewhere.settled(&event), found);
    }

    // New values are stored while a game is left out.
    let correction = app.correct(&analysed, &[("kind", "leave-out"), ("game", &game)]);
    app.upload(super::id(&analysed), "more.pgn", pgn(&rounds()[4..5]));
    app.settled(&analysed);
    let event = elsewhere.import(&app.export(&analysed));
    elsewhere.undo(&event, &correction);
    app.undo(&analysed, &correction);
    assert_eq!(elsewhere.settled(&event), app.settled(&analysed));

    // Those of a source that is removed go with it.
    app.post(&format!("{analysed}/sources/2/remove"), &[]);
    app.settled(&analysed);
    unzipped(&app.export(&analysed)).iter().for_each(|(name, content)| desk.write(name, content));
    assert_eq!(desk.json(&["games", "analysis.jsonl.zst"])["games"], 4);
}

#[test]
fn without_an_engine_nothing_is_said_to_be_analysed() {
    let desk = Desk::fake_with_fits();
    let app = desk.serve(&["--engine", "absent"]);
    app.await_phase(&started(&app), "no-engine");
    assert_has(&app.page(""), ">needs an engine<");
}

#[test]
fn after_cancel_no_game_is_said_to_be_analysed_as_it_arrives() {
    let desk = Desk::fake_with_fits();
    desk.write("boards/r1.pgn", pgn(&rounds()[..1]));
    let app = desk.serve(&[]);
    let event = app.watch(&desk);
    app.await_plies(&event, PLIES);
    app.post(&format!("{event}/start"), &[]);
    assert_has(bar(&app.await_phase(&event, "done")), "analysed as they arrive");
    app.post(&format!("{event}/cancel"), &[]);
    app.await_phase(&event, "cancelled");
    app.post(&format!("{event}/sources/1/follow"), &[]);
    let status = app.await_phase(&event, "done");
    assert!(bar(&status).contains("fetched, but not analysed") && !bar(&status).contains("as they arrive"));
    assert_has(bar(&status), "Analyse new games");
}

/// The correction is sent from another thread, so that the status is asked for while it is being worked on.
#[test]
fn up_to_date_is_never_said_over_the_results_from_before_a_join() {
    let desk = Desk::fake_with_fits();
    let app = desk.serve(&[]);
    let event = app.analysed(&pgn(&rounds()[..6]).replacen("Simulated 2600", "Stranger", 1));
    let [player, into] = ["Stranger", "Simulated 2600"].map(|name| app.player(&event, name));
    std::thread::scope(|scope| {
        scope.spawn(|| {
            app.post(
                &format!("{event}/corrections"),
                &[("kind", "join"), ("player", &player), ("into", &into)],
            )
        });
        wait_until("the join is stored", || {
            desk.read(&format!("data/{event}/corrections.json")).contains("Stranger")
        });
        wait_until("the field is up to date", || {
            let page = app.page(&format!("{event}/field"));
            assert!(!page.contains("Up to date") || !page.contains(&format!("id=\"to-{player}\"")));
            page.contains("Up to date")
        });
    });
}

#[test]
fn the_count_of_positions_never_goes_back_after_a_pause() {
    let desk = Desk::fake_with_fits().with("FAKE_DELAY_MS", "30");
    let app = desk.serve(&["--jobs", "1"]);
    let event = started(&app);
    let done = |status: &Value| {
        between(bar(status), "\"Analysis\" value=\"", '"').first().map(|done| done.parse::<usize>().unwrap())
    };
    let before = done(&app.await_status(&event, PATIENCE, |status| done(status) > Some(20)));
    app.post(&format!("{event}/pause"), &[]);
    wait_until("the engine has stopped", || !desk.has_engine());
    app.post(&format!("{event}/resume"), &[]);
    assert!(done(&app.await_phase(&event, "analysing")) >= before);
}

fn nameless() -> String {
    pgn(&rounds()[..3]).replace("Simulated games, seed 1", "?")
}

#[test]
fn papers_have_the_name_that_the_user_gives_and_are_provisional_in_mid_round() {
    let desk = Desk::fake_with_fits();
    let app = desk.serve(&[]);
    let event = app.analysed(&nameless());
    let papers =
        ["report.html".to_owned(), format!("players/{}/dossier.html", app.player(&event, "Simulated 1800"))];
    let papers = || papers.each_ref().map(|paper| app.page(&format!("{event}/{paper}")));
    assert_has(&app.page(&format!("{event}/check")), "What is this event called?");
    for name in ["Spring open", "Summer open"] {
        app.post(&format!("{event}/rename"), &[("name", name)]);
        assert!(papers().iter().all(|paper| paper.contains(name) && !paper.contains("Provisional")));
    }
    app.upload(super::id(&event), "live.pgn", rounds()[4].after(20).replace("Simulated games, seed 1", "?"));
    app.settled(&event);
    assert!(papers().iter().all(|paper| paper.contains("Provisional")));
}

#[test]
#[ignore = "needs Chromium"]
fn with_chromium_a_nameless_event_asks_for_its_name_and_its_import_is_listed_as_analysed() {
    let (desk, browser) = (Desk::fake_with_fits(), Browser::start());
    let app = desk.serve(&[]);
    let event = App::event_of(&app.upload("", "games.pgn", nameless()));
    browser.open(&format!("{}{event}", app.url));
    browser.sees("What is this event called?");
    browser.audit();
    browser.fill("#event-name", &format!("Spring open{ENTER}"));
    browser.until("document.querySelector('#tabs strong').textContent === 'Spring open' && !document.getElementById('event-name')");
    browser.click("#run");
    browser.sees("Up to date");
    app.import(&app.export(&event));
    browser.open(&app.url);
    browser.until("[...document.querySelectorAll('.cards .tag')].map((tag) => tag.textContent).join() === 'analysed,analysed'");
}
