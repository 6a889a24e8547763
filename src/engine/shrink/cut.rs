//! The ways to take elements out of a tape while keeping what refers to the rest.
//!
//! Nobody knows what the elements are, so each way assumes something, and the replay and the
//! evaluation decide. For the edge `2 3` of the path `4 3 / 1 2 / 2 3 / 3 4`, with `/` for a line
//! end:
//!
//! | Way | Assumes | Gives |
//! |---|---|---|
//! | `Plain` | Nothing refers to it | `4 2 / 1 2 / 3 4` |
//! | `Contracted` | It is an edge, and its ends become one vertex | `3 2 / 1 2 / 2 3` |
//! | `ByLabel` | A vertex goes, here 3, with every edge at it | `3 1 / 1 2` |

use std::collections::{BTreeSet, HashMap, HashSet};
use std::ops::Range;

use duipai_generators::Draw;

use super::edit::{Dropped, Edit};
use super::outline::{Count, Layout, Loop};
use crate::model::Tape;
use crate::union_find::UnionFind;

/// Above this many elements or labels, trying all pairs of them costs too much.
const MAX_PAIRED: usize = 24;

/// Some elements of one count, to be removed.
pub struct Cut<'a> {
    pub tape: &'a [Draw],
    pub count: &'a Count,
    /// Earlier counts, whose labels the elements may hold.
    pub others: &'a [Count],
    /// Counted from the end.
    pub chosen: Range<usize>,
    /// Whether a neighbour may take over an element's values.
    pub may_absorb: bool,
}

/// Each is the method of [`Cut`] with its name. A count is the owner of labels that the elements
/// hold.
#[derive(Clone, Copy)]
enum Way<'a> {
    Renumbered(Layout),
    Plain(Layout),
    WithGapsClosed,
    Contracted(&'a Count),
    ByLabel(&'a Count),
    WithHeldLabels(&'a Count),
    WithTwins,
    /// By the element with this index.
    Absorbed(usize),
}

impl<'a> Cut<'a> {
    /// Every way to do it, the likeliest first. Each is only worked out when it is asked for.
    pub fn ways(self) -> impl Iterator<Item = Tape> + Send + 'a {
        let edits = self
            .possible_ways()
            .into_iter()
            .filter_map(move |way| match way {
                Way::Renumbered(layout) => self.renumbered(layout),
                Way::Plain(layout) => Some(self.plain(layout)),
                Way::WithGapsClosed => self.with_gaps_closed(),
                Way::Contracted(owner) => self.contracted(owner),
                Way::ByLabel(owner) => self.by_label(owner),
                Way::WithHeldLabels(owner) => self.with_held_labels(owner),
                Way::WithTwins => self.with_twins(),
                Way::Absorbed(neighbour) => self.absorbed(neighbour),
            });
        edits.map(Edit::finish)
    }

    fn possible_ways(&self) -> Vec<Way<'a>> {
        let Self {
            tape,
            count,
            others,
            ..
        } = *self;
        let can_fall = self.chosen.len() <= count.spare(tape);
        let mut ways = Vec::new();
        if can_fall {
            let has_stride = count.loops.iter().any(|within| within.stride > 1);
            let layouts: &[Layout] = if has_stride {
                &[Layout::Rows, Layout::Columns, Layout::Turns]
            } else {
                &[Layout::Rows]
            };
            for &layout in layouts {
                ways.extend([Way::Renumbered(layout), Way::Plain(layout)]);
            }
            ways.push(Way::WithGapsClosed);
        }
        for owner in [count].into_iter().chain(others) {
            let mut draws = count.loops.iter().flat_map(|within| &tape[within.span()]);
            if draws.any(|draw| owner.labels_of(draw).is_some()) {
                ways.extend([
                    Way::Contracted(owner),
                    Way::ByLabel(owner),
                    Way::WithHeldLabels(owner),
                ]);
            }
        }
        if can_fall && self.chosen.len() == 1 {
            let element = self.chosen.start;
            ways.push(Way::WithTwins);
            if self.may_absorb {
                ways.push(Way::Absorbed(element + 1));
                ways.extend(element.checked_sub(1).map(Way::Absorbed));
            }
        }
        ways
    }

    /// The positions of the chosen elements' draws, in all the loops.
    fn chosen_draws(&self, layout: Layout) -> impl Iterator<Item = usize> + '_ {
        let loops = self.count.loops.iter();
        loops.flat_map(move |within| {
            self.chosen
                .clone()
                .flat_map(move |element| within.element(layout, element))
        })
    }

    /// The labels that name the chosen elements.
    fn own_labels(&self, owner: &Count) -> Option<Vec<i64>> {
        let first = owner.labelled.checked_sub(self.chosen.end)?;
        let end = owner.labelled - self.chosen.start;
        Some((first as i64..end as i64).collect())
    }

    /// The label of `owner`'s that the draw at this position holds.
    fn label_at(&self, owner: &Count, at: usize) -> Option<i64> {
        let draw = &self.tape[at];
        Some(owner.labels_of(draw)?.label(draw.value))
    }

    /// If the elements went with some of `owner`'s things, their own count has to fall too.
    fn lower_unless_owner(&self, edit: &mut Edit, owner: &Count, by: usize) {
        if owner.at != self.count.at {
            edit.lower(self.count, by);
        }
    }

    fn plain(&self, layout: Layout) -> Edit {
        let mut edit = Edit::new(self.tape);
        edit.remove(self.chosen_draws(layout));
        edit.lower(self.count, self.chosen.len());
        edit
    }

    /// Later indices move down. What pointed at a removed vertex points at its parent.
    fn renumbered(&self, layout: Layout) -> Option<Edit> {
        let mut dropped = Dropped::everywhere(self.own_labels(self.count)?);
        for at in BTreeSet::from_iter(self.chosen_draws(layout)) {
            let draw = &self.tape[at];
            if let Some(labels) = self.count.labels_of(draw)
                && labels.backward
            {
                // A parent can be any vertex before the child, so its upper bound names the child.
                let child = labels.label(draw.high).saturating_add(1);
                let parent = labels.label(draw.value);
                let heir = dropped.heirs.get(&parent).copied().unwrap_or(parent);
                dropped.heirs.insert(child, heir);
            }
        }
        let mut edit = self.plain(layout);
        edit.renumber(self.count, &dropped);
        Some(edit)
    }

    /// The arrays share out the numbers from 0 or 1 between them, as two rows hold 1 to 2n. Those above
    /// a removed one move down, there and in every lane of about that range.
    fn with_gaps_closed(&self) -> Option<Edit> {
        let is_value = |draw: &&Draw| self.count.labels_of(draw).is_none();
        let spans = self
            .count
            .loops
            .iter()
            .map(|within| &self.tape[within.span()]);
        let draws = spans.flatten().filter(is_value);
        let least = draws.clone().map(|draw| draw.value).min()?;
        let most = draws.clone().max_by_key(|draw| draw.value)?;
        let is_dense = most.value.abs_diff(least) == draws.count() as u64 - 1;
        if !matches!(least, 0 | 1) || !is_dense {
            return None;
        }
        let chosen = self.chosen_draws(Layout::Rows).map(|at| &self.tape[at]);
        let mut gone: Vec<i64> = chosen.filter(is_value).map(|draw| draw.value).collect();
        gone.sort_unstable();
        let mut edit = (self.renumbered(Layout::Rows)).unwrap_or_else(|| self.plain(Layout::Rows));
        for draw in &mut edit.tape[self.count.scope.clone()] {
            if is_value(&&*draw) && draw.high.abs_diff(most.high) <= most.high.unsigned_abs() / 10 {
                draw.value -= gone.partition_point(|&gone| gone < draw.value) as i64;
            }
        }
        Some(edit)
    }

    /// Each lane loses the labels that it held in the chosen elements: a permutation stays one, and
    /// a path closes up.
    fn with_held_labels(&self, owner: &Count) -> Option<Edit> {
        let mut edit = self.plain(Layout::Rows);
        let mut most = 0;
        for labels in &owner.labels {
            let draws = self.chosen_draws(Layout::Rows).map(|at| self.tape[at]);
            let held: BTreeSet<i64> = draws
                .filter(|draw| draw.lane == labels.lane)
                .map(|draw| labels.label(draw.value))
                .collect();
            most = most.max(held.len());
            edit.renumber(
                owner,
                &Dropped::in_lane(labels.lane, held.into_iter().collect()),
            );
        }
        if owner.at != self.count.at {
            edit.lower(owner, most);
        }
        (most > 0).then_some(edit)
    }

    /// The first two labels in an element.
    fn ends(&self, owner: &Count, edges: &Loop, element: usize) -> Option<[i64; 2]> {
        let mut labels = edges
            .element(Layout::Rows, element)
            .filter_map(|at| self.label_at(owner, at));
        Some([labels.next()?, labels.next()?])
    }

    /// The chosen elements are edges, and the two ends of each become one vertex. Edges that turn
    /// into loops or repeats go too.
    fn contracted(&self, owner: &Count) -> Option<Edit> {
        let holds_edges = |within: &&Loop| self.ends(owner, within, self.chosen.start).is_some();
        let edges = self.count.loops.iter().find(holds_edges)?;
        let heirs = self.merged_vertices(owner, edges);
        if heirs.is_empty() {
            return None;
        }
        let mut edit = Edit::new(self.tape);
        let mut kept = HashSet::new();
        let mut removed = 0;
        for element in 0..edges.len(Layout::Rows) {
            let mut stays = !self.chosen.contains(&element);
            if stays && let Some(ends) = self.ends(owner, edges, element) {
                let [from, to] = ends.map(|label| heirs.get(&label).copied().unwrap_or(label));
                stays = from != to && kept.insert((from.min(to), from.max(to)));
            }
            if !stays {
                edit.remove(edges.element(Layout::Rows, element));
                removed += 1;
            }
        }
        let mut labels: Vec<i64> = heirs.keys().copied().collect();
        labels.sort_unstable();
        edit.remove_things(
            owner,
            &Dropped {
                labels,
                heirs,
                lane: None,
            },
        );
        self.lower_unless_owner(&mut edit, owner, removed);
        Some(edit)
    }

    /// For each vertex that the chosen edges join to a lesser one, the least such.
    fn merged_vertices(&self, owner: &Count, edges: &Loop) -> HashMap<i64, i64> {
        let vertices = 0..owner.labelled as i64;
        let mut merged = UnionFind::new(owner.labelled);
        for element in self.chosen.clone() {
            if let Some([from, to]) = self.ends(owner, edges, element)
                && vertices.contains(&from)
                && vertices.contains(&to)
            {
                merged.join(from as usize, to as usize);
            }
        }
        let mut heirs = HashMap::new();
        for vertex in vertices {
            let heir = merged.root(vertex as usize) as i64;
            if heir != vertex {
                heirs.insert(vertex, heir);
            }
        }
        heirs
    }

    /// Some things go, and with them every element that mentions one, wherever it stands.
    fn by_label(&self, owner: &Count) -> Option<Edit> {
        let labels = self.own_labels(owner)?;
        let is_dropped = |at| {
            self.label_at(owner, at)
                .is_some_and(|label| labels.binary_search(&label).is_ok())
        };
        let mut edit = Edit::new(self.tape);
        let mut most = 0;
        for within in &self.count.loops {
            let mut turns = 0;
            for turn in (0..within.turns()).map(|turn| within.turn(turn)) {
                if turn.clone().any(is_dropped) {
                    edit.remove(turn);
                    turns += 1;
                }
            }
            most = most.max(turns / within.stride);
        }
        edit.remove_things(owner, &Dropped::everywhere(labels));
        self.lower_unless_owner(&mut edit, owner, most);
        Some(edit)
    }

    /// Every turn that starts with the same value goes too, for inputs whose values come in pairs.
    fn with_twins(&self) -> Option<Edit> {
        let within = self.count.loops.first()?;
        let value = self.tape[within.element(Layout::Rows, self.chosen.start).next()?].value;
        let turns = (0..within.turns()).map(|turn| within.turn(turn));
        let twins: Vec<Range<usize>> = turns
            .filter(|turn| self.tape[turn.start].value == value)
            .collect();
        if twins.len() < 2 {
            return None;
        }
        let mut edit = Edit::new(self.tape);
        edit.lower(self.count, twins.len() / within.stride);
        edit.remove(twins.into_iter().flatten());
        Some(edit)
    }

    /// The element's values are added to a neighbour's, for a failure that depends on a sum.
    fn absorbed(&self, neighbour: usize) -> Option<Edit> {
        let within = self.count.loops.first()?;
        if neighbour >= within.len(Layout::Rows) {
            return None;
        }
        let mut edit = self.plain(Layout::Rows);
        let own = within.element(Layout::Rows, self.chosen.start);
        for (from, to) in own.zip(within.element(Layout::Rows, neighbour)) {
            let (giver, taker) = (&self.tape[from], &self.tape[to]);
            if giver.lane == taker.lane && self.count.labels_of(taker).is_none() {
                edit.tape[to].value = taker.value.saturating_add(giver.value);
            }
        }
        Some(edit)
    }
}

/// Cuts that lower a count by one and take out two things that need not be neighbours.
pub fn paired_cuts<'a>(
    tape: &'a [Draw],
    count: &'a Count,
) -> impl Iterator<Item = Tape> + Send + 'a {
    let edits = (count.spare(tape) > 0)
        .then(|| pairs_of_turns(tape, count).chain(rows_with_columns(tape, count)));
    edits.into_iter().flatten().map(move |mut edit| {
        edit.lower(count, 1);
        edit.finish()
    })
}

/// Any two turns of a loop that has two for each element, such as a bracket and its partner.
fn pairs_of_turns<'a>(
    tape: &'a [Draw],
    count: &'a Count,
) -> impl Iterator<Item = Edit> + Send + 'a {
    let is_of_pairs = |within: &&Loop| within.stride == 2 && within.turns() <= 2 * MAX_PAIRED;
    count
        .loops
        .iter()
        .filter(is_of_pairs)
        .flat_map(move |within| {
            let pairs = (0..within.turns())
                .flat_map(|second| (0..second).map(move |first| (first, second)));
            pairs.map(move |(first, second)| {
                let mut edit = Edit::new(tape);
                edit.remove(within.turn(first).chain(within.turn(second)));
                edit
            })
        })
}

/// Any row with any column of a square board, whose cells are listed by their two coordinates.
fn rows_with_columns<'a>(
    tape: &'a [Draw],
    count: &'a Count,
) -> impl Iterator<Item = Edit> + Send + 'a {
    let is_board =
        count.labels.len() == 2 && count.loops.is_empty() && count.labelled <= MAX_PAIRED;
    let side = if is_board { count.labelled as i64 } else { 0 };
    let cells = (0..side).flat_map(move |row| (0..side).map(move |column| [row, column]));
    cells.map(move |cell| {
        let mut edit = Edit::new(tape);
        for (labels, line) in count.labels.iter().zip(cell) {
            edit.renumber(count, &Dropped::in_lane(labels.lane, vec![line]));
        }
        edit
    })
}
