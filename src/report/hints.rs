//! Differences between two outputs that are seldom a bug in the solution's method.

use crate::judge::Comparison;
use crate::model::{Message, msg};
use crate::text;

/// Answers that agree within this are said to be nearly equal.
const NEAR_TOLERANCE: f64 = 1e-4;

/// For an `output` that `comparison` has rejected.
pub fn hint(comparison: Comparison, answer: &[u8], output: &[u8]) -> Option<Message> {
    let float = comparison.float.or(Some(NEAR_TOLERANCE));
    if (Comparison {
        float,
        tolerance: None,
        ..comparison
    })
    .accepts(answer, output)
        && !Comparison::default().accepts(answer, output)
    {
        return Some(msg!("failure.close"));
    }
    let ignore_case = true;
    if (Comparison {
        ignore_case,
        ..comparison
    })
    .accepts(answer, output)
    {
        return Some(msg!("failure.letter_case"));
    }
    let [wanted, got] = [answer, output].map(text::lines_of_tokens);
    if has_extra_lines(&wanted, &got) {
        return Some(msg!("failure.brutes_extra_lines"));
    }
    if has_extra_lines(&got, &wanted) {
        return Some(msg!("failure.extra_lines"));
    }
    let [mut wanted, mut got] = [wanted.concat(), got.concat()];
    let is_the_same = wanted == got;
    wanted.sort_unstable();
    got.sort_unstable();
    (wanted == got && !is_the_same).then(|| msg!("failure.order"))
}

/// Whether `longer` is `shorter` with more lines among them.
fn has_extra_lines(longer: &[Vec<&[u8]>], shorter: &[Vec<&[u8]>]) -> bool {
    let mut rest = longer.iter();
    (1..longer.len()).contains(&shorter.len())
        && shorter.iter().all(|line| rest.any(|it| it == line))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Lang;

    #[test]
    fn each_harmless_looking_difference_is_named() {
        let hint = |answer: &str, output: &str| {
            let hint = hint(Comparison::default(), answer.as_bytes(), output.as_bytes());
            hint.map(|it| it.render(Lang::En)).unwrap_or_default()
        };
        for (answer, output, words) in [
            ("0.5", "0.50001", "--float"),
            ("YES", "Yes", "--ignore-case"),
            ("1 2\n3", "3 1\n2", "order"),
            ("i=1\n5\n", "5\n", "The brute prints"),
            ("5\n", "5\ntime 3 ms\n", "The solution prints"),
        ] {
            assert!(hint(answer, output).contains(words), "{output}");
        }
        assert_eq!([hint("1\n2", "1\n3"), hint("1", "")], ["", ""]);
    }
}
