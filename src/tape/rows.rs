//! Hash tables whose keys are rows of numbers, stored end to end so that a row needs no allocation of its own.

use hashbrown::HashTable;

/// A set of rows of equal length, each with a weight: usually a probability distribution.
///
/// Rows keep their order of insertion, and are known by their index in it.
#[derive(Clone, Debug, Default)]
pub struct Rows {
    width: usize,
    /// All the rows, end to end.
    cells: Vec<i64>,
    weights: Vec<f64>,
    /// The index of each row, by the hash of its cells.
    table: HashTable<u32>,
}

#[inline]
fn hash(row: &[i64]) -> u64 {
    let mixed = row
        .iter()
        .fold(0u64, |hash, cell| hash.wrapping_add(*cell as u64).wrapping_mul(0xf135_7aea_2e62_a9c5));
    mixed ^ (mixed >> 29)
}

impl Rows {
    pub fn new(width: usize) -> Self {
        Self { width, ..Self::default() }
    }

    /// The distribution in which one row has a chance of 1.
    pub fn certain(row: &[i64]) -> Self {
        let mut rows = Self::new(row.len());
        rows.add(row, 1.0);
        rows
    }

    /// Empties it for rows of another width, keeping its memory.
    pub fn reset(&mut self, width: usize) {
        self.width = width;
        self.cells.clear();
        self.weights.clear();
        self.table.clear();
    }

    pub fn len(&self) -> usize {
        self.weights.len()
    }

    /// Estimates the memory that it has allocated.
    pub fn bytes(&self) -> usize {
        (self.cells.capacity() + self.weights.capacity()) * 8 + self.table.capacity() * 5 + size_of::<Self>()
    }

    pub fn row(&self, index: usize) -> &[i64] {
        &self.cells[index * self.width..][..self.width]
    }

    /// Returns each row with its weight.
    pub fn iter(&self) -> impl Iterator<Item = (&[i64], f64)> {
        self.weights.iter().enumerate().map(|(index, weight)| (self.row(index), *weight))
    }

    #[inline]
    fn index_of(&self, row: &[i64]) -> Option<usize> {
        // Rows are short, so a plain loop beats a call to `memcmp`.
        let is_equal = |index: &u32| self.row(*index as usize).iter().zip(row).all(|(a, b)| a == b);
        self.table.find(hash(row), is_equal).map(|index| *index as usize)
    }

    /// Adds to a row's weight, inserting the row if it is new. Returns its index.
    #[inline]
    pub fn add(&mut self, row: &[i64], weight: f64) -> usize {
        if let Some(index) = self.index_of(row) {
            self.weights[index] += weight;
            return index;
        }
        self.width = row.len();
        let (index, width) = (self.weights.len(), self.width);
        self.cells.extend_from_slice(row);
        self.weights.push(weight);
        let cells = &self.cells;
        self.table
            .insert_unique(hash(row), index as u32, |old| hash(&cells[*old as usize * width..][..width]));
        index
    }
}

/// A map from rows of equal length to values. Entries keep their order of insertion.
pub struct RowMap<V> {
    keys: Rows,
    values: Vec<V>,
}

impl<V> Default for RowMap<V> {
    fn default() -> Self {
        Self { keys: Rows::default(), values: Vec::new() }
    }
}

impl<V: Copy> RowMap<V> {
    pub fn len(&self) -> usize {
        self.values.len()
    }

    /// Estimates the memory that its keys have allocated.
    pub fn key_bytes(&self) -> usize {
        self.keys.bytes()
    }

    #[inline]
    pub fn get(&self, key: &[i64]) -> Option<V> {
        self.keys.index_of(key).map(|index| self.values[index])
    }

    /// Inserts an entry, unless the key already has one. Returns the index of the key's entry.
    #[inline]
    pub fn insert_if_absent(&mut self, key: &[i64], value: V) -> usize {
        let index = self.keys.add(key, 0.0);
        if index == self.values.len() {
            self.values.push(value);
        }
        index
    }

    pub fn key_at(&self, index: usize) -> &[i64] {
        self.keys.row(index)
    }

    pub fn value_at(&self, index: usize) -> V {
        self.values[index]
    }

    pub fn set_value_at(&mut self, index: usize, value: V) {
        self.values[index] = value;
    }
}
