//! The ways to take elements out of a tape while keeping what refers to the rest.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::ops::Range;

use duipai_generators::Draw;

use super::descent::Tape;
use super::outline::{Count, Layout, Loop};

/// Above this many turns or labels, trying all pairs of them costs too much.
const MAX_PAIRED: usize = 24;

/// Some elements of one count, to be removed.
#[derive(Clone)]
pub struct Cut<'a> {
    pub tape: &'a [Draw],
    pub count: &'a Count,
    /// Earlier counts, whose labels the elements may hold.
    pub others: &'a [Count],
    /// Counted from the end.
    pub chosen: Range<usize>,
}

impl<'a> Cut<'a> {
    /// Every way to do it, the likeliest first. Each is only worked out when it is asked for.
    pub fn ways(self) -> impl Iterator<Item = Tape> + Send + 'a {
        type Way<'w> = Box<dyn FnOnce(&Cut) -> Option<Edit> + Send + 'w>;
        let mut ways: Vec<Way> = Vec::new();
        let count = self.count;
        let holds = |owner: &&Count| {
            count.loops.iter().any(|it| {
                self.tape[it.span()]
                    .iter()
                    .any(|draw| owner.labels_of(draw).is_some())
            })
        };
        let owners: Vec<&Count> = [count]
            .into_iter()
            .chain(self.others)
            .filter(holds)
            .collect();
        if self.chosen.len() <= count.spare(self.tape) {
            let has_stride = count.loops.iter().any(|it| it.stride > 1);
            for &layout in if has_stride {
                &[Layout::Rows, Layout::Columns, Layout::Turns][..]
            } else {
                &[Layout::Rows]
            } {
                ways.push(Box::new(move |cut| cut.renumbered(layout)));
                ways.push(Box::new(move |cut| Some(cut.plain(layout))));
            }
        }
        for owner in owners {
            ways.push(Box::new(move |cut| cut.contracted(owner)));
            ways.push(Box::new(move |cut| cut.by_label(owner)));
            ways.push(Box::new(move |cut| cut.with_held_labels(owner)));
        }
        if self.chosen.len() == 1 && count.spare(self.tape) > 0 {
            ways.push(Box::new(|cut| cut.with_twins()));
            ways.push(Box::new(|cut| cut.absorbed(cut.chosen.start + 1)));
            ways.push(Box::new(|cut| {
                cut.absorbed(cut.chosen.start.checked_sub(1)?)
            }));
        }
        ways.into_iter()
            .filter_map(move |way| way(&self))
            .map(Edit::finish)
    }

    fn chosen_draws(&self, within: &'a Loop, layout: Layout) -> impl Iterator<Item = usize> + 'a {
        self.chosen
            .clone()
            .flat_map(move |element| within.element(layout, element))
    }

    fn plain(&self, layout: Layout) -> Edit {
        let mut edit = Edit::new(self.tape);
        self.count
            .loops
            .iter()
            .for_each(|it| edit.remove(self.chosen_draws(it, layout)));
        edit.lower(self.count, self.chosen.len());
        edit
    }

    /// The labels that name the chosen elements.
    fn own_labels(&self, owner: &Count) -> Option<Vec<i64>> {
        let (first, end) = (
            owner.labelled.checked_sub(self.chosen.end)?,
            owner.labelled - self.chosen.start,
        );
        Some((first as i64..end as i64).collect())
    }

    /// The labels of `owner` among some draws, each with its lane.
    fn held(
        &self,
        owner: &'a Count,
        draws: impl Iterator<Item = usize> + 'a,
    ) -> impl Iterator<Item = (u64, i64)> + 'a {
        let tape = self.tape;
        draws.filter_map(move |at| {
            owner
                .labels_of(&tape[at])
                .map(|labels| (labels.lane, tape[at].value - labels.base))
        })
    }

    /// Later indices move down. What pointed at a removed vertex points at its parent.
    fn renumbered(&self, layout: Layout) -> Option<Edit> {
        let mut parents = HashMap::new();
        for at in self
            .count
            .loops
            .iter()
            .flat_map(|it| self.chosen_draws(it, layout))
            .collect::<BTreeSet<_>>()
        {
            if let Some(labels) = self
                .count
                .labels_of(&self.tape[at])
                .filter(|labels| labels.backward)
            {
                let parent = self.tape[at].value - labels.base;
                parents.insert(
                    self.tape[at].high - labels.base + 1,
                    parents.get(&parent).copied().unwrap_or(parent),
                );
            }
        }
        let mut edit = self.plain(layout);
        edit.drop_labels(self.count, None, &self.own_labels(self.count)?, &parents);
        Some(edit)
    }

    /// Each lane loses the labels that it held in the chosen elements: a permutation stays one, a path closes up.
    fn with_held_labels(&self, owner: &'a Count) -> Option<Edit> {
        let held: BTreeSet<(u64, i64)> = self
            .count
            .loops
            .iter()
            .flat_map(|it| self.held(owner, self.chosen_draws(it, Layout::Rows)))
            .collect();
        let mut edit = self.plain(Layout::Rows);
        let mut most = 0;
        for labels in &owner.labels {
            let dropped: Vec<i64> = held
                .iter()
                .filter(|(lane, _)| *lane == labels.lane)
                .map(|&(_, label)| label)
                .collect();
            edit.drop_labels(owner, Some(labels.lane), &dropped, &HashMap::new());
            most = most.max(dropped.len());
        }
        if owner.at != self.count.at {
            edit.lower(owner, most);
        }
        (most > 0).then_some(edit)
    }

    /// The chosen elements are edges, and the two ends of each become one vertex.
    fn contracted(&self, owner: &'a Count) -> Option<Edit> {
        let ends = |edges: &'a Loop, element| {
            let mut labels = self
                .held(owner, edges.element(Layout::Rows, element))
                .map(|(_, label)| label);
            labels.next().zip(labels.next())
        };
        let edges = self
            .count
            .loops
            .iter()
            .find(|it| ends(it, self.chosen.start).is_some())?;
        let mut merged = crate::union_find::UnionFind::new(owner.labelled);
        let in_range = |&(from, to): &(i64, i64)| {
            from.min(to) >= 0 && (from.max(to) as usize) < owner.labelled
        };
        for (from, to) in self
            .chosen
            .clone()
            .filter_map(|element| ends(edges, element))
            .filter(in_range)
        {
            merged.join(from as usize, to as usize);
        }
        let into: HashMap<i64, i64> = (0..owner.labelled)
            .map(|label| (label as i64, merged.root(label) as i64))
            .filter(|(from, to)| from != to)
            .collect();
        let mut edit = Edit::new(self.tape);
        let (mut kept, mut removed) = (HashSet::new(), 0);
        for element in 0..edges.len(Layout::Rows) {
            let (from, to) = ends(edges, element).unwrap_or((-1, -2 - element as i64));
            let [from, to] = [from, to].map(|label| into.get(&label).copied().unwrap_or(label));
            if self.chosen.contains(&element)
                || from == to
                || !kept.insert((from.min(to), from.max(to)))
            {
                edit.remove(edges.element(Layout::Rows, element));
                removed += 1;
            }
        }
        let dropped: Vec<i64> = into
            .keys()
            .copied()
            .collect::<BTreeSet<_>>()
            .into_iter()
            .collect();
        edit.remove_things(owner, &dropped, &into);
        if owner.at != self.count.at {
            edit.lower(self.count, removed);
        }
        (!dropped.is_empty()).then_some(edit)
    }

    /// Some things go, and with them every element that mentions one, wherever it stands.
    fn by_label(&self, owner: &'a Count) -> Option<Edit> {
        let dropped = self.own_labels(owner)?;
        let mut edit = Edit::new(self.tape);
        let mut most = 0;
        for within in &self.count.loops {
            let mentions = |&turn: &usize| {
                self.held(owner, within.turn(turn))
                    .any(|(_, label)| dropped.binary_search(&label).is_ok())
            };
            let turns: Vec<usize> = (0..within.turns()).filter(mentions).collect();
            most = most.max(turns.len() / within.stride);
            edit.remove(turns.into_iter().flat_map(|turn| within.turn(turn)));
        }
        edit.remove_things(owner, &dropped, &HashMap::new());
        if owner.at != self.count.at {
            edit.lower(self.count, most);
        }
        Some(edit)
    }

    /// Every turn that starts with the same value goes too, for inputs whose values come in pairs.
    fn with_twins(&self) -> Option<Edit> {
        let within = self.count.loops.first()?;
        let value = self.tape[within.element(Layout::Rows, self.chosen.start).next()?].value;
        let twins: Vec<usize> = (0..within.turns())
            .filter(|&turn| self.tape[within.turn(turn).start].value == value)
            .collect();
        let mut edit = Edit::new(self.tape);
        edit.remove(twins.iter().flat_map(|&turn| within.turn(turn)));
        edit.lower(self.count, twins.len() / within.stride);
        (twins.len() > 1).then_some(edit)
    }

    /// The element's values are added to a neighbour's, for a failure that depends on a sum.
    fn absorbed(&self, neighbour: usize) -> Option<Edit> {
        let mut edit = self.plain(Layout::Rows);
        let within = self
            .count
            .loops
            .first()
            .filter(|it| neighbour < it.len(Layout::Rows))?;
        for (from, to) in self
            .chosen_draws(within, Layout::Rows)
            .zip(within.element(Layout::Rows, neighbour))
        {
            if self.tape[from].lane == self.tape[to].lane
                && self.count.labels_of(&self.tape[to]).is_none()
            {
                edit.tape[to].value = self.tape[to].value.saturating_add(self.tape[from].value);
            }
        }
        Some(edit)
    }
}

/// Cuts of two things that need not be neighbours: a pair of brackets, or a row and a column of a square board.
pub fn paired_cuts<'a>(
    tape: &'a [Draw],
    count: &'a Count,
) -> impl Iterator<Item = Tape> + Send + 'a {
    let pairs = |len: usize| {
        (0..len * len)
            .filter(move |_| len <= MAX_PAIRED)
            .map(move |pair| (pair / len, pair % len))
    };
    let lowered = move || {
        let mut edit = Edit::new(tape);
        edit.lower(count, 1);
        edit
    };
    let turns = count
        .loops
        .iter()
        .filter(|it| it.stride == 2 && it.turns() <= 2 * MAX_PAIRED)
        .flat_map(move |within| {
            (0..within.turns())
                .flat_map(|second| (0..second).map(move |first| (first, second)))
                .map(move |(first, second)| {
                    let mut edit = lowered();
                    edit.remove(within.turn(first).chain(within.turn(second)));
                    edit
                })
        });
    let is_board =
        count.labels.len() == 2 && count.loops.is_empty() && count.labelled <= MAX_PAIRED;
    let lines = pairs(if is_board { count.labelled } else { 0 }).map(move |(row, column)| {
        let mut edit = lowered();
        for (labels, dropped) in count.labels.iter().zip([row, column]) {
            edit.drop_labels(count, Some(labels.lane), &[dropped as i64], &HashMap::new());
        }
        edit
    });
    turns
        .chain(lines)
        .filter(move |_| count.spare(tape) > 0)
        .map(Edit::finish)
}

/// A tape being edited. Positions stay as they were until it is finished.
struct Edit {
    tape: Tape,
    removed: Vec<bool>,
}

impl Edit {
    fn new(tape: &[Draw]) -> Self {
        Self {
            tape: tape.to_vec(),
            removed: vec![false; tape.len()],
        }
    }

    fn remove(&mut self, draws: impl Iterator<Item = usize>) {
        draws.for_each(|at| self.removed[at] = true);
    }

    fn lower(&mut self, count: &Count, by: usize) {
        self.tape[count.at].value = self.tape[count.at].value.saturating_sub(by as i64);
    }

    /// Closes the gaps that the sorted labels `dropped` leave, in one lane or in all. A draw that named one of them
    /// names what it went `into`, or else the one before.
    fn drop_labels(
        &mut self,
        owner: &Count,
        lane: Option<u64>,
        dropped: &[i64],
        into: &HashMap<i64, i64>,
    ) {
        for draw in &mut self.tape[owner.scope.clone()] {
            if let Some(labels) = owner
                .labels_of(draw)
                .filter(|labels| lane.is_none_or(|lane| lane == labels.lane))
            {
                let label = draw.value.saturating_sub(labels.base);
                let label = into.get(&label).copied().unwrap_or(label);
                draw.value = labels.base
                    + (label - dropped.partition_point(|&gone| gone <= label) as i64).max(0);
            }
        }
    }

    /// Takes labelled things out of their count, along with their entries in its plain arrays.
    fn remove_things(&mut self, owner: &Count, dropped: &[i64], into: &HashMap<i64, i64>) {
        for array in &owner.loops {
            if self.tape[array.span()]
                .iter()
                .all(|draw| owner.labels_of(draw).is_none())
            {
                self.remove(dropped.iter().flat_map(|&label| {
                    array.element(Layout::Rows, owner.labelled - 1 - label as usize)
                }));
            }
        }
        self.drop_labels(owner, None, dropped, into);
        self.lower(owner, dropped.len());
    }

    fn finish(self) -> Tape {
        self.tape
            .into_iter()
            .zip(self.removed)
            .filter(|(_, removed)| !removed)
            .map(|(draw, _)| draw)
            .collect()
    }
}
