//! Checks that each length which the input does not state can be counted when the input is read.

use crate::format::schema::{Node, Slot, Unit};

/// The first such length among `nodes` that cannot. `ends_input` says that nothing follows them.
pub fn uncountable(nodes: &[Node], ends_input: bool) -> Option<Slot> {
    nodes.iter().enumerate().find_map(|(at, node)| {
        // What follows the thing that a length is for. A grid has up to two lengths in front of it.
        let mut later = nodes[at + 1..]
            .iter()
            .skip_while(|node| matches!(node, Node::Unstated(..)));
        let (measured, next, after_next) = (later.next(), later.next(), later.next());
        match node {
            Node::Unstated(slot, Unit::TokensOnLine) => {
                (!matches!(next, Some(Node::LineEnd))).then_some(*slot)
            }
            Node::Unstated(slot, Unit::LinesLeft) => {
                let line_a_turn = match measured {
                    Some(Node::Repeat(repeat)) if repeat.width.is_none() => {
                        next.is_none() && is_one_line(&repeat.body)
                    }
                    _ => matches!(next, Some(Node::LineEnd)) && after_next.is_none(),
                };
                (!ends_input || !line_a_turn).then_some(*slot)
            }
            Node::Repeat(repeat) => uncountable(&repeat.body, false),
            Node::Choice(_, options) => options
                .iter()
                .find_map(|option| uncountable(option, ends_input && measured.is_none())),
            _ => None,
        }
    })
}

fn is_one_line(nodes: &[Node]) -> bool {
    let breaks_line = |node: &Node| match node {
        Node::LineEnd => true,
        Node::Letters(letters) => letters.rows.is_some(),
        Node::Repeat(repeat) => {
            repeat.width.is_some() || !matches!(repeat.body[..], [Node::Number(_)])
        }
        _ => false,
    };
    match nodes {
        [Node::Choice(_, options)] => options.iter().all(|option| is_one_line(option)),
        [line @ .., Node::LineEnd] => !line.iter().any(breaks_line),
        _ => false,
    }
}
