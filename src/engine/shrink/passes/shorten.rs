//! The passes that make an input shorter, large chunks first.

use std::iter::StepBy;
use std::ops::Range;

use duipai_generators::Draw;

use crate::engine::shrink::cut::{Cut, paired_cuts};
use crate::engine::shrink::descent::{Descent, Goal, halving, lanes};
use crate::engine::shrink::neighbours::Neighbourhood;
use crate::engine::shrink::outline::{Count, Survey};
use crate::engine::shrink::trials::Flow;
use crate::model::Tape;

/// How many earlier counts are kept in view for the labels that they own.
const MAX_OTHERS: usize = 3;
/// From this length on, every count is cut coarsely before any is cut finely. Otherwise the first
/// could be cut one element at a time while a later one still had thousands to lose.
const LONG_TAPE: usize = 200;
const COARSE: [Grain; 3] = [
    Grain {
        pieces: 2,
        part: 3,
        must_hold: true,
    },
    Grain {
        pieces: 2,
        part: 64,
        must_hold: false,
    },
    Grain {
        pieces: 8,
        part: 64,
        must_hold: false,
    },
];
/// Up to so many chunks of one size are all tried, or so many if tries are very costly.
const CHUNKS: (u64, u64) = (500, 16);
/// A smaller input is left to exploring, and a larger one would be held twice.
const RAISED_SIZES: Range<usize> = 30..500_000;
/// How many turns of a lane are tried to see whether removing one shortens the tape at all.
const PROBED_TURNS: usize = 6;

#[derive(Clone, Copy)]
struct Grain {
    /// The most that a count's elements are split into.
    pieces: usize,
    /// Only a count that can affect one part in so many of the tape is cut.
    part: usize,
    /// Whether it has to hold that much itself, and not only name it as vertices do edges.
    must_hold: bool,
}

/// Removes elements together with the number that counts them.
pub fn cut_counted(descent: &mut Descent) -> Flow<()> {
    let mut level = 0;
    while let Some(&grain) = COARSE.get(level)
        && descent.here.tape.len() >= LONG_TAPE
    {
        let before = descent.size();
        cut_each_count(descent, grain)?;
        // One count's fall may have freed an earlier one.
        level = if descent.size() <= before / 2 {
            0
        } else {
            level + 1
        };
    }
    let part = affordable_chunks(descent);
    cut_each_count(
        descent,
        Grain {
            pieces: usize::MAX,
            part,
            must_hold: false,
        },
    )
}

fn affordable_chunks(descent: &Descent) -> usize {
    (CHUNKS.0 / descent.trials.cost()).max(CHUNKS.1) as usize
}

/// Where the chunks to try start, from `from` on. Of too many to afford, ever fewer are tried, evenly
/// spread: if none of the larger chunks could go, each small one gains little and seldom.
fn chunk_starts(descent: &Descent, len: usize, chunk: usize, from: usize) -> StepBy<Range<usize>> {
    let affordable = affordable_chunks(descent);
    let chunks = len.div_ceil(chunk);
    let tried = (affordable * affordable / chunks.max(1)).max(1);
    (from..len).step_by(chunk * chunks.div_ceil(tried).max(1))
}

fn cut_each_count(descent: &mut Descent, grain: Grain) -> Flow<()> {
    let least = descent.here.tape.len() / grain.part;
    let mut survey = Survey::with_least_scope(least);
    let mut others: Vec<Count> = Vec::new();
    while let Some(count) = survey.next(&descent.space, &descent.here.tape)? {
        let at = count.at;
        others.retain(|other| other.scope.contains(&at));
        let has_labels = !count.labels.is_empty();
        let is_worth_it = count.draws() >= least || !grain.must_hold;
        let has_changed =
            is_worth_it && cut_count(descent, count.clone(), &mut others, grain.pieces)?;
        if has_labels && others.len() < MAX_OTHERS {
            others.extend(if has_changed {
                probe(descent, at)?
            } else {
                Some(count)
            });
        }
    }
    Ok(())
}

/// Halves the chunk whenever none of that size can go. Says whether any went.
fn cut_count(
    descent: &mut Descent,
    mut count: Count,
    others: &mut Vec<Count>,
    most_pieces: usize,
) -> Flow<bool> {
    let (mut chunk, mut from, mut has_changed) = (usize::MAX, 0, false);
    loop {
        let tape = descent.tape();
        // A count of edges at its floor can still fall, together with the count of vertices.
        let spare = others.iter().fold(count.spare(&tape), |most, other| {
            most.max(other.spare(&tape))
        });
        chunk = chunk.min(spare).min(count.len());
        if chunk == 0 || count.len() / chunk > most_pieces {
            break;
        }
        let starts = chunk_starts(descent, count.len(), chunk, from);
        let Some(start) = descent.attempt_first(cuts(&tape, &count, others, chunk, starts))? else {
            if chunk == 1 {
                break;
            }
            chunk = chunk.div_ceil(2);
            from = 0;
            continue;
        };
        (from, has_changed) = (start, true);
        drop(tape);
        // The tape has changed, so what each count governs has to be found again.
        for other in std::mem::take(others) {
            others.extend(probe(descent, other.at)?);
        }
        match probe(descent, count.at)? {
            Some(again) => count = again,
            None => break,
        }
    }
    Ok(has_changed)
}

/// Every way to remove each chunk of elements, with where that chunk starts.
fn cuts<'a>(
    tape: &'a [Draw],
    count: &'a Count,
    others: &'a [Count],
    chunk: usize,
    starts: StepBy<Range<usize>>,
) -> impl Iterator<Item = (usize, Tape)> + Send + 'a {
    let len = count.len();
    let chunks = starts.flat_map(move |start| {
        let start = start.min(len - chunk);
        let cut = Cut {
            tape,
            count,
            others,
            chosen: start..start + chunk,
            may_absorb: true,
        };
        cut.ways().map(move |tape| (start, tape))
    });
    let pairs = (chunk == 1).then(|| paired_cuts(tape, count));
    chunks.chain(pairs.into_iter().flatten().map(|tape| (0, tape)))
}

fn probe(descent: &Descent, at: usize) -> Flow<Option<Count>> {
    Count::probe(&descent.space, &descent.here.tape, at)
}

/// A sum that overflows needs far fewer elements once they are all as great as they can be.
pub fn raise_and_cut(descent: &mut Descent) -> Flow<()> {
    let home = descent.here.clone();
    if !RAISED_SIZES.contains(&home.rank.size) {
        return Ok(());
    }
    let neighbourhood = Neighbourhood::of(descent.space, &home)?;
    let raise = |()| Ok(((), neighbourhood.with_greatest_values()?));
    if descent
        .attempt_made(Goal::Elsewhere(home.rank.size), [()].into_iter(), raise)?
        .is_some()
    {
        cut_counted(descent)?;
    }
    if descent.size() >= home.rank.size {
        descent.jump(home);
    }
    Ok(())
}

/// Removes stretches that no count covers: the turns of a loop that flips a coin to go on, and
/// rejected draws. A turn runs from one draw of a lane to its next.
pub fn cut_uncounted(descent: &mut Descent) -> Flow<()> {
    let mut lane = 0;
    while let Some(starts) = lanes(&descent.here.tape).get(lane) {
        if !cut_turns(descent, starts)? {
            lane += 1;
        }
    }
    Ok(())
}

fn cut_turns(descent: &mut Descent, starts: &[usize]) -> Flow<bool> {
    let tape = descent.tape();
    let whole_turns = starts.len() - 1;
    let without = |first: usize, turns: usize| {
        [&tape[..starts[first]], &tape[starts[first + turns]..]].concat()
    };
    let stride = whole_turns.div_ceil(PROBED_TURNS).max(1);
    for first in (0..whole_turns).step_by(stride) {
        if descent.space.replay(&without(first, 1))?.tape.len() < tape.len() {
            let firsts = |turns| {
                (
                    turns,
                    chunk_starts(descent, whole_turns - turns + 1, turns, 0),
                )
            };
            let chunks: Vec<_> = halving(whole_turns).map(firsts).collect();
            let edits = chunks
                .into_iter()
                .flat_map(|(turns, firsts)| firsts.map(move |first| ((), without(first, turns))));
            return Ok(descent.attempt_first(edits)?.is_some());
        }
    }
    Ok(false)
}
