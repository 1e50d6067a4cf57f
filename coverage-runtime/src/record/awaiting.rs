//! Runs an `async` handler, whose label may need its parameters before its event begins.

use std::future::{Future, poll_fn};
use std::pin::pin;
use std::task::{Context, Poll, Waker};

use super::site::Site;
use super::thread::scoped;

/// Runs `body` as far as its [`prepared`], and the rest of it as the event.
pub async fn async_handler<F: Future>(site: &'static Site, body: F) -> F::Output {
    let mut body = pin!(body);
    let _ = body.as_mut().poll(&mut Context::from_waker(Waker::noop()));
    scoped(site, body).await
}

/// Hands control back to [`async_handler`], which goes on at once. The executor sees no pause.
pub fn prepared() -> impl Future<Output = ()> {
    let mut has_paused = false;
    poll_fn(move |_| match std::mem::replace(&mut has_paused, true) {
        true => Poll::Ready(()),
        false => Poll::Pending,
    })
}
