//! `completions`: scripts for shells.

use crate::support::Desk;

#[test]
fn each_shell_gets_the_commands_and_their_flags() {
    for shell in ["bash", "elvish", "fish", "PowerShell", "zsh"] {
        let ran = Desk::new().run(&format!("rankfile completions {shell}"));
        assert_eq!(ran.status, 0, "{}", ran.err);
        assert!(["resolve", "fmt", "without"].iter().all(|word| ran.out.contains(word)), "{shell}");
    }
}

#[test]
fn an_unknown_shell_is_a_wrong_command_line() {
    let ran = Desk::new().run("rankfile completions csh");
    assert_eq!(ran.status, 2);
    assert!(ran.err.contains("bash, elvish, fish, powershell, zsh"), "{}", ran.err);
}
