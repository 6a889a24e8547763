//! Tries a generator before a run, to see whether it was written for another way of being called.

use std::collections::HashSet;
use std::ffi::OsString;
use std::time::Duration;

use super::{Runner, SEED, has_seed_marker};
use crate::exec::Call;
use crate::model::{CaseId, Extent, Limits, Message, Outcome, Result, msg, verbose};
use crate::text::{self, MIB};
use crate::toolchain::missing_files;

/// One that takes the seed for a size should not be waited for long.
pub(super) const QUICK: Limits = Limits {
    time: Duration::from_secs(2),
    output: 64 * MIB,
    ..Limits::HELPER
};
/// What is offered for each size that a generator may want, and how many it may want.
const SIZE: &str = "10";
const MAX_SIZES: usize = 6;
/// A seed is at least this many times such a size.
const SEED_TO_SIZE: u64 = 10_000;
const SMALL_SEED: u32 = 10;
const SEED_FLAG: &str = "--seed";
/// An input that such sizes give is shorter than this.
const SMALL_INPUT: usize = 64 << 10;
/// It must fail on this many seeds, or it may only have a rare bug.
const SEEDS: u64 = 3;
/// Its numbers must follow the argument on this many, or they may only vary widely.
const SEEDS_FOR_A_BOUND: u64 = 6;

pub fn adapted(mut runner: Runner, warnings: &mut Vec<Message>) -> Result<Runner> {
    let mut first = runner.afresh(0, &[])?;
    if first.read_stdin && runner.stdin.is_none() && runner.depends_on_stdin(&first)? {
        runner = with_stdin(runner, &first, warnings)?;
        first = runner.afresh(0, &[])?;
    }
    if runner.may_want_arguments() {
        if first.termination.is_clean() {
            runner.refuse_if_its_seed_is_a_bound(&first)?;
        } else {
            runner.refuse_if_it_wants_sizes()?;
        }
    }
    if let Some(short) = runner.with_short_rand(&first)? {
        warnings.push(msg!("generator.short_rand", who = runner.program.title()));
        runner = short;
        first = runner.afresh(0, &[])?;
    }
    if first.termination.is_clean() {
        return following_the_seed(runner, &first);
    }
    if let Some(file) = missing_files(&first).first()
        && !runner
            .run(case(1), Call::new(Limits::HELPER))?
            .termination
            .is_clean()
    {
        let who = runner.program.title();
        return Err(msg!("generator.reads_a_file", who, file).into());
    }
    // The search reports a failure, under the full limits.
    Ok(runner)
}

/// Replaces its seeds if the case's own does not decide its input, of which `first` is one.
fn following_the_seed(mut runner: Runner, first: &Outcome) -> Result<Runner> {
    // A driver may take all its variety from its loop, of which only the first round is run.
    let drives = runner.program.mentions().generates_and_drives();
    let never_varies = drives && runner.afresh(1, &[])?.output == first.output;
    if !never_varies && runner.run(case(0), Call::new(QUICK))?.output == first.output {
        return Ok(runner);
    }
    if (never_varies || runner.afresh(0, &[])?.output != first.output)
        && let Some(program) = runner.program.adapted(|it| it.reseeds = true)?
    {
        let reseeded = runner.with(program);
        if reseeded.afresh(0, &[])?.output == reseeded.afresh(0, &[])?.output {
            verbose!("log.reseeded", who = runner.program.title());
            runner = reseeded;
        }
    }
    // Forked copies share their addresses, so one that still seeds from those would repeat itself.
    runner.audit(case(0))?;
    Ok(runner)
}

pub(super) fn case(index: u64) -> CaseId {
    CaseId { seed: 0, index }
}

fn magnitude(outcome: &Outcome) -> u64 {
    Extent::of_text(&outcome.output).magnitude
}

fn is_small_input(outcome: &Outcome) -> bool {
    let is_small = outcome.output.len() < SMALL_INPUT && !text::is_blank(&outcome.output);
    outcome.termination.is_clean() && is_small
}

/// For one whose input depends on its stdin. `unfed` is what it does with none.
fn with_stdin(runner: Runner, unfed: &Outcome, warnings: &mut Vec<Message>) -> Result<Runner> {
    let seeded = runner.reading(SEED);
    let (one, other) = (seeded.afresh(0, &[])?, seeded.afresh(1, &[])?);
    // A seed is not printed, makes neither an input nor its numbers large, and is all that there is to read.
    let is_printed =
        text::tokens(&one.output).any(|it| it == case(0).argument().to_string().as_bytes());
    if one.termination.is_clean() && one.output != other.output && !is_printed {
        let with_more = runner
            .reading(&format!("{SEED}\n{SIZE} {SIZE}"))
            .afresh(0, &[])?;
        let same_stdin = runner
            .reading(&case(0).argument().to_string())
            .afresh(1, &[])?;
        if with_more.output == one.output
            && same_stdin.output == one.output
            && !runner.takes_for_a_bound(SEED)?
        {
            verbose!("log.seed_on_stdin", who = runner.program.title());
            return Ok(seeded);
        }
    }
    let advice = msg!(
        "generator.reads_stdin",
        who = runner.program.title(),
        size = runner.with_a_seed_among(runner.sizes_to_read()?)?
    );
    // It may have a size to fall back on.
    let has_no_size = matches!(text::tokens(&unfed.output).next(), None | Some(b"0"));
    if !unfed.termination.is_clean() || has_no_size {
        return Err(advice.into());
    }
    warnings.push(advice);
    Ok(runner)
}

impl Runner {
    /// In a new process, with some more arguments before the seed.
    pub(super) fn afresh(&self, index: u64, args: &[OsString]) -> Result<Outcome> {
        self.in_new_processes().run(
            case(index),
            Call {
                args,
                ..Call::new(QUICK)
            },
        )
    }

    fn in_new_processes(&self) -> Self {
        let mut runner = self.clone();
        runner.program.executable = runner.program.executable.trusted();
        runner
    }

    fn reading(&self, stdin: &str) -> Self {
        Self {
            stdin: Some(stdin.to_owned()),
            ..self.clone()
        }
    }

    /// A `getchar()` that only keeps a window open makes no difference.
    fn depends_on_stdin(&self, unfed: &Outcome) -> Result<bool> {
        if !unfed.termination.is_clean() {
            return Ok(true);
        }
        let fed = self.reading(&format!("{SIZE}\n").repeat(MAX_SIZES));
        let output = fed.afresh(0, &[])?.output;
        Ok(output != unfed.output && output == fed.afresh(0, &[])?.output)
    }

    /// The fewest that work, and to which one more makes no difference.
    fn sizes_to_read(&self) -> Result<usize> {
        let sizes = |count| vec![SIZE; count].join(" ");
        let mut outcome = self.reading(SIZE).afresh(0, &[])?;
        for count in 1..=MAX_SIZES {
            let with_more = self.reading(&sizes(count + 1)).afresh(0, &[])?;
            if is_small_input(&outcome)
                && (!is_small_input(&with_more) || with_more.output == outcome.output)
            {
                return Ok(count);
            }
            outcome = with_more;
        }
        Ok(1)
    }

    /// So many sizes. If they alone decide its input, the last that can be its seed is that instead.
    fn with_a_seed_among(&self, count: usize) -> Result<String> {
        let sizes = vec![SIZE; count];
        let sized = self.reading(&sizes.join(" "));
        if sized.afresh(0, &[])?.output == sized.afresh(1, &[])?.output {
            for at in (0..count).rev() {
                let mut words = sizes.clone();
                words[at] = SEED;
                let stdin = words.join(" ");
                let seeded = self.reading(&stdin);
                let (one, other) = (seeded.afresh(0, &[])?, seeded.afresh(1, &[])?);
                let varies = is_small_input(&one) && one.output != other.output;
                if varies && !self.takes_for_a_bound(&stdin)? {
                    return Ok(stdin);
                }
            }
        }
        Ok(sizes.join(" "))
    }

    /// Whether its numbers are always far smaller with a size in the place of the seed in `stdin`.
    fn takes_for_a_bound(&self, stdin: &str) -> Result<bool> {
        for index in 0..SEEDS_FOR_A_BOUND {
            let size = (SEEDS_FOR_A_BOUND + index).to_string();
            let by_seed = self.reading(stdin).afresh(index, &[])?;
            let by_size = self
                .reading(&stdin.replace(SEED, &size))
                .afresh(index, &[])?;
            if magnitude(&by_seed) / SEED_TO_SIZE <= magnitude(&by_size) {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn may_want_arguments(&self) -> bool {
        let program = &self.program;
        let may_take_arguments = program.mentions().arguments || program.text().is_empty();
        may_take_arguments && !has_seed_marker(program.own_args())
    }

    /// Its numbers would be far past the statement's limits, and a right solution would be blamed.
    fn refuse_if_its_seed_is_a_bound(&self, first: &Outcome) -> Result<()> {
        if magnitude(first) < SEED_TO_SIZE {
            return Ok(());
        }
        // A bound that it has by default would not fall with the seed.
        let by_small_seed = self
            .in_new_processes()
            .run_with(SMALL_SEED, Call::new(QUICK))?;
        if magnitude(first) / SEED_TO_SIZE <= magnitude(&by_small_seed) {
            return Ok(());
        }
        let sizes = vec![OsString::from(SIZE); MAX_SIZES];
        let mut bounded = HashSet::new();
        for index in 0..SEEDS_FOR_A_BOUND {
            let outcome = self.afresh(index, &sizes)?;
            let unbounded = match index {
                0 => magnitude(first),
                _ => magnitude(&self.afresh(index, &[])?),
            };
            if !is_small_input(&outcome) || unbounded / SEED_TO_SIZE <= magnitude(&outcome) {
                return Ok(());
            }
            bounded.insert(outcome.output);
        }
        // If these are all alike, the argument is its only seed, whatever else it is used for.
        if bounded.len() > 1
            && let Some(args) = self.arguments_that_work()?
        {
            let (who, name) = (self.program.title(), self.program.name());
            let (command, marked) = (
                format!("{name} {}", args.join(" ")),
                format!("{name} {SEED}"),
            );
            return Err(msg!("generator.seed_is_a_bound", who, command, marked).into());
        }
        Ok(())
    }

    fn refuse_if_it_wants_sizes(&self) -> Result<()> {
        let program = &self.program;
        let Some(args) = self.arguments_that_work()? else {
            return Ok(());
        };
        for index in 1..SEEDS {
            if self.afresh(index, &[])?.termination.is_clean() {
                return Ok(());
            }
        }
        let command = format!("{} {}", program.name(), args.join(" "));
        Err(msg!("generator.wants_sizes", who = program.title(), command).into())
    }

    fn arguments_that_work(&self) -> Result<Option<Vec<&'static str>>> {
        let run = |args: &[&str]| self.afresh(0, &Vec::from_iter(args.iter().map(OsString::from)));
        if self.program.mentions().literals.contains(SEED_FLAG)
            && run(&[SEED_FLAG])?.termination.is_clean()
        {
            return Ok(Some(vec![SEED_FLAG]));
        }
        let mut best: Option<(usize, u64)> = None;
        for count in 1..=MAX_SIZES {
            let outcome = run(&vec![SIZE; count])?;
            let magnitude = magnitude(&outcome);
            match best {
                // The seed may still have been taken for a bound on the values.
                _ if is_small_input(&outcome)
                    && best.is_none_or(|it| it.1 / SEED_TO_SIZE > magnitude) =>
                {
                    best = Some((count, magnitude));
                }
                None if outcome.time < QUICK.time => {}
                // The seed may have been taken for a second size.
                None if is_small_input(&run(&[SIZE; MAX_SIZES])?) => {}
                _ => break,
            }
        }
        Ok(best.map(|(count, _)| vec![SIZE; count]))
    }
}
