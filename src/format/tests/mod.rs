mod language;
mod limits;
mod steering;

use std::collections::HashSet;
use std::sync::Arc;

use duipai_generators::Dice;

use super::infer::{Trust, infer};
use super::{Caps, Format, FormatGenerator, parse, properties};
use crate::model::{CaseId, Lang, Taped};

/// Each shape with a valid input and an invalid one.
pub(super) const SHAPES: [(&str, &str, &str); 20] = [
    (
        "1 <= n <= 2e5, k: 1..n; a[n]: -1e9..1e9",
        "2 2\n-5 7",
        "2 3\n-5 7",
    ),
    (
        "1 <= n, m <= 1e5; a[n]: 1..1000; b[m]: 1..1e6",
        "1 2\n3\n4 5",
        "1 2\n3 4\n5",
    ),
    (
        "n: 2..1e5, m: 1..2e5; graph(n, m) simple connected, w: 1..20",
        "3 2\n1 2 5\n3 2 1",
        "3 2\n1 2 5\n2 1 1",
    ),
    (
        "n: 2..500, m: 0..1000; graph(n, m) directed acyclic",
        "2 2\n2 1\n2 1",
        "2 2\n1 2\n2 1",
    ),
    (
        "n: 1..500, m: 1..500; g[n][m]: -20..10",
        "2 1\n-3\n4",
        "2 1\n-3 4",
    ),
    (
        "n: 2..99, m: 2..99; g[n][m]: \".#\" one \"ST\"",
        "2 2\nS#\n.T",
        "2 2\nSS\n.T",
    ),
    (
        "n: 1..1e5; repeat n { 1 <= l <= r <= 1e9, w: 1..1000 }",
        "1\n4 4 1",
        "1\n5 4 1",
    ),
    (
        "t: 1..100; repeat t { n: 1..150 sum 150; a[n]: 0..50 }",
        "2\n1\n0\n1\n9",
        "2\n1\n0",
    ),
    ("t: 1..4; repeat t { n: 1..5 sum 5 }", "2\n2\n3", "2\n3\n3"),
    (
        "n: 1..120; a[n]: 1..1e18",
        "1\n1000000000000000000",
        "1\n1000000000000000001",
    ),
    (
        "n: 1..1e5; p[n]: permutation from 0; q[n]: permutation",
        "2\n1 0\n1 2",
        "2\n1 1\n1 2",
    ),
    (
        "n: 1..1e5, q: 1..1e5; a[n]: 0..999; repeat q { 1, 1 <= l <= r <= n, x: 0..999 | 2, 1 <= l <= r <= n }",
        "1 2\n5\n2 1 1\n1 1 1 7",
        "1 1\n5\n2 1 1 7",
    ),
    (
        "n: 1..1e5; a[n]: 1..1e6 sorted distinct",
        "2\n1 2",
        "2\n2 2",
    ),
    ("n: 1..1e5; s[2*n]: brackets", "2\n(())", "2\n())("),
    (
        "s[1..1e6]: \"a-z\"; \"YES\" or \"NO\"",
        "abc\nNO",
        "aBc\nNO",
    ),
    ("n: 1..2e5; tree(n)", "3\n3 1\n2 3", "3\n1 2\n2 1"),
    ("n: 2..2e5; p[n-1]: parents", "3\n1 2", "3\n1 3"),
    (
        "n: 2..100 even; x[n]: 0.00..1.00 descending",
        "2\n1 0.25",
        "2\n1 0.255",
    ),
    (
        "n: 1..9; repeat n distinct { x: 1..3, y: 1..3 }",
        "2\n1 2\n2 1",
        "2\n1 2\n1 2",
    ),
    (
        "n：1..10^5，k：1..min(n, 5)；a[n]：1..i",
        "2 2\n1 2",
        "2 2\n2 2",
    ),
];

fn generator(text: &str) -> FormatGenerator {
    let format = Format::parse(text).unwrap_or_else(|why| panic!("{why}"));
    FormatGenerator::new(
        Arc::new(format),
        Caps {
            size: Caps::DEFAULT_SIZE,
            value: None,
        },
    )
}

fn inputs(generator: &FormatGenerator, indices: std::ops::Range<u64>) -> Vec<Vec<u8>> {
    indices
        .map(|index| {
            generator
                .fresh(CaseId { seed: 1, index })
                .unwrap_or_else(|why| panic!("{why}"))
                .input
                .into()
        })
        .collect()
}

#[test]
fn each_shape_tells_valid_from_invalid() {
    for (text, valid, invalid) in SHAPES {
        let accepts = |input: &str| generator(text).format.read(input.as_bytes()).is_ok();
        assert_eq!([valid, invalid].map(accepts), [true, false], "{text}");
    }
}

#[test]
fn what_a_format_generates_it_accepts_also_from_an_edited_tape() {
    for (text, ..) in SHAPES {
        let (generator, id) = (generator(text), CaseId { seed: 1, index: 0 });
        let (made, mut dice) = (inputs(&generator, 800..1100), id.dice());
        assert!(made.iter().collect::<HashSet<_>>().len() > 20, "{text}");
        for input in made {
            let read = generator.format.read(&input);
            let mut tape = read
                .unwrap_or_else(|why| panic!("{text}\n{}\n{why}", crate::text::visible(&input)))
                .tape;
            assert_eq!(
                generator.replay(&tape, id).unwrap().case.unwrap().input,
                input,
                "{text}"
            );
            let at = dice.index(tape.len());
            tape[at].value = dice.roll(-2..=9);
            let edited = generator.replay(&tape, id).unwrap().case;
            assert!(
                edited.is_none_or(|case| generator.format.read(&case.input).is_ok()),
                "{text}"
            );
        }
    }
}

#[test]
fn a_replay_gives_up_far_beyond_its_tape_but_never_within_it() {
    let id = CaseId { seed: 1, index: 0 };
    for text in [
        "n: 0..2e5; a[n]: 0..9",
        r#"n: 1..2e5; s[n]: "ab""#,
        r#"n: 1..2e5; repeat n { "push" | "pop" }"#,
    ] {
        let generator = generator(text);
        let mut tape = generator.replay(&[], id).unwrap().tape;
        tape[0].value = 100_000;
        let refused = generator.replay(&tape, id).unwrap();
        assert!(
            refused.case.is_none() && refused.tape.len() < 3000,
            "{text}"
        );

        tape = generator.replay(&[], id).unwrap().tape;
        for len in [1000, 4000, 16_000, 64_000] {
            tape[0].value = len;
            let grown = generator.replay(&tape, id).unwrap();
            assert!(grown.case.is_some(), "{text}");
            tape = grown.tape;
            assert_eq!(tape.len() as i64, len + 1, "{text}");
        }
    }
}

#[test]
fn sizes_start_tiny_grow_to_the_cap_and_touch_the_bounds() {
    let generator = generator("n: 1..2e5; a[n]: -1e9..1e9");
    let numbers = |input: &Vec<u8>| {
        crate::text::tokens(input)
            .filter_map(crate::text::integer)
            .collect::<Vec<_>>()
    };
    let made: Vec<Vec<i64>> = inputs(&generator, 0..2000).iter().map(numbers).collect();
    assert!(made[..5].iter().all(|input| input[0] <= 3));
    assert_eq!(
        made.iter().map(|input| input[0]).max(),
        Some(Caps::DEFAULT_SIZE)
    );
    assert!(
        [-1_000_000_000, 0, 1_000_000_000]
            .iter()
            .all(|bound| made.iter().flatten().any(|value| value == bound))
    );
}

#[test]
fn a_mistake_gets_a_caret_and_a_suggestion() {
    let complaint = |text: &str| {
        let format = Format::parse(text)
            .map(Arc::new)
            .map(FormatGenerator::for_shrinking);
        format
            .and_then(|it| it.fresh(CaseId { seed: 1, index: 0 }))
            .unwrap_err()
            .render(Lang::En)
    };
    let misspelt = complaint("n: 1..9\na[n]: 1..9 sortd");
    assert!(
        misspelt.ends_with("Did you mean \"sorted\"?\n    a[n]: 1..9 sortd\n               ^^^^^"),
        "{misspelt}"
    );
    for (text, words) in [
        ("n: 9..1", "above the upper"),
        ("n: 1..200,000", "no commas"),
        ("n: 0..2^64", "64 bits"),
        ("s[2][0..9]: \"ab\"", "at least 1"),
        ("a[1..9]: 1..9, k: 1..9", "must end its line"),
        ("repeat 1..9 { x: 1..9 }; k: 1..9", "must end the input"),
        ("n: 1..9; s[2n]: brackets", "2*n"),
        ("n: 1..3; k: n+5..4", "no input could be made"),
        ("a[5]: 1..3 distinct", "no input could be made"),
        ("a[1e9]: 1..3", "more than 20000000 values"),
        (&"repeat 2 {".repeat(99), "nested more than 16"),
        (&"x".repeat(70_000), "longer than the limit"),
    ] {
        assert!(complaint(text).contains(words), "{}", complaint(text));
    }
}

#[test]
fn inference_finds_counts_bounds_and_properties() {
    for (text, wanted) in [
        (
            "n: 1..20, k: 1..n; a[n]: -5..5",
            "n: 1..20, k: 1..n\na[n]: -5..5",
        ),
        (
            "n: 1..20; a[n]: 1..99 sorted distinct",
            "a[n]: 1..99 sorted distinct",
        ),
        ("n: 1..20; p[n]: permutation", "a[n]: permutation"),
        ("n: 2..20; tree(n), w: 1..99", "tree(n), x: 1..99"),
        (
            "n: 2..20, m: 1..60; graph(n, m) simple connected",
            "graph(n, m) simple connected",
        ),
        (
            "n: 2..9, m: 2..9; g[n][m]: \".#\" one \"S\"",
            "g[n][m]: \"#.\" one \"S\"",
        ),
        ("n: 1..20; s[2*n]: brackets", "s[2*n]: brackets"),
        (
            "10, 10, 10; a[10]: 1..99; repeat 10 { x: 1..99, y: 1..99 }",
            "n: 1..10, k: n..n, x: n..n",
        ),
        ("5; repeat 5 { s[4]: \"0-9\" }", "s[4]: \"0-9\""),
        ("n: 3..5; a[2^n]: 1..99", "a[2^n]"),
        ("\"p\", n: 1..9; a[n]: 1..99", "\"p\", n: 1..9"),
        ("4; repeat 4 { 1000; x: 1..1e9 }", "1000..1000"),
        (
            "5; repeat 5 { 10, 15; graph(10, 15) simple connected, w: 1..20 }",
            "graph(m, q) simple connected",
        ),
        (
            "t: 1..5; repeat t { n: 1..9; a[n]: 0..50 }",
            "repeat n {\n  m: 1..9\n  a[m]: 0..50\n}",
        ),
        (
            "n: 1..20, q: 1..20; repeat q { \"ADD\", x: 1..n | \"ASK\", 1 <= l <= r <= n }",
            "| \"ASK\", x: 1..n, y: x..n",
        ),
    ] {
        let samples = inputs(&generator(text), 1000..1300);
        let guess = infer(
            &samples.iter().map(Vec::as_slice).collect::<Vec<_>>(),
            Trust::Guess,
        )
        .expect(text);
        assert!(
            guess.format.text().contains(wanted),
            "{text}\n{}",
            guess.format.text()
        );
    }
}

#[test]
fn an_alternative_that_does_not_fit_leaves_no_trace() {
    for rule in ["sorted", "distinct", "sum 9"] {
        let text = format!("repeat 3 {{ t: 0..9 {rule}, \"IN\" | u: 0..9, \"ASK\" }}");
        let accepts = |input: &str| Format::parse(&text).unwrap().read(input.as_bytes()).is_ok();
        assert!(accepts("7 ASK\n5 ASK\n5 IN"), "{text}");
        assert!(!accepts("7 IN\n7 IN\n5 IN"), "{text}");
    }
}

/// Alternatives that start alike, keep state across turns, and differ only in their last word.
fn random_alternatives(dice: &mut Dice, depth: usize) -> String {
    let rules = [
        "",
        "sorted",
        "descending",
        "distinct",
        "sorted distinct",
        "sum 300",
    ];
    let mut options = Vec::new();
    for word in 0..dice.roll(2..=3) {
        let mut option = String::new();
        for _ in 0..dice.roll(1..=2) {
            let field = dice.pick(&[
                "x: 1..99",
                "x: -50..50",
                "a[2]: 0..99",
                "l: 1..99, r: l..99",
            ]);
            option += &format!("{field} {}, ", dice.pick(&rules));
        }
        option += &format!("\"W{word}\"");
        if depth > 0 && dice.percent(30) {
            option += &format!("; repeat 2 {{ {} }}", random_alternatives(dice, depth - 1));
        }
        options.push(option);
    }
    options.join(" | ")
}

#[test]
fn formats_with_alternatives_accept_what_they_generate() {
    let mut generated = 0;
    for index in 0..400 {
        let id = CaseId { seed: 3, index };
        let mut dice = id.dice();
        let distinct = dice.pick(&["", "distinct"]);
        let text = format!(
            "q: 1..9; repeat q {distinct} {{ {} }}",
            random_alternatives(&mut dice, 2)
        );
        assert!(properties::can_be_told_apart(&parse::parse(&text).unwrap()));
        generated += usize::from(generator(&text).fresh(id).is_ok());
        properties::check(&text, id, &[]);
    }
    assert!(generated > 380, "{generated}");
}

#[test]
fn a_printed_format_means_the_same() {
    for (text, valid, _) in SHAPES {
        properties::check(
            text,
            CaseId {
                seed: 1,
                index: 900,
            },
            &[valid.into()],
        );
    }
    let text = "n: 1..2e3, k: -(n+1)..(n-1)*2^(n/4); s[1..n]: 'abcdef\"-' one \"XY\"";
    assert_eq!(
        parse::parse(text).unwrap().to_string(),
        "n: 1..2000, k: -(n+1)..(n-1)*2^(n/4)\ns[1..n]: 'a-f\"-' one \"X\" one \"Y\""
    );
}

#[test]
fn random_cases_of_one_large_number_are_seldom_repeats() {
    let format = Arc::new(Format::parse("n: 1..1e18").unwrap());
    let caps = Caps {
        size: Caps::DEFAULT_SIZE,
        value: None,
    };
    let generator = FormatGenerator::new(format, caps);
    let input = |index| generator.fresh(CaseId { seed: 1, index }).unwrap().input;
    let inputs: HashSet<_> = (0..20_000).map(input).collect();
    assert!(inputs.len() > 18_000, "{}", inputs.len());
    for edge in ["1\n", "2\n", "17\n", "1000000000000000000\n"] {
        assert!(inputs.contains(edge.as_bytes()), "{edge}");
    }
}
