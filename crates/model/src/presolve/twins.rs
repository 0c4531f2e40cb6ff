//! Finds rows that have the same terms.

use std::hash::{BuildHasher, Hasher};

use base::memory::{NONE, filled, push};
use hashbrown::{DefaultHashBuilder, HashTable};

use crate::Error;
use crate::model::Matrix;

/// So many rows are chained to the variable that they begin with. Neighbouring rows tend to begin with neighbouring
/// variables, so a chain is in the cache where a hash table is not.
const CHAINED: usize = 4;

/// The rows of a matrix that is being built.
pub(super) struct Twins {
    /// By variable, the latest row of its chain; and by row, the one before it.
    latest: Vec<u32>,
    earlier: Vec<u32>,
    /// The rows that found their chain full, with their hashes.
    others: HashTable<(u64, u32)>,
    hashing: DefaultHashBuilder,
}

impl Twins {
    pub(super) fn new(variable_count: usize) -> Result<Twins, Error> {
        let (earlier, others, hashing) = Default::default();
        Ok(Twins { latest: filled(variable_count, NONE)?, earlier, others, hashing })
    }

    /// The row that has these terms. If there is none, the caller must add it to the matrix next.
    #[inline]
    pub(super) fn find_or_add(
        &mut self,
        terms: &[(usize, i128)],
        matrix: &Matrix,
    ) -> Result<Option<usize>, Error> {
        let is_same = |row: u32| {
            matrix.rows.span(row as usize).len() == terms.len()
                && matrix.terms(row as usize).eq(terms.iter().copied())
        };
        let (latest, new) = (&mut self.latest[terms[0].0], self.earlier.len() as u32);
        let (mut row, mut length) = (*latest, 0);
        while row != NONE {
            if is_same(row) {
                return Ok(Some(row as usize));
            }
            (row, length) = (self.earlier[row as usize], length + 1);
        }
        if length < CHAINED {
            push(&mut self.earlier, std::mem::replace(latest, new))?;
            return Ok(None);
        }
        let mut hasher = self.hashing.build_hasher();
        terms.iter().for_each(|term| hasher.write_u64((term.0 as u64) << 32 ^ term.1 as u64));
        let hash = hasher.finish();
        if let Some(&(_, twin)) = self.others.find(hash, |&(other, row)| other == hash && is_same(row)) {
            return Ok(Some(twin as usize));
        }
        self.others.try_reserve(1, |entry| entry.0).map_err(|_| Error::OutOfMemory)?;
        self.others.insert_unique(hash, (hash, new), |entry| entry.0);
        push(&mut self.earlier, NONE)?;
        Ok(None)
    }
}
