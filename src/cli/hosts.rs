//! The files that `--hosts` and `--cluster-key` name.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use clap::ArgMatches;

use super::input::read_text;
use crate::cluster::Cluster;

const MAX_KEY_BYTES: usize = 4096;

pub fn read(path: &Path, process: usize, matches: &ArgMatches) -> Result<Cluster, String> {
    let text = read_text(Some(path))?;
    let hosts = parse(&text).map_err(|why| format!("{}, {why}", path.display()))?;
    let cluster =
        Cluster::new(hosts, process).map_err(|error| format!("{}: {error}", path.display()))?;
    let cluster = matches.get_one::<String>("listen").into_iter().fold(cluster, Cluster::listen_on);
    match matches.get_one::<PathBuf>("cluster-key") {
        Some(path) => with_key(cluster, path).map_err(|why| format!("{}: {why}", path.display())),
        None => Ok(cluster),
    }
}

/// Blanks round the key do not count, since editors differ in how they end a line.
fn with_key(cluster: Cluster, path: &Path) -> Result<Cluster, Box<dyn std::error::Error>> {
    let mut key = Vec::new();
    File::open(path)?.take(MAX_KEY_BYTES as u64 + 1).read_to_end(&mut key)?;
    if key.len() > MAX_KEY_BYTES {
        return Err(format!("a key has at most {MAX_KEY_BYTES} bytes").into());
    }
    Ok(cluster.key(key.trim_ascii())?)
}

/// Blank lines, and anything after `#`, are ignored.
fn parse(text: &str) -> Result<Vec<&str>, String> {
    let mut hosts = Vec::new();
    for (number, line) in (1..).zip(text.lines()) {
        let host = line.split_once('#').map_or(line, |(host, _comment)| host);
        let host =
            host.trim_matches(|letter: char| letter.is_whitespace() || "\",;".contains(letter));
        let fault = |why: &str| format!("line {number}: '{host}' {why}");
        let is_address = |(name, port): (&str, &str)| {
            !name.is_empty()
                && !name.contains(char::is_whitespace)
                && port.parse::<u16>().is_ok_and(|port| port > 0)
        };
        if host.is_empty() {
            continue;
        } else if !host.rsplit_once(':').is_some_and(is_address) {
            return Err(fault("is not host:port, with a port from 1 to 65535"));
        } else if hosts.len() <= Cluster::MAX_PROCESSES && hosts.contains(&host) {
            return Err(fault("is listed twice"));
        }
        hosts.push(host);
    }
    Ok(hosts)
}

#[cfg(test)]
mod tests {
    use super::parse;

    #[test]
    fn a_list_reads_back_and_any_other_text_is_refused_with_its_line() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..2000 {
            let mut pick = |choices: &[&'static str]| choices[random.usize(..choices.len())];
            let hosts = Vec::from_iter(
                (1..5).map(|port| format!("{}:{port}", pick(&["node", "10.0.0.1", "[::1]"]))),
            );
            let text: String = hosts
                .iter()
                .map(|host| {
                    format!(
                        "{}{host}{}\n",
                        pick(&["", " ", "\n", "# a:1\n"]),
                        pick(&["", ",", "\t# b"])
                    )
                })
                .collect();
            assert_eq!(parse(&text).unwrap(), hosts);

            let noise: String = (0..8)
                .map(|_| pick(&["a", ":", "1", "0", "65536", " ", "\n", "#", "é", "\""]))
                .collect();
            match parse(&noise) {
                Ok(hosts) => {
                    assert!(hosts.iter().all(|host| host.contains(':') && !host.contains(' ')))
                }
                Err(why) => assert!(why.starts_with("line "), "{why}"),
            }
        }
    }
}
