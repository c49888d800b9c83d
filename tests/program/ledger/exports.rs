//! Exports, events of earlier releases, and damage.

use serde_json::json;

use super::{PLIES, id, pgn, rounds, rounds_of, unzipped, zipped};
use crate::app::{App, agent, read};
use crate::browser::Browser;
use crate::serving::PATIENCE;
use crate::support::{Desk, assert_has, wait_until};

#[test]
fn an_export_that_is_unpacked_and_zipped_again_imports_whole() {
    let (desk, games) = (Desk::fake_with_fits(), rounds());
    let names = ["R1 [A]", "R1 {A}", "R1 =A=", "R1 ;A;", "R1 _A_"];
    names
        .iter()
        .zip(&games)
        .for_each(|(name, game)| desk.write(&format!("boards/{name}.pgn"), game.after(PLIES)));
    let app = desk.serve(&[]);
    let event = app.watch(&desk);
    app.await_plies(&event, 5 * PLIES);
    app.upload(id(&event), "Köln.csv", "name,born\nSimulated 2600,1980");
    let player = app.player(&event, "Simulated 2200");
    app.correct(&event, &[("kind", "facts"), ("player", &player), ("rating", "2250")]);
    app.post(&format!("{event}/start"), &[]);
    let (found, files) = (app.settled(&event), unzipped(&app.export(&event)));

    let other = Desk::fake_with_fits();
    let elsewhere = other.serve(&["--engine", "absent"]);
    let ways: [fn(&str) -> Vec<String>; 3] = [
        |name| {
            vec![
                format!("My open/{}", name.replace('ö', "o\u{308}")),
                format!("__MACOSX/My open/{name}"),
                format!("My open/._{name}"),
            ]
        },
        |name| vec![format!("Documents/My open/{name}").replace('/', "\\")],
        |name| vec![format!("./{name}")],
    ];
    for way in ways {
        let again = zipped(
            files.iter().flat_map(|(name, content)| way(name).into_iter().map(move |name| (name, content))),
        );
        let imported = elsewhere.import(&again);
        assert_eq!(elsewhere.settled(&imported)["players"], found["players"]);
        assert_has(&elsewhere.page(&format!("{imported}/check")), "Simulated 2200 is rated 2250");
    }
    for (lost, cause) in [("corrections.json", "lacks its corrections.json"), ("sources/2", "lacks Köln.csv")]
    {
        let part = zipped(files.iter().filter(|(name, _)| !name.starts_with(lost)).cloned());
        assert_has(&elsewhere.upload("", "export.zip", part).to_string(), cause);
    }
    drop(elsewhere);
    let list = other.serve(&["--engine", "absent"]).page("");
    assert!(list.matches(">analysed<").count() == 3 && !list.contains("not started"), "{list}");
}

#[test]
fn an_export_in_mid_analysis_has_the_values_so_far() {
    // The first players have more than a batch of short games, and the engine hangs in the long game of the last.
    let desk = Desk::fake_with_fits().with("FAKE_FAULT", "hang 25");
    let long = rounds_of(60, 2)[0].after(60).replace("Assisted 2000", "Zed").replace("Simulated 1800", "Zoe");
    let games = rounds_of(40, 1);
    let app = desk.serve(&[]);
    let event = App::event_of(&app.upload(
        "",
        "games.pgn",
        String::from_iter(games.iter().map(|game| game.after(40))) + &long,
    ));
    let all = app.await_phase(&event, "new")["searches_left"].as_u64();
    app.post(&format!("{event}/start"), &[]);
    let left =
        app.await_status(&event, PATIENCE, |status| status["searches_left"].as_u64() < all)["searches_left"]
            .take();
    let other = Desk::fake_with_fits();
    let elsewhere = other.serve(&["--engine", "absent"]);
    let status = elsewhere.await_phase(&elsewhere.import(&app.export(&event)), "partly-analysed");
    assert!(left != 0 && status["searches_left"] == left, "{status}");
}

#[test]
fn an_event_of_format_1_opens_whole_from_its_folder_and_its_export_and_becomes_a_ledger() {
    let (desk, games) = (Desk::fake_with_fits(), rounds());
    let stored =
        |name| std::fs::read(format!("{}/tests/stored/event-1/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap();
    let description = String::from_utf8(stored("event.json"))
        .unwrap()
        .replace("\"boards\"", &json!(desk.path("boards")).to_string());
    let utf16 =
        Vec::from_iter(format!("\u{feff}{}", pgn(&games[3..4])).encode_utf16().flat_map(u16::to_le_bytes));
    let files = [
        ("event.json", description.into_bytes()),
        (
            "corrections.json",
            br#"{"format": "touchstone-corrections", "version": 1, "corrections": []}"#.to_vec(),
        ),
        ("sources/1/games.pgn", utf16),
        ("sources/2/list.csv", b"name,born\nSimulated 2600,1980".to_vec()),
        ("sources/3/R1 =A=.pgn", pgn(&games[..1]).into_bytes()),
        ("sources/3/R1 ;A;.pgn", pgn(&games[1..2]).into_bytes()),
        ("sources/3/zeros.pgn", vec![0; 100]),
        ("sources/4/games.zip", zipped([("inner/r3.pgn", pgn(&games[2..3]))])),
    ];
    files.iter().for_each(|(name, content)| desk.write(&format!("data/events/kept/{name}"), content));
    desk.write("boards/R1 =A=.pgn", pgn(&games[4..5]));
    let app = desk.serve(&["--engine", "absent"]);
    for event in ["events/kept".to_owned(), app.import(&zipped(files))] {
        app.await_plies(&event, 4 * PLIES);
        assert!(app.faults(&event).len() == 1 && app.faults(&event)[0].contains("zeros.pgn"));
        app.post(&format!("{event}/sources/3/follow"), &[]);
        app.await_plies(&event, 5 * PLIES);
        assert_has(&desk.read(&format!("data/{event}/event.json")), "\"version\": 2");
    }
    drop(app);
    desk.serve(&["--engine", "absent"]).await_plies("events/kept", 5 * PLIES);
}

/// A folder whose first round was overwritten, with a file of zeros, and a mended copy of its broken game.
#[test]
fn an_event_of_format_2_opens_whole() {
    let (desk, stored) = (Desk::fake(), concat!(env!("CARGO_MANIFEST_DIR"), "/tests/stored/event-2"));
    for file in walkdir::WalkDir::new(stored).into_iter().flatten().filter(|entry| entry.path().is_file()) {
        let name = file.path().strip_prefix(stored).unwrap().display();
        desk.write(&format!("data/events/kept/{name}"), std::fs::read(file.path()).unwrap());
    }
    let app = desk.serve(&[]);
    app.await_plies("events/kept", 9);
    assert_eq!(app.faults("events/kept").len(), 1);
    app.post("events/kept/sources/2/remove", &[]);
    app.await_plies("events/kept", 5);
    assert_has(&app.faults("events/kept")[0], "boards/games (earlier games).pgn: \"at move 1");
}

#[test]
fn damaged_values_cost_only_themselves() {
    let desk = Desk::fake_with_fits();
    let app = desk.serve(&[]);
    let event = app.analysed(&pgn(&rounds()[..3]));
    let (found, values) = (app.settled(&event), format!("data/{event}/analysis.jsonl.zst"));
    wait_until("the values are stored", || desk.path(&values).exists());
    drop(app);
    let sound = std::fs::read(desk.path(&values)).unwrap();
    desk.write(&format!("data/{event}/deeper.jsonl.zst"), &sound[..sound.len() / 2]);
    assert_eq!(desk.serve(&["--engine", "absent"]).settled(&event), found);
    desk.write(&values, [0; 100]);
    let status = desk.serve(&["--engine", "absent"]).await_phase(&event, "no-engine");
    assert_has(&status["html"].to_string(), "The stored analysis was damaged");
    assert_eq!(desk.serve(&[]).settled(&event), found);
}

fn damaged_event(desk: &Desk) -> String {
    let event = App::event_of(&desk.serve(&[]).upload("", "games.pgn", pgn(&rounds()[..1])));
    desk.write(&format!("data/{event}/event.json"), [0; 100]);
    event
}

#[test]
fn a_damaged_event_is_called_damaged_and_can_be_deleted() {
    let desk = Desk::fake();
    let (event, app) = (damaged_event(&desk), desk.serve(&[]));
    let (status, page) = read(agent().get(format!("{}{event}/field", app.url)).call());
    assert_eq!(status, 409);
    assert_has(&String::from_utf8(page).unwrap(), "its event.json is damaged");
    app.post(&format!("{event}/delete"), &[]);
    assert!(!desk.path(&format!("data/{event}")).exists() && !app.page("").contains("damaged"));
}

#[test]
#[ignore = "needs Chromium"]
fn with_chromium_a_damaged_event_is_deleted_from_the_list() {
    let (desk, browser) = (Desk::fake(), Browser::start());
    let (event, app) = (damaged_event(&desk), desk.serve(&[]));
    browser.open(&app.url);
    browser.sees("its event.json is damaged");
    browser.audit();
    browser.click(&format!("#delete-{}", id(&event)));
    browser.until("!document.body.innerText.includes('damaged')");
}

/// With a limit of 0 on the size of files, every write fails as it does on a full disk.
#[cfg(unix)]
#[test]
fn on_a_full_disk_it_starts_and_exports_and_deletes_and_does_not_blame_the_user() {
    let (desk, games) = (Desk::fake(), rounds());
    let event = App::event_of(&desk.serve(&[]).upload("", "games.pgn", pgn(&games[..1])));
    let (plain, mut limited) = (desk.command(&["serve", "--data", "data"]), std::process::Command::new("sh"));
    limited
        .args(["-c", "trap '' XFSZ; ulimit -f 0; exec \"$@\"", "sh"])
        .arg(plain.get_program())
        .args(plain.get_args());
    limited
        .current_dir(desk.path(""))
        .envs(plain.get_envs().filter_map(|(name, value)| Some((name, value?))));
    let app = App::start(limited);
    let refused =
        agent().post(format!("{}sources", app.url)).query("event", id(&event)).query("file", "r2.pgn");
    assert_eq!(read(refused.send(pgn(&games[1..2]))).0, 500);
    app.await_plies(&event, PLIES);
    assert!(unzipped(&app.export(&event)).iter().any(|(name, _)| name == "sources/1/games.pgn"));
    app.post(&format!("{event}/delete"), &[]);
    assert!(!desk.path(&format!("data/{event}")).exists());
}
