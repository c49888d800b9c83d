//! The features' names and indices, and the sparse rows that hold their values.
//!
//! A fit stores its weights under these names. A released name keeps its meaning for good: to
//! change a feature, add one under a new name, which older fits give no weight.

/// Values are stored in units of 1/2048, which halves memory and hides rounding in logarithms.
const UNIT: f32 = 2048.0;

/// One feature's index and its value, which is not zero.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct FeatureValue {
    pub index: u16,
    value: i16,
}

impl FeatureValue {
    #[inline]
    pub fn value(self) -> f32 {
        f32::from(self.value) * UNIT.recip()
    }
}

/// Declares the features, grouped by the reason under which `predict` reports them. `Name[n]`
/// declares n of them.
macro_rules! features {
    ($($reason:literal: $($name:ident $([$count:literal])?),+;)+) => {
        #[derive(Clone, Copy)]
        pub(super) enum Feature { $($($name),+),+ }
        const DECLARED: &[(&str, &str, usize)] = &[$($(($reason, stringify!($name), 1 $(* $count)?)),+),+];
    };
}

features! {
    "position": Always, Advantage, Imbalance, HiddenAdvantage, Gap, ShallowGap, Choice, ShallowChoice, Stability,
        LegalMoves, MoveNumber, NearMoveForty, AfterMoveForty, Pieces, Pawns, Queens, Material, InCheck,
        QuietMoves, Endangered, Opportunity, KnowsLongLine;
    "deep value": DeepLoss[4], DeepBest[4], Error, Rank[5], LogRank, Tied;
    "long line": LongMove, LongShare, LongCandidate, LongRefuted;
    "shallow value": ShallowLoss[6], ShallowBest[6], FirstError, FirstRank, WideRank;
    "value across depths": MeanLoss, LeastLoss, MostLoss, MeanShare, MeanRank;
    "rival moves": PieceLoss, BestOfPiece, PieceShare, SquareLoss, SquareShare, BestCapture;
    "piece and square": Piece[6], To[192], From[192], Castles, Promotes, Underpromotes, LosesCastling, Develops;
    "direction": Advance, Retreat, Sideways, Length, Centralises, TowardsEnemyKing, NearEnemyKing, NearOwnKing;
    "capture or check": Takes[5], Capture, Gain, EvenTrade, CheapestCapturer, Check, DiscoveredCheck;
    "safety": Sacrifice, Unsafe, EntersAttack, Defended, LeavesAttack, Escapes, LeavesPawnAttack, Rescues, Abandons,
        LeftHanging, OffersTrade, OffersQueens, Protects, Blocks;
    "threat": Threat, MakesThreat, AttacksPieces, AttacksQueen, KingPressure, Pins;
    "activity": Mobility, TeamMobility, OpenFile, HalfOpenFile, Battery, Outpost, Blockades;
    "pawn play": DoubleStep, PawnBreak, PawnTension, PassedPawn, PawnRank, ShelterPawn, DoublesPawn, Supported;
    "position": HabitChoice, HabitFindsBest, HabitLoss, Rapid, Blitz;
    "board network": Habit, HabitShare, HabitRank, HabitFirst, HabitSlope, HabitAmongGood;
    "time": FastLoss, FastHabit;
    // Everything from here on needs the game's earlier moves.
    "position": KnowsHistory, AfterCapture, AfterPawnMove, Windfall, KnowsLastTurn;
    "opponent's last move": Recapture, TakesLastMoved, AttacksLastMoved, NearLastMove, FromNearLastMove, NewlyAttacked,
        EntersVacated, NearEarlierReply;
    "own last move": SamePiece, Undoes, NearOwnLast, FollowsIntoVacated, SamePieceEarlier, SameRole, LineOpened, CarriesOutThreat;
    "options last turn": NewMove, OldLoss, OldFirstLoss, OldBest, OldShare, Improved;
    // And these need its clocks.
    "position": KnowsClock, Allowance, Increment, TimeLeft, ShareLeft, TimeTrouble, OpponentsTime;
    "time": HurriedLoss, HurriedHabit, HurriedForcing;
}

/// Where each declared feature's indices start.
const OFFSETS: [usize; DECLARED.len() + 1] = {
    let mut offsets = [0; DECLARED.len() + 1];
    let mut index = 0;
    while index < DECLARED.len() {
        offsets[index + 1] = offsets[index] + DECLARED[index].2;
        index += 1;
    }
    offsets
};
pub(crate) const COUNT: usize = OFFSETS[DECLARED.len()];
/// The first index of the features that a bare FEN cannot give.
pub(crate) const FIRST_OF_HISTORY: u16 = OFFSETS[Feature::KnowsHistory as usize] as u16;

/// The first index of those that a game without clocks cannot give.
pub(crate) const FIRST_OF_CLOCK: u16 = OFFSETS[Feature::KnowsClock as usize] as u16;

/// Whether this feature comes from the [`Sources`](super::Sources) that a model may do without.
pub(crate) fn is_optional(index: usize) -> bool {
    (OFFSETS[Feature::HabitChoice as usize]..FIRST_OF_HISTORY.into()).contains(&index)
        || (FIRST_OF_CLOCK.into()..COUNT).contains(&index)
}

/// The name and the reason of each feature, by index.
pub(crate) fn names() -> impl Iterator<Item = (String, &'static str)> {
    DECLARED.iter().flat_map(|&(reason, name, count)| {
        (0..count).map(move |member| {
            (if count == 1 { name.to_owned() } else { format!("{name}.{member}") }, reason)
        })
    })
}

/// The features of one turn: a row for the position, then a row for each move.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Features {
    features: Vec<FeatureValue>,
    ends: Vec<u32>,
}

impl Features {
    pub fn position(&self) -> &[FeatureValue] {
        &self.features[..self.ends[0] as usize]
    }

    pub fn moves(&self) -> impl ExactSizeIterator<Item = &[FeatureValue]> {
        self.ends.windows(2).map(|ends| &self.features[ends[0] as usize..ends[1] as usize])
    }

    /// Words of four bytes: the number of rows, where each ends, and the features.
    pub fn to_bytes(&self) -> Vec<u8> {
        let features =
            self.features.iter().map(|own| u32::from(own.index) | u32::from(own.value.cast_unsigned()) << 16);
        let words = [self.ends.len() as u32].into_iter().chain(self.ends.iter().copied()).chain(features);
        Vec::from_iter(words.map(u32::to_le_bytes)).into_flattened()
    }

    /// The inverse of [`Features::to_bytes`].
    pub fn from_bytes(bytes: &[u8]) -> Features {
        let words = bytes.as_chunks().0;
        let (ends, features) = words[1..].split_at(u32::from_le_bytes(words[0]) as usize);
        let feature = |&[a, b, c, d]: &[u8; 4]| FeatureValue {
            index: u16::from_le_bytes([a, b]),
            value: i16::from_le_bytes([c, d]),
        };
        Features {
            features: features.iter().map(feature).collect(),
            ends: ends.iter().copied().map(u32::from_le_bytes).collect(),
        }
    }

    pub(super) fn end_row(&mut self) {
        self.ends.push(self.features.len() as u32);
    }

    #[inline]
    pub(super) fn set(&mut self, name: Feature, value: impl Into<f64>) {
        self.set_member(name, 0, value);
    }

    #[inline]
    pub(super) fn set_member(&mut self, name: Feature, member: usize, value: impl Into<f64>) {
        debug_assert!(member < DECLARED[name as usize].2);
        // This is `round`, without a call to the C library.
        let units = value.into() * f64::from(UNIT);
        let value = (units + 0.5f64.next_down().copysign(units)) as i16;
        if value != 0 {
            self.features.push(FeatureValue { index: (OFFSETS[name as usize] + member) as u16, value });
        }
    }
}
