//! Games from addresses and watched folders, on the command line and in the application.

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
    wait_until("the one round is fetched", || {
        app.page(&format!("{single}/check")).contains("Every round is over")
    });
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
    wait_until("the broadcast is over", || {
        app.page(&format!("{event}/check")).contains("Every round is over")
    });
}

#[test]
fn an_accounts_opponents_are_not_analysed_and_a_wrong_address_says_so() {
    let (desk, lichess) = (Desk::fake_with_fits(), Lichess::start());
    lichess.state().account = dated_sample().replace("Simulated 2200", "SomeOne");
    let app = desk.serve(&[]);
    let event = App::event_of(&app.post("sources", &[("address", &format!("{}/@/someone", lichess.origin))]));
    app.await_status(&event, PATIENCE, |status| status["searches_left"] != 0);
    app.post(&format!("{event}/start"), &[]);
    let players = app.settled(&event)["players"].clone();
    assert_eq!(
        (&players[0]["player"], &players[0]["games"], &players[1]),
        (&json!("SomeOne"), &json!(6), &Value::Null)
    );

    let wrong = App::event_of(&app.post("sources", &[("address", &format!("{}/@/nobody", lichess.origin))]));
    wait_until("it has failed", || app.page(&format!("{wrong}/check")).contains("nothing at that address"));
}

#[test]
fn a_watched_folder_is_mirrored_and_its_games_outlast_it() {
    let (desk, games) = (Desk::fake_with_fits(), Replay::all(&dated_sample()));
    desk.write("boards/round-1/games.pgn", games[0].after(20));
    let app = desk.serve(&[]);
    let event = App::event_of(&app.post("sources", &[("folder", desk.path("boards").to_str().unwrap())]));
    await_games(&app, &event, &json!(20));
    app.post(&format!("{event}/start"), &[]);
    desk.write("boards/round-1/games.pgn", games[0].after(30));
    desk.write("boards/round-2/games.pgn", games[2].after(40));
    desk.write("boards/wrong.pgn", games[3].after(5));
    await_games(&app, &event, &json!(75));
    std::fs::remove_file(desk.path("boards/wrong.pgn")).unwrap();
    await_games(&app, &event, &json!(70));
    let found = app.settled(&event);
    assert_eq!(found, desk.json(&["screen", "boards", "--fit", "fit.json"]));

    std::fs::remove_dir_all(desk.path("boards")).unwrap();
    wait_until("the folder is missed", || {
        app.page(&format!("{event}/field")).contains("kept as they last were")
    });
    drop(app);
    assert_eq!(desk.serve(&[]).settled(&event), found);
}
