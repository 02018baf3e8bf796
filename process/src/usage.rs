//! What a process and its live descendants use, as /proc tells it.

use std::fs;
use std::time::Duration;

use rustix::param::{clock_ticks_per_second, page_size};

#[derive(Default)]
pub(crate) struct Usage {
    pub cpu: Duration,
    pub resident_bytes: u64,
    /// False only if it waits for an event. Waiting for the CPU, the disk or a debugger is not its fault.
    pub running: bool,
}

/// The fields of a `stat` file after the command's name, which may itself hold blanks; see proc_pid_stat(5).
struct Stat(Vec<String>);

impl Stat {
    const STATE: usize = 0;
    const USER_TICKS: usize = 11;
    const SYSTEM_TICKS: usize = 12;
    const RESIDENT_PAGES: usize = 21;

    fn read(folder: &str) -> Self {
        let text = fs::read_to_string(format!("{folder}/stat")).unwrap_or_default();
        Self(text.rsplit(')').next().unwrap_or_default().split_whitespace().map(str::to_owned).collect())
    }

    fn number(&self, field: usize) -> u64 {
        self.0.get(field).and_then(|text| text.parse().ok()).unwrap_or(0)
    }

    fn is_running(&self) -> bool {
        self.0.get(Self::STATE).is_some_and(|state| state != "S" && state != "Z")
    }
}

/// What of this process counts against the kernel's limit on data; see proc_pid_statm(5).
pub(crate) fn own_data_bytes() -> Option<u64> {
    let pages: u64 = fs::read_to_string("/proc/self/statm").ok()?.split_whitespace().nth(5)?.parse().ok()?;
    Some(pages * page_size() as u64)
}

impl Usage {
    pub fn of(id: u32) -> Self {
        let stat = Stat::read(&format!("/proc/{id}"));
        let ticks = stat.number(Stat::USER_TICKS) + stat.number(Stat::SYSTEM_TICKS);
        let mut usage = Self {
            cpu: Duration::from_millis(ticks * 1000 / clock_ticks_per_second()),
            resident_bytes: stat.number(Stat::RESIDENT_PAGES) * page_size() as u64,
            running: false,
        };
        for thread in fs::read_dir(format!("/proc/{id}/task")).into_iter().flatten().flatten() {
            let folder = thread.path().display().to_string();
            usage.running |= Stat::read(&folder).is_running();
            let children = fs::read_to_string(format!("{folder}/children")).unwrap_or_default();
            for child in children.split_whitespace().filter_map(|child| child.parse().ok()).map(Self::of) {
                usage.cpu += child.cpu;
                usage.resident_bytes += child.resident_bytes;
                usage.running |= child.running;
            }
        }
        usage
    }
}
