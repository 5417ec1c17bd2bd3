//! Who may ask, and what a browser may do with the answer.

use std::net::IpAddr;
use std::sync::Arc;

use axum::extract::{Request, State};
use axum::http::uri::Authority;
use axum::http::{HeaderMap, HeaderName, HeaderValue, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};

use super::refusal::{Code, Refusal};
use crate::rules::text::quoted;

/// No script, style or request but our own, so that even markup that slipped through could do nothing.
const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; img-src 'self'; \
                      base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

const SAFETY_HEADERS: [(HeaderName, &str); 5] = [
    (header::CONTENT_SECURITY_POLICY, POLICY),
    (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    (header::REFERRER_POLICY, "same-origin"),
    (HeaderName::from_static("cross-origin-resource-policy"), "same-origin"),
    (header::CACHE_CONTROL, "no-store"),
];

/// The names that the server answers to. Refusing others keeps out a site that points its own name at this machine.
#[derive(Debug)]
pub(crate) struct Hosts {
    listening_on: IpAddr,
    names: Vec<String>,
}

impl Hosts {
    pub fn new(listening_on: IpAddr, names: &[String]) -> Self {
        Self { listening_on, names: names.iter().cloned().chain(["localhost".to_owned()]).collect() }
    }

    /// The port is left out of it, so that a forwarded port works.
    fn include(&self, host: &str) -> bool {
        let Some(authority) = host.parse::<Authority>().ok().filter(|_| !host.contains('@')) else { return false };
        let name = authority.host().trim_matches(['[', ']']);
        let is_ours = |address: IpAddr| {
            address.is_loopback() || address == self.listening_on || self.listening_on.is_unspecified()
        };
        name.parse().is_ok_and(is_ours) || self.names.iter().any(|known| known.eq_ignore_ascii_case(name))
    }

    fn check(&self, headers: &HeaderMap) -> Result<(), String> {
        let text = |value: &HeaderValue| String::from_utf8_lossy(value.as_bytes()).into_owned();
        let hosts: Vec<String> = headers.get_all(header::HOST).iter().map(text).collect();
        let [host] = hosts.as_slice() else { return Err("a request must have one Host".to_owned()) };
        if !self.include(host) {
            return Err(format!("this server does not answer to the Host {}; --allow-host adds a name", quoted(host)));
        }
        let is_foreign = |origin: &String| {
            let site = origin.strip_prefix("http://").or_else(|| origin.strip_prefix("https://"));
            !site.is_some_and(|site| site.eq_ignore_ascii_case(host))
        };
        match headers.get_all(header::ORIGIN).iter().map(text).find(is_foreign) {
            Some(origin) => Err(format!("only this server's own page may ask it, not the Origin {}", quoted(&origin))),
            None => Ok(()),
        }
    }
}

pub(super) async fn admit(State(hosts): State<Arc<Hosts>>, request: Request, next: Next) -> Response {
    let mut response = match hosts.check(request.headers()) {
        Ok(()) => next.run(request).await,
        Err(reason) => Refusal::new(Code::Forbidden, reason).into_response(),
    };
    response.headers_mut().extend(SAFETY_HEADERS.map(|(name, value)| (name, HeaderValue::from_static(value))));
    response
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_server_on_every_address_answers_to_numbers_but_not_to_strange_names() {
        let hosts = Hosts::new([0, 0, 0, 0].into(), &["Classroom.test".to_owned()]);
        let asked = ["192.0.2.7:80", "[::1]:80", "classroom.test:80", "other.test", "localhost.other.test"];
        assert_eq!(asked.map(|host| hosts.include(host)), [true, true, true, false, false]);
    }

    #[test]
    fn a_server_on_loopback_answers_to_no_other_address() {
        let hosts = Hosts::new([127, 0, 0, 1].into(), &[]);
        let asked = ["127.0.0.1:80", "LOCALHOST", "192.0.2.7:80", "other.test@localhost", ""];
        assert_eq!(asked.map(|host| hosts.include(host)), [true, true, false, false, false]);
    }
}
