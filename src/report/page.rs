//! Styled lines for a terminal.

use console::Style;

use super::excerpt::Window;
use crate::model::Message;
use crate::text;

pub const BAD: Style = Style::new().red().bold();
pub const GOOD: Style = Style::new().green().bold();
pub const DOUBT: Style = Style::new().yellow().bold();
pub const FAINT: Style = Style::new().dim();
pub const STRONG: Style = Style::new().bold();
pub const PLAIN: Style = Style::new();

const INDENT: &str = "    ";

/// Whatever is added is made visible first, so only duipai's own escapes get through.
pub struct Page {
    pub text: String,
    is_coloured: bool,
}

impl Page {
    pub fn new(is_coloured: bool) -> Self {
        Self {
            text: String::new(),
            is_coloured,
        }
    }

    pub fn add(&mut self, style: Style, text: impl ToString) -> &mut Self {
        let visible = text::visible(text.to_string().as_bytes());
        self.text += &style
            .force_styling(self.is_coloured)
            .apply_to(visible)
            .to_string();
        self
    }

    /// Adds `text`, and ends the line.
    pub fn line(&mut self, style: Style, text: impl ToString) {
        self.add(style, text).end_line();
    }

    pub fn end_line(&mut self) {
        self.text.push('\n');
    }

    /// A heading, and some text indented under it.
    pub fn block(&mut self, heading: Message, window: &Window) {
        self.line(STRONG, heading);
        for line in &window.lines {
            let style = if line.is_note { FAINT } else { PLAIN };
            self.add(PLAIN, INDENT).add(style, &line.before);
            self.add(BAD.underlined(), &line.marked)
                .line(PLAIN, &line.after);
            if let Some(carets) = line.carets() {
                self.add(PLAIN, INDENT).line(BAD, carets);
            }
        }
    }
}
