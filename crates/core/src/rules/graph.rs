//! What can reach what in a graph, decided without arithmetic or recursion.

/// Marks every node from which `successors` lead to a marked node.
pub fn spread_backwards<I: Iterator<Item = u32>>(marked: &mut [bool], successors: impl Fn(u32) -> I) {
    trace_backwards(marked, successors, |_, _| {});
}

/// As [`spread_backwards`], telling `reached` of each new node and of a successor that was marked before it.
///
/// A race mostly runs upwards, so passes from the top down settle nearly everything in place.
/// Only what they leave is given reverse edges.
pub fn trace_backwards<I: Iterator<Item = u32>>(
    marked: &mut [bool],
    successors: impl Fn(u32) -> I,
    mut reached: impl FnMut(u32, u32),
) {
    const PASSES: usize = 4;
    let nodes = marked.len() as u32;
    for _ in 0..PASSES {
        let mut changed = false;
        for node in (0..nodes).rev() {
            if !marked[node as usize]
                && let Some(next) = successors(node).find(|&next| marked[next as usize])
            {
                reached(node, next);
                (marked[node as usize], changed) = (true, true);
            }
        }
        if !changed {
            return;
        }
    }

    let unmarked = (0..nodes).filter(|&node| !marked[node as usize]);
    let reversed = Reversed::new(unmarked.flat_map(|node| successors(node).map(move |next| (node, next))));
    let mut pending: Vec<u32> = reversed.targets().filter(|&next| marked[next as usize]).collect();
    while let Some(next) = pending.pop() {
        for node in reversed.sources(next) {
            if !std::mem::replace(&mut marked[node as usize], true) {
                reached(node, next);
                pending.push(node);
            }
        }
    }
}

/// Which of `nodes` nodes `successors` lead to from `starts`, those included.
pub fn reachable<I: Iterator<Item = u32>>(
    nodes: usize,
    starts: impl IntoIterator<Item = u32>,
    successors: impl Fn(u32) -> I,
) -> Vec<bool> {
    let mut seen = vec![false; nodes];
    let mut is_new = |node: &u32| !std::mem::replace(&mut seen[*node as usize], true);
    let mut pending: Vec<u32> = starts.into_iter().filter(&mut is_new).collect();
    while let Some(node) = pending.pop() {
        pending.extend(successors(node).filter(&mut is_new));
    }
    seen
}

/// Edges, to be followed from their targets back to their sources.
pub(crate) struct Reversed(Vec<(u32, u32)>);

impl Reversed {
    /// From pairs of source and target.
    pub fn new(edges: impl Iterator<Item = (u32, u32)>) -> Self {
        let mut edges: Vec<(u32, u32)> = edges.map(|(source, target)| (target, source)).collect();
        edges.sort_unstable();
        Self(edges)
    }

    /// Each target once.
    pub fn targets(&self) -> impl Iterator<Item = u32> {
        self.0.chunk_by(|a, b| a.0 == b.0).map(|edges| edges[0].0)
    }

    pub fn sources(&self, target: u32) -> impl Iterator<Item = u32> {
        let first = self.0.partition_point(|edge| edge.0 < target);
        self.0[first..].iter().take_while(move |edge| edge.0 == target).map(|edge| edge.1)
    }
}

/// Drops every choice that can lead to a node with no choice left, over and over, and tells which are dropped.
///
/// `owners` gives each choice's node, and `leads` each pair of a choice and a node that it can lead to.
pub fn drop_doomed_choices(nodes: usize, owners: &[u32], leads: impl Iterator<Item = (u32, u32)>) -> Vec<bool> {
    let mut choices_left = vec![0u32; nodes];
    owners.iter().for_each(|&node| choices_left[node as usize] += 1);
    let reversed = Reversed::new(leads);
    let mut exhausted: Vec<u32> = reversed.targets().filter(|&node| choices_left[node as usize] == 0).collect();
    let mut dropped = vec![false; owners.len()];
    while let Some(node) = exhausted.pop() {
        for choice in reversed.sources(node) {
            if !std::mem::replace(&mut dropped[choice as usize], true) {
                let owner = owners[choice as usize];
                choices_left[owner as usize] -= 1;
                exhausted.extend((choices_left[owner as usize] == 0).then_some(owner));
            }
        }
    }
    dropped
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
