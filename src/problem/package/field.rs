//! A value in a YAML, TOML or JSON manifest. It knows its file and its key, which each complaint names.

use std::path::Path;
use std::time::Duration;

use serde_json::Value;

use crate::files;
use crate::model::values::{parse_limit, parse_size};
use crate::model::{Error, Message, Result, msg};

#[derive(Clone)]
pub struct Field {
    file: String,
    /// Such as `limits.memory` or `tests[2].name`.
    key: String,
    value: Value,
}

pub fn complaint(file: &str, field: &str, problem: Message) -> Error {
    if field.is_empty() {
        return msg!("config.problem", file, problem).into();
    }
    msg!("package.field", file, field, problem).into()
}

impl Field {
    /// The whole of a file, which is absent if the file is.
    pub fn read(path: &Path) -> Result<Self> {
        let mut whole = Self {
            file: files::as_text(path),
            key: String::new(),
            value: Value::Null,
        };
        if !path.is_file() {
            return Ok(whole);
        }
        let text = files::read_text(path)?;
        let parsed = if files::has_extension(path, "toml") {
            toml::from_str(&text).map_err(|error| error.to_string())
        } else if files::has_extension(path, "cdf") {
            serde_json::from_str(&text).map_err(|error| error.to_string())
        } else {
            serde_saphyr::from_str(&text).map_err(|error| error.without_snippet().to_string())
        };
        whole.value =
            parsed.map_err(|text| whole.error(msg!("common.verbatim", text = text.trim_end())))?;
        whole.entries()?;
        Ok(whole)
    }

    pub fn error(&self, problem: Message) -> Error {
        complaint(&self.file, &self.key, problem)
    }

    pub fn is_absent(&self) -> bool {
        self.value.is_null()
    }

    pub fn is_map(&self) -> bool {
        self.value.is_object()
    }

    /// Itself, unless it is absent.
    pub fn or(self, other: Self) -> Self {
        if self.is_absent() { other } else { self }
    }

    pub fn get(&self, key: &str) -> Result<Self> {
        if !self.is_map() && !self.is_absent() {
            return Err(self.error(msg!("package.want_map")));
        }
        let dot = if self.key.is_empty() { "" } else { "." };
        Ok(self.child(format!("{dot}{key}"), &self.value[key]))
    }

    fn child(&self, step: String, value: &Value) -> Self {
        Self {
            file: self.file.clone(),
            key: self.key.clone() + &step,
            value: value.clone(),
        }
    }

    pub fn entries(&self) -> Result<Vec<(String, Self)>> {
        match &self.value {
            Value::Null => Ok(Vec::new()),
            Value::Object(map) => {
                (map.keys().map(|key| Ok((key.clone(), self.get(key)?)))).collect()
            }
            _ => Err(self.error(msg!("package.want_map"))),
        }
    }

    pub fn items(&self) -> Result<Vec<Self>> {
        match &self.value {
            Value::Null => Ok(Vec::new()),
            Value::Array(items) => {
                let item = |(at, value)| self.child(format!("[{at}]"), value);
                Ok(items.iter().enumerate().map(item).collect())
            }
            _ => Err(self.error(msg!("package.want_list"))),
        }
    }

    /// As it is written, if it is a string or a number.
    pub fn text(&self) -> Result<Option<String>> {
        match &self.value {
            Value::Null => Ok(None),
            Value::String(text) => Ok(Some(text.clone())),
            Value::Number(_) | Value::Bool(_) => Ok(Some(self.value.to_string())),
            _ => Err(self.error(msg!("package.want_text"))),
        }
    }

    /// With a string in quotes.
    pub fn literal(&self) -> String {
        self.value.to_string()
    }

    pub fn required_text(&self) -> Result<String> {
        self.text()?
            .ok_or_else(|| self.error(msg!("package.missing")))
    }

    /// A list, or one string with spaces.
    pub fn words(&self) -> Result<Vec<String>> {
        if self.value.is_array() {
            return self.items()?.iter().map(Self::required_text).collect();
        }
        let text = self.text()?.unwrap_or_default();
        Ok(text.split_whitespace().map(String::from).collect())
    }

    pub fn switch(&self) -> Result<Option<bool>> {
        self.parsed(|text| text.parse().map_err(|_| msg!("package.want_switch")))
    }

    pub fn parsed<T>(&self, parse: impl Fn(&str) -> Result<T, Message>) -> Result<Option<T>> {
        let parsed = self.text()?.map(|text| parse(&text)).transpose();
        parsed.map_err(|why| self.error(why))
    }

    /// A bare number is in this unit.
    pub fn time(&self, unit: &str) -> Result<Option<Duration>> {
        self.parsed(|text| parse_time(text, unit))
    }

    pub fn size(&self, unit: &str) -> Result<Option<u64>> {
        self.parsed(|text| parse_memory(text, unit))
    }
}

pub fn parse_time(text: &str, unit: &str) -> Result<Duration, Message> {
    parse_limit(&with_unit(text, unit)).map_err(|_| msg!("package.want_time", unit))
}

pub fn parse_memory(text: &str, unit: &str) -> Result<u64, Message> {
    parse_size(&with_unit(text, unit)).map_err(|_| msg!("package.want_size"))
}

fn with_unit(text: &str, unit: &str) -> String {
    match text.parse::<f64>() {
        Ok(_) => format!("{text}{unit}"),
        Err(_) => text.to_lowercase(),
    }
}
