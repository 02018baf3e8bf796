//! From a grant of memory to the kernel's limits on one process.

use std::fs;
use std::path::Path;

use rustix::process::{Resource, Rlimit, getrlimit};

use crate::child::Streams;

const MOST_LOG_BYTES: u64 = 512 << 20;

/// What holds a process to its grant.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Confinement {
    Kernel,
    /// Only the parent's polling. For a program built with a sanitizer, which reserves terabytes that it never touches.
    Polling,
}

/// What is known of a program before it starts.
#[derive(Clone, Copy, Debug)]
pub struct Need {
    /// How much of its code may become resident. The kernel's limit does not count that.
    pub code_bytes: u64,
    /// It gets no more data than this, however large its grant.
    pub most_data_bytes: u64,
    pub confinement: Confinement,
    pub streams: Streams,
}

/// The soft limits that this process was started with, which no child exceeds.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Inherited {
    pub data: u64,
    pub stack: u64,
    pub file: u64,
    pub cpu_seconds: u64,
}

impl Inherited {
    pub fn read() -> Self {
        let soft = |resource| getrlimit(resource).current.unwrap_or(u64::MAX);
        Self {
            data: soft(Resource::Data),
            stack: soft(Resource::Stack),
            file: soft(Resource::Fsize),
            cpu_seconds: soft(Resource::Cpu),
        }
    }
}

/// How a grant is spent.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Limits {
    pub data: u64,
    pub stack: u64,
    /// Of its standard error, which is kept in memory.
    pub log: u64,
    /// Of the process and its descendants together, which only polling can see.
    pub resident: u64,
    pub need: Need,
    pub inherited: Inherited,
}

impl Limits {
    pub fn new(grant: u64, need: Need, inherited: Inherited) -> Self {
        let stack = inherited.stack.min(grant / 8);
        let log = (grant / 12).min(MOST_LOG_BYTES).min(inherited.file);
        let room = grant.saturating_sub(need.code_bytes + stack + log);
        let data = room.min(need.most_data_bytes).min(inherited.data);
        Self { data, stack, log, resident: data + stack + need.code_bytes, need, inherited }
    }

    /// For the child to set before it runs.
    pub fn for_kernel(&self) -> [(Resource, Rlimit); 4] {
        let data = match self.need.confinement {
            Confinement::Kernel => self.data,
            Confinement::Polling => self.inherited.data,
        };
        let file = match self.need.streams {
            Streams::Captured => self.log,
            Streams::Discarded => self.inherited.file,
        };
        [(Resource::Data, data), (Resource::Stack, self.stack), (Resource::Fsize, file), (Resource::Core, 0)]
            .map(|(resource, value)| (resource, soft_limit(resource, value)))
    }
}

/// `u64::MAX` is no limit.
pub(crate) fn soft_limit(resource: Resource, value: u64) -> Rlimit {
    Rlimit { current: Some(value).filter(|value| *value != u64::MAX), maximum: getrlimit(resource).maximum }
}

/// The memory of the machine, or the least that one of this process's cgroups allows.
pub(crate) fn machine_bytes() -> u64 {
    let system = rustix::system::sysinfo();
    let memberships = fs::read_to_string("/proc/self/cgroup").unwrap_or_default();
    let installed = system.totalram * u64::from(system.mem_unit);
    cgroup_bytes(Path::new("/sys/fs/cgroup"), &memberships).map_or(installed, |allowed| allowed.min(installed))
}

/// `memberships` has a line `ID:CONTROLLERS:PATH` for each hierarchy; see cgroups(7).
fn cgroup_bytes(root: &Path, memberships: &str) -> Option<u64> {
    let least_in = |line: &str| {
        let (controllers, group) = line.split_once(':')?.1.split_once(':')?;
        let (hierarchy, file) = match controllers {
            "" => (root.to_owned(), "memory.max"),
            _ if controllers.split(',').any(|name| name == "memory") => (root.join("memory"), "memory.limit_in_bytes"),
            _ => return None,
        };
        let limit = |group: &Path| fs::read_to_string(hierarchy.join(group).join(file)).ok()?.trim().parse().ok();
        Path::new(group.trim_start_matches('/')).ancestors().filter_map(limit).min()
    };
    memberships.lines().filter_map(least_in).min()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_tightest_cgroup_above_a_process_counts() {
        let root = tempfile::tempdir().unwrap();
        for (file, value) in
            [("a/memory.max", "300\n"), ("a/b/memory.max", "max\n"), ("memory/memory.limit_in_bytes", "200\n")]
        {
            let path = root.path().join(file);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, value).unwrap();
        }
        assert_eq!(cgroup_bytes(root.path(), "0::/a/b\n"), Some(300));
        assert_eq!(cgroup_bytes(root.path(), "3:cpu:/a\n2:memory:/docker/1\n"), Some(200));
        assert_eq!(cgroup_bytes(root.path(), "0::/\n"), None);
    }
}
