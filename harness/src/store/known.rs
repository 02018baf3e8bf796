//! The faults that stock releases of LLVM are known to have. `benches/known.py` writes their table.

use serde::{Deserialize, Serialize};

use super::filed::Entry;
use super::signature::{Kinship, Signature};

const TABLE: &str = include_str!("known.jsonl");

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct KnownFault {
    pub title: String,
    /// LLVM's own report or fix, if one was found.
    pub link: Option<String>,
    /// Its path among gepard's sources.
    pub reproducer: String,
}

/// How a fault shows in some releases.
#[derive(Deserialize)]
struct Row {
    #[serde(flatten)]
    fault: KnownFault,
    releases: Vec<u32>,
    cause: String,
    signature: Option<Signature>,
}

impl KnownFault {
    /// The one that a reduced finding has the pass and the signature of. A plugin's faults are its own.
    pub(crate) fn like(entry: &Entry) -> Option<Self> {
        let is_stock = entry.flags.iter().all(|flag| flag != "--load-pass-plugin");
        let release: u32 = entry.llvm.split('.').next()?.parse().ok().filter(|_| is_stock && entry.reduced)?;
        let family = |cause: &str| cause.rsplit_once(": ").map(|(family, _)| family.to_owned());
        let own = entry.signature.clone().map(|it| Signature { kinship: Kinship::default(), ..it });
        let is_like = |row: &Row| match entry.is_crash() {
            true => row.cause == entry.cause,
            false => family(&row.cause) == family(&entry.cause) && row.signature == own,
        };
        let mut rows = TABLE.lines().map(|line| serde_json::from_str::<Row>(line).expect("a test reads the table"));
        rows.find(|row| row.releases.contains(&release) && is_like(row)).map(|row| row.fault)
    }

    pub fn describe(&self) -> String {
        format!("Looks like a known fault: {} ({})", self.title, self.link.as_ref().unwrap_or(&self.reproducer))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_known_fault_has_its_reproducer() {
        let root = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
        let rows: Vec<Row> = TABLE.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
        assert!(!rows.is_empty() && rows.iter().all(|row| root.join(&row.fault.reproducer).is_file()));
    }
}
