//! Notices a generator that was written for the `rand()` of Windows, which has 15 bits.

use std::sync::LazyLock;

use regex::Regex;

use super::Runner;
use super::probe::{QUICK, case};
use crate::exec::{Call, HOST, Host};
use crate::model::{Error, Outcome, Result};
use crate::text;
use crate::toolchain::Variant;

/// An overflow is looked for in so many inputs, or so many bytes.
const SAMPLES: u64 = 40;
const SAMPLE_BYTES: usize = 64 << 10;

/// As in `rand() / 32768.0` and `(double)rand() / 32767`, which leave no trace but wrong values.
static FRACTION: LazyLock<Regex> = LazyLock::new(|| {
    let fraction = r"rand\(\)[\s)]*/[\s(]*(?:3276[78]\.|(?:double|float)[\s()]*3276[78])|(?:double|float|\.0\s*\*)[\s()]*rand\(\)[\s)]*/\s*3276[78]";
    Regex::new(fraction).expect("a fixed pattern")
});
/// Only a source that joins two draws is worth a build with the sanitizers.
static JOINING: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"<<\s*1[456]\b|rand\(\)[\s)]*\*|\*[\s(]*rand\(\)").expect("a fixed pattern")
});

impl Runner {
    /// A build with that `rand()`, if a longer one makes it fail on the `first` case, divide by the
    /// wrong maximum, or overflow.
    pub(super) fn with_short_rand(&self, first: &Outcome) -> Result<Option<Self>> {
        let source = self.program.text();
        if HOST == Host::Windows || !source.contains("rand()") {
            return Ok(None);
        }
        let goes_wrong = !first.termination.is_clean()
            || FRACTION.is_match(source)
            || (JOINING.is_match(source) && self.overflows()?);
        if !goes_wrong {
            return Ok(None);
        }
        let Some(program) = self.program.adapted(|it| it.short_rand = true)? else {
            return Ok(None);
        };
        let short = self.with(program);
        let is_mended = short.afresh(0)?.termination.is_clean() && !short.overflows()?;
        Ok(is_mended.then_some(short))
    }

    /// Whether it prints a negative number or fails, on a case in which its arithmetic overflows.
    fn overflows(&self) -> Result<bool> {
        let mut bytes = 0;
        for index in 0..SAMPLES {
            let outcome = self.run(case(index), Call::new(QUICK))?;
            let mut numbers = text::tokens(&outcome.output).filter_map(text::integer);
            if !outcome.termination.is_clean() || numbers.any(i64::is_negative) {
                let checked = match self.program.variant(Variant::Checked) {
                    Ok(Some(checked)) => self.with(checked).afresh(index)?,
                    Err(Error::Interrupted) => return Err(Error::Interrupted),
                    // With no sanitizers, the sign is all that there is to go by.
                    Ok(None) | Err(_) => return Ok(true),
                };
                return Ok(["integer overflow", "left shift of"]
                    .iter()
                    .any(|it| checked.complains_of(it)));
            }
            bytes += outcome.output.len();
            if bytes > SAMPLE_BYTES {
                break;
            }
        }
        Ok(false)
    }
}
