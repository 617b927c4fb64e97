//! Records a release. It is a test only so that it can share the tests' code: `tests/releases/add` runs it.

use std::path::PathBuf;
use std::{env, fs};

use super::sandbox::Sandbox;
use super::{commands, rules, runs, rustdoc};

/// Has the release write one of each kind of file.
const WRITE_FILES: &str = "
    set -e
    rankfile new packs/starter --extends whfb6_faq
    rankfile diff whfb6_faq packs/club.rules --save combats/found.toml
    rankfile fetch cup/cup.rules
    rankfile bundle cup/cup.rules -o cup-bundle.rules
    # The fetched copy is to be committed.
    rm cup/.rankfile/.gitignore";

#[test]
#[ignore = "does nothing unless tests/releases/add runs it"]
fn record() {
    let folder = |variable| env::var_os(variable).map(PathBuf::from);
    let (Some(source), Some(release)) = (folder("RELEASE_SOURCE"), folder("RELEASE_RECORD")) else { return };

    let docs = serde_json::from_slice(&fs::read(source.join("target/doc/rankfile.json")).unwrap()).unwrap();
    fs::write(release.join("api.rs"), rustdoc::uses_of_every_item(&docs)).unwrap();

    let mut sandbox = Sandbox::with_binary(&release, &source.join("target/debug/rankfile"));
    sandbox.publish_league();
    sandbox.succeed(WRITE_FILES);
    sandbox.succeed(&format!("cp -R . '{}/files'", release.display()));

    commands::record(&mut sandbox, &release);
    rules::record(&mut sandbox, &release);
    runs::record(&mut sandbox, &release);
}
