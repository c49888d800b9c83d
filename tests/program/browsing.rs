//! Every screen of the application, and its failures, in real Chromium.

use serde_json::json;

use crate::browser::{Browser, END, ENTER, LEFT, RIGHT, TAB};
use crate::lichess::{Lichess, Replay};
use crate::seasons::{added, autumn, spring};
use crate::serving::started;
use crate::support::{Desk, FAKE_ENGINE, MOVES, dated_sample, game, wait_until};

fn button(label: &str) -> String {
    format!("//button[text()='{label}']")
}

/// Presses Tab until the element with this text or id has the focus, which must show.
fn tab_to(browser: &Browser, wanted: &str) {
    let has_focus = format!(
        "const own = document.activeElement; return [own.id, own.textContent].includes({})",
        json!(wanted)
    );
    let mut presses = (0..60).inspect(|_| browser.press(TAB));
    assert!(presses.any(|_| browser.run(&has_focus) == true), "no key leads to {wanted}");
    assert_ne!(browser.run("return getComputedStyle(document.activeElement).outlineStyle"), "none");
}

#[test]
#[ignore = "needs Chromium"]
fn with_chromium_the_keyboard_alone_leads_from_the_example_to_a_dossier() {
    let (desk, browser) = (Desk::new(), Browser::start());
    let app = desk.serve(&["--engine", "absent"]);
    let choose = |wanted: &str, then: &str| {
        tab_to(&browser, wanted);
        browser.press(ENTER);
        browser.sees(then);
        browser.audit();
    };
    browser.open(&app.url);
    browser.sees("Touchstone needs the chess engine");
    browser.audit();
    choose("Open the example", "one deserves a closer look: Assisted 2150");
    choose("by-z", "Assisted 2150");
    browser.until("document.querySelector('#field tbody').lastElementChild.matches('.named')");
    browser.fill("#field-search", "2150 assis");
    browser.until("document.querySelectorAll('#field tbody tr:not([hidden])').length === 1");
    choose("Assisted 2150", "It is the highest of the 10 scores in the field");
    choose("Simulated 2410", "Before the first move");

    let on = |square: &str| {
        browser
            .run(&format!("return document.querySelector('[data-square={square}]').textContent.slice(0, 1)"))
    };
    assert_eq!([on("e1"), on("e4")], ["♚", ""]);
    browser.press(&[RIGHT.repeat(18), LEFT.to_owned()].concat());
    browser.sees("Of people of this rating");
    browser.until("location.hash === '#17' && document.querySelectorAll('.board .moved').length === 2");
    browser.press(END);
    browser.until("document.querySelector('.moves').lastElementChild.firstChild.ariaCurrent === 'true'");
    let in_view = "[document.querySelector('.moves'), document.querySelector('.moves [aria-current=true]')].map((own) => own.getBoundingClientRect())";
    browser.until(&format!(
        "{in_view}.reduce((list, move) => list.top <= move.top && move.bottom <= list.bottom + 1)"
    ));
    choose("Assisted 2150", "What to do next");
    choose("Dossier", "How to get these numbers again");

    browser.devtools(
        "Browser.setDownloadBehavior",
        json!({ "behavior": "allow", "downloadPath": desk.path("saved") }),
    );
    choose("Save the dossier", "Dossier: Assisted 2150");
    let saved = desk.path("saved/Assisted 2150 - dossier.html");
    wait_until("the dossier is saved", || saved.exists());
    choose("Help", "How Touchstone works");
    drop(app);
    browser.open(&format!("file://{}", saved.display()));
    browser.sees("The most surprising moves");
    browser.audit();
    browser.audit_in_print();
}

#[test]
#[ignore = "needs Chromium"]
fn with_chromium_the_event_report_repeats_its_headings_in_print() {
    let (desk, browser) = (Desk::new(), Browser::start());
    desk.json(&["screen", crate::support::EXAMPLE, "--report", "event.html"]);
    browser.open(&format!("file://{}", desk.path("event.html").display()));
    browser.audit();
    browser.devtools("Emulation.setEmulatedMedia", json!({ "media": "print" }));
    // Chromium repeats a table's head, but without anything that has a button's box.
    browser
        .until("getComputedStyle(document.querySelector('#field thead')).display === 'table-header-group'");
    browser.until("[...document.querySelectorAll('#field th button')].every((own) => own.getClientRects().length === 0)");
}

#[test]
#[ignore = "needs Chromium"]
fn with_chromium_bad_files_and_an_empty_event_are_explained_and_problems_are_mended_on_the_spot() {
    let (desk, browser) = (Desk::fake_with_fits(), Browser::start());
    let app = desk.serve(&[]);
    let path = |name: &str| desk.path(name).display().to_string();
    desk.write("bad.pgn", "1. e5 *");
    let misspelt = dated_sample()
        .replacen("Simulated 2600", "Model, S.", 1)
        .replace("Simulated 2600", "Model, Simulated");
    let lone = game(
        "Unrated",
        "Other",
        "[Event \"Simulated games, seed 1\"]\n[Date \"2025.04.??\"]\n[BlackElo \"2000\"]",
        MOVES,
    );
    desk.write("good.pgn", misspelt + &lone + &game("A", "B", "", "1. e5"));
    browser.open(&app.url);
    browser.fill("#files", &path("bad.pgn"));
    browser.sees("bad.pgn has no game that can be read");
    browser.audit();

    browser.fill("#files", &format!("{}\n{}", path("bad.pgn"), path("good.pgn")));
    browser.sees("13 games by 7 players. 3 things to look at.");
    browser.sees("bad.pgn has no game that can be read");
    browser.audit();
    browser.click(&button("They are one player"));
    browser.sees("Model, S. is the same player as Model, Simulated.");
    browser.fill("[aria-label='Rating of Unrated']", &format!("19{ENTER}"));
    browser.sees("A rating is a whole number from 100 to 4000.");
    browser.fill("[aria-label='Rating of Unrated']", &format!("50{ENTER}"));
    browser.sees("13 games by 6 players. 1 thing to look at.");
    browser.click("//a[text()='Unrated']");
    browser.sees("Rating and age");
    browser.audit();
    browser.fill("#year", &format!("2010{ENTER}"));
    browser.sees("Unrated was born in 2010.");

    // One game has no score, and can be gone through all the same.
    browser.click(&button("Start the analysis"));
    browser.sees("Up to date");
    browser.click("//table[@id='field']//a[text()='Unrated']");
    browser.sees("One game is too little for a score");
    browser.audit();
    browser.click("//a[text()='Other']");
    browser.click("[data-to='17']");
    browser.sees("Of people of this rating");

    browser.click("#tab-check");
    browser.click("#remove-1");
    browser.sees("This event has no games yet.");
    browser.audit();
    browser.click("#tab-field");
    browser.sees("The event has no games.");
    browser.audit();
    browser.click("#tab-check");
    browser.click("#watch");
    browser.sees("Watch this folder");
    browser.audit();
    desk.write("boards/r1.pgn", game("A", "B", "", MOVES));
    browser.run(&format!("document.getElementById('folder').value = {}", json!(path("boards"))));
    browser.click("#choose");
    browser.sees("1 game by 2 players");
}

#[test]
#[ignore = "needs Chromium"]
fn with_chromium_a_missing_engine_is_installed_with_a_button() {
    let (desk, browser) = (Desk::fake_with_fits(), Browser::start());
    let mut archive = tar::Builder::new(Vec::new());
    archive
        .append_path_with_name(&*FAKE_ENGINE, format!("stockfish/sf{}", std::env::consts::EXE_SUFFIX))
        .unwrap();
    let (archive, listener) =
        (archive.into_inner().unwrap(), std::net::TcpListener::bind("127.0.0.1:0").unwrap());
    let app = desk.serve(&[
        "--engine",
        "absent",
        "--install-from",
        &format!("http://{}/sf.tar", listener.local_addr().unwrap()),
    ]);
    let event = started(&app);
    browser.open(&format!("{}{event}", app.url));
    browser.sees("Touchstone needs the chess engine Stockfish 17.1");
    browser.audit();

    let answer = |status: &str, length: usize| {
        use std::io::{BufRead, Write};
        browser.click("#install");
        let mut stream = listener.accept().unwrap().0;
        std::io::BufReader::new(&stream).lines().find(|line| line.as_ref().unwrap().is_empty());
        write!(stream, "HTTP/1.1 {status}\r\nContent-Length: {length}\r\n\r\n").unwrap();
        stream
    };
    answer("503 Unavailable", 0);
    browser.sees("the server is busy or failing (503)");
    // An archive may end in any number of zeros.
    let padded =
        [archive.clone(), vec![0; (archive.len() + (4 << 20)).next_multiple_of(1 << 20) - archive.len()]]
            .concat();
    let mut stream = answer("200 OK", padded.len());
    std::io::Write::write_all(&mut stream, &padded[..2 << 20]).unwrap();
    browser.sees(&format!("2 of {} MB", padded.len() >> 20));
    browser.audit();
    std::io::Write::write_all(&mut stream, &padded[2 << 20..]).unwrap();
    browser.sees("Among 4 players");
}

#[test]
#[ignore = "needs Chromium"]
fn with_chromium_two_tabs_agree_through_a_pause_a_lost_connection_and_a_restart() {
    let (desk, browser) = (Desk::fake_with_fits().with("FAKE_DELAY_MS", "40"), Browser::start());
    let app = desk.serve(&["--jobs", "1"]);
    let event = started(&app);
    browser.open(&format!("{}{event}/field", app.url));
    browser.until("/positions to go, (about|under)/.test(document.body.innerText)");
    let [first, second] = browser.new_tab();
    browser.open(&format!("{}{event}/settings", app.url));
    browser.click(&button("Pause"));
    browser.fill("#name", &format!(" again{ENTER}"));
    browser.sees("Renamed.");
    browser.audit();
    browser.switch_to(&first);
    browser.sees("Paused");
    browser.sees("seed 1 again");
    browser.click(&button("Cancel"));
    browser.sees("Cancelled.");
    browser.click(&button("Resume"));
    browser.sees("Analysing");

    drop(app);
    browser.sees("Touchstone is not answering");
    browser.audit();
    browser.click(&button("Pause"));
    browser.until("document.querySelector('.said')?.textContent.includes('not answering')");
    let desk = desk.with("FAKE_DELAY_MS", "0");
    let app = desk.serve(&[]);
    browser.open(&app.url);
    browser.click("#event-1");
    browser.sees("Up to date");
    browser.sees("Among 4 players");

    browser.switch_to(&second);
    browser.open(&format!("{}{event}/settings", app.url));
    browser.click("#delete");
    browser.sees("Welcome to Touchstone");
    browser.switch_to(&first);
    browser.sees("This event has been deleted.");
    browser.call("/refresh", json!({}));
    browser.sees("This page is not available");
    browser.audit();
    browser.click("#quit");
    browser.sees("Touchstone has quit.");
}

#[test]
#[ignore = "needs Chromium"]
fn with_chromium_a_live_game_moves_on_its_page() {
    let (desk, browser, lichess) = (Desk::fake_with_fits(), Browser::start(), Lichess::start());
    let mut live =
        Replay::all(&dated_sample().replacen("[Round", "[TimeControl \"5400+30\"]\n[Round", 1)).remove(0);
    live.plies.iter_mut().zip(0..).for_each(|(ply, index)| {
        *ply += &format!(" {{ [%clk 1:{:02}:{:02}] }}", 29 - index / 3, 59 - 7 * index % 20)
    });
    lichess.relay(0, 0, &live.after(24));
    let app = desk.serve(&[]);
    browser.open(&app.url);
    browser.fill("#address", &format!("{}{ENTER}", lichess.page(Some(0))));
    browser.sees("The broadcast is followed live.");
    browser.click(&button("Start the analysis"));
    browser.click("//table[@id='field']//a[text()='Assisted 2000']");
    browser.click("//a[text()='Simulated 1800']");
    browser.sees("White's moves are above the line");
    browser.press(END);
    browser.sees("12... Qh4");
    lichess.relay(0, 0, &live.after(25));
    browser.until("/^13\\. g3/.test(document.querySelector('[data-ply]:not([hidden]) h2').textContent)");
    browser.sees("It took");
    browser.audit();
}

#[test]
#[ignore = "needs Chromium"]
fn with_chromium_a_player_is_watched_and_joined_over_a_season_and_a_case_is_made() {
    let (desk, browser) = (Desk::new(), Browser::start());
    let app = desk.serve(&["--engine", "absent"]);
    browser.open(&app.url);
    browser.click("#nav-season");
    browser.sees("It fills up as you");
    browser.audit();
    let event = added(&app, spring());
    browser.sees("1 event with new games: Spring open.");
    browser.click("#read");
    browser.until("!document.getElementById('news')");
    browser.fill("#who", &format!("nobody{ENTER}"));
    browser.sees("Nobody in the season has that name");
    browser.run("document.getElementById('who').value = ''");
    browser.fill("#who", &format!("assisted{ENTER}"));
    browser.click("#watch-player");
    browser.sees("Stop watching");
    added(&app, autumn());
    browser.sees("in the latest event, Autumn open");
    browser.audit();
    browser.click("#dossier");
    browser.sees("Spring open; Autumn open");
    browser.audit();
    browser.click("#nav-season");
    browser.sees("whom you watch, has a score of");
    browser.audit();

    browser.fill("#who", &format!("2410{ENTER}"));
    browser.sees("2 players found.");
    browser.click("//table[@id='found']//a");
    browser.click("#join-1");
    browser.sees("7 games in 2 events");
    browser.click("#separate");
    browser.sees("This is the same person");
    browser.audit();

    browser.open(&format!("{}{event}/players/{}", app.url, app.player(&event, "Assisted 2150")));
    browser.sees("This player's events");
    browser.audit();
    browser.click("#dossier");
    browser.click("#case summary");
    browser.click("#complained-2");
    browser.fill("#opinion", "I saw nothing unusual.");
    // A change elsewhere must not wipe what is being typed.
    app.post(&format!("{event}/rename"), &[("name", "April open")]);
    browser.sees("April open");
    browser.click("#save-case");
    browser.sees("The complaint is about 1 game");
    browser.until("document.querySelector('#sheet .written').textContent === 'I saw nothing unusual.'");
    browser.until("document.getElementById('complained-2').checked");
    browser.audit();

    desk.write("season.zip", app.bytes("season/season.zip"));
    let other = Desk::new();
    let elsewhere = other.serve(&["--engine", "absent"]);
    browser.open(&format!("{}season", elsewhere.url));
    browser.fill("#files", &desk.path("season.zip").display().to_string());
    browser.sees("Your watch list");
}

#[test]
#[ignore = "needs Chromium"]
fn with_chromium_a_historian_rates_a_match_and_charts_two_careers() {
    let (desk, browser) = (Desk::new(), Browser::start());
    let app = desk.serve(&["--engine", "absent"]);
    browser.devtools(
        "Browser.setDownloadBehavior",
        json!({ "behavior": "allow", "downloadPath": desk.path("saved") }),
    );
    let open = |name: &str, games: String| {
        let event = crate::app::App::event_of(&app.upload("", name, games));
        app.settled(&event);
        browser.open(&format!("{}{event}/field", app.url));
        browser.click("#to-ratings");
        browser.sees("Game by game");
        browser.audit();
    };
    open("match.jsonl", crate::careers::a_match());
    browser.sees("Trial match 1921");
    browser.until("document.querySelectorAll('#match tbody tr').length === 12 && document.querySelector('.board .moved')");
    browser.click("#match-png");
    wait_until("the figure is saved", || desk.path("saved/Trial match - match.png").exists());

    open("careers.jsonl", crate::careers::two_careers());
    browser.sees("The careers");
    browser.click("#choose summary");
    browser.audit();
    browser.click("#player-1");
    browser.click("#regan");
    browser.fill("#peak", "10 games");
    browser.click("#show");
    browser.sees("The best 10 games of Model");
    browser.sees("The career of Model");
    browser.sees("Regan's");
    browser.audit();
    browser.audit_in_print();
}
