//! The two-way map between a caller's ids and the dense numbers that the engines use.

use std::collections::HashMap;
use std::hash::Hash;
use std::sync::OnceLock;

#[derive(Clone, Debug)]
pub(crate) enum Ids<T> {
    /// The ids are the numbers themselves, and cost no memory.
    Counted { id: fn(usize) -> T, number: fn(T) -> usize },
    /// The reverse map is built on the first look-up, since most callers only iterate.
    Listed { ids: Vec<T>, numbers: OnceLock<HashMap<T, u32>>, aliases: Option<Box<Aliases<T>>> },
}

/// The other ids of undirected edges. Only graph types without parallel edges have any, so the ends tell the edge.
#[derive(Clone, Debug)]
pub(crate) struct Aliases<T> {
    /// By edge number, the lower end first.
    ends: Vec<[u32; 2]>,
    /// Ids that may be aliases, with their ends.
    candidates: Vec<(T, [u32; 2])>,
    /// Built when an id is first missed.
    numbers: OnceLock<HashMap<T, u32>>,
}

impl<T: Copy + Eq + Hash> Aliases<T> {
    fn number(&self, id: T) -> Option<u32> {
        let numbers = self.numbers.get_or_init(|| {
            let by_ends: HashMap<_, _> = self.ends.iter().zip(0..).collect();
            self.candidates.iter().filter_map(|(id, ends)| Some((*id, *by_ends.get(ends)?))).collect()
        });
        numbers.get(&id).copied()
    }
}

impl Ids<usize> {
    pub(crate) fn counted() -> Self {
        Ids::Counted { id: |number| number, number: |id| id }
    }
}

impl<T: Copy + Eq + Hash> Ids<T> {
    pub(crate) fn listed(ids: Vec<T>) -> Self {
        Ids::Listed { ids, numbers: OnceLock::new(), aliases: None }
    }

    pub(crate) fn with_aliases(ids: Vec<T>, ends: Vec<[u32; 2]>, candidates: Vec<(T, [u32; 2])>) -> Self {
        let aliases = Some(Box::new(Aliases { ends, candidates, numbers: OnceLock::new() }));
        Ids::Listed { ids, numbers: OnceLock::new(), aliases }
    }

    #[inline]
    pub(crate) fn id(&self, number: usize) -> T {
        match self {
            Ids::Counted { id, .. } => id(number),
            Ids::Listed { ids, .. } => ids[number],
        }
    }

    /// The number of `id`, if it is one of the `count` ids.
    #[inline]
    pub(crate) fn number(&self, id: T, count: usize) -> Option<usize> {
        match self {
            Ids::Counted { number, .. } => Some(number(id)).filter(|&number| number < count),
            Ids::Listed { ids, numbers, aliases } => {
                let numbers = numbers.get_or_init(|| ids.iter().copied().zip(0..).collect());
                let number = numbers.get(&id).copied().or_else(|| aliases.as_ref()?.number(id))?;
                Some(number as usize)
            }
        }
    }

    /// Like `number` for each id, but a few ids are found without building the reverse map.
    pub(crate) fn numbers(&self, wanted: &[T], count: usize) -> Result<Vec<u32>, T> {
        let find = |&id: &T| match self {
            Ids::Listed { ids, .. } if wanted.len() <= 8 => ids.iter().position(|&other| other == id),
            _ => self.number(id, count),
        };
        wanted.iter().map(|id| find(id).map(|number| number as u32).ok_or(*id)).collect()
    }
}
