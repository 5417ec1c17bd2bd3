//! Checking a request's `Host` and `Origin`, and adding security headers to the answer.

use std::net::IpAddr;
use std::str::FromStr;
use std::sync::Arc;

use axum::extract::{Request, State};
use axum::http::uri::Authority;
use axum::http::{HeaderMap, HeaderName, HeaderValue, Uri, header};
use axum::middleware::Next;
use axum::response::Response;
use dicerace_core::rules::text::quoted;
use dicerace_studio::api::{ApiError, ErrorCode};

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

/// A further name of this server, such as that of a proxy in front of it.
#[derive(Clone, Debug)]
pub(crate) struct AllowedHost {
    name: String,
    /// If given, only a page from this port is our own.
    port: Option<u16>,
}

/// Takes `name`, `name:port` or an address as a browser shows it.
impl FromStr for AllowedHost {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        const HELP: &str = "give a host name, with or without a port, such as games.example or games.example:8443";
        if let Ok(address) = text.parse::<IpAddr>() {
            return Ok(Self { name: address.to_string(), port: None });
        }
        let uri: Uri = text.trim_end_matches('/').parse().map_err(|_| HELP)?;
        let authority = uri.authority().ok_or(HELP)?;
        // Anything beside the name and a valid port would never match.
        let plain = authority.port().map_or(authority.host().to_owned(), |port| format!("{}:{port}", authority.host()));
        if authority.as_str() != plain {
            return Err(HELP);
        }
        let usual_port = uri.scheme_str().map(|scheme| if scheme == "https" { 443 } else { 80 });
        Ok(Self { name: bare_name(authority).to_owned(), port: authority.port_u16().or(usual_port) })
    }
}

fn bare_name(authority: &Authority) -> &str {
    authority.host().trim_matches(['[', ']'])
}

/// The names that the server answers to. Refusing others keeps out a site that points its own name at this machine.
#[derive(Debug)]
pub(crate) struct Hosts {
    listening_on: IpAddr,
    allowed: Vec<AllowedHost>,
}

impl Hosts {
    pub fn new(listening_on: IpAddr, allowed: Vec<AllowedHost>) -> Self {
        Self { listening_on, allowed }
    }

    fn named(&self, name: &str) -> impl Iterator<Item = &AllowedHost> {
        self.allowed.iter().filter(move |allowed| allowed.name.eq_ignore_ascii_case(name))
    }

    /// A proxy may change the `Host`, so a page from an allowed name is our own whatever that says.
    fn is_own_page(&self, origin: &str, host: &str) -> bool {
        let Some(site) = origin.strip_prefix("http://").or_else(|| origin.strip_prefix("https://")) else {
            return false;
        };
        let is_allowed = |page: AllowedHost| self.named(&page.name).any(|own| own.port.or(page.port) == page.port);
        site.eq_ignore_ascii_case(host) || origin.parse().is_ok_and(is_allowed)
    }

    /// The port is ignored, so that a forwarded port works.
    fn include(&self, host: &str) -> bool {
        let Some(authority) = host.parse::<Authority>().ok().filter(|_| !host.contains('@')) else { return false };
        let name = bare_name(&authority);
        let is_ours = |address: IpAddr| {
            address.is_loopback() || address == self.listening_on || self.listening_on.is_unspecified()
        };
        name.parse().is_ok_and(is_ours) || name.eq_ignore_ascii_case("localhost") || self.named(name).next().is_some()
    }

    fn check(&self, headers: &HeaderMap) -> Result<(), String> {
        let text = |value: &HeaderValue| String::from_utf8_lossy(value.as_bytes()).into_owned();
        let hosts: Vec<String> = headers.get_all(header::HOST).iter().map(text).collect();
        let [host] = hosts.as_slice() else { return Err("a request must have one Host".to_owned()) };
        if !self.include(host) {
            return Err(format!("this server does not answer to the Host {}; --allow-host adds a name", quoted(host)));
        }
        match headers.get_all(header::ORIGIN).iter().map(text).find(|origin| !self.is_own_page(origin, host)) {
            Some(origin) => Err(format!(
                "only this server's own page may ask it, not the Origin {}; behind a proxy, --allow-host adds its name",
                quoted(&origin)
            )),
            None => Ok(()),
        }
    }
}

pub(super) async fn admit(State(hosts): State<Arc<Hosts>>, request: Request, next: Next) -> Response {
    let mut response = match hosts.check(request.headers()) {
        Ok(()) => next.run(request).await,
        Err(reason) => super::routes::refusal(ApiError::new(ErrorCode::Forbidden, reason)),
    };
    response.headers_mut().extend(SAFETY_HEADERS.map(|(name, value)| (name, HeaderValue::from_static(value))));
    response
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_server_on_every_address_answers_to_numbers_but_not_to_strange_names() {
        let hosts = Hosts::new([0, 0, 0, 0].into(), vec!["Classroom.test".parse().unwrap()]);
        let asked = ["192.0.2.7:80", "[::1]:80", "classroom.test:80", "other.test", "localhost.other.test"];
        assert_eq!(asked.map(|host| hosts.include(host)), [true, true, true, false, false]);
    }

    #[test]
    fn a_server_on_loopback_answers_to_no_other_address() {
        let hosts = Hosts::new([127, 0, 0, 1].into(), Vec::new());
        let asked = ["127.0.0.1:80", "LOCALHOST", "192.0.2.7:80", "other.test@localhost", ""];
        assert_eq!(asked.map(|host| hosts.include(host)), [true, true, false, false, false]);
    }
}
