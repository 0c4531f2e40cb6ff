//! Works on a stream of items in parallel, and hands the results over in the stream's order.

use std::collections::BTreeMap;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

use crate::error::{Error, Result};

/// The most bytes of results that may wait for a slow item before them. This bounds the memory.
const MOST_WAITING: usize = 16 << 20;

struct Shared<T, F> {
    /// Finished results, with their sizes, that cannot be handed over yet.
    waiting: BTreeMap<u64, (T, usize)>,
    waiting_bytes: usize,
    next: u64,
    deliver: F,
    failure: Option<Error>,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// `work` returns a result and its size in bytes. The first failure of `work` or `deliver` stops everything.
pub(super) fn in_order<I: Send, T: Send>(
    jobs: usize,
    items: impl Iterator<Item = I> + Send,
    work: impl Fn(I) -> Result<(T, usize)> + Sync,
    deliver: impl FnMut(T) -> Result<()> + Send,
) -> Result<()> {
    let items = Mutex::new((0u64..).zip(items));
    let shared =
        Mutex::new(Shared { waiting: BTreeMap::new(), waiting_bytes: 0, next: 0, deliver, failure: None });
    let moved_on = Condvar::new();
    let worker = || {
        while let Some((number, item)) = {
            let mut items = lock(&items);
            items.next()
        } {
            let result = work(item);
            let mut state = lock(&shared);
            let was_full = state.waiting_bytes > MOST_WAITING;
            if state.failure.is_none() {
                state.failure = result.and_then(|result| state.accept(number, result)).err();
            }
            if was_full {
                moved_on.notify_all();
            }
            let is_full =
                |state: &mut Shared<T, _>| state.waiting_bytes > MOST_WAITING && state.failure.is_none();
            if moved_on.wait_while(state, is_full).unwrap_or_else(PoisonError::into_inner).failure.is_some() {
                return;
            }
        }
    };
    std::thread::scope(|scope| {
        for _ in 0..jobs {
            if let Err(error) = std::thread::Builder::new().spawn_scoped(scope, worker) {
                let error = Error::new(format!("cannot start {jobs} jobs: {error}")).cure("lower `--jobs`");
                lock(&shared).failure.get_or_insert(error);
                moved_on.notify_all();
                break;
            }
        }
    });
    lock(&shared).failure.take().map_or(Ok(()), Err)
}

impl<T, F: FnMut(T) -> Result<()>> Shared<T, F> {
    fn accept(&mut self, number: u64, (result, size): (T, usize)) -> Result<()> {
        self.waiting.insert(number, (result, size));
        self.waiting_bytes += size;
        while let Some((result, size)) = self.waiting.remove(&self.next) {
            (self.next, self.waiting_bytes) = (self.next + 1, self.waiting_bytes - size);
            (self.deliver)(result)?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn results_come_in_order_even_when_the_window_fills() {
        let mut seen = Vec::new();
        let work = |item: u64| {
            std::thread::sleep(std::time::Duration::from_micros(item * 7 % 5 * 100));
            Ok((item, MOST_WAITING / 2))
        };
        let deliver = |item| {
            seen.push(item);
            Ok(())
        };
        in_order(5, 0..300, work, deliver).unwrap();
        assert!(seen.into_iter().eq(0..300));
    }

    #[test]
    fn a_failure_stops_an_endless_stream() {
        let work = |item: u64| if item == 50 { Err(Error::new("full")) } else { Ok((item, MOST_WAITING)) };
        assert_eq!(in_order(3, 0.., work, |_| Ok(())).unwrap_err().to_string(), "full");
    }
}
