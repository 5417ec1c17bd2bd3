//! A running `dicerace serve`, and just enough HTTP to talk to it.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::Child;

use serde_json::{Value, json};

use crate::common::{Folder, run};

pub struct Server {
    process: Child,
    /// As `127.0.0.1:PORT`.
    pub address: String,
    pub folder: Folder,
}

#[derive(Debug)]
pub struct Reply {
    pub status: u16,
    pub head: String,
    pub body: String,
}

impl Reply {
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.body).unwrap_or_else(|error| panic!("{error} in {self:?}"))
    }

    #[track_caller]
    pub fn assert_refused(&self, status: u16, code: &str, words: &str) {
        let error = &self.json()["error"];
        assert_eq!((self.status, error["code"].as_str()), (status, Some(code)), "{error}");
        assert!(error["message"].as_str().unwrap().contains(words), "no {words:?} in {error}");
    }
}

impl Server {
    /// With a time limit that no busy machine can reach.
    pub fn start() -> Self {
        Self::start_in(Folder::new(), &["--time-limit", "3600"])
    }

    pub fn start_in(folder: Folder, args: &[&str]) -> Self {
        let mut process = folder.command(&[&["serve", "--port", "0"], args].concat()).spawn().unwrap();
        let mut line = String::new();
        BufReader::new(process.stdout.as_mut().unwrap()).read_line(&mut line).unwrap();
        let address = line.strip_prefix("http://").and_then(|rest| rest.strip_suffix("/\n"));
        Self { address: address.unwrap_or_else(|| panic!("no address in {line:?}")).to_owned(), process, folder }
    }

    /// Sends a request with exactly these headers, and leaves its reply unread.
    pub fn send(&self, request_line: &str, headers: &[&str], body: &str) -> TcpStream {
        let mut stream = TcpStream::connect(&self.address).unwrap();
        let headers: String = headers.iter().map(|header| format!("{header}\r\n")).collect();
        let length = body.len();
        let request =
            format!("{request_line} HTTP/1.1\r\n{headers}Connection: close\r\nContent-Length: {length}\r\n\r\n{body}");
        stream.write_all(request.as_bytes()).unwrap();
        stream
    }

    pub fn request(&self, request_line: &str, headers: &[&str], body: &str) -> Reply {
        let mut text = String::new();
        self.send(request_line, headers, body).read_to_string(&mut text).unwrap();
        let (head, body) = text.split_once("\r\n\r\n").unwrap();
        Reply { status: head[9..12].parse().unwrap(), head: head.to_owned(), body: body.to_owned() }
    }

    pub fn get(&self, path: &str) -> Reply {
        self.request(&format!("GET {path}"), &[HOST], "")
    }

    pub fn post(&self, route: &str, request: Value) -> Reply {
        self.request(&format!("POST /api/v1/{route}"), &[HOST, JSON], &request.to_string())
    }

    /// The answer to a request that must succeed.
    #[track_caller]
    pub fn ask(&self, route: &str, request: Value) -> Value {
        let reply = self.post(route, request);
        assert_eq!(reply.status, 200, "{}", reply.body);
        reply.json()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

pub const HOST: &str = "Host: localhost";
pub const JSON: &str = "Content-Type: application/json";

pub fn rules(text: &str) -> Value {
    json!({ "text": text })
}

/// A built-in's rules file, with any `--set` written in.
pub fn shown(game: &str) -> Value {
    rules(&run(&format!("show {game}")).stdout)
}
