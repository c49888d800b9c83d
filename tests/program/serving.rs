//! The application through its addresses: its numbers, what it stores, and whom it answers.

mod idle_time;
mod unanalysed;

use std::io::{Read, Write};
use std::time::Duration;

use serde_json::{Value, json};

use crate::app::{App, agent, between, read};
use crate::support::{Desk, EXAMPLE, HOSTILE, MOVES, assert_has, dated_sample, game, wait_until};

pub const PATIENCE: Duration = Duration::from_secs(120);

/// A new event of the sample's games, with its analysis started.
pub fn started(app: &App) -> String {
    let event = App::event_of(&app.upload("", "games.pgn", dated_sample()));
    app.post(&format!("{event}/start"), &[]);
    event
}

fn searches(desk: &Desk) -> usize {
    desk.read("commands").matches("go depth").count()
}

#[test]
fn the_example_opens_without_an_engine_and_has_the_command_lines_numbers() {
    let desk = Desk::new();
    let app = desk.serve(&["--engine", "absent"]);
    assert!(app.post("example", &[])["to"].as_str().unwrap().ends_with("/events/example/field"));
    let found = app.settled("events/example");
    assert_eq!(found, desk.json(&["screen", EXAMPLE]));
    assert_has(
        &app.page("events/example/field"),
        "Among 10 players, one deserves a closer look: Assisted 2150.",
    );
}

#[test]
fn an_export_gives_the_same_numbers_and_pages_on_the_command_line_and_in_another_application() {
    let desk = Desk::fake_with_fits();
    let app = desk.serve(&[]);
    let event = started(&app);
    app.settled(&event);
    // Later games, a roster and corrections each change only some players' results.
    let (id, player) = (&event["events/".len()..], app.player(&event, "Simulated 2200"));
    let extra = game(
        "Simulated 1800",
        "New",
        "[Event \"Simulated games, seed 1\"]\n[Round \"13\"]\n[Date \"2025.04.??\"]",
        MOVES,
    );
    assert!(app.upload(id, "games.pgn", extra)["error"].is_null());
    assert!(app.upload(id, "list.csv", "name,rating\nSimulated 2600,2550")["error"].is_null());
    app.post(
        &format!("{event}/corrections"),
        &[("kind", "facts"), ("player", &player), ("rating", "2250"), ("year", "2009")],
    );
    let first_game =
        between(&app.page(&format!("{event}/check/{player}")), "name=\"game\" value=\"", '"')[0].to_owned();
    app.post(&format!("{event}/corrections"), &[("kind", "leave-out"), ("game", &first_game)]);
    let found = app.settled(&event);
    let own =
        found["players"].as_array().unwrap().iter().find(|one| one["player"] == "Simulated 2200").unwrap();
    assert!(own["z"].is_number() && own["rating"] == 2250 && own["games"] == 5, "{own}");

    let (dossier, again) = crate::dossiers::repeated(&app, &event, &player);
    assert_eq!(again, found);
    ["Simulated 2200 is rated 2250.", "was born in 2009.", "is left out."]
        .iter()
        .for_each(|part| assert_has(&dossier, part));

    // The stored values come along, so neither an engine nor a cache is needed.
    wait_until("the values are stored", || {
        desk.path(&format!("data/{event}/analysis.jsonl.zst")).exists()
            && desk.json(&["games", &format!("data/{event}/analysis.jsonl.zst")])["players"]
                .to_string()
                .contains("New")
    });
    let other = Desk::fake_with_fits();
    let elsewhere = other.serve(&["--engine", "absent"]);
    let imported =
        App::event_of(&elsewhere.upload("", "export.zip", app.bytes(&format!("{event}/export.zip"))));
    assert_eq!(elsewhere.settled(&imported), found);
}

#[test]
fn the_deeper_check_is_the_full_plan_and_outlasts_a_restart() {
    let desk = Desk::fake_with_fits();
    let app = desk.serve(&[]);
    let event = started(&app);
    app.settled(&event);
    let player = format!("{event}/players/{}", app.player(&event, "Simulated 2200"));
    app.post(&format!("{player}/deeper"), &[]);
    let deeper = app.settled(&event)["follow_up"].clone();
    desk.write("g.pgn", dated_sample());
    desk.json(&["analyze", "g.pgn", "-o", "g.jsonl"]);
    let screen =
        ["screen", "g.jsonl", "--fit", "fit.json", "--follow-up", "4", "--follow-up-fit", "full.json"];
    let all = desk.json(&screen)["follow_up"]["players"].take();
    let alone = all.as_array().unwrap().iter().find(|own| own["player"] == "Simulated 2200").unwrap();
    assert!(
        alone["z"].is_number() && deeper["players"][0]["z"] == alone["z"] && deeper["players"][1].is_null()
    );
    assert_has(
        &app.page(&player),
        &format!("The deeper check gives z = {:.2}", alone["z"].as_f64().unwrap()),
    );
    let page = app.page(&player);
    assert!(page.find("The deeper check gives").unwrap() < page.find("The first analysis gave").unwrap());
    assert!(!page.contains("Overall z"));
    let game = app.page(&format!("{player}/games/{}", between(&page, "/games/", '"')[0]));
    let first = &alone["by_game"][0];
    assert_has(&game, &format!("choice in {} of {} moves that count.", first["actual"], first["turns"]));
    assert_has(&game, &format!("would average {:.1}.", first["expected"].as_f64().unwrap()));

    wait_until("the values are stored", || desk.path(&format!("data/{event}/deeper.jsonl.zst")).exists());
    drop(app);
    std::fs::remove_dir_all(desk.path("cache")).unwrap();
    assert_eq!(desk.serve(&["--engine", "absent"]).settled(&event)["follow_up"], deeper);
}

#[test]
fn a_kill_in_mid_analysis_loses_nothing_and_a_pause_stops_the_engines() {
    let desk = Desk::fake_with_fits().with("FAKE_DELAY_MS", "5");
    let app = desk.serve(&["--jobs", "1"]);
    let event = started(&app);
    app.post(&format!("{event}/rename"), &[("name", "My open")]);
    wait_until("the engine is under way", || searches(&desk) > 100);
    #[cfg(unix)]
    {
        let pid = desk.read("pids").lines().last().unwrap().to_owned();
        let nice = std::process::Command::new("ps").args(["-o", "ni=", "-p", &pid]).output().unwrap().stdout;
        assert!(String::from_utf8(nice).unwrap().trim().parse::<i32>().unwrap() >= 15);
    }
    app.post(&format!("{event}/pause"), &[]);
    wait_until("the engine has stopped", || !desk.has_engine());
    assert_has(&app.page(&format!("{event}/field")), "Paused");
    app.post(&format!("{event}/resume"), &[]);
    app.await_status(&event, PATIENCE, |status| {
        status["searches_left"].as_u64() < Some(600) && status["html"].to_string().contains("positions to go")
    });
    drop(app);

    let (before, app) = (searches(&desk), desk.serve(&[]));
    // Nobody has opened the event, and its analysis goes on.
    wait_until("the engine is under way again", || searches(&desk) > before + 50);
    assert_has(&app.page(""), "My open");
    let (found, fresh) = (app.settled(&event), Desk::fake_with_fits());
    fresh.write("g.pgn", dated_sample());
    assert_eq!(found, fresh.json(&["screen", "g.pgn", "--fit", "fit.json"]));
    assert!(searches(&desk) < searches(&fresh) + 60, "little was searched twice");
}

#[test]
fn only_this_machines_own_pages_with_the_token_are_answered() {
    let desk = Desk::fake();
    let app = desk.serve(&[]);
    let (origin, token) = app.url.trim_end_matches('/').rsplit_once('/').unwrap();
    let port = origin.rsplit(':').next().unwrap();
    let status = |path: &str, header: (&str, &str)| {
        read(agent().get(format!("{origin}{path}")).header(header.0, header.1).call()).0
    };
    let (own, plain) = (format!("/{token}/"), ("Accept", "text/html"));
    assert_eq!(
        [
            status(&own, plain),
            status(&own, ("Origin", origin)),
            status(&own, ("Host", &format!("localhost:{port}")))
        ],
        [200; 3]
    );
    let wrong = format!("/{}/", "0".repeat(token.len()));
    for path in ["/", "/status", "/page.css", "/open/", &wrong, &own[..token.len()]] {
        assert_eq!(status(path, plain), 403, "{path}");
    }
    for header in [
        ("Host", &*format!("other.example:{port}")),
        ("Origin", "null"),
        ("Origin", "http://127.0.0.1:1"),
        ("Origin", "http://other.example"),
    ] {
        assert_eq!(status(&own, header), 403, "{header:?}");
    }
    let foreign =
        agent().post(format!("{}example", app.url)).header("Origin", "http://other.example").send_empty();
    assert!(
        read(foreign).0 == 403
            && status(&format!("{own}example"), plain) == 404
            && !desk.path("data/events/example").exists()
    );
    let policy = agent().get(&app.url).call().unwrap().headers()["content-security-policy"].clone();
    assert!(policy.to_str().unwrap().starts_with("default-src 'none'; script-src 'self';"));

    let ticket = app.post("ticket", &[])["to"].as_str().unwrap().to_owned();
    assert_eq!([(); 2].map(|()| read(agent().get(&ticket).call()).0), [303, 403]);
    #[cfg(unix)]
    assert_eq!(
        std::os::unix::fs::MetadataExt::mode(&desk.path("data/events").metadata().unwrap()) & 0o777,
        0o700
    );
}

#[test]
fn a_second_start_leads_to_the_first_and_quit_ends_it() {
    let desk = Desk::fake();
    let mut app = desk.serve(&[]);
    assert_eq!(desk.json(&["serve", "--no-open", "--data", "data"])["url"], json!(app.url));
    let port = app.url.split(['/', ':']).nth(4).unwrap();
    assert_has(
        &desk.stderr(&["serve", "--no-open", "--data", "other", "--port", port], 1),
        "choose another with --port",
    );
    app.post("quit", &[]);
    assert!(app.process.wait().unwrap().success());
    assert!(!desk.serve(&[]).url.ends_with(&app.url[app.url.len() - 20..]), "each start has a new token");
}

#[cfg(target_os = "linux")]
#[test]
fn with_no_arguments_it_opens_a_browser_on_a_desktop_and_shows_the_help_elsewhere() {
    let desk = Desk::fake().with("DISPLAY", "").with("WAYLAND_DISPLAY", "").with("SSH_CONNECTION", "");
    assert_has(&desk.stderr(&[], 2), "Usage: touchstone");
    desk.write_script("bin/xdg-open", "echo \"$1\" > opened");
    let mut command = desk.command(&[]);
    command
        .env("DISPLAY", ":0")
        .env("TOUCHSTONE_DATA", "data")
        .env("PATH", desk.path("bin"))
        .stdout(std::process::Stdio::null());
    let _app = App { process: command.spawn().unwrap(), url: String::new() };
    wait_until("the browser is opened", || desk.read("opened").ends_with('\n'));
    let answer = agent().get(desk.read("opened").trim()).call().unwrap();
    let first_page = answer.headers()["location"].to_str().unwrap();
    assert!(
        desk.read("data/events/address").ends_with(first_page) && !desk.read("opened").contains(first_page)
    );
}

#[test]
fn what_cannot_be_used_is_refused_with_its_cause_and_makes_no_event() {
    let desk = Desk::fake();
    let app = desk.serve(&[]);
    let error = |answer: Value| answer["error"].as_str().unwrap_or_else(|| panic!("{answer}")).to_owned();
    for (name, content, cause) in [
        ("r1.pgn", "[White \"A\"]\n\n1. e5 *", "r1.pgn has no game that can be read: "),
        ("empty.pgn", "", "empty.pgn has no game"),
        ("list.csv", "colour,size\n1,2", "list.csv cannot be used as a list of players"),
        ("photo.jpg", "\u{1}\u{2}", "it is a photo"),
        ("notes", "\u{1}\u{2}", "holds no games as PGN, and is no list of players"),
        ("base.cbv", "\u{1}\u{2}", "save the games as PGN"),
        ("a.zip", "x", "holds no games"),
    ] {
        assert_has(&error(app.upload("", name, content)), cause);
    }
    assert_has(&error(app.attempt("sources", &[("address", "an open")])), "no address");
    assert_has(&error(app.attempt("sources", &[("folder", "absent")])), "no folder");
    assert_has(&error(app.attempt("sources", &[("address", &"x".repeat(70_000))])), "too long");

    // The size is refused before any of the file is sent.
    let (host, root) = app.url["http://".len()..].split_once('/').unwrap();
    let (mut stream, mut answer) = (std::net::TcpStream::connect(host).unwrap(), [0; 12]);
    write!(
        stream,
        "POST /{root}sources?file=a.pgn HTTP/1.1\r\nHost: {host}\r\nContent-Length: 300000000\r\n\r\n"
    )
    .unwrap();
    stream.read_exact(&mut answer).unwrap();
    assert_eq!(&answer, b"HTTP/1.1 413");
    assert_eq!(
        std::fs::read_dir(desk.path("data/events")).unwrap().count(),
        2,
        "only the lock and the address"
    );
}

#[test]
fn names_stay_text_on_every_page_and_in_every_file_name() {
    let desk = Desk::fake_with_fits();
    let (app, escaped) = (desk.serve(&[]), HOSTILE.replace('"', "\\\""));
    let games =
        dated_sample().replace("Simulated 1800", &escaped).replace("Simulated games, seed 1", &escaped);
    let event = App::event_of(&app.upload("", "../../<img src=x>.pgn", games));
    app.post(&format!("{event}/start"), &[]);
    app.settled(&event);
    assert!(desk.path(&format!("data/{event}/sources/1/_img src_x_.pgn")).exists());
    let player = between(&app.page(&format!("{event}/check")), "<a id=\"to-", '"')[0].to_owned();
    app.post(&format!("{event}/corrections"), &[("kind", "facts"), ("player", &player), ("year", "1990")]);
    let own = format!("players/{player}");
    let game = between(&app.page(&format!("{event}/{own}")), "/games/", '"')[0].to_owned();
    let pages = [
        "check",
        &format!("check/{player}"),
        "field",
        "settings",
        "report.html",
        &own,
        &format!("{own}/games/{game}"),
        &format!("{own}/dossier"),
        &format!("{own}/dossier.html"),
    ];
    for page in pages.map(|page| app.page(&format!("{event}/{page}"))).into_iter().chain([app.page("")]) {
        assert!(page.contains("&lt;img") && !page.contains("<img") && !page.contains("<script>alert"));
    }
    let saved = agent().get(format!("{}{event}/{own}/games.pgn", app.url)).call().unwrap();
    assert!(!saved.headers()["content-disposition"].to_str().unwrap().contains(['<', '"', '/', '$']));
}

#[test]
fn an_event_from_a_later_release_is_left_as_it_is_and_a_deleted_one_is_gone() {
    let desk = Desk::fake();
    desk.write("data/events/later/event.json", r#"{"format":"touchstone-event","version":3,"new":1}"#);
    let app = desk.serve(&[]);
    assert_has(
        &app.page(""),
        "it has format version 3, and this program reads version 2; upgrade Touchstone",
    );
    let event = started(&app);
    app.post(&format!("{event}/delete"), &[]);
    assert_eq!(read(agent().get(format!("{}{event}/field", app.url)).call()).0, 404);
    assert_eq!(std::fs::read_dir(desk.path("data/events")).unwrap().count(), 3);
    assert_has(&desk.read("data/events/later/event.json"), "\"new\":1");
}

#[test]
fn an_event_of_format_version_1_opens_whole() {
    let desk = Desk::fake_with_fits();
    for name in ["event.json", "corrections.json"] {
        let stored = format!("{}/tests/stored/event-1/{name}", env!("CARGO_MANIFEST_DIR"));
        desk.write(&format!("data/events/kept/{name}"), std::fs::read(stored).unwrap());
    }
    desk.write(
        "data/events/kept/sources/1/games.pgn",
        dated_sample() + &game("Simulated 26OO", "X", "", MOVES),
    );
    desk.write("data/events/kept/sources/2/list.csv", "name,born\nSimulated 2600,1980");
    ["3", "4"].iter().for_each(|number| {
        std::fs::create_dir(desk.path(&format!("data/events/kept/sources/{number}"))).unwrap()
    });
    let app = desk.serve(&[]);
    let (found, check) = (app.settled("events/kept"), app.page("events/kept/check"));
    assert!(
        check.contains("Not applied: 1 correction of yours")
            && check.contains("is not applied: The games of &quot;Another open")
            && check.matches("id=\"undo-").count() == 11
            && check.matches("/remove").count() == 4,
        "{check}"
    );
    assert_eq!(
        (&found["events"], &found["follow_up"]["players"][0]["rating"]),
        (&json!(["An open"]), &json!(2250))
    );
}
