//! Clocks of other kinds, and faulty ones.

use serde_json::json;
use touchstone::games::Game;

use super::faulty::{changed, check, fault, first_game};
use crate::support::{Desk, assert_has, game};

fn spent(game: &Game, ply: usize) -> Option<f64> {
    game.time_spent(ply).map(|time| time.as_secs_f64())
}

fn has_every_reading(game: &Game) -> bool {
    (0..game.plies()).all(|ply| game.time_left(ply).is_some()) && game.clock_fault().is_none()
}

const TIMESTAMPS: &str = "1. e4 {[%clk 0:15:09.4][%timestamp 6]} e5 {[%clk 0:15:08.4][%timestamp\n16]} \
    2. Nf3 {[%clk 0:15:09.4][%timestamp 100]} Nc6 {[%timestamp 36]}";

#[test]
fn a_few_faulty_readings_do_not_change_the_increment() {
    let stray = fault("stray-clock-readings");
    for pgn in
        [&stray, &changed(&stray, "[TimeControl \"5400+30\"]", ""), &changed(&stray, "5400+30", "5400")]
    {
        let game = first_game(pgn);
        // Without the increment in a tag, the quick moves show only that it is 20 seconds or more.
        assert!(spent(&game, 2).unwrap() <= 10.0, "{pgn}");
        assert_has(game.clock_fault().unwrap(), "3 of its clock readings cannot be right, at White's move 1");
    }
    assert_eq!(spent(&first_game(&stray), 2), Some(10.0));
    // A tag that the whole game contradicts is overruled.
    assert_eq!(
        spent(&first_game(&changed(&fault("thirty-thirty-clocks"), "1800+30", "1800+10")), 2),
        Some(7.0)
    );
}

#[test]
fn a_clock_with_a_delay_may_rest() {
    let delayed = fault("delay-clock");
    for control in ["7200d30", "G/120;d30", "120 min, 30 sec delay", "7200", "?"] {
        assert!(has_every_reading(&first_game(&changed(&delayed, "7200d30", control))), "{control}");
    }
    assert_eq!([12, 14].map(|ply| spent(&first_game(&delayed), ply)), [Some(15.0), Some(250.0)]);
}

#[test]
fn readings_in_hours_and_minutes_are_no_bullet() {
    let coarse = fault("clock-hours-minutes");
    for pgn in [&coarse, &changed(&coarse, "[Result", "[TimeControl \"90+30\"]\n[Result")] {
        assert_eq!(check(pgn, &[])["events"][0]["speed"], "classical");
        assert!(has_every_reading(&first_game(pgn)));
        assert_eq!(first_game(pgn).time_left(8).unwrap().as_secs(), 87 * 60);
    }
    for (part, by) in [("Saltmarsh ENG", "FICS"), ("Saltmarsh Open", "Saltmarsh Bullet")] {
        assert_eq!(check(&changed(&coarse, part, by), &[])["events"][0]["speed"], "bullet");
    }
}

#[test]
fn a_king_set_in_the_centre_is_no_move_although_it_has_a_time_spent() {
    let signal = fault("king-signal-with-emt");
    assert_eq!(first_game(&signal).plies(), 5);
    assert_eq!(
        first_game(&changed(
            &signal,
            "Ke5 {[%emt 0:00:04]}",
            "Ke5 {[%emt 0:00:04]} 53. Ke4 {[%emt 0:00:01]}"
        ))
        .plies(),
        5
    );
    assert_eq!(first_game(&changed(&signal, "Ke5 {", "Ke5 {[%clk 0:04:46]")).plies(), 6);
    assert_eq!(first_game(&changed(&signal, "Ke5", "Kf6")).plies(), 6);
    assert_eq!(first_game(&changed(&signal, "[%clk", "[%x")).plies(), 6);
}

#[test]
fn a_timestamp_is_the_time_spent_in_tenths_of_a_second() {
    let game = first_game(&game("A", "B", "[TimeControl \"900+10\"]", TIMESTAMPS));
    assert_eq!([0, 1, 2, 3].map(|ply| spent(&game, ply).unwrap()), [0.6, 1.6, 10.0, 3.6]);
}

#[test]
fn an_analysis_remembers_where_clocks_were_rejected() {
    let moves = [
        "e4", "e5", "Nf3", "Nc6", "Bb5", "a6", "Ba4", "Nf6", "d3", "d6", "c3", "Be7", "h3", "h6", "a3", "b5",
        "Bb3", "Bb7",
    ];
    let frozen: String = moves.iter().map(|played| format!("{played} {{[%clk 1:30:00]}} ")).collect();
    let desk = Desk::fake();
    desk.write("g.pgn", game("A", "B", "", &frozen));
    let said = "from White's move 1 to Black's move 9, so their readings are not used";
    assert_has(&desk.json(&["games", "g.pgn"])["notes"].to_string(), said);
    desk.json(&["analyze", "g.pgn", "-o", "a.jsonl"]);
    let stored = touchstone::analysis::Corpus::read(&[desk.path("a.jsonl")]).unwrap();
    assert_has(stored.games().next().unwrap().clock_fault().unwrap(), said);
}

#[test]
fn draw_keeps_the_clocks() {
    let desk = Desk::new();
    let faults = [
        "thirty-thirty-clocks",
        "delay-clock",
        "berserk-one",
        "clock-hours-minutes",
        "king-signal-with-emt",
        "stray-clock-readings",
    ];
    for pgn in faults.map(fault).into_iter().chain([game("A", "B", "", TIMESTAMPS)]) {
        desk.write("g.pgn", &pgn);
        desk.json(&["draw", "g.pgn", "-o", "d.pgn"]);
        let times = |pgn: &str| {
            let game = first_game(pgn);
            Vec::from_iter((0..game.plies()).map(|ply| (game.time_left(ply), game.time_spent(ply))))
        };
        let drawn = desk.read("d.pgn");
        assert_eq!(times(&drawn), times(&pgn), "{drawn}");
        assert!(
            drawn
                .lines()
                .all(|line| line.len() < 80 && line.matches('{').count() == line.matches('}').count())
        );
        assert_eq!(
            desk.json(&["games", "d.pgn"])["events"][0]["with_clocks"],
            json!(pgn.matches("[White ").count())
        );
    }
}
