//! The application, started as a user would start it, with a client for its addresses.

use std::io::BufReader;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::Value;

/// It is killed when this is dropped, as by `kill -9`.
pub struct App {
    pub process: Child,
    /// The first page's address, with the token and a last slash.
    pub url: String,
}

pub fn agent() -> ureq::Agent {
    let config = ureq::Agent::config_builder().proxy(None).http_status_as_error(false).max_redirects(0);
    config.timeout_global(Some(Duration::from_secs(120))).build().new_agent()
}

/// The status and the body of an answer.
pub fn read(answer: Result<ureq::http::Response<ureq::Body>, ureq::Error>) -> (u16, Vec<u8>) {
    let mut answer = answer.unwrap();
    (answer.status().as_u16(), answer.body_mut().with_config().limit(1 << 30).read_to_vec().unwrap())
}

/// What follows each `start` in a text, up to the next of `end`.
pub fn between<'a>(text: &'a str, start: &str, end: char) -> Vec<&'a str> {
    text.split(start).skip(1).map(|rest| rest.split(end).next().unwrap()).collect()
}

impl App {
    /// `command` is `touchstone serve`, with any flags.
    pub fn start(mut command: Command) -> App {
        command.args(["--no-open", "--json"]).env("NO_PROXY", "127.0.0.1").env("no_proxy", "127.0.0.1");
        let mut process = command.stdout(Stdio::piped()).spawn().unwrap();
        let output = BufReader::new(process.stdout.take().unwrap());
        let said = serde_json::Deserializer::from_reader(output).into_iter::<Value>().next();
        App { process, url: said.unwrap().unwrap()["url"].as_str().unwrap().to_owned() }
    }

    pub fn bytes(&self, path: &str) -> Vec<u8> {
        let (status, body) = read(agent().get(format!("{}{path}", self.url)).call());
        assert_eq!(status, 200, "{path}: {}", String::from_utf8_lossy(&body));
        body
    }

    pub fn page(&self, path: &str) -> String {
        String::from_utf8(self.bytes(path)).unwrap().replace("&#x2f;", "/").replace("&#x27;", "'")
    }

    pub fn json(&self, path: &str) -> Value {
        serde_json::from_slice(&self.bytes(path)).unwrap()
    }

    /// The answer to a form, which has an `error` if it was refused.
    pub fn attempt(&self, path: &str, fields: &[(&str, &str)]) -> Value {
        let answer = agent().post(format!("{}{path}", self.url)).send_form(fields.iter().copied());
        serde_json::from_slice(&read(answer).1).unwrap()
    }

    pub fn post(&self, path: &str, fields: &[(&str, &str)]) -> Value {
        let answer = self.attempt(path, fields);
        assert!(answer["error"].is_null(), "{path} {fields:?}: {answer}");
        answer
    }

    /// Sends a file to the event with this id or, if that is empty, to a new one.
    pub fn upload(&self, event: &str, name: &str, content: impl AsRef<[u8]>) -> Value {
        let request = agent().post(format!("{}sources", self.url)).query("event", event).query("file", name);
        serde_json::from_slice(&read(request.send(content.as_ref())).1).unwrap()
    }

    /// The path of the event that an answer names.
    pub fn event_of(answer: &Value) -> String {
        format!("events/{}", answer["event"].as_str().unwrap_or_else(|| panic!("{answer}")))
    }

    /// Polls an event's status, for as long as `patience`.
    pub fn await_status(&self, event: &str, patience: Duration, holds: impl Fn(&Value) -> bool) -> Value {
        let began = Instant::now();
        loop {
            let status = self.json(&format!("{event}/status"));
            if holds(&status) {
                return status;
            }
            assert!(began.elapsed() < patience, "gave up waiting at {status}");
            std::thread::sleep(Duration::from_millis(25));
        }
    }

    /// The screening, once all that has arrived is analysed and scored.
    pub fn settled(&self, event: &str) -> Value {
        self.await_status(event, Duration::from_secs(120), |status| status["is_settled"] == true);
        self.json(&format!("{event}/field.json"))
    }

    /// The id by which addresses name the player.
    pub fn player(&self, event: &str, name: &str) -> String {
        let page = self.page(&format!("{event}/check"));
        let link =
            between(&page, "<a id=\"to-", '<').into_iter().find(|link| link.ends_with(&format!(">{name}")));
        link.unwrap_or_else(|| panic!("no {name} in {page}")).split('"').next().unwrap().to_owned()
    }
}

impl Drop for App {
    fn drop(&mut self) {
        let _ = self.process.kill();
        self.process.wait().unwrap();
    }
}
