//! Serving the board to its own page, and to nobody else.

use std::convert::Infallible;
use std::io;
use std::net::{Ipv4Addr, TcpListener};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use http_body_util::{BodyExt, Limited};
use hyper::body::{Body, Incoming};
use hyper::header::{self, HeaderName};
use hyper::server::conn::http1;
use hyper::{Method, Request, StatusCode};
use hyper_util::rt::{TokioIo, TokioTimer};
use oihan_review::html::{START_VIEWER, STYLE};
use subtle::ConstantTimeEq;
use tokio::sync::oneshot;

use super::app::App;
use crate::Result;

const PAGE: &str = include_str!("../../assets/board.html");
const BOARD_STYLE: &str = include_str!("../../assets/board.css");
const SPOTS_SCRIPT: &str = include_str!("../../assets/spots.js");
const BOARD_SCRIPT: &str = include_str!("../../assets/board.js");

/// The limits on a request's head, on a command and on a file, in bytes.
const MAX_HEAD: usize = 64 << 10;
const MAX_COMMAND: usize = 256 << 10;
const MAX_FILE: usize = 8 << 20;

/// The pause after a connection could not be accepted, as when too many files are open.
const RETRY_PAUSE: Duration = Duration::from_millis(100);

const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; \
    connect-src 'self'; img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

type Response = hyper::Response<String>;
type Refusal = (StatusCode, String);

/// A board that is being served. Dropping it closes the board.
pub struct Server {
    site: Arc<Site>,
    running: Option<(oneshot::Sender<()>, JoinHandle<()>)>,
}

struct Site {
    app: Mutex<App>,
    port: u16,
    /// Every address starts with it.
    token: String,
    /// Leads to `token` once. Other users can read the browser's command line, so that has only this.
    launch_token: String,
    has_launched: AtomicBool,
}

impl Server {
    pub(super) fn start(app: App, port: u16) -> Result<Server> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port))
            .map_err(|error| io::Error::new(error.kind(), format!("port {port}: {error}")))?;
        listener.set_nonblocking(true)?;

        let site = Arc::new(Site {
            app: Mutex::new(app),
            port: listener.local_addr()?.port(),
            token: random_token()?,
            launch_token: random_token()?,
            has_launched: AtomicBool::new(false),
        });

        let runtime = tokio::runtime::Builder::new_current_thread()
            .enable_all()
            .build()?;
        let listener = runtime.block_on(async { tokio::net::TcpListener::from_std(listener) })?;
        runtime.spawn(accept(listener, Arc::clone(&site)));

        let (close, closed) = oneshot::channel();
        let thread = thread::spawn(move || drop(runtime.block_on(closed)));
        let running = Some((close, thread));
        Ok(Server { site, running })
    }

    /// The address of the page, with the token that lets a browser in.
    pub fn url(&self) -> String {
        format!("http://127.0.0.1:{}/{}/", self.site.port, self.site.token)
    }

    pub(super) fn launch_url(&self) -> String {
        format!(
            "http://127.0.0.1:{}/{}/",
            self.site.port, self.site.launch_token
        )
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        if let Some((close, thread)) = self.running.take() {
            drop(close);
            // A request that panicked has already said so.
            let _ = thread.join();
        }
    }
}

fn random_token() -> Result<String> {
    let mut bytes = [0; 16];
    getrandom::fill(&mut bytes).map_err(|error| format!("no random token: {error}"))?;
    Ok(format!("{:032x}", u128::from_le_bytes(bytes)))
}

async fn accept(listener: tokio::net::TcpListener, site: Arc<Site>) {
    loop {
        let Ok((stream, _)) = listener.accept().await else {
            tokio::time::sleep(RETRY_PAUSE).await;
            continue;
        };
        // Without this, an answer may wait for an acknowledgement. It is no reason to hang up.
        let _ = stream.set_nodelay(true);

        let site = Arc::clone(&site);
        let service =
            hyper::service::service_fn(move |request| respond(Arc::clone(&site), request));
        let connection = http1::Builder::new()
            .timer(TokioTimer::new())
            .max_buf_size(MAX_HEAD)
            .serve_connection(TokioIo::new(stream), service);
        tokio::spawn(connection);
    }
}

async fn respond(site: Arc<Site>, request: Request<Incoming>) -> Result<Response, Infallible> {
    let answered = route(site, request).await;
    Ok(answered.unwrap_or_else(|(status, why)| response(status, "text/plain", why, None)))
}

async fn route(site: Arc<Site>, request: Request<Incoming>) -> Result<Response, Refusal> {
    site.check_sender(&request)?;

    let path = request.uri().path().trim_start_matches('/');
    let (token, name) = path.split_once('/').unwrap_or((path, ""));
    let is = |secret: &str| bool::from(token.as_bytes().ct_eq(secret.as_bytes()));
    if is(&site.launch_token) && !site.has_launched.swap(true, Ordering::Relaxed) {
        let onward = (header::LOCATION, format!("/{}/", site.token));
        return Ok(response(
            StatusCode::SEE_OTHER,
            "text/plain",
            String::new(),
            Some(onward),
        ));
    }
    if !is(&site.token) {
        return Err(forbidden(
            "Open the address that oihan printed, with its token.",
        ));
    }

    let found = |kind, text: String| Ok(response(StatusCode::OK, kind, text, None));
    match (request.method(), name) {
        (&Method::GET, "") => found("text/html", PAGE.into()),
        (&Method::GET, "board.css") => found("text/css", [STYLE, BOARD_STYLE].concat()),
        (&Method::GET, "board.js") => found(
            "text/javascript",
            [START_VIEWER, SPOTS_SCRIPT, BOARD_SCRIPT].concat(),
        ),
        (&Method::GET, "record") => {
            let (name, text) = with_app(site, |app| app.record_to_save()).await?;
            let saved_as = (
                header::CONTENT_DISPOSITION,
                format!("attachment; filename=\"{name}\""),
            );
            Ok(response(
                StatusCode::OK,
                "application/octet-stream",
                text,
                Some(saved_as),
            ))
        }
        (&Method::POST, "command") => {
            let body = read_body(request, MAX_COMMAND).await?;
            found(
                "application/json",
                with_app(site, move |app| app.obey(&body)).await?,
            )
        }
        (&Method::POST, "file") => {
            let body = read_body(request, MAX_FILE).await?;
            found(
                "application/json",
                with_app(site, move |app| app.open_file(&body)).await?,
            )
        }
        _ => Err((StatusCode::NOT_FOUND, "There is no such page.".into())),
    }
}

impl Site {
    /// Another site can point its own name at this address, and any page can send to it.
    fn check_sender(&self, request: &Request<Incoming>) -> Result<(), Refusal> {
        let header = |name| request.headers().get(name).map(|value| value.as_bytes());
        let hosts = ["127.0.0.1", "localhost"].map(|name| format!("{name}:{}", self.port));

        let host = hosts
            .iter()
            .find(|host| header(header::HOST) == Some(host.as_bytes()));
        let host = host.ok_or_else(|| forbidden("The board answers only at its own address."))?;
        match header(header::ORIGIN) {
            Some(origin) if origin == format!("http://{host}").as_bytes() => Ok(()),
            None if request.method() == Method::GET => Ok(()),
            _ => Err(forbidden("The board answers only its own page.")),
        }
    }
}

fn forbidden(why: &str) -> Refusal {
    (StatusCode::FORBIDDEN, why.into())
}

async fn read_body(request: Request<Incoming>, limit: usize) -> Result<Vec<u8>, Refusal> {
    let too_large = || {
        let why = format!("That is larger than the limit of {} kB.", limit >> 10);
        (StatusCode::PAYLOAD_TOO_LARGE, why)
    };
    if request.body().size_hint().lower() > limit as u64 {
        return Err(too_large());
    }

    let body = Limited::new(request.into_body(), limit).collect().await;
    Ok(body.map_err(|_| too_large())?.to_bytes().into())
}

/// Runs `work` on a thread of its own, since it may search.
async fn with_app<T: Send + 'static>(
    site: Arc<Site>,
    work: impl FnOnce(&mut App) -> Result<T> + Send + 'static,
) -> Result<T, Refusal> {
    let done = tokio::task::spawn_blocking(move || {
        let mut app = site.app.lock().unwrap_or_else(PoisonError::into_inner);
        work(&mut app).map_err(|why| (StatusCode::BAD_REQUEST, why.to_string()))
    });
    let failed = |why: tokio::task::JoinError| (StatusCode::INTERNAL_SERVER_ERROR, why.to_string());
    done.await.map_err(failed)?
}

fn response(
    status: StatusCode,
    kind: &str,
    body: String,
    extra: Option<(HeaderName, String)>,
) -> Response {
    let mut response = hyper::Response::builder()
        .status(status)
        .header(header::CONTENT_TYPE, format!("{kind}; charset=utf-8"))
        .header(header::CONTENT_SECURITY_POLICY, POLICY)
        .header(header::X_CONTENT_TYPE_OPTIONS, "nosniff")
        .header(header::REFERRER_POLICY, "same-origin")
        .header(header::CACHE_CONTROL, "no-store");
    if let Some((name, value)) = extra {
        response = response.header(name, value);
    }
    response.body(body).expect("the headers are our own")
}
