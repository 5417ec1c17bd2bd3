//! The JSON interface as a WebAssembly module with no imports. `static/worker.js` is its other half.
//!
//! Text goes both ways through one buffer. The host calls [`resize`], writes a route's name, a line break and the
//! request at [`address`], calls [`answer`], and reads [`length`] bytes of JSON back.

use std::sync::{LazyLock, Mutex, MutexGuard};
use std::{mem, panic};

use dicerace_core::rules::Unwatched;
use dicerace_studio::api::{Api, ApiError, Budget, ErrorCode, Route};

static BUFFER: Mutex<Vec<u8>> = Mutex::new(Vec::new());

static API: LazyLock<Api> = LazyLock::new(|| {
    // A panic traps, and so does a failed allocation. Only the panic leaves an error in the buffer.
    panic::set_hook(Box::new(|panic| *buffer() = ApiError::new(ErrorCode::Internal, panic).to_json().into()));
    Api::new(None).expect("the built-ins fit the page")
});

fn buffer() -> MutexGuard<'static, Vec<u8>> {
    BUFFER.lock().expect("a panic ends the module")
}

#[unsafe(no_mangle)]
extern "C" fn resize(length: usize) {
    buffer().resize(length, 0);
}

#[unsafe(no_mangle)]
extern "C" fn address() -> *mut u8 {
    buffer().as_mut_ptr()
}

#[unsafe(no_mangle)]
extern "C" fn length() -> usize {
    buffer().len()
}

/// Returns whether the answer is an error that a larger budget might avoid. The host stops work by ending the module.
#[unsafe(no_mangle)]
extern "C" fn answer(entropy: u64, is_quick: bool) -> bool {
    let message = mem::take(&mut *buffer());
    let budget = if is_quick { &Budget::SMALL } else { &Budget::FULL };
    let split = |route: Route| Some((route, message.strip_prefix(route.name.as_bytes())?.strip_prefix(b"\n")?));
    let answer = match Route::ALL.into_iter().find_map(split) {
        Some((route, request)) => API.answer(route, request, budget, &Unwatched, entropy),
        None => Err(ApiError::new(ErrorCode::NotFound, "there is no such route")),
    };
    let is_over_budget = answer.as_ref().is_err_and(|error| error.is_over_budget);
    *buffer() = answer.unwrap_or_else(|error| error.to_json()).into();
    is_over_budget
}
