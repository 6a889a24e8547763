//! Splits a format into tokens, and points at a span in it.

use std::sync::LazyLock;

use regex::Regex;
use unicode_width::UnicodeWidthStr;

use super::syntax::Span;
use crate::model::{Message, msg};

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Kind {
    Number,
    Name,
    Quoted,
    Symbol,
    End,
}

#[derive(Debug, Clone)]
pub struct Token<'a> {
    pub kind: Kind,
    /// A line end reads as `;`, and a Chinese punctuation mark as its ASCII twin. Quotes are left off.
    pub text: &'a str,
    pub span: Span,
}

pub fn tokens(text: &str) -> Vec<Token<'_>> {
    static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
        let quoted = r#""(?<double>[^"\n]*)"|'(?<single>[^'\n]*)'|“(?<curly>[^”\n]*)”"#;
        let number = r"(?<number>[0-9]+(?:\.[0-9]+)?(?:[eE]-?[0-9]+)?)";
        Regex::new(&format!(
            r"(?<comment>#.*)|{quoted}|{number}|(?<name>\w+)|\.\.|<=|\*\*|\n|\S"
        ))
        .expect("a fixed pattern")
    });
    let read = TOKEN
        .captures_iter(text)
        .filter(|found| found.name("comment").is_none())
        .filter_map(|found| {
            let whole = found.get(0)?;
            let quoted = ["double", "single", "curly"]
                .into_iter()
                .find_map(|group| found.name(group));
            let (kind, text) = match (quoted, whole.as_str()) {
                (Some(inner), _) => (Kind::Quoted, inner.as_str()),
                (_, text) if found.name("number").is_some() => (Kind::Number, text),
                (_, text) if found.name("name").is_some() => (Kind::Name, text),
                (_, text) => (Kind::Symbol, plain_symbol(text)),
            };
            Some(Token {
                kind,
                text,
                span: whole.range(),
            })
        });
    let end = text.trim_end().len();
    read.chain([Token {
        kind: Kind::End,
        text: "",
        span: end..end,
    }])
    .collect()
}

fn plain_symbol(symbol: &str) -> &str {
    match symbol {
        "\n" | "；" => ";",
        "，" => ",",
        "：" => ":",
        "（" => "(",
        "）" => ")",
        "≤" | "⩽" => "<=",
        "×" => "*",
        "−" => "-",
        "**" => "^",
        other => other,
    }
}

/// `problem`, under the line that holds `span` and a caret.
pub fn point_at(text: &str, span: Span, problem: Message) -> Message {
    let start = text[..span.start].rfind('\n').map_or(0, |end| end + 1);
    let source = text[start..].lines().next().unwrap_or_default();
    let marked = text[span.clone()].lines().next().unwrap_or_default();
    let carets = " ".repeat(text[start..span.start].replace('\t', " ").width())
        + &"^".repeat(marked.width().max(1));
    msg!(
        "format.at",
        line = text[..start].matches('\n').count() + 1,
        problem,
        source = source.replace('\t', " "),
        carets
    )
}
