//! Known positions, the user's books, short draws, and turns with nothing at stake.

use serde_json::{Value, json};
use shakmaty::{Chess, EnPassantMode, Position, uci::UciMove, zobrist::Zobrist64};
use touchstone::analysis::{Corpus, Rules};

use crate::support::{Desk, SAMPLE, assert_has, game, sample_lines};

/// A small fit whose rules leave out memory.
const FIT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/stored/2/fit.json.zst");
const MARSHALL: &str =
    "e4 e5 Nf3 Nc6 Bb5 a6 Ba4 Nf6 O-O Be7 Re1 b5 Bb3 O-O c3 d5 exd5 Nxd5 Nxe5 Nxe5 Rxe5 c6 d4 Bd6";

fn moves_of_sample(index: usize) -> Vec<String> {
    serde_json::from_value(sample_lines()[index]["moves"].take()).unwrap()
}

/// The sample's first game with these tags, as an analysis file.
fn judged(tags: Value, plies: usize) -> Desk {
    let mut lines = sample_lines();
    lines[0]["games"] = json!(1);
    tags.as_object().unwrap().iter().for_each(|(name, value)| lines[1]["tags"][name] = value.clone());
    lines[1]["moves"].as_array_mut().unwrap().truncate(plies);
    lines[1]["turns"].as_array_mut().unwrap().retain(|turn| turn["ply"].as_u64() < Some(plies as u64));
    let desk = Desk::new();
    desk.write("g.jsonl", format!("{}\n{}\n", lines[0], lines[1]));
    desk
}

fn assess(desk: &Desk, flags: &[&str]) -> Value {
    desk.json(&[&["assess", "g.jsonl", "--player", "Assisted 2000", "--fit", FIT], flags].concat())
}

#[test]
fn theory_is_left_out_of_a_later_game_but_not_of_an_earlier_one() {
    let desk = Desk::fake_with_fits();
    let known = |date: &str, flags: &[&str]| {
        let moves = format!("{MARSHALL} Re1 Qh4 a3 a5 h3 a4");
        desk.write("g.pgn", game("A", "B", &format!("[Date \"{date}\"]\n[WhiteElo \"2000\"]"), &moves));
        let found = desk.json(&[&["assess", "g.pgn", "--player", "A", "--fit", "fit.json"], flags].concat());
        found["excluded"]["known"].as_u64().unwrap_or(0)
    };
    assert_eq!(known("2025.05.01", &[]), 6, "from 9. exd5 to 14. a3, which is no theory itself");
    assert_eq!([known("1890.05.01", &[]), known("2025.05.01", &["--memory"])], [0, 0]);
}

#[test]
fn a_book_excuses_its_positions_unless_it_is_the_game_itself_or_later() {
    let (desk, moves) = (judged(json!({ "Date": "1890.05.10" }), 63), moves_of_sample(1));
    let known = |white: &str, black: &str, date: &str, plies: usize| {
        desk.write("book.pgn", game(white, black, &format!("[Date \"{date}\"]"), &moves[..plies].join(" ")));
        assess(&desk, &["--book", "book.pgn"])["excluded"]["known"].as_u64()
    };
    assert_eq!(known("Arvik", "Dorn", "1889.01.01", 30), Some(7), "moves 9 to 15");
    assert_eq!(known("?", "?", "?", 30), Some(7));
    assert_eq!(known("Arvik", "Dorn", "1890.05.11", 30), None);
    assert_eq!(known("Assisted 2000", "Simulated 1800", "?", 30), None, "the game, cut short");
    assert_eq!(known("?", "?", "?", 63), None, "the game, without its tags");
}

#[test]
fn a_polyglot_book_is_used_and_named_and_a_faulty_book_is_refused() {
    let (desk, mut position) = (judged(json!({ "Date": "1890.05.10" }), 63), Chess::default());
    for uci in &moves_of_sample(1)[..18] {
        position.play_unchecked(uci.parse::<UciMove>().unwrap().to_move(&position).unwrap());
    }
    let entry =
        (u128::from(position.zobrist_hash::<Zobrist64>(EnPassantMode::PseudoLegal).0) << 64).to_be_bytes();
    desk.write("book.bin", entry);
    let found = assess(&desk, &["--book", "book.bin"]);
    assert_eq!(found["excluded"]["known"], 1);
    let named = format!("book.bin do not count (1 move, BLAKE3 {:.16})", blake3::hash(&entry).to_string());
    assert_has(&found["warnings"].to_string(), &named);

    desk.write("cut.bin", &entry[..9]);
    desk.write("empty.pgn", "");
    for (book, cause) in [("cut.bin", "not a whole Polyglot book"), ("empty.pgn", "holds no game")] {
        assert_has(&desk.stderr(&["assess", "g.jsonl", "--player", "Assisted", "--book", book], 2), cause);
    }
}

#[test]
fn no_turn_of_a_short_draw_counts() {
    let turns = |result: &str, plies: usize, without_memory: bool| {
        let (desk, mut rules) = (judged(json!({ "Result": result }), plies), Rules::default());
        rules.without_memory = without_memory;
        Corpus::read(&[desk.path("g.jsonl")]).unwrap().sides(&rules)[0].turns().len()
    };
    assert_eq!(turns("1/2-1/2", 60, true), 0);
    for (result, plies, without_memory) in [("1/2-1/2", 61, true), ("*", 60, true), ("1/2-1/2", 60, false)] {
        assert!(turns(result, plies, without_memory) > 0, "{result} {plies}");
    }
    let found = assess(&judged(json!({ "Result": "1/2-1/2" }), 60), &[]);
    assert_eq!((&found["z"], &found["excluded"]["short_draw"]), (&Value::Null, &json!(22)));
}

#[test]
fn a_turn_with_nothing_at_stake_is_left_out_even_where_memory_counts() {
    let corpus = Corpus::read(&[SAMPLE]).unwrap();
    let turns = |without_idle: bool| {
        let mut rules = Rules::default();
        rules.without_idle = without_idle;
        Vec::from_iter(corpus.sides(&rules).iter().flat_map(|side| side.turns().to_vec()))
    };
    let is_idle =
        |values: &[i16]| 2 * values.iter().filter(|&&value| values[0] - value <= 8).count() > values.len();
    let idle = turns(false).iter().filter(|turn| is_idle(turn.situation().spread().values())).count();
    assert!(idle > 0 && turns(true).len() + idle == turns(false).len(), "{idle}");

    let [usual, with_memory] = [&[][..], &["--memory"]].map(|flags| {
        let found = Desk::new().json(&[&["screen", SAMPLE, "--fit", FIT], flags].concat());
        found["players"]
            .as_array()
            .unwrap()
            .iter()
            .filter_map(|own| own["excluded"]["idle"].as_u64())
            .sum::<u64>()
    });
    assert!(usual > 0 && usual == with_memory, "{usual} {with_memory}");
}
