//! Exports the library's one entry point for the page.

/// Answers a JSON request with a JSON reply.
#[wasm_bindgen::prelude::wasm_bindgen]
pub fn answer(request: &str) -> String {
    rankfile::web::answer(request)
}
