//! The user's token goes to Lichess, and nowhere else.

use std::io::{Cursor, Read};

use serde_json::json;

use super::{await_bar, await_games, follow};
use crate::browser::{Browser, ENTER};
use crate::lichess::{Fault, Lichess, Replay};
use crate::support::{Desk, assert_has, dated_sample};

const TOKEN: &str = "lip_MadeUp0123456789";
const VARIABLE: &str = "TOUCHSTONE_LICHESS_TOKEN";

fn with_a_game() -> Lichess {
    let server = Lichess::start();
    server.relay(0, 0, &Replay::all(&dated_sample())[0].after(30));
    server
}

/// A server that wants the token, and a desk that takes it for Lichess.
fn guarded() -> (Lichess, Desk) {
    let lichess = with_a_game();
    lichess.state().token = Some(TOKEN);
    let desk = Desk::fake_with_fits().with("TOUCHSTONE_LICHESS", &lichess.origin).with(VARIABLE, "");
    (lichess, desk)
}

#[test]
fn the_command_line_sends_the_token_and_never_quotes_it() {
    let (lichess, mut desk) = guarded();
    let games = ["games", &lichess.page(None)];
    assert_has(&desk.stderr(&games, 1), VARIABLE);
    for (token, cause) in
        [("lip_Expired", "Lichess refuses the token (401)"), ("lip_Two words", "only letters")]
    {
        desk = desk.with(VARIABLE, token);
        let said = desk.stderr(&games, 1);
        assert!(said.contains(cause) && !said.contains("lip_"), "{said}");
    }
    let found = desk.with(VARIABLE, &format!(" {TOKEN}\n")).json(&games);
    assert!(found["games"] == 1 && !found.to_string().contains(TOKEN));
}

#[test]
fn no_other_server_gets_the_token_by_its_address_or_by_a_redirect() {
    let ((lichess, desk), other) = (guarded(), with_a_game());
    let desk = desk.with(VARIABLE, TOKEN);
    lichess.fail("", Fault::status(&format!("302 Found\r\nLocation: {}/files/games.pgn", other.origin)));
    for address in [other.page(None), lichess.page(None)] {
        assert_eq!(desk.json(&["games", &address])["games"], 1);
    }
    assert_eq!(lichess.state().authorizations[0], format!("Bearer {TOKEN}"));

    // Unless the user names another server, Lichess is lichess.org.
    assert_eq!(Desk::fake_with_fits().with(VARIABLE, TOKEN).json(&["games", &other.page(None)])["games"], 1);
    assert!(other.state().authorizations.is_empty());
}

#[test]
fn a_token_from_the_settings_is_kept_private_and_out_of_pages_and_exports() {
    let (lichess, desk) = guarded();
    let app = desk.serve(&[]);
    let event = follow(&app, &lichess.page(None));
    assert_has(&await_bar(&app, &event, "Lichess asks for a token"), "/settings#token");
    let refusal = app.attempt("lichess-token", &[("token", "lip_with a slip")]).to_string();
    assert!(refusal.contains("only letters") && !refusal.contains("lip_"), "{refusal}");
    app.post("lichess-token", &[("token", TOKEN)]);
    await_games(&app, &event, &json!(30));
    drop(app);

    let app = desk.serve(&[]);
    await_bar(&app, &event, "Up to date");
    for page in ["settings", "check", "field", "status", "field.json", "check.json"] {
        assert!(!app.page(&format!("{event}/{page}")).contains(TOKEN), "{page}");
    }
    let mut export = zip::ZipArchive::new(Cursor::new(app.bytes(&format!("{event}/export.zip")))).unwrap();
    for index in 0..export.len() {
        let mut content = Vec::new();
        export.by_index(index).unwrap().read_to_end(&mut content).unwrap();
        assert!(!String::from_utf8_lossy(&content).contains(TOKEN));
    }
    let holders = || {
        let files = walkdir::WalkDir::new(desk.path("")).into_iter().flatten().map(|entry| entry.into_path());
        Vec::from_iter(files.filter(|file| {
            std::fs::read(file).is_ok_and(|content| String::from_utf8_lossy(&content).contains(TOKEN))
        }))
    };
    assert_eq!(holders(), [desk.path("data/events/lichess-token")]);
    #[cfg(unix)]
    assert_eq!(std::os::unix::fs::MetadataExt::mode(&holders()[0].metadata().unwrap()) & 0o077, 0);

    app.post("lichess-token/forget", &[]);
    await_bar(&app, &event, "Lichess asks for a token");
    assert!(holders().is_empty());
}

#[test]
#[ignore = "needs Chromium"]
fn with_chromium_the_bar_leads_to_where_the_token_is_given() {
    let ((lichess, desk), browser) = (guarded(), Browser::start());
    let app = desk.serve(&[]);
    browser.open(&format!("{}{}/check", app.url, follow(&app, &lichess.page(None))));
    browser.click("//a[text()='Give a token']");
    browser.fill("#token", &format!("{TOKEN}{ENTER}"));
    browser.sees("A token is stored");
    browser.sees("Up to date");
    browser.until(&format!(
        "!document.querySelector('#token').value && !document.documentElement.outerHTML.includes('{TOKEN}')"
    ));
    browser.audit();
    browser.click("#forget-token");
    browser.sees("Lichess asks for a token");
}
