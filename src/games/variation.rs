//! Notices a game that goes on in a variation. A relay writes that when a board has recorded a false move: the
//! false move stays in the main line, and the true one opens a variation with the rest of the game.

use std::fmt;

/// Without clock readings, a variation that outlasts the main line by fewer plies is taken for an annotator's.
const LEAST_UNTIMED_PLIES: usize = 24;
/// Nor does a relay's main line go on for longer than this after a false move, since the moves soon stop being legal.
const MOST_FALSE_PLIES: usize = 6;

/// A variation that seems to hold the rest of the game.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Continuation {
    /// How many plies of the main line come before it.
    pub shared: usize,
    /// How many plies it has, and how many of them have a clock reading.
    plies: usize,
    timed: usize,
}

/// Follows the variations of one game as they are read.
#[derive(Default)]
pub(super) struct Variations {
    /// Those that are open, the innermost last.
    open: Vec<Line>,
    /// The closed ones that reach furthest: of those with clock readings, and of the others.
    furthest: [Option<Line>; 2],
}

#[derive(Clone, Copy)]
struct Line {
    whole: Continuation,
    is_last_timed: bool,
}

impl Continuation {
    fn end(self) -> usize {
        self.shared + self.plies
    }

    /// Whether clocks ran while its moves were made, which shows that they were played.
    pub fn is_timed(self) -> bool {
        self.timed >= 2 && 2 * self.timed >= self.plies
    }
}

impl Variations {
    /// Opens an alternative to the last move. The main line has `main_plies` so far.
    pub fn open(&mut self, main_plies: usize) {
        let whole = match self.open.last() {
            Some(Line { whole, is_last_timed }) => Continuation {
                plies: whole.plies.saturating_sub(1),
                timed: whole.timed - usize::from(*is_last_timed),
                ..*whole
            },
            None => Continuation { shared: main_plies.saturating_sub(1), ..Continuation::default() },
        };
        self.open.push(Line { whole, is_last_timed: false });
    }

    pub fn add_move(&mut self) {
        if let Some(line) = self.open.last_mut() {
            (line.whole.plies, line.is_last_timed) = (line.whole.plies + 1, false);
        }
    }

    pub fn add_reading(&mut self) {
        if let Some(line) = self.open.last_mut().filter(|line| !line.is_last_timed) {
            (line.whole.timed, line.is_last_timed) = (line.whole.timed + 1, true);
        }
    }

    pub fn close(&mut self) {
        let Some(line) = self.open.pop() else { return };
        let furthest = &mut self.furthest[usize::from(!line.whole.is_timed())];
        if furthest.is_none_or(|known| known.whole.end() < line.whole.end()) {
            *furthest = Some(line);
        }
    }

    /// The variation in which the game goes on, if any, beyond a main line of this length.
    pub fn continuation(&self, main_plies: usize) -> Option<Continuation> {
        let [timed, untimed] = self.furthest.map(|line| line.map(|line| line.whole));
        let is_long = |line: &Continuation| {
            line.end() >= main_plies + LEAST_UNTIMED_PLIES && main_plies <= line.shared + MOST_FALSE_PLIES
        };
        // A board also records the kings that are set in the centre, which can add two plies to any line.
        timed.filter(|line| line.end() > main_plies + 2).or(untimed.filter(is_long))
    }
}

impl fmt::Display for Continuation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Continuation { shared, plies, .. } = *self;
        let (how_sure, used) =
            if self.is_timed() { ("goes", "the moves before it") } else { ("may go", "the main line") };
        write!(
            f,
            "the game {how_sure} on in a variation ({plies} half-moves after the first {shared}), and only {used} can be used. \
             If the variation was played, make it the main line in a chess program, and add the game again"
        )
    }
}
