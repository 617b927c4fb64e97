//! `completions`: scripts for shells.

use crate::support::TestDir;

#[test]
fn each_shell_gets_the_commands_and_their_flags() {
    for shell in ["bash", "elvish", "fish", "PowerShell", "zsh"] {
        let output = TestDir::new().run(&format!("rankfile completions {shell}"));
        assert_eq!(output.status, 0, "{}", output.stderr);
        assert!(["resolve", "fmt", "without"].iter().all(|word| output.stdout.contains(word)), "{shell}");
    }
}

#[test]
fn an_unknown_shell_is_a_wrong_command_line() {
    let output = TestDir::new().run("rankfile completions csh");
    assert_eq!(output.status, 2);
    assert!(output.stderr.contains("bash, elvish, fish, powershell, zsh"), "{}", output.stderr);
}
