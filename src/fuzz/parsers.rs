//! Each parser with valid inputs for it. Whatever it accepts is put to use.

use std::path::Path;
use std::sync::LazyLock;

use shakmaty::Chess;

use crate::analysis::move_list::MoveList;
use crate::analysis::{Corpus, Loaded, Rules, Side};
use crate::assess::{AssumedRating, Assumptions, Basis, assess, assess_under, by_player};
use crate::cli::compare::{books::book::Book, entrant::Entrant};
use crate::cli::compare::{positions::reading::Positions, similarity::matrix::Matrix};
use crate::engine::{Plan, info, search::Search};
use crate::fit::Fit;
use crate::games::roster::{self, Roster, Usage};
use crate::games::{Entry, Game, Period, PgnReader, Players, Rounds, correction, write::to_pgn};
use crate::model::{Curve, Model, Relation, Scale};
use crate::validate::tally::Tally;
use crate::web::address::Address;

pub(super) struct Parser {
    pub seeds: &'static [&'static [u8]],
    pub accepts: fn(&[u8]) -> bool,
}

const STORED_ANALYSIS: &[u8] = include_bytes!("../../tests/stored/1/analysis.jsonl");
static FIT: LazyLock<Fit> = LazyLock::new(|| Fit::shipped("sf15.1-screen").unwrap());

fn as_text(bytes: &[u8], accepts: impl Fn(&str) -> bool) -> bool {
    accepts(&String::from_utf8_lossy(bytes))
}

fn as_file<T>(bytes: &[u8], read: impl Fn(&Path) -> T) -> T {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(file.path(), bytes).unwrap();
    read(file.path())
}

fn games_in(pgn: &[u8]) -> Vec<Game> {
    let game = |entry| match entry {
        Ok(Entry::Game { game, .. }) => Some(game),
        _ => None,
    };
    PgnReader::new(pgn).filter_map(game).collect()
}

const PGN: [&[u8]; 3] = [
    b"[Event \"E\"]\n[Date \"2013.04.??\"]\n[Round \"3.1\"]\n[White \"A \\\"a\\\"\"]\n[WhiteElo \"2000\"]\n[TimeControl \"40/7200:900+30\"]\n\n\
      1. e4 {pd=e5} e5 $1 (1... c5 2. Nf3) 2. Ng1-f3 ; note\nb8c6 {pd=Nf3,} 3. Bb5!? a6 4. 0-0 -- 1/2-1/2\n",
    b"[Variant \"Chess960\"]\n[FEN \"1r2k2r/P7/8/3pP3/8/8/8/1R2K2R w HBhb d6 99 40\"]\n\n40. exd6 O-O 41. axb8=Q *\n",
    b"[Event \"Cup, 3. Runde: Aaa - Bbb\"]\n[BroadcastName \"Cup - Rd3 | Final (clone)\"]\n[Date \"25 May 2023\"]\n[White \"GM Aaa, Dr. B\"]\n\
      [Black \"Bbb\"]\n[TimeControl \"1h30 / 40 moves + 30' & 30\"\"]\n\n1. e4 {[%clk 1:30:30] [%emt 5]} e5 {[%clk\n1:30:00.5]} \
      2. Ke2 {[%clk 1:30:50]} d6 {[%clk 1:29:00]} 3. Ke3 {[%clk 1:20:00]} h6 4. Kd4 Ke5 0-1\n",
];

pub(super) const GAMES: Parser = Parser {
    seeds: &PGN,
    accepts: |bytes| {
        PgnReader::new(bytes).without_moves().for_each(drop);
        let games = games_in(bytes);
        // A damaged tag's name can hold anything but what ends it, and need not be fit to write.
        let is_writable = |game: &&Game| {
            game.plies() > 0 && game.tags.iter().all(|(name, _)| name.chars().all(char::is_alphabetic))
        };
        for game in games.iter().filter(is_writable) {
            assert_eq!(
                games_in(to_pgn(game).as_bytes()).first().map(|again| &again.moves),
                Some(&game.moves)
            );
        }
        let corpus = Corpus::from_games(games);
        let players = corpus.players();
        players.doubts(None);
        crate::assess::check(&corpus, &players, &FIT);
        !corpus.sides(&Rules::default()).is_empty()
    },
};

/// The first line is a time control, and each further one is the comment on a move.
pub(super) const CLOCKS: Parser = Parser {
    seeds: &[
        b"5400+30\n[%clk 1:30:30]\n[%clk 1:30:20]\n[%clk 1:28:00] [%emt 0:03:00]\n[%clk 1:25:00.5]\n[%clk 1:20:00]\n[%clk 1:24:00]",
        b"40/7200:900+30\n[%emt 5]\n[%emt 0:00:07]\n[%emt 1:02]\n[%emt 9]",
        b"90 min + 30 sec\n[%clk 1:30:00]\n[%clk 1:30:00]\n[%clk 0:00:00]\n[%clk 1:29:00]\n[%clk 1:28:00]\n[%clk 1:58:00]",
    ],
    accepts: |bytes| {
        as_text(bytes, |text| {
            let mut lines = text.lines();
            let mut pgn = format!("[TimeControl \"{}\"]\n\n", lines.next().unwrap_or_default());
            for (comment, played) in lines.zip(["Nf3", "Nf6", "Ng1", "Ng8"].iter().cycle()) {
                pgn += &format!("{played} {{{comment}}} ");
            }
            let corpus = Corpus::from_games(games_in((pgn + "*").as_bytes()));
            corpus.games().any(|game| {
                let times = (0..game.plies()).flat_map(|ply| [game.clocks.left(ply), game.clocks.spent(ply)]);
                assert!(times.flatten().all(|seconds| seconds.is_finite() && seconds >= 0.0));
                assert!(game.clocks.are_possible(game.plies()));
                !game.clocks.is_empty()
            })
        })
    },
};

pub(super) const ROSTERS: Parser = Parser {
    seeds: &[
        b"Title\nname;fide id;rating;born;spellings\n\"A, B\";123;1950;2009-01-02;A,B|B. A\nC;;0;;\n",
        b"012 Cup\n001    1    g A,B                               2558 CHI     3400042 1969.12.06  6.0\n",
        b"ID Number      Name       Fed mar14 Gms B-day\n10207538       A, B       BAN 1869  4   0000\n",
        b"<playerslist><player><fideid>1</fideid><name>A &amp; B</name><rating>1900</rating></player></playerslist>",
    ],
    accepts: |bytes| {
        let Ok(roster) = Roster::read("r", bytes, None) else { return false };
        let mut games = games_in(b"[White \"A, B\"]\n[Black \"C, D\"]\n[BlackFideId \"1\"]\n[Date \"2014.03.01\"]\n\n1. e4 *");
        let mut usage = Usage::default();
        roster.correct(&mut games[0], &mut usage);
        let players = Players::of(&games);
        roster::complete(&[roster], &mut [usage], &mut [&mut games[0]], &players, None);
        true
    },
};

pub(super) const ANALYSIS: Parser = Parser {
    seeds: &[
        STORED_ANALYSIS,
        include_bytes!("../../tests/stored/1/analysis-with-clocks.jsonl"),
        include_bytes!("../../tests/stored/1/shard-2.jsonl"),
    ],
    accepts: |bytes| {
        let read =
            as_file(bytes, |path| Loaded::read(&[path], &Default::default(), &[], &Default::default()));
        let Ok((read, _)) = read else { return false };
        let mut games = read.all();
        by_player(games.corpus().sides(FIT.rules())).iter().for_each(|sides| drop(assess_under(&FIT, sides)));
        games.convert(&Plan::fast());
        !games.corpus().sides(&Rules::default()).is_empty()
    },
};

pub(super) const FITS: Parser = Parser {
    seeds: &[include_bytes!("../../tests/stored/1/fit-basic.json")],
    accepts: |bytes| {
        static SIDES: LazyLock<Vec<Side>> = LazyLock::new(|| {
            as_file(STORED_ANALYSIS, |path| Corpus::read(&[path]).unwrap().sides(&Rules::default()))
        });
        let assumptions = Assumptions { rating: AssumedRating::Stated([2100; 2]), ..Assumptions::default() };
        let assess = |fit: Fit| assess(Basis::Fit(&fit, fit.rules()), &SIDES, fit.judge(), &assumptions);
        as_text(bytes, |text| Fit::from_json(text).map(assess).is_ok())
    },
};

pub(super) const CORRECTIONS: Parser = Parser {
    seeds: &[include_bytes!("../../tests/stored/event-1/corrections.json")],
    accepts: |bytes| {
        as_text(bytes, |text| {
            let Ok(read) = correction::Corrected::from_json(text) else { return false };
            assert_eq!(correction::Corrected::from_json(&read.to_json()).as_ref(), Ok(&read));
            read.corrections.iter().all(|one| !one.to_string().is_empty())
        })
    },
};

pub(super) const SUMS: Parser = Parser {
    seeds: &[b"# touchstone-sums 1\n# fit f 1\n# player-events 1\n\
        sample,member,event,speed,pool,band,rating,doubt,turns,excess,variance,third_moment,per_100_points,z_alone,z_so_far,\
        points,intrinsic_error,rating_free_z,time_use_z,baseline,paired_turns,log_loss_change,top1_change\n\
        s,1,1,classical,fide,2,2400,1,41,0.5,0.1,0.004,0.07,1.4,1.4,0.2,204,0.1,-1.2,b,41,0.2,0\n"],
    accepts: |bytes| as_text(bytes, |text| Tally::from_csv(text).is_ok()),
};

pub(super) const MOVE_LISTS: Parser = Parser {
    seeds: &[
        b"round;move number;engine move\n1;9;9. Nf3\n1.2;10...;e7e5\n",
        b"fen,engine_move\n4k3/8/8/8/8/8/8/R3K3 w Q - 0 9,O-O-O\n",
    ],
    accepts: |bytes| as_text(bytes, |text| MoveList::parse(text).is_ok()),
};

pub(super) const ENGINE_OUTPUT: Parser = Parser {
    seeds: &[b"info depth 1 multipv 1 score cp 20 nodes 5 pv e2e4\ninfo depth 1 multipv 2 score cp 9 pv d2d4 a1a1\n\
        info depth 2 multipv 1 score mate 3 pv g1f3\ninfo depth 2 multipv 2 score mate -2 pv e2e4\nbestmove e2e4"],
    accepts: |bytes| {
        let start = Chess::default();
        let mut search = Search::new(&start, 2);
        for line in String::from_utf8_lossy(bytes).lines() {
            if let info::Output::Info(info) = info::parse(line) {
                search.push(&info);
            }
        }
        let lines = search.finish(2).unwrap_or_default().concat();
        assert!(lines.iter().all(|(uci, score)| uci.to_move(&start).is_ok() && score.clipped().abs() <= 1000));
        !lines.is_empty()
    },
};

pub(super) const POSITIONS: Parser = Parser {
    seeds: &[
        b"4k3/8/8/8/8/8/4P3/4K2R w K - bm O-O; id \"a; b\"; c0 \"O-O=10, e4=3\";\n8/8/8/8/8/5k2/4p3/4K3 b - - 3 60\n",
        PGN[1],
    ],
    accepts: |bytes| as_file(bytes, |path| Positions::read(path).is_ok_and(|found| !found.tests.is_empty())),
};

pub(super) const BOOKS: Parser = Parser {
    seeds: &[b"\x46\x3b\x96\x18\x16\x91\xfc\x9c\x03\x1c\0\x09\0\0\0\0\x46\x3b\x96\x18\x16\x91\xfc\x9c\x02\xdb\0\x04\0\0\0\0"],
    accepts: |bytes| Book::of_polyglot(bytes).map(|book| book.moves(&Default::default(), 1)).is_ok(),
};

pub(super) const MATRICES: Parser = Parser {
    seeds: &[
        include_bytes!("../../tests/stored/1/matrix.json"),
        b"Key:\n1) A (time: 100 ms)\n2) B (time: 100 ms)\n\n      1     2\n1. ----- 55.10\n2. 55.10 -----\n",
    ],
    accepts: |bytes| as_text(bytes, |text| Matrix::parse(text).map(Matrix::into_shares).is_ok()),
};

pub(super) const ENGINE_LISTS: Parser = Parser {
    seeds: &[include_bytes!("../../tests/stored/1/engines.toml")],
    accepts: |bytes| as_text(bytes, |text| Entrant::from_toml(text, Path::new(".")).is_ok()),
};

pub(super) const MODELS: Parser = Parser {
    seeds: &[include_bytes!("../../models/depth-mixture.toml"), include_bytes!("../../models/ridge.toml")],
    accepts: |bytes| as_text(bytes, |text| Model::from_toml(text).is_ok()),
};

pub(super) const ARGUMENTS: Parser = Parser {
    seeds: &[
        b"formula:1/(1+x^c)",
        b"formula:p*g",
        b"cap:2",
        b"line:d/(100+abs(v))",
        b"2013.04.27",
        b"1,3-5",
        b"full",
        b"toga2,name=T,elo=2800,arg=-x,option.Hash=8",
        b"https://lichess.org/broadcast/cup/round-1/abcdEFGH",
    ],
    accepts: |bytes| {
        as_text(bytes, |text| {
            let accepted = [
                text.parse::<Curve>().is_ok(),
                text.parse::<Relation>().is_ok(),
                text.parse::<Scale>().is_ok(),
                text.parse::<Period>().is_ok(),
                text.parse::<Rounds>().is_ok(),
                text.parse::<Plan>().is_ok(),
                text.parse::<Entrant>().is_ok(),
                Address::parse(text).map(|address| address.download()).is_ok(),
            ];
            accepted.contains(&true)
        })
    },
};
