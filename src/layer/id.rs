//! The number by which every later phase refers to a definition.

use std::ops::{Index, IndexMut};

use indexmap::IndexMap;

/// A definition's position in its rulebook, and in the program that is checked from it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct DefId(usize);

impl DefId {
    pub const fn new(index: usize) -> Self {
        Self(index)
    }

    pub const fn index(self) -> usize {
        self.0
    }
}

// Tables with one entry for each definition are plain collections, indexed by `DefId`.
macro_rules! index_by_def_id {
    ([$($parameter:ident),*] $table:ty) => {
        impl<$($parameter),*> Index<DefId> for $table {
            type Output = T;

            fn index(&self, id: DefId) -> &T {
                &self[id.0]
            }
        }

        impl<$($parameter),*> IndexMut<DefId> for $table {
            fn index_mut(&mut self, id: DefId) -> &mut T {
                &mut self[id.0]
            }
        }
    };
}

index_by_def_id!([T][T]);
index_by_def_id!([T] Vec<T>);
index_by_def_id!([K, T, S] IndexMap<K, T, S>);
