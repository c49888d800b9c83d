//! An account on chess.com, served as that site's published-data API describes it.

use std::time::Duration;

use serde_json::{Value, json};

use super::hurried;
use crate::app::App;
use crate::lichess::{Fault, Lichess};
use crate::support::{MOVES, assert_has, wait_until};

const GAMES: &str = "/pub/player/someone/games";

fn game(number: usize, time_class: &str, control: &str, rules: &str, rated: bool) -> Value {
    let pgn = format!(
        "[Event \"Live Chess\"]\n[Site \"Chess.com\"]\n[Date \"2025.04.02\"]\n[Round \"-\"]\n[White \"SomeOne\"]\n\
         [Black \"other{number}\"]\n[Result \"1-0\"]\n[WhiteElo \"1710\"]\n[BlackElo \"1690\"]\n[TimeControl \"{control}\"]\n\
         [Link \"https://www.chess.com/game/live/{number}\"]\n\n{MOVES} 1-0\n"
    );
    json!({ "pgn": pgn, "time_class": time_class, "time_control": control, "rules": rules, "rated": rated })
}

fn rapid(numbers: std::ops::Range<usize>) -> Vec<Value> {
    numbers.map(|number| game(number, "rapid", "600", "chess", true)).collect()
}

/// Serves these months of 2025, from January on.
fn publish(server: &Lichess, months: &[Vec<Value>]) {
    let paths = Vec::from_iter((1..=months.len()).map(|month| format!("{GAMES}/2025/{month:02}")));
    let archives = Vec::from_iter(paths.iter().map(|path| format!("{}{path}", server.origin)));
    let documents = &mut server.state().documents;
    documents.insert(format!("{GAMES}/archives"), json!({ "archives": archives }));
    documents.extend(paths.into_iter().zip(months.iter().map(|games| json!({ "games": games }))));
}

#[test]
fn the_command_line_takes_the_latest_100_rated_rapid_and_blitz_games() {
    let (desk, server) = (hurried().with("TOUCHSTONE_CONTACT", "a@example.org"), Lichess::start());
    let last = vec![
        game(200, "blitz", "180+2", "chess", true),
        game(201, "daily", "1/86400", "chess", true),
        game(202, "bullet", "60", "chess", true),
        game(203, "rapid", "600", "chess960", true),
        game(204, "rapid", "600", "chess", false),
        json!({ "time_class": "blitz", "rules": "bughouse", "rated": true }),
    ];
    publish(&server, &[rapid(300..301), rapid(0..120), last]);
    server.state().refusals = 1;
    let address = format!("{}/member/SomeOne", server.origin);
    let found = desk.json(&["games", &address]);
    let kinds = found["events"]
        .as_array()
        .unwrap()
        .iter()
        .map(|own| json!([own["speed"], own["pool"], own["games"]]));
    assert_eq!(Vec::from_iter(kinds), [json!(["rapid", "chess.com", 99]), json!(["blitz", "chess.com", 1])]);
    let players = found["players"].to_string();
    assert!(players.contains("\"other21\"") && !players.contains("\"other20\""));
    {
        let state = server.state();
        assert!(state.requests[1].1 - state.requests[0].1 >= Duration::from_secs(1));
        assert_eq!((state.asked("2025/01"), state.most_at_once), (0, 1));
        assert!(
            state.user_agent.starts_with("Touchstone/")
                && state.user_agent.ends_with("(contact: a@example.org)")
        );
    }
    assert_has(&desk.stderr(&["games", &address], 0), "passed over 5 games of SomeOne");
    desk.stderr(&["games", &format!("{}/absent.pgn", server.origin)], 1);
    assert!(!server.state().user_agent.contains("contact"));
}

#[test]
fn a_redirect_is_followed_and_each_failure_names_its_cause() {
    let (desk, server) = (hurried(), Lichess::start());
    let at = |name: &str| format!("{}/pub/player/{name}", server.origin);
    let failure = |name| desk.stderr(&["games", &at(name)], 1);
    publish(&server, &[vec![game(1, "daily", "1/86400", "chess", true)]]);
    assert_has(&failure("someone"), "no recent rated rapid or blitz games");
    assert_has(&failure("nobody"), "chess.com has no account nobody");

    publish(&server, &[rapid(0..2)]);
    let list = server.state().documents[&format!("{GAMES}/archives")].clone();
    server.state().documents.insert("/moved".to_owned(), list);
    server.fail("archives", Fault::status("301 Moved Permanently\r\nLocation: /moved"));
    assert_eq!(desk.json(&["games", &at("someone")])["games"], 2);
    for (path, fault, cause) in [
        ("archives", Fault::status("403 Forbidden"), "TOUCHSTONE_CONTACT"),
        ("2025/01", Fault::status("503 Service Unavailable"), "busy or failing (503)"),
        ("2025/01", Fault::Answer("200 OK".to_owned(), "application/json", "{}"), "no archive of games"),
        (
            "archives",
            Fault::Answer("200 OK".to_owned(), "application/json", r#"{"archives": ["x"]}"#),
            "a month that is none",
        ),
    ] {
        server.fail(path, fault);
        assert_has(&failure("someone"), cause);
    }
}

#[test]
fn the_application_follows_it_into_the_next_month_and_keeps_the_opponents() {
    let (desk, server) = (hurried().with("TOUCHSTONE_POLL", "0.1"), Lichess::start());
    publish(&server, &[rapid(0..1), rapid(1..2)]);
    let app = desk.serve(&[]);
    let event =
        App::event_of(&app.post("sources", &[("address", &format!("{}/member/SomeOne", server.origin))]));
    let shows = |text: &str| wait_until(text, || app.page(&format!("{event}/check")).contains(text));
    shows("2 games by 3 players");
    shows("New ones are looked for");
    publish(&server, &[rapid(0..1), rapid(1..3), rapid(3..4)]);
    shows("4 games by 5 players");
    shows("SomeOne on chess.com");
    assert_eq!(server.state().asked("2025/01"), 1);
    assert_eq!(app.json(&format!("{event}/check.json"))["players"].as_array().unwrap().len(), 5);
    assert_has(&desk.read(&format!("data/{event}/corrections.json")), "\"corrections\": []");
}
