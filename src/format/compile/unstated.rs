//! Checks that each length which the input does not state can be counted when the input is read.

use crate::format::schema::{Ending, Node, Number, Slot, Unit};

/// The first such length among `nodes` that cannot. `ends_input` says that nothing follows them.
pub fn uncountable(nodes: &[Node], numbers: &[Number], ends_input: bool) -> Option<Slot> {
    let nodes: Vec<&Node> = (nodes.iter().filter(|node| !matches!(node, Node::Check(_)))).collect();
    let mut is_in_word = false;
    for (at, node) in nodes.iter().enumerate() {
        // What follows the thing that a length is for. A grid has up to two lengths in front of it.
        let mut later = nodes[at + 1..]
            .iter()
            .skip_while(|node| matches!(node, Node::Unstated(..)));
        let (measured, next, after_next) = (later.next(), later.next(), later.next());
        let ends_line = matches!(next, Some(Node::LineEnd));
        let is_last = ends_input && measured.is_none();
        is_in_word =
            matches!(node, Node::StartWord) || (is_in_word && !matches!(node, Node::EndWord(_)));
        let found = match node {
            Node::Unstated(slot, unit) => {
                let is_countable = match unit {
                    Unit::Letters(_) => ends_line || is_in_word || !numbers[*slot].may_be_empty(),
                    Unit::TokensOnLine => ends_line,
                    Unit::LinesLeft => ends_input && ends_line && after_next.is_none(),
                };
                (!is_countable).then_some(*slot)
            }
            Node::Repeat(repeat) => match repeat.ending {
                Some(Ending {
                    slot, closer: None, ..
                }) if !is_last => Some(slot),
                _ => uncountable(&repeat.body, numbers, false),
            },
            Node::Choice(_, options) => {
                (options.iter()).find_map(|option| uncountable(option, numbers, is_last))
            }
            _ => None,
        };
        if found.is_some() {
            return found;
        }
    }
    None
}

/// Whether each walk over `nodes` makes just one line.
pub fn is_one_line(nodes: &[Node]) -> bool {
    let is_printed = |node: &Node| !matches!(node, Node::Check(_));
    let end = nodes
        .iter()
        .rposition(is_printed)
        .map_or(0, |last| last + 1);
    match &nodes[..end] {
        [Node::Choice(_, options)] => options.iter().all(|option| is_one_line(option)),
        [line @ .., Node::LineEnd] => !line.iter().any(breaks_line),
        _ => false,
    }
}

fn breaks_line(node: &Node) -> bool {
    match node {
        Node::LineEnd => true,
        Node::Letters(letters) => letters.rows.is_some(),
        Node::Repeat(repeat) => repeat.width.is_some() || repeat.body.iter().any(breaks_line),
        Node::Choice(_, options) => options.iter().flatten().any(breaks_line),
        _ => false,
    }
}
