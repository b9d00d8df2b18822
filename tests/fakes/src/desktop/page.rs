//! The app's window, driven through WebKitWebDriver with real clicks and keys.

use std::net::TcpListener;
use std::path::Path;

use base64::Engine;
use reqwest::Method;
use reqwest::blocking::Client;
use serde_json::{Value, json};

use super::{DEADLINE, Desktop, Process, descendants, wait_for, wait_until};

const ELEMENT: &str = "element-6066-11e4-a52e-4f735466cecf";

/// Dropping it ends the app. Elements are named by XPath.
pub struct Page {
    client: Client,
    url: String,
    driver: Process,
}

impl Desktop {
    /// Starts the app with its window open; the driver cannot attach to one that has none.
    pub fn drive(&self, app: impl AsRef<Path>) -> Page {
        let mut page = wait_for("a port for WebKitWebDriver", || self.driver());
        let wanted = json!({
            "webkitgtk:browserOptions": { "binary": app.as_ref(), "args": [] },
            "timeouts": { "script": DEADLINE.as_secs() * 1000 },
        });
        let session = page.post("/session", json!({ "capabilities": { "alwaysMatch": wanted } }));
        page.url += &format!("/session/{}", session.unwrap()["sessionId"].as_str().unwrap());
        page.attach();
        page
    }

    /// None where another program took the port before the driver could.
    fn driver(&self) -> Option<Page> {
        let port = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
        let mut command = self.command("WebKitWebDriver");
        command.args(["--host=127.0.0.1", &format!("--port={port}")]);
        let driver = self.spawn(command.env("TAURI_WEBVIEW_AUTOMATION", "true"));
        let client = Client::builder().no_proxy().timeout(DEADLINE).pool_max_idle_per_host(0);
        let url = format!("http://127.0.0.1:{port}");
        let page = Page { client: client.build().unwrap(), url, driver };
        wait_until("WebKitWebDriver", || !page.driver.is_running() || page.get("/status").is_ok());
        page.driver.is_running().then_some(page)
    }
}

impl Page {
    /// Waits for the window, also one that was closed and has been opened again.
    pub fn attach(&self) {
        wait_until("the window's page", || {
            let Ok(handles) = self.get("/window/handles") else { return false };
            self.post("/window", json!({ "handle": handles[0] })).is_ok()
                && self.try_run("return document.body.innerText !== ''") == Ok(json!(true))
        });
    }

    /// Runs the body of a function, and waits for a promise that it returns.
    #[track_caller]
    pub fn run(&self, script: &str) -> Value {
        self.try_run(script).unwrap()
    }

    /// Uses one of the shell's commands as the page would.
    #[track_caller]
    pub fn invoke(&self, command: &str, arguments: Value) -> Result<Value, Value> {
        let mut outcome = self.run(&format!(
            "return window.__TAURI_INTERNALS__.invoke({}, {arguments})
                .then(value => ({{ value }}), refusal => ({{ refusal }}))",
            json!(command)
        ));
        match outcome.get("refusal") {
            Some(refusal) => Err(refusal.clone()),
            None => Ok(outcome["value"].take()),
        }
    }

    #[track_caller]
    pub fn call(&self, name: &str, request: Value) -> Value {
        self.invoke("call", json!({ "name": name, "request": request })).unwrap()
    }

    /// The answer is not awaited, since the page is gone before it comes.
    pub fn close(&self) {
        let _ = self.try_run("window.__TAURI_INTERNALS__.invoke('close_window')");
        wait_until("the window to close", || self.get("/window/handles") == Ok(json!([])));
    }

    /// The app, and all that it has started.
    pub fn processes(&self) -> Vec<(u32, String)> {
        descendants(self.driver.id())
    }

    pub fn text(&self) -> String {
        self.run("return document.body.innerText").as_str().unwrap().to_owned()
    }

    #[track_caller]
    pub fn wait_for_text(&self, text: &str) {
        wait_until(&format!("{text:?} on the page"), || self.text().contains(text));
    }

    /// Null while there is no such element.
    pub fn property(&self, xpath: &str, name: &str) -> Value {
        let read = |element| self.get(&format!("/element/{element}/property/{name}")).ok();
        self.find(xpath).and_then(read).unwrap_or_default()
    }

    pub fn has(&self, xpath: &str) -> bool {
        self.find(xpath).is_some()
    }

    #[track_caller]
    pub fn wait_for(&self, xpath: &str) {
        wait_until(xpath, || self.has(xpath));
    }

    /// Waits until the element is there and can be clicked.
    #[track_caller]
    pub fn click(&self, xpath: &str) {
        self.act_on(&enabled(xpath), "click", json!({}));
    }

    /// For a button that tries again what the app may also try by itself, which takes it away.
    #[track_caller]
    pub fn click_until_text(&self, xpath: &str, text: &str) {
        wait_until(&format!("{text:?} after a click on {xpath}"), || {
            self.try_act_on(&enabled(xpath), "click", json!({}));
            self.text().contains(text)
        });
    }

    /// Two presses with no pause between them.
    #[track_caller]
    pub fn double_click(&self, xpath: &str) {
        let element = wait_for(xpath, || self.find(&enabled(xpath)));
        let aim = json!({ "type": "pointerMove", "origin": { ELEMENT: element }, "x": 0, "y": 0 });
        let [down, up] =
            ["pointerDown", "pointerUp"].map(|kind| json!({ "type": kind, "button": 0 }));
        let mouse =
            json!({ "type": "pointer", "id": "mouse", "actions": [aim, down, up, down, up] });
        self.post("/actions", json!({ "actions": [mouse] })).unwrap();
    }

    /// Types over what the field holds.
    #[track_caller]
    pub fn fill(&self, xpath: &str, text: &str) {
        const SELECT_ALL: &str = "\u{e009}a\u{e000}";
        self.act_on(xpath, "value", json!({ "text": SELECT_ALL }));
        self.act_on(xpath, "value", json!({ "text": text }));
    }

    /// Holds these keys down together, wherever the focus is. Modifiers are in WebDriver's codes.
    #[track_caller]
    pub fn press(&self, keys: &str) {
        let stroke = |kind, key: char| json!({ "type": kind, "value": key });
        let down = keys.chars().map(|key| stroke("keyDown", key));
        let actions =
            Vec::from_iter(down.chain(keys.chars().rev().map(|key| stroke("keyUp", key))));
        let keyboard = json!({ "type": "key", "id": "keyboard", "actions": actions });
        self.post("/actions", json!({ "actions": [keyboard] })).unwrap();
    }

    pub fn resize(&self, width: u32, height: u32) {
        self.post("/window/rect", json!({ "width": width, "height": height })).unwrap();
    }

    /// A PNG of the page.
    pub fn screenshot(&self) -> Vec<u8> {
        // The driver waits for the next frame, and a page at rest paints none.
        self.run(
            "const speck = document.body.appendChild(document.createElement('div'));
             Object.assign(speck.style, { position: 'fixed', top: 0, width: '1px', height: '1px' });
             const background = ['#00000001', '#ffffff01'];
             speck.animate({ background }, { duration: 200, iterations: Infinity });",
        );
        let encoded = self.get("/screenshot").unwrap();
        base64::prelude::BASE64_STANDARD.decode(encoded.as_str().unwrap()).unwrap()
    }

    #[track_caller]
    fn act_on(&self, xpath: &str, action: &str, body: Value) {
        wait_until(&format!("{action} on {xpath}"), || {
            self.try_act_on(xpath, action, body.clone())
        });
    }

    fn try_act_on(&self, xpath: &str, action: &str, body: Value) -> bool {
        self.find(xpath)
            .is_some_and(|element| self.post(&format!("/element/{element}/{action}"), body).is_ok())
    }

    fn find(&self, xpath: &str) -> Option<String> {
        let found = self.post("/elements", json!({ "using": "xpath", "value": xpath })).unwrap();
        Some(found[0][ELEMENT].as_str()?.to_owned())
    }

    fn try_run(&self, script: &str) -> Result<Value, String> {
        self.post("/execute/sync", json!({ "script": script, "args": [] }))
    }

    fn get(&self, path: &str) -> Result<Value, String> {
        self.request(Method::GET, path, None)
    }

    fn post(&self, path: &str, body: Value) -> Result<Value, String> {
        self.request(Method::POST, path, Some(body))
    }

    fn request(&self, method: Method, path: &str, body: Option<Value>) -> Result<Value, String> {
        let mut request = self.client.request(method, format!("{}{path}", self.url));
        if let Some(body) = body {
            request = request.json(&body);
        }
        let response = request.send().map_err(|error| error.to_string())?;
        let succeeded = response.status().is_success();
        let value = response.json::<Value>().map_err(|error| error.to_string())?["value"].take();
        if succeeded { Ok(value) } else { Err(value.to_string()) }
    }
}

fn enabled(xpath: &str) -> String {
    format!("({xpath})[not(@disabled or @aria-disabled = 'true')]")
}

impl Drop for Page {
    fn drop(&mut self) {
        if std::thread::panicking()
            && let Ok(Value::String(text)) = self.try_run("return document.body.innerText")
        {
            eprintln!("--- the page\n{text}");
        }
    }
}
