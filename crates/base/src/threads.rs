//! Independent jobs on several threads.

use std::sync::Mutex;
use std::thread;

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
