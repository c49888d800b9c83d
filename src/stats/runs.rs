//! The longest run of successes in independent trials, each with its own probability.

/// The chance of a run of at least `length` within any one of the sequences.
pub(crate) fn chance_of_run(sequences: &[Vec<f64>], length: usize) -> f64 {
    let without = |trials: &Vec<f64>| {
        // The chance of each present run that is still too short.
        let mut present = vec![0.0; length];
        present[0] = 1.0;
        for p in trials {
            let open: f64 = present.iter().sum();
            present.rotate_right(1);
            present.iter_mut().for_each(|chance| *chance *= p);
            present[0] = open * (1.0 - p);
        }
        present.iter().sum::<f64>()
    };
    if length == 0 { 1.0 } else { (1.0 - sequences.iter().map(without).product::<f64>()).max(0.0) }
}

/// The mean of the longest run.
pub(crate) fn expected_longest_run(sequences: &[Vec<f64>]) -> f64 {
    (1..)
        .map(|length| chance_of_run(sequences, length))
        .take_while(|&chance| chance > 1e-4)
        .fold(0.0, |sum, chance| sum + chance)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn three_fair_coins_have_the_runs_that_counting_gives() {
        let coins = [vec![0.5; 3]];
        assert_eq!(
            [0, 1, 2, 3, 4].map(|length| 8.0 * chance_of_run(&coins, length)),
            [8.0, 7.0, 3.0, 1.0, 0.0]
        );
        assert_eq!(expected_longest_run(&coins), 11.0 / 8.0);
        assert_eq!(chance_of_run(&[vec![1.0], vec![1.0]], 2), 0.0);
    }
}
