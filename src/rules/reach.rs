//! Which nodes of a graph can reach a marked one, decided without arithmetic or recursion.

/// Marks every node from which `successors` lead to a marked node.
///
/// A race mostly runs upwards, so passes from the top down settle nearly everything in place.
/// Only what they leave is given reverse edges.
pub(crate) fn spread_backwards<I: Iterator<Item = u32>>(marked: &mut [bool], successors: impl Fn(u32) -> I) {
    const PASSES: usize = 4;
    let nodes = marked.len() as u32;
    for _ in 0..PASSES {
        let mut changed = false;
        for node in (0..nodes).rev() {
            if !marked[node as usize] && successors(node).any(|next| marked[next as usize]) {
                (marked[node as usize], changed) = (true, true);
            }
        }
        if !changed {
            return;
        }
    }

    let unmarked = (0..nodes).filter(|&node| !marked[node as usize]);
    let mut reversed: Vec<(u32, u32)> =
        unmarked.flat_map(|node| successors(node).map(move |next| (next, node))).collect();
    reversed.sort_unstable();
    let mut pending: Vec<u32> = reversed.iter().map(|&(next, _)| next).filter(|&next| marked[next as usize]).collect();
    pending.dedup();
    while let Some(reached) = pending.pop() {
        let first = reversed.partition_point(|&(next, _)| next < reached);
        for &(_, node) in reversed[first..].iter().take_while(|&&(next, _)| next == reached) {
            if !std::mem::replace(&mut marked[node as usize], true) {
                pending.push(node);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_that_runs_downwards_is_followed_to_its_end() {
        let mut marked = vec![false; 100];
        marked[0] = true;
        spread_backwards(&mut marked, |node| (node != 60).then(|| node.saturating_sub(1)).into_iter());
        assert_eq!(marked, Vec::from_iter((0..100).map(|node| node < 60)));
    }
}
