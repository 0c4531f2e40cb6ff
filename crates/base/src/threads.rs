//! Independent jobs on several threads.

use std::sync::{LazyLock, Mutex, mpsc};
use std::thread;

use crate::monitor::locked;

/// Starting a thread takes about as long as reading this many cells.
const WORK_FOR_A_THREAD: usize = 1 << 15;

/// The threads to use for `work` cells or arcs, where `allowed` are allowed and 0 stands for one on each core. A small
/// job gets one, as does any on a system without threads.
pub fn threads_for(allowed: usize, work: usize) -> usize {
    static CORES: LazyLock<usize> = LazyLock::new(|| thread::available_parallelism().map_or(1, usize::from));
    match work / WORK_FOR_A_THREAD {
        0 | 1 => 1,
        worthwhile if allowed == 0 => worthwhile.min(*CORES),
        worthwhile => worthwhile.min(allowed),
    }
}

/// Gives `take` the result of `prepare` for each number below `count`, in order, until it fails. Meanwhile other
/// threads prepare a few results ahead.
pub fn pipeline<T: Send, E>(
    count: usize,
    threads: usize,
    prepare: impl Fn(usize) -> T + Sync,
    mut take: impl FnMut(usize, T) -> Result<(), E>,
) -> Result<(), E> {
    let workers = threads.min(count);
    if workers < 2 {
        return (0..count).try_for_each(|number| take(number, prepare(number)));
    }
    let prepare = &prepare;
    thread::scope(|scope| {
        let start = |first: usize| {
            let (sender, receiver) = mpsc::sync_channel(2);
            let work =
                move || (first..count).step_by(workers).all(|number| sender.send(prepare(number)).is_ok());
            _ = thread::Builder::new().spawn_scoped(scope, work);
            receiver
        };
        let receivers: Vec<_> = (0..workers).map(start).collect();
        // A thread that could not be started sends nothing.
        let result = |number: usize| receivers[number % workers].recv().unwrap_or_else(|_| prepare(number));
        (0..count).try_for_each(|number| take(number, result(number)))
    })
}

/// The results of two jobs. With several threads they run side by side.
pub fn join<A: Send, B>(
    threads: usize,
    first: impl FnOnce() -> A + Send,
    second: impl FnOnce() -> B,
) -> (A, B) {
    let (first, result) = (Mutex::new(Some(first)), Mutex::new(None));
    let run_first = || {
        let own = locked(&first).take();
        own.into_iter().for_each(|first| *locked(&result) = Some(first()));
    };
    let other = thread::scope(|scope| {
        if threads > 1 {
            _ = thread::Builder::new().spawn_scoped(scope, run_first);
        }
        let other = second();
        // Unless a thread has got to it.
        run_first();
        other
    });
    (locked(&result).take().expect("one of the two threads has run it"), other)
}

/// The result of `job` for each item and its number, in order. A thread that cannot be started leaves its share to the others.
pub fn parallel_map<I: Send, R: Send>(
    items: Vec<I>,
    threads: usize,
    job: impl Fn(usize, I) -> R + Sync,
) -> Vec<R> {
    if threads.min(items.len()) < 2 {
        return items.into_iter().enumerate().map(|(number, item)| job(number, item)).collect();
    }
    let mut results: Vec<Option<R>> = items.iter().map(|_| None).collect();
    let threads = threads.min(items.len());
    let waiting = Mutex::new(items.into_iter().zip(&mut results).enumerate());
    let next = || waiting.lock().ok()?.next();
    let work = || {
        while let Some((number, (item, result))) = next() {
            *result = Some(job(number, item));
        }
    };
    thread::scope(|scope| {
        for _ in 1..threads {
            _ = thread::Builder::new().spawn_scoped(scope, work);
        }
        work();
    });
    results.into_iter().flatten().collect()
}

#[cfg(test)]
mod tests {
    use super::{pipeline, threads_for};

    #[test]
    fn a_pipeline_keeps_the_order_and_stops_at_a_failure() {
        for threads in [1, 2, 5] {
            let mut taken = Vec::new();
            let take = |number, square| {
                taken.push(square);
                if number < 40 { Ok(()) } else { Err(number) }
            };
            assert_eq!(pipeline(1000, threads, |number| number * number, take), Err(40));
            assert_eq!(taken, Vec::from_iter((0..=40).map(|number| number * number)));
        }
    }

    #[test]
    fn only_large_jobs_get_threads() {
        assert_eq!([threads_for(0, 64), threads_for(8, 64), threads_for(8, 1 << 30)], [1, 1, 8]);
    }
}
