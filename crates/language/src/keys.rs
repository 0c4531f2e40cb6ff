//! Distinct keys in order, with the indexes that make `x[key]` and `x[p, :]` look-ups.

use std::hash::Hasher;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use base::Lists;
use base::memory::{NONE, filled, reserved};
use hashbrown::HashTable;
use rustc_hash::FxHasher;

use crate::error::Result;
use crate::value::Value;

/// Keys of `arity` parts each, end to end.
#[derive(Debug)]
pub(crate) struct Keys {
    parts: Vec<Value>,
    arity: usize,
    depth: u8,
    index: Index,
    /// For each set of parts that a slice has given, as bits, the keys that agree in them.
    slices: Mutex<Vec<(u64, Arc<Groups>)>>,
    lower_case: OnceLock<Box<Groups>>,
    /// They are the headings of a file.
    pub(crate) ignores_case: bool,
}

#[derive(Debug)]
enum Index {
    /// Numbers, cells and records that lie close together find their positions in an array.
    Dense(Frame, Vec<u32>),
    Hashed(HashTable<u32>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Space {
    Numbers,
    Pairs,
    Records,
}

/// The smallest rectangle around some points.
#[derive(Debug)]
struct Frame {
    space: Space,
    corner: [i64; 2],
    size: [u64; 2],
}

#[inline]
fn point(key: &[Value]) -> Option<(Space, [i64; 2])> {
    match *key {
        [Value::Whole(number, _)] => Some((Space::Numbers, [0, number])),
        [Value::Pair([a, b], _)] => Some((Space::Pairs, [a.into(), b.into()])),
        [Value::Whole(a, _), Value::Whole(b, _)] => Some((Space::Pairs, [a, b])),
        [Value::Table(serial, _)] => Some((Space::Records, [0, serial.into()])),
        _ => None,
    }
}

impl Frame {
    /// `None` unless the keys are points of one space, and fill a fair share of the rectangle.
    fn around(parts: &[Value], arity: usize) -> Option<Frame> {
        let (space, first) = point(parts.get(..arity)?)?;
        let (mut low, mut high) = (first, first);
        for key in parts.chunks_exact(arity) {
            let at = point(key).filter(|point| point.0 == space)?.1;
            low = [low[0].min(at[0]), low[1].min(at[1])];
            high = [high[0].max(at[0]), high[1].max(at[1])];
        }
        let size = [0, 1].map(|axis| high[axis].abs_diff(low[axis]).saturating_add(1));
        let is_dense = size[0].saturating_mul(size[1]) <= 16 + 4 * (parts.len() / arity) as u64;
        is_dense.then_some(Frame { space, corner: low, size })
    }

    #[inline]
    fn slot(&self, key: &[Value]) -> Option<usize> {
        let (space, at) = point(key)?;
        let [row, column] = [0, 1].map(|axis| at[axis].wrapping_sub(self.corner[axis]) as u64);
        let is_inside = space == self.space && row < self.size[0] && column < self.size[1];
        is_inside.then(|| (row * self.size[1] + column) as usize)
    }
}

#[inline]
fn hash(key: &[Value]) -> u64 {
    let mut hasher = FxHasher::default();
    key.iter().for_each(|part| part.feed(&mut hasher));
    hasher.finish()
}

impl Keys {
    /// Keeps the first of each key. Also gives, for each key that came in, its position among those kept.
    pub(crate) fn distinct(mut parts: Vec<Value>, arity: usize) -> Result<(Keys, Vec<u32>)> {
        let count = parts.len() / arity;
        let mut index = match Frame::around(&parts, arity) {
            Some(frame) => {
                let slots = filled((frame.size[0] * frame.size[1]) as usize, NONE)?;
                Index::Dense(frame, slots)
            }
            None => Index::Hashed(HashTable::with_capacity(count)),
        };
        let (mut positions, mut kept) = (reserved(count)?, 0);
        for arrival in 0..count {
            let key = |position: usize| &parts[position * arity..][..arity];
            let position = match &mut index {
                Index::Dense(frame, slots) => {
                    let slot = &mut slots[frame.slot(key(arrival)).unwrap_or_default()];
                    *slot = (*slot).min(kept as u32);
                    *slot
                }
                Index::Hashed(table) => {
                    let is_same = |&other: &u32| key(other as usize) == key(arrival);
                    let entry = table.entry(hash(key(arrival)), is_same, |&other| hash(key(other as usize)));
                    *entry.or_insert(kept as u32).get()
                }
            };
            positions.push(position);
            if position as usize == kept {
                if kept < arrival {
                    (0..arity).for_each(|part| parts.swap(kept * arity + part, arrival * arity + part));
                }
                kept += 1;
            }
        }
        parts.truncate(kept * arity);
        parts.shrink_to_fit();
        let depth = parts.iter().map(Value::depth).max().unwrap_or(0) + u8::from(arity > 1);
        Ok((
            Keys {
                parts,
                arity,
                depth,
                index,
                slices: Mutex::default(),
                lower_case: OnceLock::new(),
                ignores_case: false,
            },
            positions,
        ))
    }

    #[inline]
    pub(crate) fn len(&self) -> usize {
        if self.arity == 1 { self.parts.len() } else { self.parts.len() / self.arity }
    }

    #[inline]
    pub(crate) fn arity(&self) -> usize {
        self.arity
    }

    pub(crate) fn depth(&self) -> u8 {
        self.depth
    }

    pub(crate) fn all_parts(&self) -> &[Value] {
        &self.parts
    }

    #[inline]
    pub(crate) fn parts(&self, position: usize) -> &[Value] {
        &self.parts[position * self.arity..][..self.arity]
    }

    /// A key as one value. A family's keys are within the limits of a list, so that cannot fail.
    #[inline]
    pub(crate) fn key(&self, position: usize) -> Value {
        match self.parts(position) {
            [only] => only.clone(),
            parts => Value::tuple(parts).unwrap_or(Value::ZERO),
        }
    }

    /// The position of a key, which may come as its parts or as one tuple.
    #[inline]
    pub(crate) fn find(&self, key: &[Value]) -> Option<usize> {
        let position = match &self.index {
            Index::Dense(frame, slots) => slots[frame.slot(key)?],
            Index::Hashed(table) if key.len() == self.arity => {
                *table.find(hash(key), |&position| self.parts(position as usize) == key)?
            }
            Index::Hashed(table) => {
                // A tuple hashes as its items do.
                let is_same = |tuple: &Value, parts: &[Value]| {
                    tuple.list_len() == Some(parts.len()) && tuple.items().zip(parts).all(|(a, b)| a == *b)
                };
                *table.find(hash(key), |&position| match (self.parts(position as usize), key) {
                    ([tuple], parts) | (parts, [tuple]) => is_same(tuple, parts),
                    _ => false,
                })?
            }
        };
        (position != NONE).then_some(position as usize)
    }

    /// The first position of a key, in any letter case.
    pub(crate) fn find_in_any_case(&self, key: &Value) -> Result<Option<usize>> {
        let lowered = |value: &Value| value.map_texts(&mut |text| Value::text(&text.to_lowercase()));
        if self.lower_case.get().is_none() {
            let parts = self.parts.iter().map(lowered).collect::<Result<_>>()?;
            _ = self.lower_case.set(Box::new(Groups::new(parts, self.arity, |arrival| arrival as u32)?));
        }
        let key = [lowered(key)?];
        Ok(self.lower_case.get().and_then(|groups| Some(groups.members[groups.keys.find(&key)?][0] as usize)))
    }

    /// The keys, grouped by some of their `width` parts. `None` if a key has another number of parts.
    pub(crate) fn slices(&self, given: u64, width: usize) -> Result<Option<Arc<Groups>>> {
        let name = given | 1 << width;
        let mut slices = self.slices.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, groups)) = slices.iter().find(|slice| slice.0 == name) {
            return Ok(Some(groups.clone()));
        }
        let arity = given.count_ones() as usize;
        let mut parts = reserved(self.len() * arity)?;
        for key in self.parts.chunks_exact(self.arity) {
            let chosen = (0..width).filter(|part| given >> part & 1 == 1);
            match key {
                [tuple] if tuple.list_len() == Some(width) => {
                    parts.extend(chosen.map(|part| tuple.item(part)))
                }
                _ if key.len() == width => parts.extend(chosen.map(|part| key[part].clone())),
                _ => return Ok(None),
            }
        }
        let mut groups = Groups::new(parts, arity, |arrival| arrival as u32)?;
        groups.keys.ignores_case = self.ignores_case;
        let groups = Arc::new(groups);
        slices.push((name, groups.clone()));
        Ok(Some(groups))
    }
}

/// For each key, the members that have it, in the order of their coming.
#[derive(Debug)]
pub(crate) struct Groups {
    pub(crate) keys: Keys,
    pub(crate) members: Lists<u32>,
}

impl Groups {
    pub(crate) fn new(parts: Vec<Value>, arity: usize, member: impl Fn(usize) -> u32) -> Result<Groups> {
        let (keys, groups) = Keys::distinct(parts, arity)?;
        let pairs = || groups.iter().enumerate().map(|(arrival, &group)| (group as usize, member(arrival)));
        Ok(Groups { members: Lists::gather(keys.len(), pairs)?, keys })
    }
}

/// Keeps the value of the first of each key, given the positions from [`Keys::distinct`].
pub(crate) fn keep_firsts<T>(values: &mut Vec<T>, positions: &[u32]) {
    let (mut positions, mut kept) = (positions.iter(), 0);
    values.retain(|_| {
        let is_first = positions.next() == Some(&kept);
        kept += u32::from(is_first);
        is_first
    });
}
