//! A watched folder, and what can happen to its files.

use serde_json::json;

use super::{await_bar, await_games, hurried};
use crate::app::App;
use crate::lichess::Replay;
use crate::support::{Desk, assert_has, dated_sample, wait_until};

fn watch(desk: &Desk, app: &App) -> String {
    let event = App::event_of(&app.post("sources", &[("folder", desk.path("boards").to_str().unwrap())]));
    app.post(&format!("{event}/start"), &[]);
    event
}

#[test]
fn a_folders_games_outlast_it_and_more_arrive_when_it_is_back() {
    let (desk, games) = (hurried(), Replay::all(&dated_sample()));
    desk.write("boards/round-1/games.pgn", games[0].after(20));
    let app = desk.serve(&[]);
    let event = watch(&desk, &app);
    await_games(&app, &event, &json!(20));
    desk.write("boards/round-1/games.pgn", games[0].after(30));
    desk.write("boards/round-2/games.pgn", games[2].after(40));
    await_games(&app, &event, &json!(70));
    let found = app.settled(&event);
    assert_eq!(found, desk.json(&["screen", "boards", "--fit", "fit.json"]));

    std::fs::remove_dir_all(desk.path("boards")).unwrap();
    let bar = await_bar(&app, &event, "the folder cannot be opened");
    assert!(bar.contains("Games last arrived") && !bar.contains("Up to date"), "{bar}");
    drop(app);
    let app = desk.serve(&[]);
    assert_eq!(app.settled(&event), found);
    assert_has(&await_bar(&app, &event, "the folder cannot be opened"), "Games last arrived");
    desk.write("boards/round-3/games.pgn", games[4].after(5));
    await_games(&app, &event, &json!(75));
    await_bar(&app, &event, "Up to date");
}

#[test]
fn no_mishap_of_one_file_takes_a_game_away_or_holds_up_the_others() {
    let (desk, games) = (hurried(), Replay::all(&dated_sample()));
    let first = games[0].after(20);
    desk.write("boards/a.pgn", &first);
    desk.write("boards/$RECYCLE.BIN/deleted.pgn", games[4].after(50));
    let app = desk.serve(&[]);
    let event = watch(&desk, &app);
    await_games(&app, &event, &json!(20));
    let mishaps: [&dyn Fn(); _] = [
        &|| desk.write("boards/a.pgn", &first[..first.len() - 40]),
        &|| desk.write("boards/a.pgn", ""),
        &|| desk.write("boards/a.pgn", [0; 4096]),
        &|| std::fs::rename(desk.path("boards/a.pgn"), desk.path("a.pgn")).unwrap(),
        &|| desk.write("boards/a.zip", b"PK\x03\x04 and no more"),
        &|| std::fs::File::create(desk.path("boards/all.pgn")).unwrap().set_len(300 << 20).unwrap(),
        #[cfg(unix)]
        &|| std::os::unix::fs::symlink("b.pgn", desk.path("boards/b.pgn")).unwrap(),
    ];
    for (mishap, plies) in mishaps.iter().zip(1..) {
        mishap();
        desk.write("boards/z.pgn", games[2].after(plies));
        await_games(&app, &event, &json!(20 + plies));
    }
    let said = if cfg!(unix) { "b.pgn cannot be read" } else { "with all.pgn" };
    assert!(!await_bar(&app, &event, said).contains("Up to date"));
}

#[test]
fn a_file_that_changes_and_keeps_its_size_and_time_is_read_again() {
    let (desk, games) = (hurried(), Replay::all(&dated_sample()));
    let write = |plies| {
        desk.write("draft", format!("{:1000}", games[0].after(plies)));
        let draft = std::fs::File::options().write(true).open(desk.path("draft")).unwrap();
        draft.set_modified(std::time::UNIX_EPOCH).unwrap();
        drop(draft);
        std::fs::rename(desk.path("draft"), desk.path("boards/games.pgn")).unwrap();
    };
    std::fs::create_dir(desk.path("boards")).unwrap();
    write(4);
    let app = desk.serve(&[]);
    let event = watch(&desk, &app);
    await_games(&app, &event, &json!(4));
    write(5);
    await_games(&app, &event, &json!(5));
}

#[test]
fn a_folder_is_watched_after_a_restart_without_its_event_being_opened() {
    let (desk, games) = (hurried(), Replay::all(&dated_sample()));
    desk.write("boards/games.pgn", games[0].after(usize::MAX));
    let app = desk.serve(&[]);
    let event = watch(&desk, &app);
    await_bar(&app, &event, "Up to date");
    drop(app);
    let app = desk.serve(&[]);
    desk.write("boards/games.pgn", games[2].after(10));
    wait_until("the list of events has both games", || app.page("").contains("2 games"));
}
