use std::{net::IpAddr, sync::Arc};

use ureq::{
    Agent,
    config::ConfigBuilder,
    http::Uri,
    tls::{RootCerts, TlsConfig},
    typestate::AgentScope,
};

fn is_this_machine(host: &str) -> bool {
    let host = host.trim_matches(['[', ']']).trim_end_matches('.').to_ascii_lowercase();
    match host.parse::<IpAddr>() {
        // Servers print the 0.0.0.0 that they listen on, and people paste it.
        Ok(address) => address.to_canonical().is_loopback() || address.is_unspecified(),
        Err(_) => {
            let is_numeric = host.chars().all(|it| it.is_ascii_digit() || it == '.');
            let is_short_form = is_numeric && host.starts_with("127.");
            is_short_form || host == "localhost" || host.ends_with(".localhost")
        }
    }
}

/// For a client of one host, which trusts what the system trusts and returns every status as it is.
/// It follows no redirect, since that could take a key to another host.
#[expect(deprecated, reason = "ring lacks post-quantum key exchange, but builds in seconds")]
pub(crate) fn config(uri: &Uri) -> ConfigBuilder<AgentScope> {
    let tls = TlsConfig::builder()
        .root_certs(RootCerts::PlatformVerifier)
        .unversioned_rustls_crypto_provider(Arc::new(rustls::crypto::ring::default_provider()));
    let config = Agent::config_builder()
        .tls_config(tls.build())
        .http_status_as_error(false)
        .max_redirects(0)
        .max_idle_connections(0);
    if uri.host().is_some_and(is_this_machine) { config.proxy(None) } else { config }
}

#[cfg(test)]
mod tests {
    use super::is_this_machine;

    #[test]
    fn this_machine_is_known_by_each_of_its_names() {
        for host in "127.0.0.1 127.8.0.2 127.1 0.0.0.0 [::1] [::ffff:127.0.0.1]".split(' ') {
            assert!(is_this_machine(host), "{host}");
        }
        for host in ["localhost", "LocalHost.", "llm.localhost"] {
            assert!(is_this_machine(host), "{host}");
        }
        for host in ["127.0.0.1.test", "localhost.test", "notlocalhost", "192.0.2.1"] {
            assert!(!is_this_machine(host), "{host}");
        }
    }
}
