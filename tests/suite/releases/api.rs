//! `api.rs`: code that uses every public item of the library. It passes by compiling.

use super::check_each_release;

#[test]
fn the_api_of_every_release_is_compiled() {
    check_each_release(|release| {
        let path = format!("\"../../releases/{}/api.rs\"", release.file_name().unwrap().display());
        if include_str!("api.rs").contains(&path) {
            Vec::new()
        } else {
            vec![format!("no module has the path {path}")]
        }
    });
}

// `tests/releases/add` appends a module for each release.

#[path = "../../releases/1736b08/api.rs"]
mod release_1736b08;
