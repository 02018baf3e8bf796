//! What a failure needs besides its module and its pipeline, as the header of a reproducer states it.

use std::path::PathBuf;
use std::time::Duration;

use gepard_llvm::{Limits, Session};

use super::invocation::{Vetting, vet};
use super::ruling::Ruling;
use crate::error::Error;
use crate::text::{header, shell_words};

#[derive(Clone, Debug, Default)]
pub struct Setup {
    pub options: Vec<String>,
    pub plugins: Vec<PathBuf>,
    /// The limits that the failure was a matter of.
    pub pass_time: Option<Duration>,
    pub pass_mebibytes: Option<u64>,
}

impl Setup {
    /// That under which `session` has just earned `ruling`.
    pub(crate) fn of(session: &Session, ruling: &Ruling) -> Self {
        let (settings, time) = (session.llvm().settings(), session.limits().pass_time);
        let memory_bytes = if let Ruling::Crash(crash) = ruling { crash.memory_bytes } else { None };
        Self {
            options: [&settings.options, session.options()].concat(),
            plugins: settings.plugins.iter().map(|path| std::path::absolute(path).unwrap_or(path.clone())).collect(),
            pass_time: (matches!(ruling, Ruling::Hang(_)) && time != Limits::default().pass_time).then_some(time),
            pass_mebibytes: memory_bytes.map(|bytes| bytes >> 20),
        }
    }

    /// From the header of a file.
    pub fn read(text: &str) -> Result<Self, Error> {
        fn field<T>(text: &str, key: &str, parse: impl Fn(&str) -> Option<T>) -> Result<Option<T>, Error> {
            let refusal = |value| Error::Input(format!("the header `; {key}: {value}` is malformed"));
            header(text, key).map(|value| parse(value).ok_or_else(|| refusal(value))).transpose()
        }
        Ok(Self {
            options: field(text, "options", shlex::split)?.unwrap_or_default(),
            plugins: field(text, "plugins", shlex::split)?.into_iter().flatten().map(PathBuf::from).collect(),
            pass_time: field(text, "pass-time", |value| humantime::parse_duration(value).ok())?,
            pass_mebibytes: field(text, "pass-memory", |value| value.parse::<u32>().ok())?.map(u64::from),
        })
    }

    pub(crate) fn fields(&self) -> [(&'static str, Option<String>); 4] {
        let listed = |words: Vec<&str>| (!words.is_empty()).then(|| shell_words(words));
        [
            ("options", listed(self.options.iter().map(String::as_str).collect())),
            ("plugins", listed(self.plugins.iter().filter_map(|plugin| plugin.to_str()).collect())),
            ("pass-time", self.pass_time.map(|time| humantime::format_duration(time).to_string())),
            ("pass-memory", self.pass_mebibytes.map(|mebibytes| mebibytes.to_string())),
        ]
    }

    /// The options to give `session`, or what the command line would have to grant. A file loads no code by itself.
    pub(crate) fn options_for(&self, session: &Session) -> Result<Vec<String>, String> {
        let settings = session.llvm().settings();
        if let Some(plugin) = self.plugins.first().filter(|_| settings.plugins.is_empty()) {
            return Err(format!("it needs a plugin; give --load-pass-plugin {}", shell_words(plugin.to_str())));
        }
        let mut options = Vec::new();
        for option in self.options.iter().filter(|option| !settings.options.contains(option)) {
            match vet(option) {
                Vetting::Pass => options.push(option.clone()),
                Vetting::Drop => {}
                Vetting::Refuse => {
                    let flag = shell_words([format!("--llvm-option={option}").as_str()]);
                    return Err(format!("it needs an option that may touch files; if you trust it, give {flag}"));
                }
            }
        }
        Ok(options)
    }

    /// Refuses a session whose command line has overridden one of the options.
    pub(crate) fn require_in_force(&self, session: &Session) -> Result<(), Error> {
        let bare = |option: &String| option.trim_start_matches('-').to_owned();
        let in_force: Vec<String> =
            session.llvm().settings().options.iter().chain(session.options()).map(bare).collect();
        let is_lost = |option: &&String| vet(option) == Vetting::Pass && !in_force.contains(&bare(option));
        let refusal = |option| Error::Withheld(format!("it needs {option}, which an --llvm-option overrides"));
        self.options.iter().find(is_lost).map(refusal).map_or(Ok(()), Err)
    }

    /// Puts `session` on these terms, as far as the command line has not set others.
    pub fn apply(&self, session: &mut Session) -> Result<(), Error> {
        session.use_options(&self.options_for(session).map_err(Error::Withheld)?)?;
        let (mut limits, default) = (session.llvm().limits(), Limits::default());
        if limits.pass_time == default.pass_time {
            limits.pass_time = self.pass_time.unwrap_or(default.pass_time);
        }
        if limits.memory_bytes == default.memory_bytes {
            limits.memory_bytes = self.pass_mebibytes.map_or(default.memory_bytes, |mebibytes| mebibytes << 20);
        }
        session.set_limits(limits);
        Ok(())
    }
}
