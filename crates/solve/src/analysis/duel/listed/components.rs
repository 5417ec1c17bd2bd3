//! The parts of a graph that must be solved together.

use std::ops::Range;

use super::graph::{Graph, OPENING, WIN};

/// The choices that are allowed at a node.
pub(super) type Allowed<'a> = &'a dyn Fn(usize) -> Range<usize>;

/// Tarjan's strongly connected components of all that `roots` lead to, each after those that it leads to.
/// `visit` is also told whether a component can lead to a win that counts.
pub(super) fn components<E>(
    graph: &Graph,
    allowed: Allowed<'_>,
    roots: Range<usize>,
    mut visit: impl FnMut(&mut [u32], bool) -> Result<(), E>,
) -> Result<(), E> {
    const UNSEEN: u32 = 0;
    const DONE: u32 = u32::MAX;
    // By node: the lowest depth on `open` that it is known to lead to, from 1.
    let (mut lowest, mut is_live) = (vec![UNSEEN; graph.len()], vec![false; graph.len()]);
    lowest[..OPENING].fill(DONE);
    is_live[WIN] = true;
    let (mut open, mut path) = (Vec::<u32>::new(), Vec::<(usize, usize, Range<usize>)>::new());
    for root in roots {
        let mut next = (lowest[root] == UNSEEN).then_some(root);
        loop {
            if let Some(node) = next.take() {
                open.push(node as u32);
                lowest[node] = open.len() as u32;
                path.push((node, open.len(), graph.choices.edges(allowed(node))));
            }
            let Some((node, depth, edges)) = path.last_mut() else { break };
            while let Some(target) = edges.clone().next().map(|edge| graph.choices.target(edge)) {
                if lowest[target] == UNSEEN {
                    // The edge is looked at again once its target has been.
                    next = Some(target);
                    break;
                }
                lowest[*node] = lowest[*node].min(lowest[target]);
                is_live[*node] |= is_live[target];
                edges.start += 1;
            }
            if next.is_some() {
                continue;
            }
            if lowest[*node] as usize == *depth {
                let (component, live) = (&mut open[*depth - 1..], is_live[*node]);
                component.iter().for_each(|&node| (lowest[node as usize], is_live[node as usize]) = (DONE, live));
                visit(component, live)?;
                open.truncate(*depth - 1);
            }
            path.pop();
        }
    }
    Ok(())
}
