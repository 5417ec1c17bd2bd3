//! What the server listens to, hands out and refuses.

use std::fs;
use std::net::TcpListener;
use std::path::Path;

use serde_json::json;

use crate::common::{Folder, run};
use crate::server::{HOST, JSON, Server, rules, shown};

#[test]
fn it_listens_on_loopback_and_serves_the_page_under_a_strict_policy() {
    let server = Server::start();
    let page = server.get("/");
    assert!(server.address.starts_with("127.0.0.1:"));
    assert!(page.body.starts_with("<!doctype html>"));
    assert!(page.head.contains("content-security-policy: default-src 'none'; script-src 'self';"), "{}", page.head);
}

#[test]
fn every_file_of_the_page_is_embedded() {
    let (server, page) = (Server::start(), Path::new(env!("CARGO_MANIFEST_DIR")).join("page"));
    for folder in ["css", "js", "js/play", "js/design", "js/share"] {
        let files = fs::read_dir(page.join(folder)).unwrap().map(|entry| entry.unwrap().path());
        for file in files.filter(|file| file.is_file() && !file.ends_with("types.js")) {
            let address = format!("/{folder}/{}", file.file_name().unwrap().display());
            assert_eq!(server.get(&address).body, fs::read_to_string(&file).unwrap(), "{address}");
        }
    }
}

#[test]
fn other_hosts_and_origins_are_refused() {
    let server = Server::start_in(Folder::new(), &["--allow-host", "games.test"]);
    let (host, origin) = (format!("Host: {}", server.address), format!("Origin: http://{}", server.address));
    let ask = |headers: &[&str]| server.request("GET /api/v1/games", headers, "");
    assert_eq!([ask(&[&host, &origin]).status, ask(&["Host: games.test"]).status], [200, 200]);
    ask(&["Host: other.test"]).assert_refused(403, "forbidden", "other.test");
    ask(&[]).assert_refused(403, "forbidden", "one Host");
    for origin in ["Origin: http://other.test", "Origin: null", "Origin: http://127.0.0.1:1"] {
        ask(&[&host, origin]).assert_refused(403, "forbidden", "Origin");
    }
    server.request("GET /", &["Host: other.test"], "").assert_refused(403, "forbidden", "Host");
}

#[test]
fn an_allowed_name_works_behind_a_proxy_however_it_is_written() {
    for name in ["games.test", "games.test:8443", "https://Games.test:8443/"] {
        let server = Server::start_in(Folder::new(), &["--allow-host", name]);
        let ask = |host: &str, origin: &str| {
            server.request("GET /api/v1/games", &[&format!("Host: {host}"), &format!("Origin: {origin}")], "").status
        };
        for host in ["games.test:8443", "games.test", &server.address] {
            assert_eq!(ask(host, "https://games.test:8443"), 200, "{name} as {host}");
            assert_eq!(ask(host, "https://games.test.other.test:8443"), 403, "{name} as {host}");
            assert_eq!(ask(host, "http://localhost:1"), 403, "{name} as {host}");
        }
        assert_eq!(ask(&server.address, "https://games.test:9000"), if name.contains("8443") { 403 } else { 200 });
    }
    for name in ["games.test:port", "ann@games.test", "/"] {
        run(&format!("serve --port 0 --allow-host {name}")).assert_refused(&["give a host name"]);
    }
}

#[test]
fn no_request_can_name_a_file() {
    let server = Server::start_in(Folder::with_rules("name = 'Private'\n[board]\ngoal = 9"), &[]);
    for path in ["/game.toml", "/../game.toml", "/js/../game.toml", "/%2e%2e/game.toml", "/api/v2/games"] {
        server.get(path).assert_refused(404, "not-found", "nothing at this address");
    }
    let named = json!({ "rules": { "name": "game.toml", "text": "" } });
    server.post("describe", named).assert_refused(422, "bad-rules", "no `[board]`");
}

#[test]
fn malformed_and_oversized_requests_are_refused_by_name() {
    let server = Server::start();
    let describe = |headers: &[&str], body: &str| server.request("POST /api/v1/describe", headers, body);
    describe(&[HOST, JSON], "{").assert_refused(400, "bad-request", "JSON");
    describe(&[HOST, JSON], "{\"rule\": 1}").assert_refused(400, "bad-request", "unknown field `rule`");
    describe(&[HOST, "Content-Type: text/plain"], "{}").assert_refused(400, "bad-request", "Content-Type");
    describe(&[HOST, JSON], &" ".repeat((4 << 20) + 1)).assert_refused(413, "too-large", "4 MiB");
    server.get("/api/v1/describe").assert_refused(405, "wrong-method", "method");
    let long_file = json!({ "rules": rules(&"#".repeat((1 << 20) + 1)) });
    server.post("describe", long_file).assert_refused(413, "too-large", "1 MiB");
    let far_board = json!({ "rules": rules("[board]\nstart = 9007199254740990\ngoal = 9007199254740999") });
    server.post("describe", far_board).assert_refused(422, "refused", "squares beyond");
}

#[test]
fn a_taken_port_is_named() {
    let taken = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = taken.local_addr().unwrap().port();
    run(&format!("serve --port {port}")).assert_refused(&[&format!("port {port} is already in use"), "--port 0"]);
}

#[test]
fn a_game_that_does_not_load_stops_the_server_from_starting() {
    Folder::with_rules("[board]\ngoal = 0").run("serve game.toml --port 0").assert_refused(&["game.toml:2"]);
    run("serve --set goal=9 --port 0").assert_refused(&["--set needs a GAME"]);
}

#[test]
fn the_named_game_is_featured_with_its_settings_and_without_its_path() {
    let folder = Folder::with_rules("[board]\ngoal = 9\n");
    let path = folder.path("game.toml");
    let catalog = Server::start_in(folder, &[path.to_str().unwrap(), "--set", "goal=12"]).get("/api/v1/games").json();
    assert_eq!(catalog["featured"], 0);
    assert_eq!(catalog["games"][0], json!({ "name": "game.toml", "text": "[board]\ngoal = 12\n" }));

    let catalog = Server::start_in(Folder::new(), &["goose"]).get("/api/v1/games").json();
    let games = catalog["games"].as_array().unwrap();
    assert_eq!(games.len(), dicerace::Game::built_in_names().count());
    assert_eq!(games[catalog["featured"].as_u64().unwrap() as usize]["text"], shown("goose")["text"]);
}
