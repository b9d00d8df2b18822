//! A model hub on 127.0.0.1 that gives one folder's files for any model.

use std::path::Path;
use std::sync::{Arc, Mutex};

use axum::Router;
use axum::extract::Path as Parts;
use axum::http::StatusCode;
use axum::response::Redirect;
use axum::routing::get;

use crate::loopback::Server;

pub struct Hub {
    server: Server,
    asked: Arc<Mutex<Vec<String>>>,
}

impl Hub {
    pub fn serving(folder: &Path) -> Self {
        let (folder, asked) = (folder.to_owned(), Arc::new(Mutex::new(Vec::new())));
        let noted = asked.clone();
        // The real one sends its clients on to a file server too.
        let resolve = async move |Parts((.., name)): Parts<(String, String, String, String)>| {
            noted.lock().expect("an unpoisoned lock").push(name.clone());
            Redirect::temporary(&format!("/files/{name}"))
        };
        let file = async move |Parts(name): Parts<String>| {
            std::fs::read(folder.join(name)).map_err(|_| StatusCode::NOT_FOUND)
        };
        let app = Router::new()
            .route("/{owner}/{model}/resolve/{commit}/{name}", get(resolve))
            .route("/files/{name}", get(file));
        Self { server: Server::start(app), asked }
    }

    /// The value for `HF_ENDPOINT`.
    pub fn url(&self) -> String {
        format!("http://{}", self.server.address)
    }

    /// The names of the files that were asked for.
    pub fn asked(&self) -> Vec<String> {
        self.asked.lock().expect("an unpoisoned lock").clone()
    }
}
