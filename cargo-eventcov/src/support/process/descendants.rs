//! Stops every process that this one has started, however indirectly.
//!
//! A terminal sends Ctrl-C to every process, but a CI service may signal only this one. A process
//! group of their own would cut the children off from the terminal, so they are looked up instead.

use std::process::Command;
use std::time::{Duration, Instant};
use std::{fs, thread};

use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;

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
    let parse = |pid: &str, state_and_parent: &str| {
        let mut fields = state_and_parent.split_whitespace();
        fields.next().filter(|state| !state.starts_with('Z'))?;
        Some((
            Pid::from_raw(pid.parse().ok()?),
            Pid::from_raw(fields.next()?.parse().ok()?),
        ))
    };
    if cfg!(target_os = "linux") {
        let entries = fs::read_dir("/proc").into_iter().flatten().flatten();
        entries
            .filter_map(|entry| {
                let stat = fs::read_to_string(entry.path().join("stat")).ok()?;
                parse(entry.file_name().to_str()?, stat.rsplit_once(')')?.1)
            })
            .collect()
    } else {
        let mut ps = Command::new("ps");
        ps.args(["-A", "-o", "pid=", "-o", "state=", "-o", "ppid="])
            .stdout(std::process::Stdio::piped());
        let Ok(ps) = ps.spawn() else {
            return Vec::new();
        };
        let ps_itself = ps.id().to_string();
        let table = ps
            .wait_with_output()
            .map(|output| output.stdout)
            .unwrap_or_default();
        let table = String::from_utf8_lossy(&table);
        let rows = table
            .lines()
            .filter_map(|row| row.trim_start().split_once(' '));
        rows.filter(|(pid, _)| *pid != ps_itself)
            .filter_map(|(pid, rest)| parse(pid, rest))
            .collect()
    }
}
