//! Everything that duipai says comes from a catalogue in `locales/`, and is put into a language
//! when it is shown.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{LazyLock, OnceLock};
use std::{fmt, io};

use duipai_generators::Phrase;

/// A [`Message`] from a catalogue key and the values of its placeholders.
macro_rules! msg {
    ($key:literal $(, $name:ident $(= $value:expr)?)* $(,)?) => {
        $crate::model::Message::new($key, vec![$((stringify!($name), $crate::model::msg!(@part $name $($value)?))),*])
    };
    (@part $name:ident) => { $crate::model::msg!(@part $name $name) };
    (@part $name:ident $value:expr) => {{
        use $crate::model::ToPart as _;
        ($value).to_part()
    }};
}
pub(crate) use msg;

/// A line for `-v`, written as for [`msg`]. Without that flag its values are not worked out.
macro_rules! verbose {
    ($($message:tt)*) => {
        tracing::info!("{}", $crate::model::msg!($($message)*))
    };
}
pub(crate) use verbose;

#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Lang {
    En,
    Zh,
}

static CHOSEN: OnceLock<Lang> = OnceLock::new();

impl Lang {
    /// Fixes the language for the rest of the run.
    pub fn choose(self) {
        CHOSEN.get_or_init(|| self);
    }

    pub fn current() -> Self {
        *CHOSEN.get_or_init(Self::of_locale)
    }

    fn of_locale() -> Self {
        let locale = ["LC_ALL", "LC_MESSAGES", "LANG"]
            .into_iter()
            .filter_map(|name| std::env::var(name).ok())
            .find(|value| !value.is_empty())
            .or_else(sys_locale::get_locale);
        if locale.is_some_and(|locale| locale.starts_with("zh")) {
            Self::Zh
        } else {
            Self::En
        }
    }

    fn catalogue(self) -> &'static HashMap<String, String> {
        static EN: LazyLock<HashMap<String, String>> = LazyLock::new(|| {
            load(&[
                include_str!("../../locales/en.toml"),
                include_str!("../../locales/format/en.toml"),
            ])
        });
        static ZH: LazyLock<HashMap<String, String>> = LazyLock::new(|| {
            load(&[
                include_str!("../../locales/zh.toml"),
                include_str!("../../locales/format/zh.toml"),
            ])
        });
        match self {
            Self::En => &EN,
            Self::Zh => &ZH,
        }
    }

    /// The text for `key`, with its placeholders unfilled.
    pub fn text(self, key: &str) -> Option<&'static str> {
        self.catalogue().get(key).map(String::as_str)
    }
}

fn load(files: &[&str]) -> HashMap<String, String> {
    let sections: HashMap<String, HashMap<String, String>> =
        toml::from_str(&files.join("\n")).expect("a test parses it");
    let mut texts = HashMap::new();
    for (section, entries) in sections {
        for (key, text) in entries {
            texts.insert(format!("{section}.{key}"), text);
        }
    }
    texts
}

#[derive(Debug, Clone, PartialEq)]
pub struct Message {
    key: &'static str,
    parts: Vec<(&'static str, Part)>,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Part {
    Text(String),
    Phrase(Phrase),
    Message(Message),
}

impl Message {
    pub fn new(key: &'static str, parts: Vec<(&'static str, Part)>) -> Self {
        Self { key, parts }
    }

    /// "a, b, c"
    pub fn list(items: impl IntoIterator<Item = Self>) -> Self {
        let joined = items
            .into_iter()
            .reduce(|first, next| msg!("common.list", first, next));
        joined.unwrap_or_else(|| msg!("common.verbatim", text = ""))
    }

    /// As [`Message::names`], for those that have no translation.
    pub fn list_of<T: AsRef<str>>(texts: impl IntoIterator<Item = T>) -> Self {
        let verbatim = |text: T| msg!("common.verbatim", text = text.as_ref());
        Self::names(texts.into_iter().map(verbatim))
    }

    /// As [`Message::list`], for single words, which Chinese parts by another mark.
    pub fn names(items: impl IntoIterator<Item = Self>) -> Self {
        let joined = (items.into_iter()).reduce(|first, next| msg!("common.names", first, next));
        Self::list(joined)
    }

    /// Whether it is the message with this key, or holds that one.
    pub fn says(&self, key: &str) -> bool {
        let holds_it = |part: &Part| matches!(part, Part::Message(inner) if inner.says(key));
        self.key == key || self.parts.iter().any(|it| holds_it(&it.1))
    }

    pub fn render(&self, lang: Lang) -> String {
        let mut rest = lang.text(self.key).unwrap_or(self.key);
        let mut text = String::new();
        // One pass over the template, so that braces in a user's text are never taken for
        // placeholders.
        while let Some((before, after)) = rest.split_once('{') {
            text.push_str(before);
            if let Some((placeholder, after)) = after.split_once('}')
                && let Some(filling) = self.fill(placeholder, lang)
            {
                text.push_str(&filling);
                rest = after;
            } else {
                text.push('{');
                rest = after;
            }
        }
        text + rest
    }

    /// `cases` gives that part, and `cases:case/cases` the word that agrees with it.
    fn fill(&self, placeholder: &str, lang: Lang) -> Option<String> {
        let (name, words) = placeholder.split_once(':').unwrap_or((placeholder, ""));
        let (_, part) = self.parts.iter().find(|(known, _)| *known == name)?;
        let value = part.render(lang);
        Some(match words.split_once('/') {
            Some((one, _)) if value == "1" => one.to_owned(),
            Some((_, many)) => many.to_owned(),
            None => value,
        })
    }
}

impl Part {
    fn render(&self, lang: Lang) -> String {
        match (self, lang) {
            (Self::Text(text), _) => text.clone(),
            (Self::Phrase(phrase), Lang::En) => phrase.en.to_owned(),
            (Self::Phrase(phrase), Lang::Zh) => phrase.zh.to_owned(),
            (Self::Message(message), _) => message.render(lang),
        }
    }
}

impl std::error::Error for Message {}

impl fmt::Display for Message {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.render(Lang::current()))
    }
}

/// What can fill a placeholder.
pub trait ToPart {
    fn to_part(&self) -> Part;
}

macro_rules! parts {
    ($($($kind:ty),+ => $convert:expr;)+) => {$($(
        impl ToPart for $kind {
            fn to_part(&self) -> Part {
                let convert: fn(&$kind) -> Part = $convert;
                convert(self)
            }
        }
    )+)+};
}

parts! {
    str, String, i32, i64, u32, u64, usize, io::Error, super::Verdict => |value| Part::Text(value.to_string());
    Path, PathBuf => |path| Part::Text(path.display().to_string());
    std::time::Duration => |time| Part::Text(crate::text::duration(*time));
    Phrase => |phrase| Part::Phrase(*phrase);
    Message => |message| Part::Message(message.clone());
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use regex::Regex;

    use super::*;

    fn placeholders(lang: Lang) -> BTreeSet<(String, BTreeSet<String>)> {
        let name = Regex::new(r"\{(\w+)\}").unwrap();
        let names = |text: &str| {
            name.captures_iter(text)
                .map(|found| found[1].to_owned())
                .collect()
        };
        lang.catalogue()
            .iter()
            .map(|(key, text)| (key.clone(), names(text)))
            .collect()
    }

    fn keys_used(folder: &Path, keys: &mut BTreeSet<String>) {
        let call = Regex::new(r#"(?:msg|verbose)!\(\s*"([\w.]+)""#).unwrap();
        for path in std::fs::read_dir(folder)
            .unwrap()
            .map(|entry| entry.unwrap().path())
        {
            if path.is_dir() {
                keys_used(&path, keys);
            } else {
                keys.extend(
                    call.captures_iter(&std::fs::read_to_string(path).unwrap())
                        .map(|found| found[1].to_owned()),
                );
            }
        }
    }

    #[test]
    fn both_catalogues_have_the_same_keys_and_placeholders() {
        let (en, zh) = (placeholders(Lang::En), placeholders(Lang::Zh));
        assert_eq!(
            en.symmetric_difference(&zh).collect::<Vec<_>>(),
            Vec::<&(_, _)>::new()
        );
    }

    #[test]
    fn the_catalogue_holds_just_what_the_code_says() {
        let mut used = BTreeSet::new();
        keys_used(
            &Path::new(env!("CARGO_MANIFEST_DIR")).join("src"),
            &mut used,
        );
        let looked_up = |key: &&String| {
            !["flag.", "command.", "shape.", "starter."]
                .iter()
                .any(|section| key.starts_with(section))
        };
        let known: BTreeSet<String> = Lang::En
            .catalogue()
            .keys()
            .filter(looked_up)
            .cloned()
            .collect();
        assert_eq!(
            used.symmetric_difference(&known).collect::<Vec<_>>(),
            Vec::<&String>::new()
        );
    }

    #[test]
    fn counts_agree_with_their_nouns() {
        let cases = |cases: u64| msg!("run.cases", cases).render(Lang::En);
        assert_eq!([0, 1, 2].map(cases), ["0 cases", "1 case", "2 cases"]);
        let nouns = "cases|inputs|repeats|answers|samples|failures|tries|lines|letters|kinds|recipes|phases|outputs";
        let fixed = Regex::new(&format!(r"\{{\w+\}} (\w+ )?({nouns})\b")).unwrap();
        let texts = Lang::En.catalogue().values();
        assert_eq!(
            Vec::from_iter(texts.filter(|text| fixed.is_match(text))),
            Vec::<&String>::new()
        );
    }

    #[test]
    fn chinese_has_full_width_punctuation() {
        let half_width = Regex::new(
            r#"\p{Han}[,:;!?()"\[\]]|[,;!?()"]\s?\p{Han}|\p{Han} [("]|"\{\w+\}"[^\x00-\x7f]"#,
        )
        .unwrap();
        // Those that spell out a command keep its marks.
        let is_command = |text: &&String| {
            ["rand()", "[run]", "--gen \""]
                .iter()
                .any(|it| text.contains(it))
        };
        let texts = Lang::Zh.catalogue().values().filter(|it| !is_command(it));
        assert_eq!(
            Vec::from_iter(texts.filter(|text| half_width.is_match(text))),
            Vec::<&String>::new()
        );
    }

    #[test]
    fn braces_in_a_value_stay_text() {
        let message = msg!("error.read", path = "{cause}", cause = "gone");
        assert_eq!(message.render(Lang::En), "cannot read {cause}: gone");
    }
}
