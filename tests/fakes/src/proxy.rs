//! An HTTPS proxy behind which `slack.com` is the loopback Slack, for a server whose address for
//! Slack cannot be set. It connects to nothing else, whatever it is asked.

use std::collections::BTreeMap;
use std::io;
use std::net::{Ipv4Addr, SocketAddr};
use std::sync::{Arc, Mutex};

use axum::extract::{Form, Path, State};
use axum::http::HeaderMap;
use axum::response::{IntoResponse, Response};
use axum::serve::Listener;
use axum::{Json, Router, routing};
use serde_json::{Value, json};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::{mpsc, oneshot};
use tokio_rustls::TlsAcceptor;
use tokio_rustls::rustls::ServerConfig;
use tokio_rustls::rustls::crypto::aws_lc_rs;
use tokio_rustls::rustls::pki_types::PrivateKeyDer;
use tokio_rustls::server::TlsStream;

use crate::{RealMcp, Slack};

const HOSTS: [&str; 2] = ["slack.com", "acme.slack.com"];

type Refused = Arc<Mutex<Vec<String>>>;

pub(crate) struct Proxy {
    pub url: String,
    /// Self-signed, and made for this proxy alone.
    pub certificate: String,
    refused: Refused,
    _stop: oneshot::Sender<()>,
}

impl Proxy {
    pub fn start(api_url: String) -> Self {
        let made = rcgen::generate_simple_self_signed(HOSTS.map(String::from)).expect("a key");
        let key = PrivateKeyDer::Pkcs8(made.signing_key.serialize_der().into());
        let tls = ServerConfig::builder_with_provider(aws_lc_rs::default_provider().into());
        let tls = tls.with_safe_default_protocol_versions().expect("TLS").with_no_client_auth();
        let tls = tls.with_single_cert(vec![made.cert.der().clone()], key).expect("a valid key");
        let tls = TlsAcceptor::from(Arc::new(tls));

        let listener = std::net::TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).expect("a port");
        listener.set_nonblocking(true).expect("a socket");
        let address = listener.local_addr().expect("a bound socket has an address");
        let (refused, (stop, stopped)) = (Refused::default(), oneshot::channel());
        let noted = refused.clone();
        std::thread::spawn(move || {
            let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
            runtime.expect("a runtime").block_on(async {
                let (opened, tunnels) = mpsc::unbounded_channel();
                let listener = TcpListener::from_std(listener).expect("a listener");
                tokio::spawn(open_tunnels(listener, tls, opened, noted));
                let client = reqwest::Client::builder().no_proxy().tls_certs_only([]);
                let client = client.redirect(reqwest::redirect::Policy::none());
                let client = client.pool_max_idle_per_host(0).build().expect("a client");
                let app = Router::new().route("/api/{method}", routing::post(forward));
                let app = app.with_state((client, api_url));
                tokio::spawn(axum::serve(Tunnels(tunnels, address), app).into_future());
                let _ = stopped.await;
            });
        });
        Self {
            url: format!("http://{address}"),
            certificate: made.cert.pem(),
            refused,
            _stop: stop,
        }
    }

    /// The first line of each request for another host.
    pub fn refused(&self) -> Vec<String> {
        self.refused.lock().expect("nothing panics under it").clone()
    }
}

async fn open_tunnels(
    listener: TcpListener,
    tls: TlsAcceptor,
    opened: mpsc::UnboundedSender<TlsStream<TcpStream>>,
    refused: Refused,
) {
    while let Ok((mut stream, _)) = listener.accept().await {
        let (tls, opened, refused) = (tls.clone(), opened.clone(), refused.clone());
        tokio::spawn(async move {
            stream.set_nodelay(true)?;
            let mut head = String::new();
            while !head.ends_with("\r\n\r\n") {
                head.push(stream.read_u8().await?.into());
            }
            if HOSTS.iter().any(|host| head.starts_with(&format!("CONNECT {host}:443 "))) {
                stream.write_all(b"HTTP/1.1 200 OK\r\n\r\n").await?;
                let _ = opened.send(tls.accept(stream).await?);
            } else {
                let line = head.lines().next().map(String::from);
                refused.lock().expect("nothing panics under it").extend(line);
            }
            io::Result::Ok(())
        });
    }
}

struct Tunnels(mpsc::UnboundedReceiver<TlsStream<TcpStream>>, SocketAddr);

impl Listener for Tunnels {
    type Io = TlsStream<TcpStream>;
    type Addr = SocketAddr;

    async fn accept(&mut self) -> (Self::Io, SocketAddr) {
        match self.0.recv().await {
            Some(tunnel) => (tunnel, self.1),
            None => std::future::pending().await,
        }
    }

    fn local_addr(&self) -> io::Result<SocketAddr> {
        Ok(self.1)
    }
}

async fn forward(
    State((client, api_url)): State<(reqwest::Client, String)>,
    Path(method): Path<String>,
    mut headers: HeaderMap,
    Form(mut params): Form<BTreeMap<String, String>>,
) -> Response {
    // Slack's Go library asks for one person with the undocumented plural of this method.
    let plural = params.remove("users").filter(|_| method == "users.info");
    params.extend(plural.clone().map(|id| ("user".into(), id)));
    if let Some(token) = params.get_mut("token").filter(|it| *it == RealMcp::SESSION_TOKEN) {
        *token = Slack::SESSION_TOKEN.into();
    }
    for name in ["host", "content-length", "transfer-encoding"] {
        headers.remove(name);
    }
    let request = client.post(format!("{api_url}/{method}")).headers(headers).form(&params);
    // A dropped connection is passed on: unwinding closes the tunnel, and prints nothing.
    let Ok(answer) = request.send().await else { std::panic::resume_unwind(Box::new(())) };
    let (status, headers) = (answer.status(), answer.headers().clone());
    let body = answer.bytes().await.unwrap_or_default();
    match serde_json::from_slice::<Value>(&body) {
        Ok(one) if plural.is_some() && one["ok"] == true => {
            Json(json!({"ok": true, "users": [one["user"]]})).into_response()
        }
        // Slack gives both names, and this server reads the second.
        Ok(mut list) if list["channels"].is_array() => {
            for channel in list["channels"].as_array_mut().into_iter().flatten() {
                channel["name_normalized"] = channel["name"].clone();
            }
            Json(list).into_response()
        }
        _ => (status, headers, body).into_response(),
    }
}
