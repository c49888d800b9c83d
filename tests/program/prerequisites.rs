//! `scripts/prerequisites.sh`, on a machine whose package managers only record what they are asked.
#![cfg(unix)]

use std::process::Command;

use crate::support::{Desk, assert_has};

/// What was installed, and then the cargo that the other scripts get.
fn prepare(desk: &Desk) -> (String, String) {
    for tool in ["sed", "grep", "printenv", "cp"] {
        desk.write_script(
            &format!("bin/{tool}"),
            &format!("exec '{}' \"$@\"", which::which(tool).unwrap().display()),
        );
    }
    desk.write_script("bin/stockfish", "");
    let mut shell = Command::new("/bin/sh");
    shell
        .args(["-euc", ". scripts/prerequisites.sh; cargo --version"])
        .current_dir(env!("CARGO_MANIFEST_DIR"));
    let output = shell.env_clear().env("PATH", desk.path("bin")).env("HOME", desk.path("")).output().unwrap();
    let said = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    (desk.read("asked"), said.concat())
}

#[test]
fn an_old_cargo_gives_way_to_a_new_one() {
    let desk = Desk::new();
    desk.write_script("bin/cargo", "echo cargo 1.65.0");
    desk.write_script(".cargo/bin/rustup", "echo rustup \"$@\" >> ~/asked");
    assert_has(&prepare(&desk).1, "Install Rust 1.89 or later");

    desk.write_script("new-cargo", "echo cargo 1.100.0");
    desk.write_script(".cargo/bin/rustup", "echo rustup \"$@\" > ~/asked; cp ~/new-cargo ~/.cargo/bin/cargo");
    let (asked, said) = prepare(&desk);
    assert_has(&asked, "rustup toolchain install");
    assert!(said.starts_with("cargo 1.100.0"), "{said}");

    desk.write("asked", "");
    assert_eq!(prepare(&desk), (String::new(), "cargo 1.100.0\n".to_owned()));
}

#[test]
fn windows_gets_a_c_compiler() {
    let desk = Desk::new();
    desk.write_script("bin/cargo", "echo cargo 1.89.0");
    desk.write_script("bin/winget", "echo winget \"$@\" >> ~/asked");
    assert_has(&prepare(&desk).0, "--add Microsoft.VisualStudio.Workload.VCTools");
}
