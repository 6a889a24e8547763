//! The passes that make an input shorter, large chunks first.

use duipai_generators::Draw;

use crate::engine::shrink::cut::{Cut, paired_cuts};
use crate::engine::shrink::descent::{Descent, halving, lanes};
use crate::engine::shrink::outline::{Count, Survey};
use crate::engine::shrink::trials::Flow;
use crate::model::Tape;

/// How many earlier counts are kept in view for the labels that they own.
const MAX_OTHERS: usize = 3;
/// From this length on, every count is cut coarsely before any is cut finely. Otherwise the first
/// could be cut one element at a time while a later one still had thousands to lose.
const LONG_TAPE: usize = 200;
const COARSE_PIECES: usize = 8;
/// How many turns of a lane are tried to see whether removing one shortens the tape at all.
const PROBED_TURNS: usize = 6;

/// Removes elements together with the number that counts them.
pub fn cut_counted(descent: &mut Descent) -> Flow<()> {
    if descent.here.tape.len() >= LONG_TAPE {
        cut_each_count(descent, COARSE_PIECES)?;
    }
    cut_each_count(descent, usize::MAX)
}

fn cut_each_count(descent: &mut Descent, most_pieces: usize) -> Flow<()> {
    let mut survey = Survey::default();
    let mut others: Vec<Count> = Vec::new();
    while let Some(count) = survey.next(&descent.space, &descent.here.tape)? {
        descent.trials.tester.check_deadline()?;
        let at = count.at;
        others.retain(|other| other.scope.contains(&at));
        let has_labels = cut_count(descent, count, &mut others, most_pieces)?;
        if has_labels && others.len() < MAX_OTHERS {
            others.extend(probe(descent, at)?);
        }
    }
    Ok(())
}

/// Halves the chunk whenever none of that size can go. Says whether the count has labels.
fn cut_count(
    descent: &mut Descent,
    mut count: Count,
    others: &mut Vec<Count>,
    most_pieces: usize,
) -> Flow<bool> {
    let mut chunk = usize::MAX;
    let mut from = 0;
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
        let Some(start) = descent.attempt_first(cuts(&tape, &count, others, chunk, from))? else {
            if chunk == 1 {
                break;
            }
            chunk = chunk.div_ceil(2);
            from = 0;
            continue;
        };
        from = start;
        // The tape has changed, so what each count governs has to be found again.
        for other in std::mem::take(others) {
            others.extend(probe(descent, other.at)?);
        }
        match probe(descent, count.at)? {
            Some(again) => count = again,
            None => break,
        }
    }
    Ok(!count.labels.is_empty())
}

/// Every way to remove each chunk of elements from `from` on, with where that chunk starts.
fn cuts<'a>(
    tape: &'a [Draw],
    count: &'a Count,
    others: &'a [Count],
    chunk: usize,
    from: usize,
) -> impl Iterator<Item = (usize, Tape)> + Send + 'a {
    let len = count.len();
    let chunks = (from..len).step_by(chunk).flat_map(move |start| {
        let start = start.min(len - chunk);
        let cut = Cut {
            tape,
            count,
            others,
            chosen: start..start + chunk,
        };
        cut.ways().map(move |tape| (start, tape))
    });
    let pairs = (chunk == 1).then(|| paired_cuts(tape, count));
    chunks.chain(pairs.into_iter().flatten().map(|tape| (0, tape)))
}

fn probe(descent: &Descent, at: usize) -> Flow<Option<Count>> {
    Count::probe(&descent.space, &descent.here.tape, at)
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
            let edits = halving(whole_turns).flat_map(|turns| {
                let firsts = (0..=whole_turns - turns).step_by(turns);
                firsts.map(move |first| ((), without(first, turns)))
            });
            return Ok(descent.attempt_first(edits)?.is_some());
        }
    }
    Ok(false)
}
