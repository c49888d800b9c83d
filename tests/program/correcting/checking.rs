//! The Check page shows each problem with its remedy.

use serde_json::json;

use crate::app::App;
use crate::browser::{Browser, ENTER};
use crate::rosters::sources::fault;
use crate::support::{Desk, MOVES, game};

const TIEBREAK: &str =
    "[Event \"Saltmarsh Open 2025 Tiebreaks\"]\n[Date \"2025.05.16\"]\n[TimeControl \"180+2\"]";

/// Clicks the button with this label in the problem whose heading starts so.
fn settle(browser: &Browser, heading: &str, label: &str) {
    browser.click(&format!(
        "//section[@class='problem'][starts-with(h2, '{heading}')]//button[text()='{label}']"
    ));
}

fn open(app: &App, browser: &Browser, games: &str, lists: &[(&str, &str)]) {
    let answer = app.upload("", "games.pgn", games);
    for (name, list) in lists {
        assert!(app.upload(answer["event"].as_str().unwrap(), name, list)["error"].is_null());
    }
    browser.open(&format!("{}{}/check", app.url, App::event_of(&answer)));
}

fn read(name: &str) -> String {
    std::fs::read_to_string(fault(name)).unwrap()
}

fn has_rating(browser: &Browser, surname: &str, rating: u16) {
    browser.until(&format!(
        "document.querySelector('[data-search^={surname}]').cells[2].textContent === '{rating}'"
    ));
}

#[test]
#[ignore = "needs Chromium"]
fn with_chromium_each_disagreement_is_a_problem_that_a_button_settles_either_way() {
    let (desk, browser) = (Desk::fake(), Browser::start());
    let app = desk.serve(&[]);
    let games = read("control-board.pgn");
    let list = "Name;Rtg\nAshgrove, Nina;1000\nBrannock, Teo;1885\nCalloway, Iris;2041\nDunmere, Paul;1931";
    open(&app, &browser, &games, &[("start.csv", list)]);
    browser.sees("Ashgrove, Nina is rated 2000 in the games, but 1000 in start.csv.");
    browser.audit();
    settle(&browser, "A list disagrees about 4", "Keep 2000");
    settle(&browser, "A list disagrees about 3", "Use 1885");
    settle(&browser, "A list disagrees about 2", "Use the list for all 2");
    browser.sees("Nothing needs your attention");
    for (surname, rating) in [("Ashgrove", 2000), ("Brannock", 1885), ("Calloway", 2041), ("Dunmere", 1931)] {
        has_rating(&browser, surname, rating);
    }
    browser.click("//button[text()='Undo']");
    settle(&browser, "A list disagrees about 1", "Use 1000");
    has_rating(&browser, "Ashgrove", 1000);

    open(
        &app,
        &browser,
        &games.replacen("\"2000\"", "\"1000\"", 1),
        &[("other.csv", "name,rating\nNobody,1900")],
    );
    browser.sees("The list other.csv matches no player of these games");
    browser.audit();
    settle(&browser, "One odd rating", "It is 2000");
    browser.sees("1 thing to look at");
    browser.click("//a[text()='Ashgrove, Nina']");
    browser.sees("The rating is 2000, set by hand.");
    browser.fill("#year", &format!("1700{ENTER}"));
    browser.sees("Nobody who played in 2025 was born in 1700.");
    browser.audit();
}

#[test]
#[ignore = "needs Chromium"]
fn with_chromium_exchanged_names_are_mended_and_an_idle_correction_says_so() {
    let (desk, browser) = (Desk::fake(), Browser::start());
    let app = desk.serve(&[]);
    let (games, report) = (read("colours-against-trf.pgn"), read("colours-against-trf.trf"));
    open(&app, &browser, &games, &[("report.trf", &report)]);
    browser.sees("report.trf has Brannock, Teo - Ashgrove, Nina.");
    browser.audit();
    settle(&browser, "The tournament report", "The game is right");
    browser.sees("Nothing needs your attention");
    browser.click("//button[text()='Undo']");
    settle(&browser, "The tournament report", "Exchange the names");
    browser.sees("Nothing needs your attention");
    browser.click("//a[text()='Brannock, Teo']");
    browser.sees("Round 1.4: white against Ashgrove, Nina");
    browser.fill("#rating", &format!("1990{ENTER}"));
    browser.sees("Brannock, Teo is rated 1990.");
    browser.click("//a[text()='Brannock, Teo']");
    browser.click("#leave-out-1");
    browser.until("[...document.querySelectorAll('.problem')].some((own) => own.innerText.includes('is not applied: Brannock, Teo is rated 1990.'))");
    browser.until("document.querySelector('#corrections').innerText.includes('Not applied: it matches none of these games')");
    browser.audit();
}

#[test]
#[ignore = "needs Chromium"]
fn with_chromium_every_warning_of_the_check_is_shown_as_a_problem() {
    let (desk, browser) = (Desk::fake(), Browser::start());
    let app = desk.serve(&[]);
    let tiebreak = game("Ashgrove, Nina", "Dunmere, Paul", TIEBREAK, MOVES);
    let files = ["bot", "simul", "consultation", "self-play", "game-in-variation", "mate-against-result"];
    let all = files
        .map(|name| read(&format!("{name}.pgn")))
        .into_iter()
        .chain([read("control-board.pgn") + "\n" + &tiebreak]);
    for games in all {
        desk.write("g.pgn", &games);
        let warnings = desk.json(&["games", "g.pgn"])["warnings"].as_array().unwrap().clone();
        assert!(!warnings.is_empty(), "{games}");
        open(&app, &browser, &games, &[]);
        for warning in warnings {
            let message = warning["message"].as_str().unwrap();
            let own = message
                .strip_prefix("In ")
                .and_then(|rest| rest.split_once(": "))
                .map_or(message, |(_, own)| own);
            let start = json!(own.to_lowercase().chars().take(25).collect::<String>());
            let has = |selector: &str| {
                format!(
                    "[...document.querySelectorAll('{selector}')].some((own) => own.innerText.toLowerCase().includes({start}))"
                )
            };
            browser.until(&format!(
                "{} && !{}",
                has(".problem"),
                has("#quiet li").replace("innerText", "textContent")
            ));
        }
    }
    browser.audit();
    settle(&browser, "What else", "Score the tiebreaks too");
    browser.until("!document.body.innerText.includes('Left out as tiebreaks') && document.querySelector('#corrections li')");

    open(&app, &browser, &read("mate-against-result.pgn"), &[]);
    settle(&browser, "Something odd", "Exchange the names");
    browser.until(
        "!document.body.innerText.includes('Something odd') && document.querySelector('#corrections li')",
    );
}
