//! Shows a file in the user's browser.

use std::env;
use std::ffi::OsString;
use std::path::Path;
use std::process::{Command, Stdio};

use crate::support::terminal;

const OPENER: &str = cfg_select! {
    windows => "explorer",
    target_os = "macos" => "open",
    _ => "xdg-open",
};

/// Like `cargo doc --open` it honours `$BROWSER`. A failure is only a warning: the report exists.
pub(crate) fn open(path: &Path) {
    let browser = env::var_os("BROWSER").filter(|browser| !browser.is_empty());
    let program = browser.unwrap_or_else(|| OsString::from(OPENER));
    let mut command = Command::new(&program);
    // The browser may outlive us, and must not keep our output open for whoever reads it.
    command
        .arg(path)
        .stdin(Stdio::null())
        .stdout(Stdio::null())
        .stderr(Stdio::null());
    if let Err(error) = command.spawn() {
        terminal::warning(format_args!(
            "cannot start {} to show the report: {error}; set BROWSER, or open the file yourself",
            program.display()
        ));
    }
}
