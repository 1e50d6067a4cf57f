//! Stops every process that this one has started, however indirectly.
//!
//! A terminal sends Ctrl-C to every process, but a CI service may signal only this one. A process
//! group of their own would cut the children off from the terminal, so they are looked up instead.

use std::thread;
use std::time::{Duration, Instant};

use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;
use sysinfo::{ProcessRefreshKind, ProcessStatus, ProcessesToUpdate, System};

const GRACE: Duration = Duration::from_secs(3);

pub(super) fn stop() {
    let own = Pid::this();
    let deadline = Instant::now() + GRACE;
    let mut family = vec![own];
    loop {
        let living = living();
        family.retain(|member| *member == own || living.iter().any(|(pid, _)| pid == member));
        let known = family.len();
        while let Some((child, _)) = living
            .iter()
            .find(|(pid, parent)| family.contains(parent) && !family.contains(pid))
        {
            family.push(*child);
        }
        let overdue = Instant::now() > deadline;
        let (signal, first) = if overdue {
            (Signal::SIGKILL, 1)
        } else {
            (Signal::SIGTERM, known)
        };
        for member in &family[first..] {
            tracing::debug!(pid = %member, %signal, "stopping a process");
            let _ = kill(*member, signal);
        }
        if overdue || family.len() == 1 {
            return;
        }
        thread::sleep(Duration::from_millis(20));
    }
}

/// Every running process, with its parent.
fn living() -> Vec<(Pid, Pid)> {
    let Ok(mut system) = System::new() else {
        return Vec::new();
    };
    let least = ProcessRefreshKind::nothing().without_tasks();
    system.refresh_processes_specifics(ProcessesToUpdate::All, true, least);
    let unix = |pid: sysinfo::Pid| Pid::from_raw(pid.as_u32() as i32);
    (system.processes().values())
        .filter(|process| process.status() != ProcessStatus::Zombie)
        .filter_map(|process| Some((unix(process.pid()), unix(process.parent()?))))
        .collect()
}
