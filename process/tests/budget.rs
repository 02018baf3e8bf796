//! Real children under real limits.

use std::process::Command;
use std::time::Duration;

use gepard_process::*;
use serde::{Deserialize, Serialize};

const MIB: u64 = 1 << 20;
const NEED: Need = Need {
    code_bytes: 16 * MIB,
    most_data_bytes: u64::MAX,
    confinement: Confinement::Kernel,
    streams: Streams::Captured,
};
const AMPLE: Bounds = Bounds { step: Duration::from_secs(60), total: Duration::from_secs(60), output_bytes: MIB };

#[derive(Serialize, Deserialize)]
enum Request {
    Hold(u64),
    Log(u64),
    Spin,
}

role!(TESTED, "gepard-test-worker", serve);

fn serve(channel: Channel) {
    let mut held = Vec::new();
    while let Some(request) = channel.receive() {
        match request {
            Request::Hold(bytes) => held.push(vec![1_u8; bytes as usize]),
            Request::Log(bytes) => (0..bytes / 1024).for_each(|_| eprint!("{}", "x".repeat(1024))),
            Request::Spin => loop {
                std::hint::spin_loop()
            },
        }
        channel.send(&std::process::id());
    }
}

fn resources(mebibytes: u64) -> Resources {
    Resources::new(Allowance { memory_bytes: Some(mebibytes * MIB), jobs: Some(64), time: None })
}

fn start(resources: &Resources, portion: Portion) -> Process {
    resources.spawn(TESTED.command().unwrap(), portion, NEED).unwrap()
}

fn ask(process: &mut Process, request: Request, bounds: Bounds) -> Result<u32, Stop> {
    process.send(&request);
    let mut watch = process.watch(bounds);
    process.receive(&mut watch)
}

#[test]
fn what_does_not_fit_in_a_share_fits_in_the_whole_and_no_more_does() {
    let resources = resources(512);
    assert_eq!(resources.jobs(), 1);
    assert_eq!(ask(&mut start(&resources, Portion::Share), Request::Hold(200 * MIB), AMPLE), Err(Stop::Memory));
    assert!(ask(&mut start(&resources, Portion::Whole), Request::Hold(200 * MIB), AMPLE).is_ok());
    assert_eq!(ask(&mut start(&resources, Portion::Whole), Request::Hold(384 * MIB), AMPLE), Err(Stop::Memory));
}

#[test]
fn a_resting_worker_stays_until_its_room_is_needed() {
    let resources = resources(512);
    let mut worker = start(&resources, Portion::Share);
    let id = ask(&mut worker, Request::Hold(MIB), AMPLE);
    let resting = worker.rest().unwrap();
    drop(start(&resources, Portion::Share));
    let mut worker = resting.wake().unwrap().unwrap();
    assert_eq!(ask(&mut worker, Request::Hold(MIB), AMPLE), id);
    let resting = worker.rest().unwrap();
    drop(start(&resources, Portion::Whole));
    assert!(resting.wake().unwrap().is_none());
}

#[test]
fn a_grant_waits_for_memory_until_the_halt() {
    let time = Some(Duration::from_secs(1));
    let resources = Resources::new(Allowance { memory_bytes: Some(512 * MIB), jobs: None, time });
    let mut all = start(&resources, Portion::Whole);
    let refused = resources.spawn(TESTED.command().unwrap(), Portion::Share, NEED);
    assert!(matches!(refused, Err(Error::Halted(Halted::OutOfTime))));
    assert_eq!(ask(&mut all, Request::Spin, AMPLE), Err(Stop::Halted(Halted::OutOfTime)));
}

#[test]
fn time_and_the_log_are_bounded() {
    let resources = resources(512);
    let brief = Bounds { total: Duration::from_millis(50), ..AMPLE };
    let stop = ask(&mut start(&resources, Portion::Share), Request::Spin, brief);
    assert!(matches!(stop, Err(Stop::Time(Overrun::Cpu { bound, observed })) if observed > bound), "{stop:?}");
    assert_eq!(ask(&mut start(&resources, Portion::Share), Request::Log(100 * MIB), AMPLE), Err(Stop::Log));
}

#[test]
fn the_kernel_holds_the_children_of_a_script_to_the_limit_while_nobody_looks() {
    let mut script = Command::new("sh");
    script.args(["-c", "sh -c 'ulimit -d'"]);
    let mut process = resources(512).spawn(script, Portion::Share, NEED).unwrap();
    let mut watch = process.watch(AMPLE);
    let (printed, _) = process.read_to_end(&mut watch);
    assert_eq!(String::from_utf8(printed).unwrap().trim().parse(), Ok(process.data_bytes() >> 10));
    assert!(process.data_bytes() < 192 * MIB);
}
