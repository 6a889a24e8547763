//! Rewrites a copy of a C or C++ generator so that its random draws go through `shims/tape.hpp`.
//!
//! `mt19937 e; x = e() % n;` becomes `duipai_mt19937 e; x = e() % duipai_remainder_tag() % n;`. The
//! tag has the precedence of the `%` that it stands in, and its overloads tell the shim that the
//! last draw was really one in `0..n`.

use std::sync::LazyLock;

use regex::{Captures, Regex};

pub(super) const SHIM_HEADER: &str = "duipai_tape.hpp";

/// Each has a twin in the shim, with the same name after `duipai_`.
const FROM_RANDOM: [&str; 8] = [
    "mt19937",
    "mt19937_64",
    "default_random_engine",
    "minstd_rand",
    "minstd_rand0",
    "random_device",
    "uniform_int_distribution",
    "uniform_real_distribution",
];
const SHUFFLES: [&str; 2] = ["shuffle", "random_shuffle"];

/// Comments, literals and directives are matched so that they are passed over whole.
static PIECE: LazyLock<Regex> = LazyLock::new(|| {
    let pieces = [
        r"//(?:\\\r?\n|.)*",
        r"/\*(?s:.)*?\*/",
        r#"R"\((?s:.)*?\)""#,
        r#""(?:\\(?s:.)|[^"\\\n])*""#,
        r"'(?:\\.|[^'\\\n])*'",
        r"(?m:^)[ \t]*#[ \t]*(?:include|if|elif|pragma|error)\b(?:\\\r?\n|.)*",
        r"\boperator\s*%=?",
        r"[0-9][\w'.]*",
        r"(?<call>\b(?:rand|random)\s*\(\s*\)\s*%=?)",
        r"\w+",
        r"%[=:>]?|<%",
    ];
    Regex::new(&pieces.join("|")).expect("a fixed pattern")
});

/// The rewritten text of each file. The generator itself comes last.
pub(super) fn rewrite_all<'a>(
    files: impl Iterator<Item = &'a str> + Clone,
    is_cpp: bool,
    remainders: bool,
) -> Vec<String> {
    let is_testlib = |text: &str| text.contains("class random_t") && text.contains("_TESTLIB_H_");
    let has_testlib = files.clone().any(is_testlib);
    let mut rewritten: Vec<String> = Vec::new();
    for text in files {
        let text = if is_testlib(text) {
            hook_testlib(text)
        } else {
            rewrite(text, is_cpp, remainders, has_testlib)
        };
        rewritten.push(text);
    }
    // <random> brings <cmath>, whose `y1` breaks programs that did not ask for it.
    let uses = |name: &&str| {
        let twin = format!("duipai_{name}");
        rewritten.iter().any(|text| text.contains(&twin))
    };
    let preamble = format!(
        "#define DUIPAI_ENGINES {}\n#define DUIPAI_SHUFFLES {}\n#include \"{SHIM_HEADER}\"\n#line 1\n",
        u8::from(FROM_RANDOM.iter().any(uses)),
        u8::from(SHUFFLES.iter().any(uses)),
    );
    if let Some(generator) = rewritten.last_mut() {
        generator.insert_str(0, &preamble);
    }
    rewritten
}

/// Renames the standard engines, and with `remainders` lets the shim see the right side of each
/// `%`.
pub fn rewrite(source: &str, is_cpp: bool, remainders: bool, has_testlib: bool) -> String {
    let replace = |piece: &Captures| match &piece[0] {
        // The spaces matter: `%:` is a digraph.
        code if remainders
            && (code == "%" || (piece.name("call").is_some() && code.ends_with('%'))) =>
        {
            format!("{code} duipai_remainder_tag() % ")
        }
        word if FROM_RANDOM.contains(&word) || (SHUFFLES.contains(&word) && !has_testlib) => {
            format!("duipai_{word}")
        }
        other => other.to_owned(),
    };
    match (is_cpp, remainders) {
        (true, _) => PIECE.replace_all(source, replace).into_owned(),
        (false, true) => rewrite_c_remainders(source),
        (false, false) => source.to_owned(),
    }
}

/// C has no overloading, so this turns `rand() % X` into `rand() % DUIPAI_MODULUS(X)` where X is a
/// name, a number or a bracketed expression.
fn rewrite_c_remainders(source: &str) -> String {
    let mut text = String::new();
    let mut copied = 0;
    for piece in PIECE.captures_iter(source) {
        let Some(call) = piece.name("call") else {
            continue;
        };
        let start = call.end();
        if call.as_str().ends_with('%')
            && start >= copied
            && let Some(len) = operand_len(&source[start..])
        {
            let (before, operand) = (&source[copied..start], &source[start..start + len]);
            text.push_str(&format!("{before} DUIPAI_MODULUS({operand})"));
            copied = start + len;
        }
    }
    text + &source[copied..]
}

fn operand_len(text: &str) -> Option<usize> {
    let (mut depth, mut started) = (0, false);
    for (at, letter) in text.char_indices() {
        match letter {
            '(' | '[' => depth += 1,
            ')' | ']' if depth > 0 => depth -= 1,
            '"' | '\'' => return None,
            ' ' if !started => continue,
            _ if depth > 0 || letter.is_alphanumeric() || "_.".contains(letter) => {}
            _ => {
                let goes_on = ["->", "++", "--"]
                    .iter()
                    .any(|suffix| text[at..].starts_with(suffix));
                return (started && !goes_on).then_some(at);
            }
        }
        started = true;
    }
    None
}

/// Everything in testlib's `rnd` goes through three methods. Each is renamed, and a hook takes its
/// place.
fn hook_testlib(header: &str) -> String {
    let hooks = [
        (
            "int next(int n) {",
            "int next(int n) { return (int) duipai_draw(0, n - 1, real_next(n)); } int real_next(int n) {",
        ),
        (
            "long long next(long long n) {",
            "long long next(long long n) { return duipai_draw(0, n - 1, real_next(n)); } long long real_next(long long n) {",
        ),
        (
            "double next() {",
            "double next() { return duipai_fraction(real_next()); } double real_next() {",
        ),
    ];
    hooks
        .iter()
        .fold(header.to_owned(), |text, (plain, hooked)| {
            text.replacen(plain, hooked, 1)
        })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_code_is_rewritten() {
        let source = "#if 5 % 2\nstd::mt19937 r; x %= 1'000; printf(\"%d mt19937\", r()%n, '%'); // a % b\nT operator%(T);";
        let expected = "#if 5 % 2\nstd::duipai_mt19937 r; x %= 1'000; printf(\"%d mt19937\", r()% duipai_remainder_tag() % n, '%'); // a % b\nT operator%(T);";
        assert_eq!(rewrite(source, true, true, false), expected);
    }

    #[test]
    fn c_marks_the_modulus_of_rand() {
        let rewritten = rewrite(
            "a = rand() % (r - l + 1) + l, b = rand()%n*2, c = i % 2, d = rand() % p->n;",
            false,
            true,
            false,
        );
        assert_eq!(
            rewritten,
            "a = rand() % DUIPAI_MODULUS( (r - l + 1)) + l, b = rand()% DUIPAI_MODULUS(n)*2, c = i % 2, d = rand() % p->n;"
        );
    }
}
