//! What must hold for any bytes given to each parser. `cargo fuzz` searches for exceptions, and a
//! seeded test tries mangled copies of the lines in `fuzz/seeds`.

use std::fs;
use std::time::Duration;

use crate::exec::Call;
use crate::failure::Failure;
use crate::format::infer::{Trust, infer};
use crate::format::{Format, properties};
use crate::judge::{Comparison, Mode};
use crate::model::CaseId;
use crate::problem::builtin::{PROBLEMS, USUAL_SOLVER};
use crate::problem::package::Package;
use crate::report::{Entry, Results};
use crate::{report, text, toolchain};

/// The texts between `@` signs, with `~` for a line end, so that a seed fits on one line.
fn parts(data: &[u8]) -> Vec<Vec<u8>> {
    let unfold = |part: &[u8]| {
        part.iter()
            .map(|&byte| if byte == b'~' { b'\n' } else { byte })
            .collect()
    };
    data.split(|&byte| byte == b'@').map(unfold).collect()
}

/// See [`properties::check`].
pub fn format(data: &[u8]) {
    let parts = parts(data);
    let id = CaseId {
        seed: 1,
        index: text::hash(data) % 2000,
    };
    properties::check(&text::decode(&parts[0]), id, &parts[1..]);
}

/// Any samples can be looked at, and a format inferred from them is as sound as a written one.
pub fn inference(data: &[u8]) {
    let parts = parts(data);
    let samples: Vec<&[u8]> = parts.iter().map(Vec::as_slice).collect();
    for trust in [Trust::Guess, Trust::ScaledDown, Trust::Validated] {
        let Some(guess) = infer(&samples, trust) else {
            continue;
        };
        let printed = Format::parse(guess.format.text()).expect("what is printed parses");
        assert!(samples.iter().all(|sample| printed.read(sample).is_ok()));
        properties::check(printed.text(), CaseId { seed: 1, index: 0 }, &parts);
    }
}

/// On whatever a built-in problem calls valid, its reference and its fast solver agree.
pub fn problem_input(data: &[u8]) {
    let input = text::clean_input(&parts(data)[0]);
    for problem in PROBLEMS {
        if problem.validate(&input).is_err() {
            continue;
        }
        let call = Call {
            stdin: &input,
            ..Call::new(problem.limits())
        };
        let solver = problem.solver(USUAL_SOLVER).expect("every problem has one");
        let [expected, actual] = [problem.reference(), solver]
            .map(|program| program.run(call).expect("the input is valid").output);
        assert!(!expected.is_empty() && expected == actual);
    }
}

/// A failure that opens can be saved again, and shown without its text becoming markup.
pub fn failure_file(data: &[u8]) {
    let Ok(failure) = Failure::parse(data) else {
        return;
    };
    let saved = serde_json::to_vec(&failure).expect("it holds only plain data");
    let again = Failure::parse(&saved).expect("what is saved opens");
    assert!(again.input == failure.input && again.actual == failure.actual);
    let failures = vec![Entry {
        failure,
        path: Some("saved.json".into()),
        retried: false,
    }];
    let page = report::html_page(&Results {
        failures,
        ..Results::default()
    });
    assert!(page.is_ok_and(|page| !page.contains("<script") && !page.contains('\x1b')));
}

/// What a stricter rule accepts, a looser one does too.
pub fn comparison(data: &[u8]) {
    let [expected, actual, ..] = &parts(data)[..] else {
        return;
    };
    let rules = [
        (Mode::Exact, None),
        (Mode::Lines, None),
        (Mode::Lines, Some(1e-6)),
        (Mode::Tokens, Some(1e-6)),
    ];
    let accepted = rules.map(|(mode, float)| {
        let comparison = Comparison {
            mode,
            float,
            ..Comparison::default()
        };
        assert!(
            report::difference(&comparison, expected, actual)
                .iter()
                .all(|shown| !shown.to_text().contains('\x1b'))
        );
        comparison.first_difference(expected, actual).is_none()
    });
    assert!(accepted.is_sorted() && accepted[0] == (expected == actual));
}

/// Rewriting only inserts, and never adds a line.
pub fn rewriter(data: &[u8]) {
    let source = text::decode(&parts(data)[0]);
    for is_cpp in [true, false] {
        let rewritten = toolchain::rewrite(&source, is_cpp, true, false);
        let mut letters = rewritten.chars();
        assert!(
            source
                .chars()
                .all(|letter| letters.any(|kept| kept == letter))
        );
        assert_eq!(
            rewritten.matches('\n').count(),
            source.matches('\n').count()
        );
    }
}

/// A package with any text in one of its manifests is read or refused. The first part is that file's
/// name.
pub fn package(data: &[u8]) {
    const MANIFESTS: [&str; 6] = [
        "problem.yaml",
        "problem.xml",
        "info.toml",
        "config.yaml",
        "data/test_group.yaml",
        "submissions/submissions.yaml",
    ];
    const OTHERS: [&str; 6] = [
        "a.c",
        "gen/a.c",
        "sol/correct.cpp",
        "data/secret/1.in",
        "data/secret/1.ans",
        "submissions/accepted/a.c",
    ];
    thread_local! {
        static ROOT: tempfile::TempDir = {
            let root = tempfile::tempdir().expect("a temporary folder");
            for path in OTHERS.map(|it| root.path().join(it)) {
                fs::create_dir_all(path.parent().unwrap_or(&path)).expect("it is writable");
                fs::write(path, "").expect("it is writable");
            }
            root
        };
    }
    let [name, text, ..] = &parts(data)[..] else {
        return;
    };
    let Some(name) = MANIFESTS.iter().find(|it| it.as_bytes().ends_with(name)) else {
        return;
    };
    let root = ROOT.with(|it| it.path().to_owned());
    fs::write(root.join(name), text).expect("it is writable");
    if let Ok(Some(package)) = Package::described_in(&root) {
        assert!(!package.tests.is_empty());
        let limit = package
            .timing
            .map(|it| it.limit_for(Duration::from_secs(30)));
        assert!(limit.is_none_or(|it| it >= Duration::from_secs(29)));
    }
    let _ = Package::default().apply_judges_config(&root);
    fs::remove_file(root.join(name)).expect("it is writable");
}

#[cfg(test)]
mod tests {
    use duipai_generators::Dice;

    use super::*;

    #[test]
    fn mangled_seeds_break_no_parser() {
        let targets = [
            format,
            inference,
            problem_input,
            failure_file,
            comparison,
            rewriter,
            package,
        ];
        let names = [
            "format",
            "inference",
            "problem_input",
            "failure_file",
            "comparison",
            "rewriter",
            "package",
        ];
        for (target, name) in targets.into_iter().zip(names) {
            let seeds =
                std::fs::read(format!("{}/fuzz/seeds/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap();
            let seeds: Vec<&[u8]> = seeds
                .trim_ascii_end()
                .split(|&byte| byte == b'\n')
                .collect();
            for seed in &seeds {
                target(seed);
            }
            for index in 0..1000 {
                let mut dice = Dice::new(2, index);
                let (mut data, other) = (dice.pick(&seeds).to_vec(), dice.pick(&seeds));
                let (at, from) = (dice.index(data.len()), dice.index(other.len()));
                let gone = at..(at + dice.index(3)).min(data.len());
                data.splice(gone, other.iter().copied().skip(from).take(dice.index(4)));
                assert!(
                    std::panic::catch_unwind(|| target(&data)).is_ok(),
                    "{name}: {}",
                    text::visible(&data)
                );
            }
        }
    }
}
