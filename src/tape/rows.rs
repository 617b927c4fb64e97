//! A set of equally long rows of numbers, each with a weight. Rows keep the order in which they came.

use hashbrown::HashTable;

#[derive(Clone, Debug, Default)]
pub struct Rows {
    width: usize,
    cells: Vec<i64>,
    weights: Vec<f64>,
    index: HashTable<u32>,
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

    /// Empties it for rows of another width, keeping its memory.
    pub fn reset(&mut self, width: usize) {
        self.width = width;
        self.cells.clear();
        self.weights.clear();
        self.index.clear();
    }

    pub fn certain(row: &[i64]) -> Self {
        let mut rows = Self::new(row.len());
        rows.add(row, 1.0);
        rows
    }

    pub fn len(&self) -> usize {
        self.weights.len()
    }

    pub fn bytes(&self) -> usize {
        (self.cells.capacity() + self.weights.capacity()) * 8 + self.index.capacity() * 5 + size_of::<Self>()
    }

    pub fn row(&self, number: usize) -> &[i64] {
        &self.cells[number * self.width..][..self.width]
    }

    pub fn iter(&self) -> impl Iterator<Item = (&[i64], f64)> {
        self.weights.iter().enumerate().map(|(number, weight)| (self.row(number), *weight))
    }

    #[inline]
    pub fn find(&self, row: &[i64]) -> Option<usize> {
        // Rows are short, so a plain loop beats a call to compare memory.
        let equal = |number: &u32| self.row(*number as usize).iter().zip(row).all(|(a, b)| a == b);
        self.index.find(hash(row), equal).map(|number| *number as usize)
    }

    /// Adds weight to a row, which is made if it is new. Gives its number.
    #[inline]
    pub fn add(&mut self, row: &[i64], weight: f64) -> usize {
        if let Some(number) = self.find(row) {
            self.weights[number] += weight;
            return number;
        }
        self.width = row.len();
        let (number, width) = (self.weights.len(), self.width);
        self.cells.extend_from_slice(row);
        self.weights.push(weight);
        let cells = &self.cells;
        self.index
            .insert_unique(hash(row), number as u32, |old| hash(&cells[*old as usize * width..][..width]));
        number
    }
}
