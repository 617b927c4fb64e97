//! Does the one job of the `wasm-bindgen` command that the page needs. It builds in a fraction of that command's
//! time, and `Cargo.lock` keeps it at the same version as the `wasm-bindgen` crate.
//!
//! It then packs the module with xz, which is nearly a third smaller than the gzip of a web host.

#![allow(clippy::disallowed_methods, reason = "a build tool works on files")]

use std::error::Error;
use std::io::Write as _;
use std::path::Path;
use std::{env, fs};

use lzma_rust2::{XzOptions, XzWriter};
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

    let module = Path::new(output_folder).join("rankfile_wasm_bg.wasm");
    let mut packer = XzWriter::new(Vec::new(), XzOptions::with_preset(6))?;
    packer.write_all(&fs::read(&module)?)?;
    fs::write(module.with_extension("wasm.xz"), packer.finish()?)?;
    Ok(())
}
