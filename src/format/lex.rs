//! Splits a format into tokens, and points at a span of it.

use std::sync::LazyLock;

use regex::{Captures, Regex};
use unicode_width::UnicodeWidthStr;

use super::syntax::{Span, SyntaxError};
use crate::model::{Message, msg};

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Kind {
    Number,
    Name,
    Quoted,
    /// Raised digits, as in `10⁵`.
    Exponent,
    Symbol,
    End,
}

#[derive(Debug, Clone)]
pub struct Token<'a> {
    pub kind: Kind,
    /// A line end reads as `;`, and a Chinese or TeX symbol as its ASCII twin. Quotes are left off.
    pub text: &'a str,
    pub span: Span,
}

static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
    let pieces = [
        // Comments, and what TeX and web pages add only for the look.
        r"(?<ignored>#.*|[$\u{200b}\u{2061}]|\\[,;:! ()]|\\(?:left|right|quad|displaystyle)\b)",
        r#""(?<double>[^"\n]*)"|'(?<single>[^'\n]*)'|“(?<curly>[^”\n]*)”"#,
        r"(?<number>[0-9]+(?:(?:_|\\,|\u{2009}|\{,\})[0-9]{3})*(?:\.[0-9]+)?(?:[eE]-?[0-9]+)?)",
        r"(?<name>\w+_\{[a-z](?:, ?[a-z]|j)?\}|\w+)",
        r"\\(?<function>min|max|gcd)\b",
        r"(?<exponent>⁻?[⁰¹²³⁴⁵⁶⁷⁸⁹]+)",
        r"\.\.|[<>=!]=|\*\*|&&|\|\||\\[a-zA-Z]+|\n|\S",
    ];
    Regex::new(&pieces.join("|")).expect("a fixed pattern")
});

/// The last one is always [`Kind::End`].
pub fn tokens(text: &str) -> Vec<Token<'_>> {
    let mut tokens: Vec<Token> = TOKEN.captures_iter(text).filter_map(token).collect();
    let end = text.trim_end().len();
    tokens.push(Token {
        kind: Kind::End,
        text: "",
        span: end..end,
    });
    tokens
}

/// `None` for what is ignored.
fn token(found: Captures<'_>) -> Option<Token<'_>> {
    let whole = found.get(0)?;
    let quoted = ["double", "single", "curly"]
        .into_iter()
        .find_map(|group| found.name(group));
    let (kind, text) = match quoted {
        Some(inner) => (Kind::Quoted, inner.as_str()),
        None if found.name("ignored").is_some() => return None,
        None if found.name("exponent").is_some() => (Kind::Exponent, whole.as_str()),
        None if found.name("function").is_some() => (Kind::Name, &whole.as_str()[1..]),
        None if found.name("number").is_some() => (Kind::Number, whole.as_str()),
        None if found.name("name").is_some() => (Kind::Name, whole.as_str()),
        None => (Kind::Symbol, plain_symbol(whole.as_str())),
    };
    Some(Token {
        kind,
        text,
        span: whole.range(),
    })
}

fn plain_symbol(symbol: &str) -> &str {
    match symbol {
        "\n" | "；" => ";",
        "，" => ",",
        "：" => ":",
        "（" => "(",
        "）" => ")",
        "≤" | "⩽" | "≦" | r"\le" | r"\leq" | r"\leqq" | r"\leqslant" => "<=",
        "≥" | "⩾" | "≧" | r"\ge" | r"\geq" | r"\geqq" | r"\geqslant" => ">=",
        "＜" | r"\lt" => "<",
        "＞" | r"\gt" => ">",
        "≠" | r"\ne" | r"\neq" => "!=",
        "=" => "==",
        "×" | "⋅" | "·" | "∙" | "∗" | r"\times" | r"\cdot" => "*",
        "−" | "–" => "-",
        "**" => "^",
        r"\bmod" | r"\mod" => "%",
        r"\sum" => "∑",
        "∣" | r"\vert" | r"\lvert" | r"\rvert" => "|",
        "&&" => "and",
        "||" => "or",
        other => other,
    }
}

/// The problem, over the line of `text` that holds it and a caret.
pub fn point_at(text: &str, SyntaxError { span, problem }: SyntaxError) -> Message {
    let start = text[..span.start].rfind('\n').map_or(0, |end| end + 1);
    let line = text[..start].matches('\n').count() + 1;
    let source = text[start..]
        .lines()
        .next()
        .unwrap_or_default()
        .replace('\t', " ");
    let indent = text[start..span.start].replace('\t', " ").width();
    let marked = text[span].lines().next().unwrap_or_default();
    let carets = " ".repeat(indent) + &"^".repeat(marked.width().max(1));
    msg!("format.at", line, problem, source, carets)
}
