//! The file that `--hosts` names.

use std::path::Path;

use super::input::read_text;
use crate::cluster::Cluster;

/// Blank lines, and anything after `#`, are passed over.
pub fn read(path: &Path, process: usize) -> Result<Cluster, String> {
    let (text, mut hosts) = (read_text(Some(path))?, Vec::new());
    for (number, line) in (1..).zip(text.lines()) {
        let host = line
            .split('#')
            .next()
            .unwrap_or_default()
            .trim_matches(|letter: char| letter.is_whitespace() || "\",;".contains(letter));
        let fault = |why: &str| format!("{}, line {number}: '{host}' {why}", path.display());
        let is_address = |(name, port): (&str, &str)| {
            !name.is_empty()
                && !name.contains(char::is_whitespace)
                && port.parse::<u16>().is_ok_and(|port| port > 0)
        };
        if host.is_empty() {
            continue;
        } else if !host.rsplit_once(':').is_some_and(is_address) {
            return Err(fault("is not host:port, with a port from 1 to 65535"));
        } else if hosts.len() <= Cluster::MOST_PROCESSES && hosts.contains(&host) {
            return Err(fault("is listed twice"));
        }
        hosts.push(host);
    }
    Cluster::new(hosts, process).map_err(|error| format!("{}: {error}", path.display()))
}
