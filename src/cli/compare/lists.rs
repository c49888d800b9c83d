//! Levene and Bar-Ilan's measures of two ranked lists. Neither list may repeat an item.

use serde::Serialize;

/// The paper's maxM, the largest possible distance for M, is a signed sum, which falls through zero as one
/// list grows far longer than the other. Beyond this ratio of lengths, its terms' absolute values are summed.
const MOST_SIGNED_RATIO: usize = 3;

#[derive(Clone, Copy, Debug, Serialize)]
pub(crate) struct Measures {
    /// The number of items that are in both lists.
    pub overlap: usize,
    /// 1 if the lists have the same first item, and otherwise 0.
    pub top1: usize,
    /// The number of items that are among the first two of both lists.
    pub top2: usize,
    /// Spearman's footrule on the shared items; `None` with fewer than two. Like `g` and `m`, it is a
    /// similarity: 1 − distance / largest possible distance.
    pub f: Option<f64>,
    /// Fagin's footrule, with a missing item ranked after the longer list's last.
    pub g: f64,
    /// The footrule on reciprocal ranks, with a missing item ranked after its own list's last.
    pub m: f64,
    pub max_m: f64,
    /// The number of shared items divided by the number in either list (the Jaccard index).
    pub overlap_share: f64,
}

impl Measures {
    /// `None` if a list is empty.
    pub fn of<T: PartialEq>(a: &[T], b: &[T]) -> Option<Measures> {
        if a.is_empty() || b.is_empty() {
            return None;
        }
        let rank = |list: &[T], item: &T| list.iter().position(|own| own == item).map(|index| index + 1);
        let either = a.iter().chain(b.iter().filter(|item| !a.contains(item)));
        let ranks: Vec<[Option<usize>; 2]> = either.map(|item| [rank(a, item), rank(b, item)]).collect();
        let shared: Vec<[usize; 2]> = ranks.iter().filter_map(|[a, b]| Some([(*a)?, (*b)?])).collect();
        let within = |top: usize| shared.iter().filter(|ranks| ranks.iter().all(|&rank| rank <= top)).count();
        let relative =
            |own: &[usize; 2], list: usize| shared.iter().filter(|other| other[list] < own[list]).count();
        let displaced: usize = shared.iter().map(|own| relative(own, 0).abs_diff(relative(own, 1))).sum();

        let signed = a.len().max(b.len()) <= MOST_SIGNED_RATIO * a.len().min(b.len());
        // The distance, and the largest possible distance: that of two lists with nothing in common.
        let footrule = |missing: [usize; 2], worth: fn(usize) -> f64| {
            let gap = |[a, b]: &[Option<usize>; 2]| {
                (worth(a.unwrap_or(missing[0])) - worth(b.unwrap_or(missing[1]))).abs()
            };
            let apart = |length: usize, missing: usize| {
                (1..=length)
                    .map(|rank| worth(rank) - worth(missing))
                    .map(|term| if signed { term } else { term.abs() })
                    .sum::<f64>()
            };
            (ranks.iter().map(gap).sum::<f64>(), apart(a.len(), missing[1]) + apart(b.len(), missing[0]))
        };
        let (g, max_g) = footrule([a.len().max(b.len()) + 1; 2], |rank| -(rank as f64));
        let (m, max_m) = footrule([a.len() + 1, b.len() + 1], |rank| (rank as f64).recip());
        Some(Measures {
            overlap: shared.len(),
            top1: within(1),
            top2: within(2),
            f: (shared.len() > 1).then(|| 1.0 - displaced as f64 / (shared.len().pow(2) / 2) as f64),
            g: 1.0 - g / max_g,
            m: (1.0 - m / max_m).max(0.0),
            max_m,
            overlap_share: shared.len() as f64 / ranks.len() as f64,
        })
    }
}

/// 1 − √(Jensen–Shannon divergence in bits), of two lists of items with their counts.
pub(crate) fn jensen_shannon_similarity<T: PartialEq>(a: &[(T, f64)], b: &[(T, f64)]) -> Option<f64> {
    let total = |list: &[(T, f64)]| list.iter().map(|(_, count)| count).sum::<f64>();
    let half = |own: &[(T, f64)], other: &[(T, f64)]| {
        let part = |(item, count): &(T, f64)| {
            let p = count / total(own);
            let q =
                other.iter().find(|(known, _)| known == item).map_or(0.0, |(_, count)| count / total(other));
            if p > 0.0 { p * (2.0 * p / (p + q)).log2() } else { 0.0 }
        };
        own.iter().map(part).sum::<f64>() / 2.0
    };
    (total(a) > 0.0 && total(b) > 0.0).then(|| 1.0 - (half(a, b) + half(b, a)).clamp(0.0, 1.0).sqrt())
}

/// The indices of every two of `count` things.
pub(super) fn pairs(count: usize) -> impl Iterator<Item = (usize, usize)> + Clone {
    (0..count).flat_map(move |a| (a + 1..count).map(move |b| (a, b)))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn measures(a: &str, b: &str) -> Measures {
        Measures::of(&a.split(' ').collect::<Vec<_>>(), &b.split(' ').collect::<Vec<_>>()).unwrap()
    }

    #[test]
    fn the_engine_papers_examples() {
        let (f15, j15, j30, book) =
            ("e4 d4 Nf3 e3 Nc3", "d4 c4 Nf3 Nc3 e3", "d4 Nf3 c4 e3 c3", "e4 d4 Nf3 c4 g3");
        let rows = [
            (f15, j15, [4.0, 0.0, 1.0, 0.75, 0.6, 0.3908]),
            (f15, "Nc3 e3 Nf3 d4 e4", [5.0, 0.0, 0.0, 0.0, 0.6, 0.2759]),
            (f15, j30, [3.0, 0.0, 1.0, 1.0, 0.6, 0.4023]),
            (f15, book, [3.0, 1.0, 2.0, 1.0, 0.8, 0.9195]),
            (j15, book, [3.0, 0.0, 1.0, 0.5, 0.6, 0.4023]),
            // The paper prints 2 for this row's top-2, by a slip.
            (j15, j30, [4.0, 1.0, 1.0, 0.75, 0.8, 0.8276]),
        ];
        for (a, b, expected) in rows {
            let Measures { overlap, top1, top2, f, g, m, .. } = measures(a, b);
            let found = [overlap as f64, top1 as f64, top2 as f64, f.unwrap(), g, m];
            assert!(
                found.iter().zip(expected).all(|(found, expected)| (found - expected).abs() < 5e-5),
                "{found:?}"
            );
        }
    }

    #[test]
    fn the_book_papers_example() {
        let (humans, engines) = ("e4 d4 Nf3 c4 g3 b3 f4 Nc3 b4 d3", "e4 d4 Nf3 c4 g3 Nc3 b3 f4 e3 d3");
        let found = measures(humans, engines);
        assert!((found.max_m - 4.0398).abs() < 5e-5 && (found.m - 0.9694).abs() < 5e-5);
        assert!((found.overlap_share - 0.818).abs() < 5e-4);
        let counted = |list: &'static str, counts: [u32; 10]| {
            list.split(' ').zip(counts.map(f64::from)).collect::<Vec<_>>()
        };
        let similarity = jensen_shannon_similarity(
            &counted(humans, [448_923, 361_246, 103_542, 78_408, 10_142, 3252, 2754, 1382, 718, 390]),
            &counted(engines, [122_882, 105_119, 20_820, 20_023, 3359, 1445, 1121, 945, 493, 333]),
        );
        assert!((similarity.unwrap() - 0.935).abs() < 5e-4);
        assert!((Measures::of(&[0; 7], &[1; 12]).unwrap().max_m - 3.658).abs() < 5e-4);
    }

    #[test]
    fn lists_of_any_lengths_score_from_0_to_1_and_more_for_the_same_top() {
        for (short, long) in (1..8).flat_map(|short| (short.max(2)..40).map(move |long| (short, long))) {
            let (own, mut other): (Vec<i32>, Vec<i32>) = ((0..short).collect(), (0..long).collect());
            let same = Measures::of(&own, &other).unwrap();
            other.swap(0, 1);
            let swapped = Measures::of(&own, &other).unwrap();
            assert!(
                0.0 <= swapped.m && swapped.m < same.m && same.m <= 1.0 && (0.0..=1.0).contains(&swapped.g),
                "{short} {long}"
            );
        }
    }

    #[test]
    fn lists_with_nothing_in_common_score_nothing() {
        let found = measures("a b c", "x y z");
        assert!(found.f.is_none() && found.g.abs() < 1e-12 && found.m.abs() < 1e-12);
    }
}
