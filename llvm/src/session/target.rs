//! What `opt` makes of the flags that name a target.

use super::Session;
use super::pipeline::PROBE_MODULE;
use crate::error::Error;
use crate::outcome::Outcome;

impl Session {
    /// The triple that `-mtriple` gives a module, such as `x86_64-unknown-linux-gnu` for `x86_64-linux-gnu`.
    pub fn normalized_triple(&mut self, triple: &str) -> Result<String, Error> {
        if !self.llvm.is_opt() {
            let mut worker = self.llvm.worker(self.workers.remove(&self.options), &self.options, None, self.limits)?;
            let normalized = worker.normalize(triple)?;
            self.workers.extend(worker.rest().map(|idle| (self.options.clone(), idle)));
            return Ok(normalized);
        }
        let attempt = self.run_fresh(b"", "", &[&format!("-mtriple={triple}")])?;
        let Outcome::Finished(output) = attempt.outcome else { return Ok(triple.to_owned()) };
        let printed = output.text.lines().find_map(|line| line.strip_prefix("target triple = "));
        Ok(printed.map_or(triple, |quoted| quoted.trim_matches('"')).to_owned())
    }

    /// LLVM only warns of a processor or a feature that it does not know. This is its warning for a function with these
    /// attributes, if it has one.
    pub fn complaint_about_processor(&mut self, triple: &str, attributes: &str) -> Result<Option<String>, Error> {
        let function = PROBE_MODULE.replacen(" {", &format!(" {attributes} {{"), 1);
        let module = format!("target triple = \"{triple}\"\n{function}");
        let log = self.run_fresh(module.as_bytes(), "simplifycfg", &[])?.log;
        Ok(log.lines().find(|line| line.contains("is not a recognized")).map(str::to_owned))
    }
}
