//! Real Chromium, driven through ChromeDriver by the WebDriver protocol.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use crate::app::{agent, read};

pub const TAB: &str = "\u{e004}";
pub const ENTER: &str = "\u{e007}";
pub const END: &str = "\u{e010}";
pub const LEFT: &str = "\u{e012}";
pub const RIGHT: &str = "\u{e014}";
const PATIENCE: Duration = Duration::from_secs(90);

pub struct Browser {
    driver: Child,
    session: String,
    _profile: tempfile::TempDir,
}

impl Browser {
    pub fn start() -> Browser {
        let mut driver = Command::new("chromedriver")
            .arg("--port=0")
            .stdout(Stdio::piped())
            .spawn()
            .expect("ChromeDriver is on PATH");
        let mut lines = BufReader::new(driver.stdout.take().unwrap()).lines().map_while(Result::ok);
        let port = lines
            .find_map(|line| {
                Some(line.split_once("successfully on port ")?.1.trim_end_matches('.').to_owned())
            })
            .unwrap();
        std::thread::spawn(move || lines.count());
        let profile = tempfile::tempdir().unwrap();
        let quiet = "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking --disable-component-update --disable-sync --no-proxy-server";
        let mut flags = Vec::from_iter(quiet.split(' ').map(str::to_owned));
        flags.extend([
            format!("--user-data-dir={}", profile.path().display()),
            "--window-size=1100,800".to_owned(),
        ]);
        // Chromium's sandbox does not start as root.
        #[cfg(unix)]
        flags.extend(rustix::process::geteuid().is_root().then(|| "--no-sandbox".to_owned()));
        let options =
            json!({ "binary": which::which("chromium").expect("Chromium is on PATH"), "args": flags });
        let wanted = json!({ "goog:chromeOptions": options, "goog:loggingPrefs": { "browser": "SEVERE" }, "unhandledPromptBehavior": "accept" });
        let mut browser =
            Browser { driver, session: format!("http://127.0.0.1:{port}/session"), _profile: profile };
        let id = browser.call("", json!({ "capabilities": { "alwaysMatch": wanted } }))["sessionId"].clone();
        browser.session += &format!("/{}", id.as_str().unwrap());
        browser
    }

    fn attempt(&self, command: &str, body: Value) -> Result<Value, Value> {
        let (status, answer) = read(
            agent()
                .post(format!("{}{command}", self.session))
                .content_type("application/json")
                .send(body.to_string()),
        );
        let value = serde_json::from_slice::<Value>(&answer).unwrap()["value"].take();
        if status == 200 { Ok(value) } else { Err(value) }
    }

    pub fn call(&self, command: &str, body: Value) -> Value {
        self.attempt(command, body).unwrap_or_else(|error| panic!("{command}: {error}"))
    }

    /// Tries until it works, since a page may be loading, or replacing the part in question.
    #[track_caller]
    fn insist(&self, what: &str, attempt: impl Fn() -> Result<Value, Value>) {
        let began = Instant::now();
        while let Err(error) = attempt() {
            assert!(
                began.elapsed() < PATIENCE,
                "gave up on {what}: {error}\n{}",
                self.run("return document.body.innerText")
            );
            std::thread::sleep(Duration::from_millis(50));
        }
    }

    pub fn open(&self, url: &str) {
        self.call("/url", json!({ "url": url }));
    }

    pub fn run(&self, script: &str) -> Value {
        self.call("/execute/sync", json!({ "script": script, "args": [] }))
    }

    /// `selector` is CSS, or XPath if it starts with a slash.
    #[track_caller]
    fn act(&self, selector: &str, action: &str, body: Value) {
        self.insist(selector, || {
            let using = if selector.starts_with('/') { "xpath" } else { "css selector" };
            let found = self.attempt("/element", json!({ "using": using, "value": selector }))?;
            let element = found.as_object().unwrap().values().next().unwrap().as_str().unwrap();
            self.attempt(&format!("/element/{element}/{action}"), body.clone())
        });
    }

    #[track_caller]
    pub fn click(&self, selector: &str) {
        self.act(selector, "click", json!({}));
    }

    /// Types into a field or, for a field of files, chooses those at these paths.
    #[track_caller]
    pub fn fill(&self, selector: &str, text: &str) {
        self.act(selector, "value", json!({ "text": text }));
    }

    pub fn press(&self, keys: &str) {
        let presses = keys
            .chars()
            .flat_map(|key| ["keyDown", "keyUp"].map(|kind| json!({ "type": kind, "value": key })));
        self.call(
            "/actions",
            json!({ "actions": [{ "type": "key", "id": "keys", "actions": Vec::from_iter(presses) }] }),
        );
    }

    /// Waits until a script's expression is true.
    #[track_caller]
    pub fn until(&self, condition: &str) {
        self.insist(condition, || {
            let script = format!("return document.readyState === 'complete' && Boolean({condition})");
            self.attempt("/execute/sync", json!({ "script": script, "args": [] }))
                .and_then(|holds| if holds == true { Ok(holds) } else { Err(holds) })
        });
    }

    /// Waits until the page shows this text.
    #[track_caller]
    pub fn sees(&self, text: &str) {
        self.until(&format!("document.body.innerText.includes({})", json!(text)));
    }

    /// Opens a further tab, goes to it, and returns the handles of the old one and the new.
    pub fn new_tab(&self) -> [Value; 2] {
        let old =
            serde_json::from_slice::<Value>(&read(agent().get(format!("{}/window", self.session)).call()).1)
                .unwrap()["value"]
                .take();
        let new = self.call("/window/new", json!({ "type": "window" }))["handle"].take();
        self.switch_to(&new);
        [old, new]
    }

    pub fn switch_to(&self, tab: &Value) {
        self.call("/window", json!({ "handle": tab }));
    }

    /// One of Chromium's own commands.
    pub fn devtools(&self, command: &str, parameters: Value) -> Value {
        self.call("/goog/cdp/execute", json!({ "cmd": command, "params": parameters }))
    }

    /// Checks that the page, as printed, fits the width of A4 within its margins.
    #[track_caller]
    pub fn audit_in_print(&self) {
        self.devtools("Emulation.setEmulatedMedia", json!({ "media": "print" }));
        self.devtools(
            "Emulation.setDeviceMetricsOverride",
            json!({ "width": 680, "height": 1000, "deviceScaleFactor": 1, "mobile": false }),
        );
        self.until("document.documentElement.scrollWidth <= document.documentElement.clientWidth");
    }

    /// Checks the page for what any reader needs, in a wide window and in one as narrow as a telephone's, and for
    /// errors in its scripts.
    #[track_caller]
    pub fn audit(&self) {
        for width in [360, 1100] {
            self.devtools(
                "Emulation.setDeviceMetricsOverride",
                json!({ "width": width, "height": 800, "deviceScaleFactor": 1, "mobile": false }),
            );
            assert_eq!(
                self.run(&format!("{}\nreturn audit();", include_str!("audit.js"))),
                json!([]),
                "at a width of {width}"
            );
        }
        let log = self.call("/se/log", json!({ "type": "browser" }));
        assert!(log.as_array().unwrap().iter().all(|entry| entry["source"] == "network"), "{log}");
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        let _ = agent().delete(&self.session).call();
        let _ = self.driver.kill();
        self.driver.wait().unwrap();
    }
}
