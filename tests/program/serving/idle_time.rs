//! The deeper check that the highest scorers get unasked.

use std::time::Duration;

use serde_json::Value;

use crate::app::App;
use crate::support::{Desk, as_json_lines, assert_has, number, sample_lines, wait_until};

const PATIENCE: Duration = Duration::from_secs(120);
const ASSISTED: &str = "Assisted 2000";

/// Starts an event of the sample's analysis, in which one player scores high. The fake engine passes for its judge.
fn started(desk: &Desk, flags: &[&str]) -> (App, String) {
    let unsigned = |text: &str| text.replacen("\"fingerprint\"", "\"unused\"", 1);
    desk.write("fit.json", unsigned(include_str!("../../../fits/sf15.1-screen.json")));
    desk.write("deep.json", crate::support::fit_for_fake_deeper_check());
    let app = desk.serve(flags);
    let sample = unsigned(&as_json_lines(&sample_lines()));
    let event = App::event_of(&app.upload("", "sample.jsonl", sample));
    app.post(&format!("{event}/start"), &[]);
    (app, event)
}

fn desk() -> Desk {
    Desk::fake().with("FAKE_NAME", "Stockfish 15.1")
}

fn at_rest(app: &App, event: &str) -> Value {
    app.await_status(event, PATIENCE, |status| {
        status["is_settled"] == true && status["idle_searches_left"] == 0
    });
    app.settled(event)
}

fn deep_searches(desk: &Desk) -> usize {
    desk.read("commands").matches("go depth 14").count()
}

const FITS: [&str; 4] = ["--fit", "fit.json", "--follow-up-fit", "deep.json"];

#[test]
fn it_yields_to_new_games_stays_stopped_and_goes_on_after_a_restart() {
    let slow = desk().with("FAKE_DELAY_MS", "300");
    let (app, event) = started(&slow, &FITS);
    wait_until("the deeper check has begun", || deep_searches(&slow) > 0);
    assert_has(&app.page(&format!("{event}/field")), "runs while the engine has nothing else to do");
    let short = crate::support::game("A", "B", "", crate::support::MOVES.split(" 10.").next().unwrap());
    app.upload(event.trim_start_matches("events/"), "new.pgn", short);
    wait_until("the new game is analysed", || slow.read("commands").contains("go depth 6"));
    assert!(app.settled(&event)["follow_up"].is_null());
    app.post(&format!("{event}/idle-work/stop"), &[]);
    drop(app);

    let desk = slow.with("FAKE_DELAY_MS", "0");
    let app = desk.serve(&FITS);
    let (first, searches) = (app.settled(&event), deep_searches(&desk));
    std::thread::sleep(Duration::from_secs(2));
    assert!(first["follow_up"].is_null() && deep_searches(&desk) == searches);
    assert_has(&app.page(&format!("{event}/field")), "is not running");
    drop(app);

    let desk = desk.with("FAKE_DELAY_MS", "300");
    desk.serve(&FITS).post(&format!("{event}/idle-work/start"), &[]);
    let (desk, deeper) = (desk.with("FAKE_DELAY_MS", "0"), format!("data/{event}/deeper.jsonl.zst"));
    let app = desk.serve(&FITS);
    wait_until("it is stored, though no page is open", || desk.path(&deeper).exists());
    let found = at_rest(&app, &event);
    let again = &found["follow_up"]["players"][0];
    assert!(again["player"] == ASSISTED && found["players"] == first["players"]);
    let picked = found["players"].as_array().unwrap().iter().filter(|own| own["z"].as_f64() > Some(2.0));
    assert_eq!(found["follow_up"]["players"].as_array().unwrap().len(), picked.count());

    let (player, adjusted) = (app.player(&event, ASSISTED), number(&again["adjusted_z"]));
    for page in ["", "/dossier", "/dossier.html"] {
        let page = app.page(&format!("{event}/players/{player}{page}"));
        assert_has(&page, "picked on these same moves, so the two z are not independent evidence");
        assert_has(&page, &format!("from among 4 players, the adjusted z is {adjusted:.2}"));
    }
    assert_has(&app.page(&format!("{event}/field")), &format!("adjusted: {adjusted:.2}"));
    assert_has(&desk.read(&format!("data/{event}/event.json")), ASSISTED);
}

#[test]
fn it_is_skipped_calmly_where_the_engine_has_no_fit_for_it() {
    let desk = desk();
    let (app, event) = started(&desk, &["--fit", "fit.json", "--follow-up-fit", "sf17.1-full"]);
    let found = at_rest(&app, &event);
    assert!(number(&found["players"][0]["z"]) > 2.5 && found["follow_up"].is_null());
    app.await_status(&event, PATIENCE, |status| status["phase"] == "done");
    assert_eq!(deep_searches(&desk), 0);
}
