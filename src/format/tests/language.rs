//! Conditions, earlier data, words and the other ways to say what a statement says.

use std::collections::HashSet;

use super::{generator, inputs};
use crate::format::{Format, Recipe, Region, parse, properties};
use crate::model::{CaseId, Lang, Taped};
use crate::text;

/// Each format with a valid input, an invalid one, and words of the complaint. `/` ends a line.
#[rustfmt::skip]
const CASES: &[[&str; 4]] = &[
    ["n: 1..1e5; u: 1..n, v: 1..n, u != v", "2/2 1", "2/2 2", "`u != v` does not hold for u = 2, v = 2"],
    ["1 <= n, m <= 1e5; n*m <= 1e5; g[n][m]: \".#\"", "1 2/.#", "400 400", "n = 400, m = 400"],
    ["1 <= n, m, k <= 99 where 8 <= n*m*k <= 50", "2 2 2", "7 1 1", "k = 1"],
    ["a: 1..1e18, b: 2..1e9, a % b == 0", "12 4", "12 5", "a % b == 0"],
    ["b: 2..1e9, a: 1..1e18, a % b == 1", "4 13", "4 12", "b = 4"],
    ["0 <= a, b, c <= 1e9, a + b + c = 1e9", "0 1 999999999", "0 0 0", "c = 0"],
    ["-1e6 <= x, y <= 1e6, x*x + y*y <= 1e12, x != 0 or y != 0", "0 -1", "0 0", "x != 0 or"],
    ["1 <= a, b <= 1e9, gcd(a, b) == 1 and abs(a - b) > 1", "4 9", "4 5", "a = 4"],
    ["x: 0.00..1.00, y: 0.00..1.00, x + y <= 0.75", "0.50 0.25", "0.5 0.26", "y = 0.26"],
    ["k: 1..1e5, n: 1..1e5, n >= k; a[n]: 0..9", "1 1/5", "2 1/5", "n >= k"],
    ["n: 1..99; s[n]: \"ab\"; t[n]: \"ab\"; s != t", "1/a/b", "1/a/a", "s = a"],
    ["n: 1..99; s[n]: \"01\", s[1] != \"0\"", "2/10", "2/01", "s[1] = 0"],
    ["n: 1..99; s[n]: \"abc\", s[i] != s[i+1]", "3/aba", "3/abb", "s[2] = b, s[3] = b"],
    ["n: 1..99, k: 0..99; s[n]: \"01\"; count(s, \"1\") == k", "3 2/101", "3 1/101", "k = 1"],
    ["s[1..99]: \"a-z\"; k: 0..count(s, \"a-c\")", "abz/2", "abz/3", "outside 0..2"],
    ["1 <= n, m <= 9; g[n][m]: \".#\"; x: 1..n, y: 1..m, g[x][y] == \".\"", "1 2/#./1 2", "1 2/#./1 1", "g[1][1] = #"],
    ["n: 1..99; a[n]: 1..1e9; b[n]: 1..a[i]", "2/5 1/5 1", "2/5 1/1 2", "outside 1..1"],
    ["n: 1..99; a[n]: 1..99; b[n]: 1..99; a[i] <= b[i]", "1/5/5", "1/5/4", "a[1] = 5, b[1] = 4"],
    ["n: 1..99; a[n]: 1..1e9; k: min(a)..sum(a)", "2/3 4/7", "2/3 4/8", "outside 3..7"],
    ["n: 1..99; a[n]: 0..99, sum(a) % 2 == 0", "2/3 5", "2/3 4", "sum(a) = 7"],
    ["n: 1..99, m: 1..1e9; a[n]: 1..9, sum(a) == m", "2 7/3 4", "2 7/3 3", "sum(a) = 6"],
    ["n: 1..99; a[n]: -9..9, sum(a) == 0, max(a) < n", "2/1 -1", "2/2 -2", "max(a) = 2"],
    ["n: 2..99; a[n]: 1..99; b[n-1]: 1..99; b[i-1] <= a[i]", "2/1 9/9", "2/1 1/9", "b[1] = 9, a[2] = 1"],
    ["n: 2..9; a[n]: 0..9; b[n-1]: 0..9; a[i] + 1 != b[i] and a[i] != 0", "2/1 1/9", "2/1 0/9", "a[2] = 0"],
    ["g[2][2]: 0..1; c[2]: 0..9; g[i][j] <= c[j]", "1 0/1 0/1 0", "1 0/1 1/1 0", "g[2][2] = 1, c[2] = 0"],
    ["n: 2..99; p[n]: permutation where p[i] != i", "2/2 1", "3/2 1 3", "p[3] = 3, i = 3"],
    ["n: 1..9; a[n][n]: 0..9, a[i][j] == a[j][i] and a[i][i] == 0", "2/0 3/3 0", "2/0 3/4 0", "a[1][2] = 3"],
    ["n: 1..9; k[n]: 1..9; repeat n { b[k[i]]: 0..9 }", "2/2 1/0 0/0", "2/2 1/0/0", "ends before b"],
    ["n: 1..9; a[n]: 1..9; k: 1..9, x: 1..a[k]", "1/4/1 4", "1/4/2 1", "outside a"],
    ["t: 1..99; repeat t { 1 <= n, m <= 99, sum(n*m) <= 100 }", "2/9 10/10 1", "2/9 10/11 1", "sum(n*m) = 101"],
    ["t: 1..9; repeat t { s[1..5]: \"ab\" sum 6 }", "2/aaa/bbb", "2/aaa/bbbb", "leave only 1..3"],
    ["t: 1..9; repeat t { 1, s[1..5]: \"ab\" sum 9 | 2 }", "3/1 aaaaa/1 aaaa/2", "2/1 aaaaa/1 aaaaa", "= 10"],
    ["p: 2..1e18 prime; n: 1..9; a[n]: 1..99 prime distinct", "7/2/3 2", "561/1/2", "not prime"],
    ["n: 1..99, m: 0..99; graph(n, m) loopless connected", "2 2/1 2/1 2", "2 2/1 2/2 2", "loop"],
    ["n: 2..99, m: 0..99; graph(n, m), w: 1..9, u != v", "2 2/1 2 1/1 2 1", "2 1/2 2 1", "u = 2"],
    ["n: 1..99, m: 0..999; graph(n, m) bipartite simple connected", "3 2/1 2/3 2", "4 4/1 2/2 3/3 1/3 4", "not bipartite"],
    ["n: 1..99, m: 0..99; graph(n, m) directed bipartite", "2 2/1 2/2 1", "2 1/1 1", "not bipartite"],
    ["0 <= x < 2^64, y: 0..x", "18446744073709551615 9223372036854775808", "18446744073709551616 0", "outside"],
    ["n: 1..9; a[n]: 1..18446744073709551615 sorted distinct", "2/1 18446744073709551615", "1/0", "is 0"],
    ["word(h: 0..23 pad 2, \":\", m: 0..59 pad 2)", "07:05", "7:05", "written like 00"],
    ["word(c: \"A\" or \"AB\", r: 1..99, \"-\", x: -9.9..9.9)", "AB12--0.5", "A1-0.5x", "before \"x\""],
    ["word(d: 1..9, s[0..9]: \"0-9\", \"!\"), k: 0..999 pad 3", "7! 007", "70 007", "ends before !"],
    ["a[1..999]: digits; b[1..999]: digits, b != \"0\"", "0/10", "00/1", "leading zero"],
    ["l[1..999]: digits; r[1..999]: digits; l <= r", "9/10", "10/9", "l = 10"],
    ["x[1..9]: digits, x > \"25\"", "100", "3", "x = 3"],
    ["n: 1..99; w[n]: word(s[1..9]: \"a-z\" sum 99) distinct", "2/ab c", "2/ab ab", "distinct"],
    ["w[1..99]: \"a\" or \"ab\" or \"c\"", "ab a c", "a b", "found \"b\""],
    ["t: 1..9; repeat t { \"\"; n: 1..9 }", "2//4//5", "2//4", "ends before n"],
    ["s[0..9]: \"ab\"; t[0..9]: \"ab\"; a[0..9]: 1..9; k: 1..9", "/ab//3", "a/b/c/3", "\"c\""],
    ["repeat 0..99 { n: 1..9; a[n]: 0..1 } until 0", "1/0/2/0 0/0", "1/0", "ends before 0"],
    ["repeat 1..99 until -1 -1 { -1 <= a, b <= 1 }; k: 1..9", "-1 0/-1 -1/4", "-1 -1/4", "outside 1..99"],
    ["repeat 1..99 { n: 1..9; a[n]: 0..9 }", "1/0/1/5", "1/0/1", "ends before a"],
    ["n: 0..9; g[n][2]: 0..9; k: 0..9", "0/4", "1/4", "ends before g"],
];

fn bytes(input: &str) -> Vec<u8> {
    format!("{}\n", input.replace('/', "\n")).into_bytes()
}

fn format(text: &str) -> Format {
    Format::parse(text).unwrap_or_else(|why| panic!("{why}"))
}

#[test]
fn each_tells_valid_from_invalid_and_says_why() {
    for &[text, valid, invalid, words] in CASES {
        let format = format(text);
        if let Err(why) = format.read_strictly(&bytes(valid)) {
            panic!("{text}: {why}");
        }
        let said = format
            .read(&bytes(invalid))
            .expect_err(text)
            .render(Lang::En);
        assert!(said.contains(words), "{text}: {said}");
    }
}

#[test]
fn what_each_generates_is_exact_varied_and_stays_valid_under_edits() {
    for &[text, valid, ..] in CASES {
        let (generator, id) = (
            generator(text),
            CaseId {
                seed: 1,
                index: 900,
            },
        );
        properties::check(text, id, &[bytes(valid)]);
        let made = [inputs(&generator, 0..20), inputs(&generator, 800..900)].concat();
        assert!(made.iter().collect::<HashSet<_>>().len() > 20, "{text}");
        let mut dice = id.dice();
        for input in made {
            let read = generator.format.read_strictly(&input);
            let mut tape = read
                .unwrap_or_else(|why| panic!("{text}\n{}\n{why}", text::visible(&input)))
                .tape;
            let replay = |tape: &[_]| generator.replay(tape, id).unwrap().case;
            assert_eq!(replay(&tape).expect(text).input, input, "{text}");
            let at = dice.index(tape.len());
            tape[at].value = dice.roll(-2..=9);
            let is_valid =
                replay(&tape).is_none_or(|case| generator.format.read(&case.input).is_ok());
            assert!(is_valid, "{text}");
        }
    }
}

#[test]
fn most_recipes_are_met_and_what_they_make_is_valid() {
    for &[text, ..] in CASES {
        let format = format(text);
        let recipe = |index| {
            Recipe::nth(
                &format,
                [5, 33, 200][index as usize % 3],
                CaseId { seed: 1, index },
            )
        };
        let made: Vec<_> = (0..40)
            .filter_map(|index| recipe(index).make(&format, None))
            .collect();
        assert!(made.len() >= 20, "{text}: {}", made.len());
        assert!(
            made.iter().all(|case| format.read(&case.input).is_ok()),
            "{text}"
        );
    }
}

#[test]
fn every_small_input_is_listed_once() {
    for (text, wanted) in [
        ("1 <= u, v <= 4, u != v", 12),
        ("1 <= n, m <= 9, n*m <= 4", 8),
        ("1 <= a, b <= 6, a % b == 0", 14),
        ("a[3]: 0..9, sum(a) == 2", 6),
        ("p[4]: permutation, p[i] != i", 9),
        ("s[4]: \"01\", count(s, \"1\") == 2", 6),
        ("p: 1..30 prime", 10),
        ("graph(2, 2) loopless", 4),
        ("graph(3, 3) ordered bipartite", 21),
        ("x[1..2]: digits", 100),
        ("l[1..2]: digits; r[1..2]: digits; l < r, r <= \"11\"", 66),
        ("x: 2^64-5..2^64-1", 5),
        ("repeat 0..2 { x: 0..2 } until 0", 7),
    ] {
        let format = format(text);
        let region = Region::least(&format, None, None).widest();
        assert_eq!(region.census(1000).expect(text).inputs, wanted, "{text}");
        let listed: HashSet<_> = region.inputs_outside(None).map(|it| it.input).collect();
        assert_eq!(listed.len() as u64, wanted, "{text}");
        assert!(listed.iter().all(|it| format.read(it).is_ok()), "{text}");
    }
}

#[test]
fn pasted_bounds_are_read_as_the_plain_ones() {
    for (pasted, plain) in [
        (r"1 \le n \le 2⋅10^5", "1 <= n <= 2*10^5"),
        (r"$1 \leq n, m \lt 2 \times 10^{9}$", "1 <= n, m < 2*10^9"),
        (
            r"($1\le n\le 200\,000$), (1 ≤ k ≤ \min(n, 3·10⁵))",
            "1 <= n <= 200000, 1 <= k <= min(n, 3*10^5)",
        ),
        (
            r"n: 1..9; −10^{9} ≤ a[n] < 2^{30}",
            "n: 1..9\na[n]: -10^9..2^30-1",
        ),
        (
            r"1 ≤ u, v ≤ 9, u \ne v, u \cdot v ≥ 2",
            "1 <= u, v <= 9, u != v, u*v >= 2",
        ),
        (
            r#"s[3]: "ab", 1 \le k \le |s|, \lvert k - 2 \rvert > 0 | 2"#,
            &parse::parse(r#"s[3]: "ab", 1 <= k <= len(s), abs(k - 2) > 0 | 2"#)
                .unwrap()
                .to_string(),
        ),
        (
            r"repeat 2 { n: 1..9, \sum n \le 10 }",
            "repeat 2 { n: 1..9, sum(n) <= 10 }",
        ),
    ] {
        assert_eq!(parse::parse(pasted).expect(pasted).to_string(), plain);
    }
    let thousandths = format("x: 10^-3..1");
    assert!(thousandths.read(b"0.001").is_ok() && thousandths.read(b"0.000").is_err());
}

#[test]
fn an_exponent_that_varies_may_have_a_minus_and_stops_at_0() {
    let powers = format("n: -5..5, x: 1..2^-n");
    for (valid, invalid) in [("-3 8", "-3 9"), ("2 1", "2 2")] {
        assert!(powers.read(valid.as_bytes()).is_ok(), "{valid}");
        assert!(powers.read(invalid.as_bytes()).is_err(), "{invalid}");
    }
}

#[test]
fn a_subscript_gets_a_question_where_an_array_is_likely() {
    let asked = |text| {
        Vec::from_iter(
            format(text)
                .questions()
                .iter()
                .map(|it| it.render(Lang::En)),
        )
    };
    for text in [
        "m: 1..9; 1 <= a_i <= 9",
        "repeat 2 { m: 1..9; a_{i}: 1..9 }",
    ] {
        assert!(
            matches!(&asked(text)[..], [one] if one.contains("`a[m]`")),
            "{text}"
        );
    }
    for text in [
        "m: 1..9; repeat m { 1 <= u_i, v_i <= 9 }",
        "max_n: 1..9; a_i[max_n]: 1..9",
    ] {
        assert!(asked(text).is_empty(), "{text}");
    }
}

#[test]
fn the_words_of_the_language_can_be_names() {
    let names = "prime sum count until where word digits pad gcd abs and loopless bipartite u j";
    for name in names.split(' ') {
        let text =
            "N: 1..2; repeat N { a[N]: N..N+1 sum N*9; N <= x <= 9 }; 2; graph(2, 1), w: 1..N";
        let read = format(&text.replace('N', name)).read(b"1\n2\n1\n2\n1 1 1");
        assert!(read.is_ok(), "{name}");
    }
}

#[test]
fn mistakes_are_named() {
    for (text, words) in [
        (
            "1 <= a, b <= 9, a + b > 99",
            "`a+b > 99` does not hold for a =",
        ),
        (
            "repeat 9 { repeat 9 { repeat 9 { x: 1..9, x*x == 2 } } }",
            "`x*x == 2` does not",
        ),
        ("p: 24..28 prime", "not prime"),
        ("n: 1..9; n != m", "m has not been given"),
        ("a[3]: 1..9; a[i] != a[j]", "j has not been given"),
        ("n: 1..9; n < i", "i has not been given"),
        ("s[3]: \"01\", s[1] != 0", "cannot be compared"),
        ("n: 1..9, k: 1..sum(n)", "`sum` takes an earlier array"),
        ("repeat 2 { n: 1..9 }; sum(n) <= 9", "inside the `repeat`"),
        ("n: 1..9; 1 <= a[i] <= 9", "is a an array?"),
        ("repeat 2 { 1, x: 1.. | 2, y: 1..3 }", "expected a number"),
        ("x: 3^-1..1", "negative power"),
        ("x: -1..2^63", "64 bits"),
        ("x: 0.0..1.0 pad 2", "only for integers"),
        (
            "word(a: 1..99, b: 1..99)",
            "could not be told from the next",
        ),
        ("word(a[2]: 1..9)", "single numbers"),
        ("s[0..9]: \"ab\", k: 1..9", "must end its line"),
        ("repeat until 0 { x: 1..9 }", "the least and the most turns"),
        ("q: 1..9, repeat q { 1 }", "must start a line"),
        ("p[1e9]: permutation", "more than 20000000 values"),
    ] {
        let made =
            Format::parse(text).and_then(|_| generator(text).fresh(CaseId { seed: 1, index: 0 }));
        let said = made.expect_err(text).render(Lang::En);
        assert!(said.contains(words), "{text}: {said}");
    }
}
