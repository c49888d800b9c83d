use super::*;
use crate::analysis::Corpus;
use crate::games::Color;
use crate::problem;

const MOVES: &str = "1. d4 d5 2. Nc3 Nf6 3. Bf4 e6 4. Qd2 Be7 5. a3 a6 6. h3 h6 7. e3 b6 8. Nf3 Bb7 9. O-O-O O-O \
    10. Kb1 Kh8 11. Kc1 Kg8 12. Kb1 Nc6 13. Bd3 Kh8 14. Ne5 Ne8 15. Ng6+ fxg6 16. Bxg6 Rf7";

/// So many moves of one game.
fn moves(count: usize) -> &'static str {
    MOVES.split(&format!(" {}.", count + 1)).next().unwrap()
}

fn game(names: &str, round: &str, moves: &str, result: &str) -> String {
    let (white, black) = names.split_once('-').unwrap();
    format!(
        "[Event \"Open\"]\n[Round \"{round}\"]\n[White \"{white}\"]\n[Black \"{black}\"]\n[Result \"{result}\"]\n\n{moves} {result}\n\n"
    )
}

struct Desk {
    ledger: Ledger,
    source: Source,
    folder: tempfile::TempDir,
}

impl Desk {
    fn new() -> Desk {
        let (folder, kind) = (tempfile::tempdir().unwrap(), Kind::Folder { path: PathBuf::new() });
        let source = Source { number: 1, kind, is_followed: true, arrived: None, digest: None };
        std::fs::create_dir_all(folder.path().join(source.folder())).unwrap();
        Desk { ledger: Ledger::at(folder.path().to_owned()), source, folder }
    }

    /// What a command reads after this delivery: each game's players and plies, and `broken` for each fault.
    fn after(&mut self, name: &str, content: impl AsRef<[u8]>) -> Vec<String> {
        self.ledger.deliver(&self.source, name, content.as_ref(), false).unwrap();
        self.ledger.settle(std::slice::from_ref(&self.source)).unwrap();
        let read = Corpus::read(&[self.folder.path().join(self.source.folder())]).unwrap();
        let describe =
            |game: &Game| format!("{}-{} {}", game.name(Color::White), game.name(Color::Black), game.plies());
        let broken = read.notices().iter().filter(|notice| notice.kind == problem::Kind::Broken);
        let mut found = Vec::from_iter(read.games().map(describe).chain(broken.map(|_| "broken".to_owned())));
        found.sort();
        found
    }

    fn bytes(&self) -> u64 {
        let entries = walkdir::WalkDir::new(self.folder.path()).into_iter().flatten();
        entries.filter(|entry| entry.file_type().is_file()).map(|entry| entry.metadata().unwrap().len()).sum()
    }
}

#[test]
fn a_file_that_is_cut_at_any_byte_or_padded_with_zeros_changes_no_game() {
    for (round, result) in [("1", "1-0"), ("?", "*")] {
        let whole = game("Anna-Bört", round, MOVES, result) + &game("Carl-Dora", round, moves(9), result);
        let mut desk = Desk::new();
        for cut in 0..=whole.len() {
            assert_eq!(desk.after("a.pgn", &whole), ["Anna-Bört 32", "Carl-Dora 18"], "after a cut at {cut}");
            let part = [&whole.as_bytes()[..cut], &vec![0; cut % 2 * 50]].concat();
            assert_eq!(
                desk.after("a.pgn", part),
                ["Anna-Bört 32", "Carl-Dora 18"],
                "{round}, {:?}",
                whole.get(..cut)
            );
        }
    }
}

#[test]
fn a_game_in_play_is_one_game_and_takes_no_more_room_however_often_it_comes() {
    for is_renamed in [false, true] {
        let mut desk = Desk::new();
        for count in 1..=16 {
            let name = if is_renamed { format!("{count}.pgn") } else { "live.pgn".to_owned() };
            let found = desk.after(&name, game("A-B", "?", moves(count), "*"));
            assert_eq!(found, [format!("A-B {}", 2 * count)]);
        }
        assert_eq!(desk.bytes(), game("A-B", "?", MOVES, "*").len() as u64);
    }
}

#[test]
fn a_later_version_replaces_a_game_and_another_game_never_does() {
    let other = "1. e4 e5 2. Nf3 Nc6 3. Bb5 a6";
    let cases: [(&str, [String; 2], &[&str]); 11] = [
        (
            "a repeated game",
            [game("A-B", "1", MOVES, "1-0"), game("A-B", "3", MOVES, "1-0")],
            &["A-B 32", "A-B 32"],
        ),
        (
            "the next round",
            [game("A-B", "1", MOVES, "1-0"), game("A-C", "2", other, "*")],
            &["A-B 32", "A-C 6"],
        ),
        (
            "a match's next game",
            [game("A-B", "?", moves(2), "1/2-1/2"), game("A-B", "?", other, "*")],
            &["A-B 4", "A-B 6"],
        ),
        ("a wrong first move", [game("A-B", "1", "1. d4", "*"), game("A-B", "1", other, "*")], &["A-B 6"]),
        ("a new pairing", [game("A-B", "1", "", "*"), game("C-A", "1", other, "*")], &["C-A 6"]),
        ("a corrected name", [game("A-B", "1", MOVES, "1-0"), game("A-Z", "1", MOVES, "1-0")], &["A-Z 32"]),
        (
            "a corrected round",
            [game("A-B", "1", moves(15), "*"), game("A-B", "2", MOVES, "1-0")],
            &["A-B 32"],
        ),
        ("stray last moves", [game("A-B", "1", MOVES, "*"), game("A-B", "1", moves(15), "1-0")], &["A-B 30"]),
        ("a stale version", [game("A-B", "1", MOVES, "1-0"), game("A-B", "1", moves(15), "*")], &["A-B 32"]),
        (
            "half with a result",
            [game("A-B", "1", MOVES, "1-0"), game("A-B", "1", moves(8), "1-0")],
            &["A-B 32"],
        ),
        (
            "a broken game",
            [game("A-B", "1", "1. e5 e4", "1-0"), game("A-C", "2", other, "*")],
            &["A-C 6", "broken"],
        ),
    ];
    for (case, [first, second], expected) in cases {
        let mut desk = Desk::new();
        desk.after("games.pgn", first);
        assert_eq!(desk.after("games.pgn", &second), expected, "{case}");
        desk.ledger = Ledger::at(desk.folder.path().to_owned());
        assert_eq!(desk.after("games.pgn", second), expected, "{case}, after a restart");
    }
}

#[test]
fn games_that_share_a_line_or_have_no_tags_are_kept_whole() {
    let mut desk = Desk::new();
    let glued = game("A-B", "1", MOVES, "1-0").trim().to_owned() + &game("C-D", "1", moves(4), "0-1");
    desk.after("games.pgn", glued.replace('\n', "\r") + "1. e4 e5 *");
    assert_eq!(desk.after("games.pgn", game("C-D", "1", moves(5), "0-1")), ["?-? 2", "A-B 32", "C-D 10"]);
}
