//! Generators whose input the case's seed does not decide.

use super::probe::{QUICK, case, is_small_input};
use super::{Adapting, Runner};
use crate::exec::Call;
use crate::model::{Error, Outcome, Result, msg, verbose};

/// One with few possible inputs may repeat a small one by chance, but not so many times.
const REPEATS: u64 = 12;

/// Replaces its seeds if it needs that. `first` is its first case.
pub fn adapted(mut runner: Runner, first: &Outcome, adapting: &mut Adapting) -> Result<Runner> {
    let mentions = runner.program.mentions();
    // A driver may take all its variety from its loop, of which only the first round is run.
    let drives = mentions.generates_and_drives();
    let may_be_seeded = drives || (adapting.may_guess && mentions.randomness);
    let never_varies = may_be_seeded && !runner.varies(first)?;
    if !never_varies && runner.run(case(0), Call::new(QUICK))?.output == first.output {
        return Ok(runner);
    }
    if (never_varies || runner.afresh(0)?.output != first.output)
        && let Some(program) = runner.program.adapted(|it| it.reseeds = true)?
    {
        let (reseeded, who) = (runner.with(program), runner.program.title());
        let first = reseeded.afresh(0)?;
        if reseeded.afresh(0)?.output == first.output && reseeded.varies(&first)? {
            verbose!("log.reseeded", who = who.clone());
            if never_varies && !drives {
                adapting.warnings.push(msg!("generator.never_seeds", who));
            }
            runner = reseeded;
        }
    }
    // A shortcut keeps its addresses, so one that still seeds from those would repeat itself. One
    // that draws on chance in any way of running has nothing to be compared with.
    let quickly = || Ok::<_, Error>(runner.run(case(0), Call::new(QUICK))?.output);
    let is_by_chance =
        quickly()? != quickly()? && runner.afresh(0)?.output != runner.afresh(0)?.output;
    if !is_by_chance {
        runner.audit(case(0))?;
    }
    Ok(runner)
}

impl Runner {
    /// Whether a later case differs from the `first`.
    fn varies(&self, first: &Outcome) -> Result<bool> {
        let repeats = if is_small_input(first) { REPEATS } else { 1 };
        for index in 1..=repeats {
            if self.afresh(index)?.output != first.output {
                return Ok(true);
            }
        }
        Ok(false)
    }
}
