//! `gepard.toml`: a campaign's settings and its suppressions.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use toml::{Spanned, Value};

use super::suppress::Suppression;
use crate::error::Error;

const USUAL_NAME: &str = "gepard.toml";

#[derive(Clone, Debug)]
pub struct SettingsFile {
    pub path: PathBuf,
    pub settings: Vec<Setting>,
    pub suppressions: Vec<Suppression>,
}

/// One entry of the table `[fuzz]`, which stands for a flag.
#[derive(Clone, Debug)]
pub struct Setting {
    /// The flag, without its dashes.
    pub name: String,
    /// As they would be typed; a switch has `true` or `false`.
    pub values: Vec<String>,
    pub line: usize,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Content {
    #[serde(default)]
    fuzz: BTreeMap<String, Spanned<Value>>,
    #[serde(default)]
    suppress: Vec<Spanned<Suppression>>,
}

impl SettingsFile {
    /// Reads `named` or else, if there is one, the `gepard.toml` of the current folder.
    pub fn find(named: Option<&Path>) -> Result<Option<Self>, Error> {
        let Some(path) = named.or(Some(Path::new(USUAL_NAME)).filter(|path| path.exists())) else { return Ok(None) };
        Self::parse(path, &fs::read_to_string(path).map_err(Error::at(path))?).map(Some)
    }

    fn parse(path: &Path, text: &str) -> Result<Self, Error> {
        let line = |offset: usize| 1 + text.bytes().take(offset).filter(|byte| *byte == b'\n').count();
        let refuse = |offset, problem: &str| Error::Input(format!("{}:{}: {problem}", path.display(), line(offset)));
        let content: Content =
            toml::from_str(text).map_err(|error| refuse(error.span().map_or(0, |it| it.start), error.message()))?;
        let mut file = Self { path: path.to_owned(), settings: Vec::new(), suppressions: Vec::new() };
        for (name, value) in content.fuzz {
            let (start, value) = (value.span().start, value.into_inner());
            let values = value.as_array().map_or(std::slice::from_ref(&value), Vec::as_slice).iter().map(as_typed);
            let values = values.collect::<Option<_>>();
            let values = values.ok_or_else(|| {
                refuse(start, &format!("`{name}` takes text, a number, true or false, or a list of those"))
            })?;
            file.settings.push(Setting { name: name.replace('_', "-"), values, line: line(start) });
        }
        for spanned in content.suppress {
            let (start, suppression) = (spanned.span().start, spanned.into_inner());
            if suppression.cause.trim().is_empty()
                || suppression.reason.trim().is_empty()
                || suppression.versions.is_empty()
            {
                return Err(refuse(start, "a suppression needs a cause, a reason and at least one version"));
            }
            file.suppressions.push(suppression);
        }
        Ok(file)
    }
}

fn as_typed(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.clone()),
        Value::Integer(number) => Some(number.to_string()),
        Value::Float(number) => Some(number.to_string()),
        Value::Boolean(switch) => Some(switch.to_string()),
        _ => None,
    }
}
