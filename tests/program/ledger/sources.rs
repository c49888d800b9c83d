//! Whatever a source does, every game stays.

use super::{PLIES, id, pgn, players, rounds, unzipped, zipped};
use crate::app::App;
use crate::browser::Browser;
use crate::lichess::Lichess;
use crate::support::{Desk, EXAMPLE, assert_has, wait_until};

#[test]
fn a_folder_keeps_the_rounds_that_are_overwritten_moved_emptied_or_cut() {
    let (desk, games) = (Desk::fake_with_fits(), rounds());
    desk.write("boards/games.pgn", pgn(&games[..2]));
    desk.write("boards/old/r3.pgn", pgn(&games[2..3]));
    desk.write("boards/r4.pgn", pgn(&games[3..4]));
    desk.write("boards/r5.pgn", pgn(&games[4..5]));
    let app = desk.serve(&[]);
    let event = app.watch(&desk);
    app.await_plies(&event, 5 * PLIES);
    std::fs::remove_dir_all(desk.path("boards/old")).unwrap();
    desk.write("boards/r4.pgn", "");
    desk.write("boards/r5.pgn", &pgn(&games[4..5])[..400]);
    desk.write("boards/games.pgn", pgn(&games[5..7]));
    app.await_plies(&event, 7 * PLIES);
    app.post(&format!("{event}/start"), &[]);
    desk.write("all.pgn", pgn(&games[..7]));
    let found = app.settled(&event);
    assert_eq!(players(found), players(desk.json(&["screen", "all.pgn", "--fit", "fit.json"])));
    assert_eq!(app.faults(&event), [""; 0]);

    // The folder is watched again after a restart, though nobody opens the event.
    drop(app);
    let app = desk.serve(&[]);
    desk.write("boards/games.pgn", pgn(&games[7..8]));
    wait_until("the new round is read", || app.page("").contains("8 games"));
    std::fs::remove_dir_all(desk.path("boards")).unwrap();
    assert!(!app.await_phase(&event, "behind")["html"].to_string().contains("Up to date"));
    app.await_plies(&event, 8 * PLIES);
}

#[test]
fn an_address_keeps_the_round_that_it_no_longer_has() {
    let (desk, lichess, games) = (Desk::fake_with_fits(), Lichess::start(), rounds());
    lichess.relay(0, 0, &pgn(&games[..1]));
    let app = desk.serve(&[]);
    let event =
        App::event_of(&app.post("sources", &[("address", &format!("{}/files/games.pgn", lichess.origin))]));
    app.await_plies(&event, PLIES);
    lichess.relay(0, 0, &pgn(&games[1..2]));
    app.post(&format!("{event}/sources/1/follow"), &[]);
    app.await_plies(&event, 2 * PLIES);
}

#[test]
fn a_broken_file_costs_only_itself_and_is_a_problem_until_it_is_mended_or_gone() {
    let (desk, games) = (Desk::fake_with_fits(), rounds());
    let packed = zipped([("r2.pgn", pgn(&games[1..2]))]);
    desk.write("boards/r1.pgn", pgn(&games[..1]));
    desk.write("boards/r2.zip", &packed[..packed.len() / 2]);
    desk.write("boards/r3.pgn", [0; 4096]);
    desk.write("boards/r4.jsonl.zst", &std::fs::read(EXAMPLE).unwrap()[..5000]);
    let app = desk.serve(&[]);
    let event = app.watch(&desk);
    wait_until("all are looked at", || app.faults(&event).len() == 3);
    app.await_plies(&event, PLIES);
    assert!(app.faults(&event)[0].starts_with("boards/r2.zip: "));
    assert_has(&app.page(&format!("{event}/check")), "boards/r3.pgn");
    assert_has(&app.page(&format!("{event}/field")), "A file cannot be read");

    desk.write("boards/r2.zip", packed);
    ["r3.pgn", "r4.jsonl.zst"]
        .iter()
        .for_each(|name| std::fs::remove_file(desk.path(&format!("boards/{name}"))).unwrap());
    app.await_plies(&event, 2 * PLIES);
    wait_until("the problems are gone", || app.faults(&event).is_empty());

    let mixed = zipped([("a.pgn", vec![0; 99]), ("b.pgn", pgn(&games[2..3]).into_bytes())]);
    app.upload(id(&event), "more.zip", mixed);
    app.await_plies(&event, 3 * PLIES);
    assert_has(&app.faults(&event)[0], "more.zip: \"in a.pgn, ");
    app.upload(id(&event), "more.zip", zipped([("a.pgn", pgn(&games[3..4]))]));
    app.await_plies(&event, 4 * PLIES);
    assert_eq!(app.faults(&event), [""; 0]);
}

/// Four games, and the same with an early illegal move, a late one, a broken tag and some text that is no game.
fn sound_and_faulty() -> [String; 2] {
    let mut games = rounds();
    let sound = pgn(&games[..4]);
    (games[0].plies[2], games[1].plies[30]) = ("2. Ke5".to_owned(), "16. Ka8".to_owned());
    let untagged = pgn(&games[2..3]).replace("[White \"Simulated 2200\"]", "[White \"Simulated 2200]");
    [sound, format!("Some words\n\n{}{untagged}{}", pgn(&games[..2]), pgn(&games[3..4]))]
}

#[test]
fn a_mended_copy_supersedes_the_faults_in_either_order_until_it_is_removed() {
    let (desk, [sound, faulty]) = (Desk::fake_with_fits(), sound_and_faulty());
    desk.write("sound.pgn", &sound);
    let (app, expected) = (desk.serve(&[]), desk.json(&["games", "sound.pgn", "--fit", "fit.json"]));
    for name in ["games.pgn", "mended.pgn"] {
        let event = App::event_of(&app.upload("", "games.pgn", &faulty));
        let before = app.json(&format!("{event}/check.json"));
        assert_eq!(app.faults(&event).len(), 3);
        app.upload(id(&event), name, &sound);
        app.await_plies(&event, 4 * PLIES);
        assert_eq!(app.json(&format!("{event}/check.json")), expected);
        // So does the command line, on the export.
        unzipped(&app.export(&event))
            .iter()
            .for_each(|(file, content)| desk.write(&format!("{name}/{file}"), content));
        assert_eq!(
            desk.json(&[
                "games",
                &format!("{name}/sources/1"),
                &format!("{name}/sources/2"),
                "--fit",
                "fit.json"
            ]),
            expected
        );
        app.post(&format!("{event}/sources/2/remove"), &[]);
        wait_until("the faults are back", || app.json(&format!("{event}/check.json")) == before);
    }
    let event = App::event_of(&app.upload("", "mended.pgn", &sound));
    app.upload(id(&event), "games.pgn", faulty.replace("Some words", ""));
    assert_eq!(app.json(&format!("{event}/check.json"))["plies"], 4 * PLIES);
    assert_eq!(app.faults(&event), [""; 0]);
}

#[test]
fn a_zip_gives_both_its_games_and_its_list() {
    let desk = Desk::fake_with_fits();
    let (app, list) = (desk.serve(&[]), "name,born\nSimulated 1800,1987".to_owned());
    let event = App::event_of(&app.upload(
        "",
        "open.zip",
        zipped([("r1.pgn", pgn(&rounds()[..1])), ("list.csv", list)]),
    ));
    app.await_plies(&event, PLIES);
    assert_has(&app.page(&format!("{event}/check")), "<td>1987</td>");
}

#[test]
#[ignore = "needs Chromium"]
fn with_chromium_a_mended_copy_clears_the_check_page_and_has_a_name_of_its_own() {
    let (desk, browser, [sound, faulty]) = (Desk::fake_with_fits(), Browser::start(), sound_and_faulty());
    let app = desk.serve(&[]);
    browser.open(&app.url);
    for (content, shown) in
        [(faulty, "Not read: 3"), (sound, "4 games by 4 players. Nothing needs your attention.")]
    {
        desk.write("games.pgn", content);
        browser.fill("#files", desk.path("games.pgn").to_str().unwrap());
        browser.sees(shown);
    }
    browser.sees("games.pgn (2)");
    browser.audit();
}
