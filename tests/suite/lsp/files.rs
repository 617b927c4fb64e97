//! How the server names files, and notices changes to them on disk.

use lsp_types::Url;

use super::client::Client;
use crate::fetch::league_dir;
use crate::support::TestDir;

const MAIN: &str = "ruleset main\ninclude \"part.rules\"";
const PART: &str = "value a = nothing";

#[test]
fn a_mistake_stays_however_its_uri_is_spelt() {
    for (host, folder, spelling) in [
        ("", "Règles", "R%c3%a8gles"),
        ("", "Règles", "Règles"),
        ("", "Bob's club (2026)", "Bob's%20club%20(2026)"),
        ("", "Bob's club (2026)", "Bob%27s%20club%20%282026%29"),
        ("", "cup [old]", "cup%20[old]"),
        ("localhost", "cup", "cup"),
    ] {
        let mut dir = TestDir::new();
        dir.file(&format!("{folder}/main.rules"), MAIN).file(&format!("{folder}/part.rules"), PART);
        let root = dir.path().canonicalize().unwrap();
        let uri = |file: &str| format!("file://{host}{}/{spelling}/{file}", root.display());
        let mut client = Client::new(dir);
        client.open(&uri("main.rules"), MAIN);
        // Files are reported in the order in which they were opened, so this waits for the part's first report.
        client.open("last.rules", "ruleset last");
        client.diagnostics("last.rules");
        client.open(&uri("part.rules"), PART);

        let part = root.join(folder).join("part.rules");
        let mut sent = client.last_diagnostics();
        sent.retain(|it| Url::parse(it["uri"].as_str().unwrap()).unwrap().to_file_path().unwrap() == part);
        assert_eq!(sent.len(), 1, "{spelling}: {sent:?}");
        assert_eq!(sent[0]["version"], 1, "{spelling}");
        assert_eq!(sent[0]["diagnostics"][0]["message"], "`nothing` means nothing here", "{spelling}");
    }
}

#[test]
fn a_fetch_is_noticed_without_an_edit() {
    let mut client = Client::new(league_dir());
    let text = client.dir.run("cat club.rules").stdout;
    client.open("club.rules", &text);
    assert!(client.diagnostics("club.rules")[0].contains("it has not been fetched"));
    client.dir.run("rankfile fetch club.rules");
    assert_eq!(client.diagnostics("club.rules"), [""; 0]);
    // Restoring a copy leaves the lock file as it was.
    client.dir.run("rm .rankfile/*.json");
    assert!(client.diagnostics("club.rules")[0].contains("has not been fetched to this folder"));
    client.dir.run("rankfile fetch club.rules");
    assert_eq!(client.diagnostics("club.rules"), [""; 0]);
}

#[test]
fn a_file_that_another_program_writes_is_noticed() {
    let mut client = Client::new(TestDir::new());
    client.open("main.rules", MAIN);
    assert!(client.diagnostics("main.rules")[0].contains("cannot read part.rules"));
    client.dir.file("part.rules", "value a = 1");
    assert_eq!(client.diagnostics("main.rules"), [""; 0]);
}
