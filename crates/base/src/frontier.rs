//! A breadth-first search whose levels are shared among threads.
//!
//! A level can take just microseconds, which is less than it takes to wake a thread. So the helpers spin between
//! levels. The caller never waits for a helper that has not begun: it takes that share itself.

use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Mutex, MutexGuard, TryLockError};
use std::{hint, thread};

use crate::memory::extend;
use crate::{Halt, Watch};

/// A share has this many nodes at least. With fewer, handing it over costs more than it saves.
const SMALLEST_SHARE: usize = 96;

/// Beyond this many threads the shares of a level are too small, and memory is the limit.
const MOST_THREADS: usize = 4;

/// A waiting thread looks this often before it lets others run.
const SPINS: u32 = 200;

/// In place of a level: the search has ended.
const END: u32 = u32::MAX;

/// One thread's part of a level. It keeps what it finds, which is near in memory, unless the parts get too uneven.
#[derive(Default)]
#[repr(align(128))]
struct Share {
    nodes: Vec<u32>,
    found: Vec<u32>,
    /// The level of `nodes`, while they are yet to be expanded.
    due: Option<u32>,
    failure: Option<Halt>,
}

impl Share {
    fn work<S>(
        &mut self,
        scratch: &mut S,
        expand: &impl Fn(&mut S, &[u32], u32, &mut Vec<u32>) -> Result<(), Halt>,
    ) {
        if let Some(level) = self.due.take() {
            self.found.clear();
            self.failure = expand(scratch, &self.nodes, level, &mut self.found).err();
            std::mem::swap(&mut self.nodes, &mut self.found);
        }
    }
}

/// Sends the helpers home, however the search ends.
struct Dismissal<'a>(&'a AtomicU32);

impl Drop for Dismissal<'_> {
    fn drop(&mut self) {
        self.0.store(END, Ordering::Release);
    }
}

fn wait_for<T>(mut ready: impl FnMut() -> Option<T>) -> T {
    let mut spins = 0;
    loop {
        match ready() {
            Some(result) => return result,
            None if spins < SPINS => {
                spins += 1;
                hint::spin_loop();
            }
            None => thread::yield_now(),
        }
    }
}

fn take(share: &Mutex<Share>) -> MutexGuard<'_, Share> {
    wait_for(|| match share.try_lock() {
        Ok(share) => Some(share),
        Err(TryLockError::Poisoned(share)) => Some(share.into_inner()),
        Err(TryLockError::WouldBlock) => None,
    })
}

/// Calls `expand` with its thread's `scratch`, some nodes of a level, and the level's number, from 0. It appends the nodes that it finds, which are the next
/// level. One level ends before the next begins, but its parts come in any order, and side by side. Before each level,
/// `goes_on` is asked.
pub fn search_by_levels<S>(
    first: Vec<u32>,
    threads: usize,
    watch: &Watch,
    mut goes_on: impl FnMut(u32) -> bool,
    scratch: impl Fn() -> S + Sync,
    expand: impl Fn(&mut S, &[u32], u32, &mut Vec<u32>) -> Result<(), Halt> + Sync,
) -> Result<(), Halt> {
    let others = Vec::from_iter((1..threads.min(MOST_THREADS)).map(|_| Mutex::new(Share::default())));
    let (signal, scratch, expand) = (&AtomicU32::new(0), &scratch, &expand);
    thread::scope(|scope| {
        let _dismissal = Dismissal(signal);
        for share in &others {
            let help = move || {
                let (mut seen, mut scratch) = (0, scratch());
                while seen != END {
                    seen = wait_for(|| Some(signal.load(Ordering::Acquire)).filter(|&now| now != seen));
                    share.try_lock().iter_mut().for_each(|share| share.work(&mut scratch, expand));
                }
            };
            _ = thread::Builder::new().spawn_scoped(scope, help);
        }
        let (mut own, meter) = (Share { nodes: first, ..Share::default() }, crate::Meter::new(watch));
        let mut scratch = scratch();
        let mut held = Vec::from_iter(others.iter().map(take));
        for level in 0.. {
            let count = own.nodes.len() + held.iter().map(|share| share.nodes.len()).sum::<usize>();
            if count == 0 || !goes_on(level) {
                break;
            }
            meter.spend(count)?;
            let is_shared = even_out(&mut own.nodes, &mut held, count)?;
            own.due = Some(level);
            if is_shared {
                held.drain(..).for_each(|mut share| share.due = Some(level));
                signal.store(level + 1, Ordering::Release);
            }
            own.work(&mut scratch, expand);
            held.extend(others.iter().filter(|_| is_shared).map(take));
            held.iter_mut().for_each(|share| share.work(&mut scratch, expand));
            held.iter().map(|share| share.failure).fold(own.failure, Option::or).map_or(Ok(()), Err)?;
        }
        Ok(())
    })
}

/// Gives each helper about its part of `count` nodes, or none if they are too few. Returns whether the helpers have any.
fn even_out(own: &mut Vec<u32>, others: &mut [MutexGuard<Share>], count: usize) -> Result<bool, Halt> {
    let part = Some(count / (others.len() + 1)).filter(|&part| part >= SMALLEST_SHARE).unwrap_or(0);
    for share in others.iter_mut().filter(|share| share.nodes.len() > part + part / 16) {
        extend(own, share.nodes.drain(part..))?;
    }
    for share in others.iter_mut().filter(|share| share.nodes.len() < part - part / 16) {
        let kept = own.len().saturating_sub(part - share.nodes.len());
        extend(&mut share.nodes, own.drain(kept..))?;
    }
    Ok(part > 0 && !others.is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_node_of_a_tree_is_expanded_once_and_at_its_depth() {
        for threads in [1, 2, 3, 9] {
            let depths = Vec::from_iter((0..50_000).map(|_| AtomicU32::new(0)));
            let expand = |_: &mut (), nodes: &[u32], level: u32, found: &mut Vec<u32>| {
                for &node in nodes {
                    depths[node as usize].fetch_add(level + 1, Ordering::Relaxed);
                    found.extend([2 * node, 2 * node + 1].into_iter().filter(|&child| child < 50_000));
                }
                Ok(())
            };
            assert_eq!(
                search_by_levels(vec![1], threads, &Watch::default(), |_| true, || (), expand),
                Ok(())
            );
            assert!(
                (1u32..)
                    .zip(&depths[1..])
                    .all(|(node, depth)| depth.load(Ordering::Relaxed) == node.ilog2() + 1)
            );
        }
    }

    #[test]
    fn a_failure_in_any_share_ends_it() {
        for failing in [0, 999] {
            let expand = |_: &mut (), nodes: &[u32], _, found: &mut Vec<u32>| {
                found.extend(nodes);
                if nodes.contains(&failing) { Err(Halt::OutOfMemory) } else { Ok(()) }
            };
            assert_eq!(
                search_by_levels((0..1000).collect(), 2, &Watch::default(), |_| true, || (), expand),
                Err(Halt::OutOfMemory)
            );
        }
    }
}
