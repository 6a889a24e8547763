//! The pass that puts elements in order, such as the lines of a list of edges.

use duipai_generators::Draw;

use crate::engine::shrink::descent::Descent;
use crate::engine::shrink::outline::{Loop, Survey};
use crate::engine::shrink::trials::Flow;
use crate::model::Tape;

/// Sorting by swaps takes evaluations by the square of the length, and nobody reads a long input.
const MAX_SORTED_TAPE: usize = 120;
/// Only this many counts are looked for, since each takes a replay.
const MAX_COUNTS: usize = 12;

/// Swaps each turn of a loop with the next, for as long as that makes the input simpler.
pub fn swap_turns(descent: &mut Descent) -> Flow<()> {
    while descent.here.tape.len() <= MAX_SORTED_TAPE {
        let tape = descent.tape();
        let counts = Survey::counts(&descent.space, &tape, MAX_COUNTS)?;
        let loops = counts.iter().flat_map(|count| &count.loops);
        let swaps = loops.flat_map(|within| (1..within.turns()).map(move |turn| (within, turn)));
        let edits = swaps.map(|(within, turn)| ((), swapped(&tape, within, turn)));
        if descent.attempt_first(edits)?.is_none() {
            break;
        }
    }
    Ok(())
}

/// With `turn` before the one that it followed.
fn swapped(tape: &[Draw], within: &Loop, turn: usize) -> Tape {
    let (first, second) = (within.turn(turn - 1), within.turn(turn));
    let mut tape = tape.to_vec();
    tape[first.start..second.end].rotate_left(first.len());
    tape
}
