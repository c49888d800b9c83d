//! The lines that an engine prints while it searches.

use shakmaty::uci::UciMove;

use super::score::Score;

#[derive(Debug, PartialEq)]
pub(crate) enum Output {
    /// A line of play with its value.
    Info(Info),
    BestMove(Option<UciMove>),
    Other,
}

#[derive(Debug, PartialEq)]
pub(crate) struct Info {
    pub depth: u8,
    /// The line's place in the engine's order, from 1.
    pub rank: usize,
    pub score: Score,
    /// Whether the score is a value, and not just a bound on it.
    pub exact: bool,
    /// Only the first move is read, so an illegal one later in the line does no harm.
    pub first: UciMove,
    pub nodes: u64,
}

pub(crate) fn parse(line: &str) -> Output {
    let mut words = line.split_ascii_whitespace();
    match words.next() {
        Some("bestmove") => Output::BestMove(words.next().and_then(|word| word.parse().ok())),
        Some("info") => info(words).map_or(Output::Other, Output::Info),
        _ => Output::Other,
    }
}

fn info<'a>(mut words: impl Iterator<Item = &'a str>) -> Option<Info> {
    let (mut depth, mut rank, mut score, mut first, mut bound) = (None, 1, None, None, false);
    let mut nodes = 0;
    while let Some(word) = words.next() {
        match word {
            "string" => break,
            "depth" => depth = words.next()?.parse().ok(),
            "multipv" => rank = words.next()?.parse().ok()?,
            "cp" => score = Some(Score::centipawns(words.next()?.parse().ok()?)),
            "mate" => score = Some(Score::Mate(words.next()?.parse().ok()?)),
            "nodes" => nodes = words.next()?.parse().unwrap_or(0),
            "lowerbound" | "upperbound" => bound = true,
            "pv" => first = words.next()?.parse().ok(),
            _ => {}
        }
    }
    Some(Info { depth: depth?, rank, score: score?, exact: !bound, first: first?, nodes })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn fields_are_read_in_any_order_among_unknown_ones() {
        let expected = Info {
            depth: 7,
            rank: 2,
            score: Score::Mate(-3),
            exact: true,
            first: "e7e8q".parse().unwrap(),
            nodes: 0,
        };
        let line = "info wdl 1 2 3 pv e7e8q zz99 multipv 2 seldepth 9 depth 7 score mate -3 string cp 5";
        assert_eq!(parse(line), Output::Info(expected));
    }

    #[test]
    fn chatter_is_not_a_line() {
        for line in ["info string depth 1 score cp 0 pv e2e4", "info depth 3 currmove e2e4", "readyok", ""] {
            assert_eq!(parse(line), Output::Other, "{line}");
        }
    }
}
