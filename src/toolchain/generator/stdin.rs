//! Generators that read their seed or their sizes.

use super::probe::{MAX_SIZES, SIZE, case, is_small_input, takes_for_a_bound, with_a_seed_among};
use super::{Adapting, Runner, SEED};
use crate::model::{Outcome, Result, msg, verbose};
use crate::text;

/// For one whose input depends on its stdin. `unfed` is what it does with none.
pub fn adapted(runner: Runner, unfed: &Outcome, adapting: &mut Adapting) -> Result<Runner> {
    let give = |words: &[&str]| runner.reading(&words.join(" "));
    let seeded = runner.reading(SEED);
    let (one, other) = (seeded.afresh(0)?, seeded.afresh(1)?);
    // A seed is not printed, makes neither an input nor its numbers large, and is all that there is to read.
    let is_printed =
        text::tokens(&one.output).any(|it| it == case(0).argument().to_string().as_bytes());
    if one.termination.is_clean() && one.output != other.output && !is_printed {
        let with_more = runner
            .reading(&format!("{SEED}\n{SIZE} {SIZE}"))
            .afresh(0)?;
        let same_stdin = runner.reading(&case(0).argument().to_string()).afresh(1)?;
        if with_more.output == one.output
            && same_stdin.output == one.output
            && !takes_for_a_bound(&[SEED], &give)?
        {
            verbose!("log.seed_on_stdin", who = runner.program.title());
            return Ok(seeded);
        }
    }
    let count = runner.sizes_to_read()?;
    let sizes = with_a_seed_among(count.unwrap_or(1), &give)?.join(" ");
    let who = runner.program.title();
    let advice = msg!("generator.reads_stdin", who, size = sizes.as_str());
    // It may have a size to fall back on. A large one is more likely a variable that was never set.
    let has_no_size = matches!(text::tokens(&unfed.output).next(), None | Some(b"0"));
    let is_better_guessed = adapting.may_guess && count.is_some() && !is_small_input(unfed);
    if unfed.termination.is_clean() && !has_no_size && !is_better_guessed {
        adapting.warnings.push(advice);
        return Ok(runner);
    }
    if count.is_none() {
        return Err(advice.into());
    }
    adapting.guess(&runner.program, format!("--gen-stdin \"{sizes}\""), advice)?;
    Ok(runner.reading(&sizes))
}

impl Runner {
    fn reading(&self, stdin: &str) -> Self {
        Self {
            stdin: Some(stdin.to_owned()),
            ..self.clone()
        }
    }

    /// A `getchar()` that only keeps a window open makes no difference.
    pub(super) fn depends_on_stdin(&self, unfed: &Outcome) -> Result<bool> {
        if !unfed.termination.is_clean() {
            return Ok(true);
        }
        let fed = self.reading(&format!("{SIZE}\n").repeat(MAX_SIZES));
        let output = fed.afresh(0)?.output;
        Ok(output != unfed.output && output == fed.afresh(0)?.output)
    }

    /// The fewest that work, and to which one more makes no difference.
    fn sizes_to_read(&self) -> Result<Option<usize>> {
        let sizes = |count| vec![SIZE; count].join(" ");
        let mut outcome = self.reading(SIZE).afresh(0)?;
        for count in 1..=MAX_SIZES {
            let with_more = self.reading(&sizes(count + 1)).afresh(0)?;
            if is_small_input(&outcome)
                && (!is_small_input(&with_more) || with_more.output == outcome.output)
            {
                return Ok(Some(count));
            }
            outcome = with_more;
        }
        Ok(None)
    }
}
