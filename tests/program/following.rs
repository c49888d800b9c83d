//! Games from addresses and watched folders, on the command line and in the application.

mod chess_com;
mod failures;
mod folders;
mod groups;
mod tokens;

use std::time::Duration;

use serde_json::{Value, json};

use crate::app::App;
use crate::lichess::{Lichess, Replay};
use crate::serving::PATIENCE;
use crate::support::{Desk, MOVES, assert_has, dated_sample, game, wait_until};

/// A broadcast of the sample, a game to a round, with all but the last round over. Returns the last game too.
fn broadcast() -> (Lichess, Replay) {
    let (lichess, mut games) = (Lichess::start(), Replay::all(&dated_sample()));
    let last = games.pop().unwrap();
    for (round, game) in games.iter().enumerate() {
        lichess.relay(round, 0, &game.after(usize::MAX));
        lichess.state().rounds[round].0 = true;
    }
    lichess.relay(games.len(), 0, &last.after(4));
    (lichess, last)
}

/// A desk on which a minute between polls passes in a moment.
fn hurried() -> Desk {
    Desk::fake_with_fits().with("TOUCHSTONE_POLL", "0.3")
}

/// Makes an event that follows this address, with its analysis started.
fn follow(app: &App, address: &str) -> String {
    let event = App::event_of(&app.post("sources", &[("address", address), ("all_rounds", "on")]));
    app.post(&format!("{event}/start"), &[]);
    event
}

/// Waits until the event's bar has this text, and returns all of it.
fn await_bar(app: &App, event: &str, text: &str) -> String {
    let bar = |status: &Value| status["html"].as_str().unwrap().replace("&#x2f;", "/").replace("&#x27;", "'");
    bar(&app.await_status(event, PATIENCE, |status| bar(status).contains(text)))
}

fn await_check(app: &App, event: &str, text: &str) {
    wait_until(text, || app.page(&format!("{event}/check")).contains(text));
}

fn await_games(app: &App, event: &str, plies: &Value) {
    app.await_status(event, PATIENCE, |status| status["plies"] == *plies);
}

#[test]
fn the_command_line_reads_a_broadcast_a_round_an_account_and_a_file() {
    let (desk, (lichess, _)) = (Desk::fake_with_fits(), broadcast());
    lichess.state().account = game("someone", "other", "", MOVES) + &game("someone", "other", "", "1. e5");
    let at = |path: &str| format!("{}/{path}", lichess.origin);
    for (address, games) in [
        (lichess.page(None), 12),
        (lichess.page(Some(2)), 1),
        (at("@/someone"), 1),
        (at("files/games.pgn"), 12),
    ] {
        assert_eq!(desk.json(&["games", &address])["games"], games, "{address}");
    }
    assert_eq!(desk.json(&["games", &at("@/someone")])["skipped"][0]["file"], json!(at("@/someone")));
    assert!(lichess.state().requests.last().unwrap().0.contains("clocks=true"));
    assert_has(&desk.stderr(&["games", &at("absent.pgn")], 1), "nothing at that address (404)");
    assert_has(&desk.stderr(&["games", &at("page")], 1), "it is a web page");

    lichess.state().refusals = 1;
    assert_has(&desk.stderr(&["games", &lichess.page(None)], 0), "the server asks for a pause");
    let [.., (_, refused), (_, answered)] = lichess.state().requests[..] else { panic!() };
    assert!(answered - refused >= Duration::from_secs(1));
}

#[test]
fn a_live_round_is_followed_through_a_take_back_a_lost_stream_and_a_429() {
    let (desk, (lichess, last)) = (Desk::fake_with_fits(), broadcast());
    let (app, on_server) = (desk.serve(&[]), || desk.json(&["games", &lichess.page(None)])["plies"].clone());
    let event =
        App::event_of(&app.post("sources", &[("address", &lichess.page(Some(3))), ("all_rounds", "on")]));
    // A second event of the same server must wait its turn.
    let single = App::event_of(&app.post("sources", &[("address", &lichess.page(Some(0)))]));
    await_check(&app, &single, "No round is in play");
    wait_until("the stream is open", || !lichess.state().streams.is_empty());
    assert_eq!(lichess.state().most_at_once, 1);
    wait_until("the one round is read", || {
        app.page(&format!("{single}/check")).contains("1 game by 2 players")
    });
    app.post(&format!("{event}/start"), &[]);

    for plies in [30, 24] {
        lichess.relay(11, 0, &last.after(plies));
        await_games(&app, &event, &on_server());
        app.settled(&event);
        assert_has(&app.page(&format!("{event}/field")), "1 game in play");
    }
    let mut state = lichess.state();
    (state.refusals, state.streams) = (1, Vec::new());
    drop(state);
    lichess.relay(11, 0, &last.after(usize::MAX));
    app.await_status(&event, PATIENCE, |status| status["games_in_play"] == 0);
    assert_eq!(app.settled(&event), desk.json(&["screen", &lichess.page(None), "--fit", "fit.json"]));

    let mut state = lichess.state();
    (state.rounds[11].0, state.streams) = (true, Vec::new());
    drop(state);
    await_check(&app, &event, "No round is in play");
}

#[test]
fn a_round_that_is_made_after_the_last_has_ended_arrives_even_after_a_restart() {
    let (desk, lichess, games) = (hurried(), Lichess::start(), Replay::all(&dated_sample()));
    let play = |round: usize| {
        lichess.relay(round, 0, &games[round].after(10));
        lichess.state().rounds[round].0 = true;
    };
    play(0);
    let app = desk.serve(&[]);
    let event = follow(&app, &lichess.page(Some(0)));
    await_check(&app, &event, "No round is in play");
    assert_eq!(lichess.state().asked("/stream/"), 0);
    play(1);
    await_games(&app, &event, &json!(20));

    drop(app);
    let (asked, app) = (lichess.state().asked("ToUr0001.pgn"), desk.serve(&[]));
    wait_until("it is followed without being opened", || lichess.state().asked("ToUr0001.pgn") > asked);
    play(2);
    await_games(&app, &event, &json!(30));
}

#[test]
fn following_ends_when_the_user_stops_it() {
    let (desk, lichess) = (hurried(), Lichess::start());
    let app = desk.serve(&[]);
    let [stopped, _] =
        ["stopped", "other"].map(|name| follow(&app, &format!("{}/{name}.pgn", lichess.origin)));
    await_bar(&app, &stopped, "(404)");
    app.post(&format!("{stopped}/sources/1/unfollow"), &[]);
    // The other feed is the clock.
    let after_a_while = || {
        let asked = lichess.state().asked("other");
        wait_until("the other is asked again", || lichess.state().asked("other") > asked + 2);
        lichess.state().asked("stopped")
    };
    assert_eq!(after_a_while(), after_a_while());
    assert!(!await_bar(&app, &stopped, "").contains("(404)"));
}

#[test]
fn an_accounts_opponents_are_its_field_and_a_wrong_address_says_so() {
    let (desk, lichess) = (Desk::fake_with_fits(), Lichess::start());
    lichess.state().account = dated_sample().replace("Simulated 2200", "SomeOne");
    let app = desk.serve(&[]);
    let event = App::event_of(&app.post("sources", &[("address", &format!("{}/@/someone", lichess.origin))]));
    app.await_status(&event, PATIENCE, |status| status["searches_left"] != 0);
    app.post(&format!("{event}/start"), &[]);
    let players = app.settled(&event)["players"].clone();
    let own = players.as_array().unwrap().iter().find(|own| own["player"] == "SomeOne").unwrap();
    assert_eq!((&own["games"], &own["field_effect"]["players"]), (&json!(6), &json!(3)));

    let wrong = App::event_of(&app.post("sources", &[("address", &format!("{}/@/nobody", lichess.origin))]));
    wait_until("it has failed", || app.page(&format!("{wrong}/check")).contains("nothing at that address"));
}
