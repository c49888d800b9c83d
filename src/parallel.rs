//! Work on every core, with the results in order, so that the number of threads changes nothing.
//!
//! Rayon's machinery is compiled anew for each closure that it is given, which was a tenth of the build. Here it
//! is given only one.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

use rayon::prelude::*;

type Slot<T> = Mutex<Option<T>>;
type Results<T> = std::iter::Map<std::vec::IntoIter<Slot<T>>, fn(Slot<T>) -> T>;

pub(crate) trait Parallel: Iterator<Item: Send> + Sized {
    /// `map`, but all the work is done when it returns.
    fn par_map<T: Send>(self, work: impl Fn(Self::Item) -> T + Sync) -> Results<T> {
        let items = Vec::from_iter(self.map(|item| Slot::new(Some(item))));
        let results = Vec::from_iter(items.iter().map(|_| Slot::new(None)));
        each_index(items.len(), &|index| {
            let result = swap(&items[index], None).map(&work);
            swap(&results[index], result);
        });
        results.into_iter().map(|slot| swap(&slot, None).expect("every index was visited"))
    }

    /// The same, but nothing more is begun after an error.
    fn try_par_map<T: Send, E: Send>(
        self,
        work: impl Fn(Self::Item) -> Result<T, E> + Sync,
    ) -> Result<Vec<T>, E> {
        let has_failed = AtomicBool::new(false);
        let attempt = |item| work(item).inspect_err(|_| has_failed.store(true, Relaxed));
        self.par_map(|item| (!has_failed.load(Relaxed)).then(|| attempt(item))).flatten().collect()
    }

    fn par_each(self, work: impl Fn(Self::Item) + Sync) {
        drop(self.par_map(work));
    }
}

impl<I: Iterator<Item: Send>> Parallel for I {}

fn swap<T>(slot: &Slot<T>, content: Option<T>) -> Option<T> {
    std::mem::replace(&mut slot.lock().unwrap_or_else(PoisonError::into_inner), content)
}

fn each_index(count: usize, work: &(dyn Fn(usize) + Sync)) {
    // An item can be a whole game between engines, so no thread may keep a run of them to itself.
    (0..count).into_par_iter().with_max_len(1).for_each(work);
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::AtomicUsize;

    use super::*;

    #[test]
    fn results_keep_their_order_and_an_error_ends_the_work() {
        assert!((0..1000).par_map(|index| 2 * index).eq((0..2000).step_by(2)));
        assert_eq!((0..3).try_par_map(Ok::<_, ()>), Ok(vec![0, 1, 2]));
        let begun = AtomicUsize::new(0);
        assert!((0..1000).try_par_map(|_| Err::<(), _>(begun.fetch_add(1, Relaxed))).is_err());
        assert!(begun.into_inner() <= rayon::current_num_threads());
    }
}
