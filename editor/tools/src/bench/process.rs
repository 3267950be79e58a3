//! What this process has used so far. Only Linux says.

use std::fs;

/// User and system time of all threads, a software driver's included.
pub(super) fn cpu_ms() -> Option<f64> {
    const MS_PER_CLOCK_TICK: f64 = 10.0;
    let stat = fs::read_to_string("/proc/self/stat").ok()?;
    // The name before these fields may hold anything, but ends at the last bracket.
    let ticks = stat.rsplit_once(')')?.1.split_whitespace().skip(11).take(2);
    ticks.map(|field| field.parse::<f64>().ok().map(|ticks| ticks * MS_PER_CLOCK_TICK)).sum()
}

/// The most memory that has been resident at once, in MiB.
pub fn peak_rss_mb() -> Option<f64> {
    memory_mb("VmHWM:")
}

/// What is resident now, in MiB.
pub(super) fn rss_mb() -> Option<f64> {
    memory_mb("VmRSS:")
}

fn memory_mb(label: &str) -> Option<f64> {
    let status = fs::read_to_string("/proc/self/status").ok()?;
    let line = status.lines().find_map(|line| line.strip_prefix(label))?;
    Some(line.trim().trim_end_matches("kB").trim().parse::<f64>().ok()? / 1024.0)
}
