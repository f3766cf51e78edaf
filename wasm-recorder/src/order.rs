//! Sorting. Rust writes its sort anew for each kind of item, about 8 kB that every page would load, so all share one.

/// The smallest key comes first, and items with equal keys keep their order.
pub fn sort<T: Clone>(items: &mut [T], key: impl FnMut(&T) -> f64) {
    let keys: Vec<f64> = items.iter().map(key).collect();
    let sorted: Vec<T> = places(&keys).into_iter().map(|place| items[place].clone()).collect();
    items.clone_from_slice(&sorted);
}

#[inline(never)]
fn places(keys: &[f64]) -> Vec<usize> {
    let mut places: Vec<usize> = (0..keys.len()).collect();
    places.sort_by(|&a, &b| keys[a].total_cmp(&keys[b]));
    places
}
