//! What a file's name hints at, and which problem it is about.

use std::path::Path;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Hint {
    Generator,
    Brute,
    /// "This is the one in doubt."
    Solution,
    /// Under test beside a brute, and otherwise the reference.
    Standard,
    Checker,
    Validator,
    Interactor,
}

const WORDS: [(Hint, &str); 7] = [
    (
        Hint::Generator,
        "gen generator data rand random dm dmk maker mkdata datamaker 生成器",
    ),
    (
        Hint::Brute,
        "brute brut bf baoli 暴力 naive correct good slow bruteforce force stupid",
    ),
    (Hint::Solution, "sol solve solution main my wa wrong fast"),
    (Hint::Standard, "std ans ac ref jury biaoda 正解 标程"),
    (Hint::Checker, "checker spj chk"),
    (Hint::Validator, "validator val"),
    (Hint::Interactor, "interactor"),
];

/// One name may start with another that is this short by chance.
const MAX_CHANCE_PREFIX: usize = 3;
/// A hint this short may be part of a word by chance, as in `eval` and `grand`.
const MAX_CHANCE_HINT: usize = 4;
/// A shorter number may be a version, or the marks that a program gets.
const PROBLEM_DIGITS: usize = 4;

#[derive(Debug, Clone, PartialEq)]
pub struct Name {
    /// In lower case, without its folder or extension.
    pub whole: String,
    words: Vec<String>,
    pub hint: Option<Hint>,
    /// What is left without the hint: the `a` of `A__Generator.cpp`, `genA.py` and `A.cpp`.
    pub stem: String,
}

impl Name {
    pub fn of(file: &str) -> Self {
        let whole = Path::new(file)
            .file_stem()
            .unwrap_or_default()
            .to_string_lossy();
        let words = words(&whole);
        let name = |hint, stem: &[String]| Self {
            whole: whole.to_lowercase(),
            words: words.clone(),
            hint,
            stem: stem.concat(),
        };
        // The 2 of `gen2` and `a_bf2` only tells two of a kind apart.
        let is_number = |word: &String| word.bytes().all(|it| it.is_ascii_digit());
        let unnumbered = match words.split_last() {
            Some((last, rest)) if is_number(last) => rest,
            _ => &words,
        };
        // `brute_solution` and `main_sol` are told apart by the word before.
        if let [before @ .., last] = unnumbered
            && ["sol", "solve", "solution"].contains(&last.as_str())
            && let Some((kind @ (Hint::Brute | Hint::Solution | Hint::Standard), at)) =
                last_hint(before)
        {
            // `correct_solution` may lie beside a brute.
            let is_praised = ["correct", "good"].contains(&before[at].as_str());
            let kind = if is_praised { Hint::Standard } else { kind };
            return name(Some(kind), &words[..at]);
        }
        if let Some((hint, at)) = last_hint(unnumbered) {
            return name(Some(hint), &words[..at]);
        }
        match words.first().and_then(|first| hint(first)) {
            Some(hint) => name(Some(hint), &words[1..]),
            None => name(None, &words),
        }
    }

    /// Nothing parts the words of `CBAOLI.cpp`, but `C.cpp` beside it does.
    pub fn find_hint_beside_a_problems_name(&mut self, others: &[Self]) {
        for other in others.iter().filter(|it| it.hint.is_none()) {
            let rest =
                (self.stem.strip_prefix(&other.stem)).or(self.stem.strip_suffix(&other.stem));
            let rest = rest.filter(|it| it.len() > MAX_CHANCE_HINT);
            if let (None, Some(hint)) = (self.hint, rest.and_then(hint)) {
                (self.hint, self.stem) = (Some(hint), other.stem.clone());
            }
        }
    }

    /// `good_pairs.py` is no brute if `good_pairs_brute.py` lies beside it.
    pub fn drop_hint_if_it_is_a_problems(&mut self, others: &[Self]) {
        let joined = words(&self.whole).concat();
        let leads_with_it = !self.stem.is_empty() && joined.ends_with(&self.stem);
        if leads_with_it
            && others
                .iter()
                .any(|other| other.stem == joined && other.hint.is_some())
        {
            (self.hint, self.stem) = (None, joined);
        }
    }

    /// Whether it is named as a slow solver, and not only as a right one.
    pub fn is_a_brutes(&self) -> bool {
        let praises = |word: &String| ["correct", "good"].contains(&word.as_str());
        self.hint == Some(Hint::Brute) && !self.words.iter().any(praises)
    }

    /// Whether it is the one under test even beside `sol` or `main`.
    pub fn casts_doubt(&self) -> bool {
        let is_doubting = |word: &String| ["wa", "wrong", "my", "fast"].contains(&word.as_str());
        words(&self.whole).iter().any(is_doubting)
    }

    /// As `p1001_old` and `p1001tijie` are of `p1001`, and `apple` is not of `a`.
    pub fn is_variant_of(&self, other: &Self) -> bool {
        let rest = self.whole.strip_prefix(&other.whole).unwrap_or_default();
        let (Some(last), Some(next)) = (other.whole.chars().next_back(), rest.chars().next())
        else {
            return false;
        };
        let is_a_long_word = other.whole.len() > MAX_CHANCE_PREFIX && !last.is_numeric();
        Class::of(last) != Class::of(next) || is_a_long_word
    }

    /// As `P8292` and `bzoj4977` do. Such a file is the one that is sent to the judge. A round number is
    /// a size.
    pub fn has_a_problems_number(&self) -> bool {
        let is_number = |word: &String| word.bytes().all(|it| it.is_ascii_digit());
        (self.words.iter())
            .any(|it| it.len() >= PROBLEM_DIGITS && is_number(it) && !it.ends_with("00"))
    }

    /// Whether its first words make up `stem`.
    pub fn starts_with_words(&self, stem: &str) -> bool {
        let words = &self.words;
        (1..=words.len()).any(|count| words[..count].concat() == stem)
    }

    /// As `B` is with `A`, and `p1002` with `p1001`: the way in which a contest names its problems.
    pub fn is_numbered_like(&self, other: &Self) -> bool {
        let shape = |name: &Self| Vec::from_iter(name.whole.chars().map(Class::of));
        let is_short = |name: &Self| name.whole.len() <= 2;
        shape(self) == shape(other) || (is_short(self) && is_short(other))
    }
}

fn hint(word: &str) -> Option<Hint> {
    let has_it = |(_, words): &(Hint, &str)| words.split(' ').any(|it| it == word);
    WORDS.into_iter().find(has_it).map(|(hint, _)| hint)
}

/// The longest hint that the words end with, and where it starts.
fn last_hint(words: &[String]) -> Option<(Hint, usize)> {
    (0..words.len()).find_map(|at| Some((hint(&words[at..].concat())?, at)))
}

#[derive(PartialEq)]
enum Class {
    Latin,
    Digit,
    OtherLetter,
    Mark,
}

impl Class {
    fn of(letter: char) -> Self {
        match letter {
            _ if letter.is_ascii_alphabetic() => Self::Latin,
            _ if letter.is_numeric() => Self::Digit,
            _ if letter.is_alphabetic() => Self::OtherLetter,
            _ => Self::Mark,
        }
    }
}

/// In lower case. They part at marks, at capitals, and between letters, digits and Chinese.
fn words(name: &str) -> Vec<String> {
    let letters: Vec<char> = name.chars().collect();
    let goes_on = |a: &char, b: &char| {
        Class::of(*a) == Class::of(*b) && !(a.is_lowercase() && b.is_uppercase())
    };
    let words = letters
        .chunk_by(goes_on)
        .filter(|word| word[0].is_alphanumeric());
    words
        .map(|word| String::from_iter(word).to_lowercase())
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_is_a_hint_and_a_stem() {
        for (file, hint, stem) in [
            ("A__Generator.cpp", Some(Hint::Generator), "a"),
            ("genA.py", Some(Hint::Generator), "a"),
            ("gen2.py", Some(Hint::Generator), ""),
            ("brute_force.cpp", Some(Hint::Brute), ""),
            ("P1001暴力.cpp", Some(Hint::Brute), "p1001"),
            ("two_slow_solution.cpp", Some(Hint::Brute), "two"),
            ("a_brute_force_solution.py", Some(Hint::Brute), "a"),
            ("correct_solution.py", Some(Hint::Standard), ""),
            ("std_wa.py", Some(Hint::Solution), "std"),
            ("brut.cpp", Some(Hint::Brute), ""),
            ("a_wrong.cpp", Some(Hint::Solution), "a"),
            ("jury.cpp", Some(Hint::Standard), ""),
            ("P1001.cpp", None, "p1001"),
            ("bfs.cpp", None, "bfs"),
        ] {
            let name = Name::of(file);
            assert_eq!((name.hint, name.stem.as_str()), (hint, stem), "{file}");
        }
    }

    #[test]
    fn a_variant_goes_on_with_another_word() {
        let is_variant = |file, of| Name::of(file).is_variant_of(&Name::of(of));
        assert!(is_variant("1198tijie.cpp", "1198.cpp") && is_variant("a2.cpp", "A.cpp"));
        assert!(!is_variant("apple.cpp", "a.cpp") && !is_variant("P10012.cpp", "P1001.cpp"));
    }
}
