//! Leaves a local minimum: steps sideways to another input that meets the objective, and descends
//! again from there.
//!
//! A board that fails at 5×5 may have no row or column to spare, while another 5×5 board, one cell
//! different, has. Each round makes one such step from where the last one ended. *Home* is the best
//! position so far, to which the walk returns when it has strayed.

use duipai_generators::Dice;

use crate::engine::shrink::descent::{Descent, Goal, Position};
use crate::engine::shrink::neighbours::{Neighbourhood, Resize};
use crate::engine::shrink::rank::Rank;
use crate::engine::shrink::trials::Flow;
use crate::model::CaseId;

/// Exploring ends after so many evaluations without a shorter input, times the square of its size. A
/// smaller input has less to lose, and far fewer below it.
const PATIENCE_PER_SQUARE: usize = 12;
const MAX_PATIENCE: usize = 2000;
/// One of up to this size is read at a glance, and gets only a few.
const TINY: usize = 3;
const PATIENCE_IF_TINY: usize = 25;
/// Or after so many times as many proposals, since in a small space few of them are new.
const PROPOSALS_PER_EVALUATION: usize = 5;
/// With nothing left to cut, only values can fall, and that gets less.
const PATIENCE_AT_FLOOR: usize = 200;
/// How many random neighbours are tried for one step.
const NEIGHBOURS: u64 = 60;
/// And how many other sets of values, to see whether those matter.
const OTHER_VALUES: u64 = 5;
/// Keeps the dice here apart from those of the run's own cases.
const SEED: u64 = 0x5348_5249_4e4b;

/// The kinds of step, which the rounds take in turn.
#[derive(Clone, Copy)]
enum Step {
    Near(Resize),
    /// To a fresh case of the generator.
    Fresh,
}

const STEPS: [Step; 5] = [
    Step::Near(Resize::Down),
    Step::Near(Resize::Trade),
    Step::Near(Resize::Up),
    Step::Near(Resize::Trade),
    Step::Fresh,
];
/// A walk that is larger than home goes back there at the end of so many rounds.
const ROUNDS_AWAY: u32 = 4;
/// Lowering values costs far more than cutting, so at the same size it is done once in so many
/// rounds.
const ROUNDS_PER_LOWERING: u32 = 8;

pub fn explore(descent: &mut Descent) -> Flow<()> {
    let simplest = descent.space.replay(&[])?.case;
    let floor = simplest.map(|case| Rank::of(&case.input));
    let mut home = descent.here.clone();
    if patience(&home, floor.as_ref()) == 0 || !values_matter(descent)? {
        return Ok(());
    }
    loop {
        let patience = patience(&home, floor.as_ref()) / descent.trials.slowness() as usize;
        let progress = descent.trials.exploration;
        if progress.evaluations as usize >= patience
            || progress.proposals as usize >= PROPOSALS_PER_EVALUATION * patience
        {
            break;
        }
        // However little patience there is, each kind of step gets a turn.
        let neighbours = NEIGHBOURS.min(patience.div_ceil(STEPS.len()) as u64);
        let (evaluations, proposals) = (descent.trials.evaluations, descent.proposals);
        let round = descent.trials.exploration.round;
        let ended = descend_from_a_step_aside(descent, round, neighbours, &home);

        // A round that was cut off counts too, so that even the shortest runs add up.
        let progress = &mut descent.trials.exploration;
        progress.round = round.wrapping_add(1);
        progress.evaluations += (descent.trials.evaluations - evaluations) as u32;
        progress.proposals += (descent.proposals - proposals) as u32;
        if descent.here.rank.size < home.rank.size {
            progress.evaluations = 0;
            progress.proposals = 0;
        }
        ended?;
        if descent.here.rank < home.rank {
            home = descent.here.clone();
        } else if descent.size() > home.rank.size && ends_a_run_of(ROUNDS_AWAY, round) {
            descent.jump(home.clone());
        }
    }
    descent.jump(home);
    Ok(())
}

/// False if the values are all as low as can be, and the input still meets the objective with any
/// others that are tried. Then only its size counts, and the cuts have seen to that.
fn values_matter(descent: &mut Descent) -> Flow<bool> {
    let home = descent.here.clone();
    let neighbourhood = Neighbourhood::of(descent.space, &home)?;
    if !neighbourhood.has_lowest_values() {
        return Ok(true);
    }
    for index in 0..OTHER_VALUES {
        let redraw = |()| {
            Ok((
                (),
                neighbourhood.with_other_values(&mut Dice::new(SEED, index))?,
            ))
        };
        let moved =
            descent.attempt_made(Goal::Elsewhere(home.rank.size), [()].into_iter(), redraw)?;
        descent.jump(home.clone());
        if moved.is_none() {
            return Ok(true);
        }
    }
    Ok(false)
}

/// In quick evaluations. `floor` is the rank of the simplest input that there is.
fn patience(home: &Position, floor: Option<&Rank>) -> usize {
    let size = home.rank.size;
    match floor {
        Some(floor) if *home.rank <= *floor => 0,
        _ if size <= TINY => PATIENCE_IF_TINY,
        Some(floor) if size <= floor.size => PATIENCE_AT_FLOOR,
        _ => MAX_PATIENCE.min(PATIENCE_PER_SQUARE.saturating_mul(size.saturating_pow(2))),
    }
}

fn ends_a_run_of(rounds: u32, round: u32) -> bool {
    round % rounds == rounds - 1
}

fn descend_from_a_step_aside(
    descent: &mut Descent,
    round: u32,
    neighbours: u64,
    home: &Position,
) -> Flow<()> {
    if !step_aside(descent, round.into(), neighbours, home.rank.size)? {
        return Ok(());
    }
    descent.shorten()?;
    let is_level = descent.size() == home.rank.size;
    if descent.size() < home.rank.size || (is_level && ends_a_run_of(ROUNDS_PER_LOWERING, round)) {
        descent.settle()?;
    }
    Ok(())
}

/// A fresh case has not been shortened yet, so it may be a few times as large.
fn fresh_size(size: usize) -> usize {
    3 * size + 20
}

/// Room for one more element, even in a tiny input.
fn raised_size(size: usize) -> usize {
    size + size / 3 + 3
}

/// Moves to some other input that is not much larger than `size`, if one turns up.
fn step_aside(descent: &mut Descent, round: u64, neighbours: u64, size: usize) -> Flow<bool> {
    let space = descent.space;
    let moved = match STEPS[round as usize % STEPS.len()] {
        Step::Fresh => {
            descent.attempt_made(Goal::Elsewhere(fresh_size(size)), 0..neighbours, |nth| {
                // Early indices make small cases, where the generator's sizes grow.
                let id = CaseId {
                    seed: SEED + round,
                    index: nth * nth / 4,
                };
                Ok(((), space.source.record(id)?))
            })?
        }
        Step::Near(resize) => {
            let goal = match resize {
                Resize::Down => Goal::Shorter,
                Resize::Trade => Goal::Elsewhere(descent.size().max(size)),
                Resize::Up => Goal::Elsewhere(raised_size(size)),
            };
            let neighbourhood = Neighbourhood::of(space, &descent.here)?;
            descent.attempt_made(goal, 0..neighbours, |nth| {
                let mut dice = Dice::new(SEED, round * NEIGHBOURS + nth);
                Ok(((), neighbourhood.sample(&mut dice, resize)?))
            })?
        }
    };
    Ok(moved.is_some())
}
