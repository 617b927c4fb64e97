//! Does the one job of the `wasm-bindgen` command that the page needs. It builds in a fraction of that command's
//! time, and `Cargo.lock` keeps it at the same version as the `wasm-bindgen` crate.

use std::env;
use std::error::Error;

use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<_> = env::args_os().skip(1).collect();
    let [wasm_file, output_folder] = arguments.as_slice() else {
        return Err("usage: rankfile-bindgen WASM_FILE OUTPUT_FOLDER".into());
    };
    Bindgen::new()
        .input_path(wasm_file)
        .web(true)?
        .typescript(true)
        .omit_default_module_path(true)
        .remove_name_section(true)
        .generate(output_folder)?;
    Ok(())
}
