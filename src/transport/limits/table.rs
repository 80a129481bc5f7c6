//! A map of bounded size. It forgets the keys that were not asked for lately, but never a value in use.

use std::collections::HashMap;
use std::hash::Hash;
use std::sync::Arc;

pub(super) struct Table<K, V> {
    generation_size: usize,
    recent: HashMap<K, Arc<V>>,
    older: HashMap<K, Arc<V>>,
}

impl<K: Hash + Eq, V> Table<K, V> {
    pub fn new(generation_size: usize) -> Self {
        Table { generation_size, recent: HashMap::new(), older: HashMap::new() }
    }

    pub fn get_or_insert(&mut self, key: K, create: impl FnOnce() -> V) -> Arc<V> {
        if let Some(value) = self.recent.get(&key) {
            return value.clone();
        }
        let value = self.older.remove(&key).unwrap_or_else(|| Arc::new(create()));
        if self.recent.len() >= self.generation_size {
            self.older.retain(|_, value| Arc::strong_count(value) > 1);
            self.older.extend(self.recent.drain());
        }
        self.recent.insert(key, value.clone());
        value
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stream_of_new_keys_evicts_only_what_is_idle() {
        let mut table = Table::new(10);
        let _in_use = table.get_or_insert(-1, || "in use");
        table.get_or_insert(-2, || "busy");
        table.get_or_insert(-3, || "idle");
        for key in 0..1000 {
            table.get_or_insert(key, || "passing");
            assert_eq!(*table.get_or_insert(-2, || "forgotten"), "busy");
            assert!(table.recent.len() + table.older.len() <= 21);
        }
        assert_eq!(*table.get_or_insert(-1, || "forgotten"), "in use");
        assert_eq!(*table.get_or_insert(-3, || "forgotten"), "forgotten");
    }
}
