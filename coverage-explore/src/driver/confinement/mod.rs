//! Keeps the application away from the user's files and from the network.

mod folders;
#[cfg(target_os = "linux")]
mod linux;

use std::path::{Path, PathBuf};
use std::process::{Child, Command};
use std::{env, fs, io, thread};

use eventcov_model::exploration::Confinement;
use eventcov_protocol::variables;

pub(crate) use self::folders::Folders;
#[cfg(target_os = "linux")]
use self::linux::confine_thread;
use crate::application::Application;

/// Added to the message of a failure that came after an error of permission.
pub(crate) const REFUSED: &str = "The application was refused access, as it is confined. \
    Allow a folder with `writable`, or sockets with `network = true`, under [explore] in eventcov.toml.";
/// For any other failure, since an application may drop such an error without a word.
const MAYBE_REFUSED: &str = "note: the application was confined. If the cause is a file \
    that could not be written or a connection that failed, see `writable` and `network` under \
    [explore] in eventcov.toml.";

/// Through these, an application has the desktop act for it. Older kernels cannot refuse that.
const DESKTOP_VARIABLES: [&str; 3] = ["DBUS_SESSION_BUS_ADDRESS", "DISPLAY", "WAYLAND_DISPLAY"];

/// Fails where the system cannot confine the application, unless the settings let it do without.
pub(crate) fn settle_confinement(mut app: Application) -> Result<Application, String> {
    if let Some(confinement) = &app.settings.confinement
        && let Err(error) = confined(confinement, || Ok(()))
    {
        if !confinement.is_optional {
            return Err(error.to_string());
        }
        app.settings.confinement = None;
    }
    Ok(app)
}

/// Starts the application's process in these folders, confined from its first instruction.
pub(crate) fn spawn(
    command: &mut Command,
    app: &Application,
    folders: &Folders,
) -> io::Result<Child> {
    command.envs(folders.variables());
    let Some(mut confinement) = app.settings.confinement.clone() else {
        return command.spawn();
    };
    if !confinement.network {
        for name in DESKTOP_VARIABLES {
            command.env_remove(name);
        }
    }
    confinement.writable.push(folders.path().to_owned());
    for folder in recording_folders(app) {
        fs::create_dir_all(&folder)?;
        confinement.writable.push(folder);
    }
    confined(&confinement, || command.spawn())
}

/// What to say after a failure with this message, if confinement may have caused it unnoticed.
pub(crate) fn confinement_note(app: &Application, message: &str) -> Option<&'static str> {
    (app.settings.confinement.is_some() && !message.contains(REFUSED)).then_some(MAYBE_REFUSED)
}

/// Whether a text holds an error that confinement gives.
pub(crate) fn tells_of_refusal(text: &str) -> bool {
    const ERRORS: [&str; 6] = [
        "permission denied",
        "permissiondenied",
        "operation not permitted",
        "cross-device link",
        // SQLite has words of its own.
        "readonly database",
        "unable to open database",
    ];
    let text = text.to_lowercase();
    ERRORS.iter().any(|error| text.contains(error))
}

/// Where the command has the process write its traces, pictures and line counts.
fn recording_folders(app: &Application) -> impl Iterator<Item = PathBuf> {
    let pictures = env::var_os(variables::PICTURES).map(PathBuf::from);
    let profile = env::var_os("LLVM_PROFILE_FILE");
    let lines = profile.and_then(|file| Some(Path::new(&file).parent()?.to_owned()));
    // A variable that another tool has set may name the package.
    let others = [pictures, lines].into_iter().flatten();
    (app.traces.clone().into_iter()).chain(others.filter(|folder| folder.starts_with(&app.output)))
}

/// Runs `action` on a thread of its own, since confinement binds a thread and its children for good.
fn confined<T: Send>(
    confinement: &Confinement,
    action: impl FnOnce() -> io::Result<T> + Send,
) -> io::Result<T> {
    let run = || {
        confine_thread(confinement).map_err(|cause| {
            io::Error::other(format!(
                "the application cannot be confined here: {cause}\n\
                 help: to let it change your files and use the network, \
                 set `confine = false` under [explore] in eventcov.toml, \
                 or `confine = \"where-possible\"` to allow that only on systems like this one"
            ))
        })?;
        action()
    };
    thread::scope(|scope| scope.spawn(run).join().expect("the thread does not panic"))
}

#[cfg(not(target_os = "linux"))]
fn confine_thread(_: &Confinement) -> Result<(), String> {
    Err("that needs Linux".to_owned())
}
