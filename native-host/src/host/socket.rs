//! How the command line finds a host. Each one locks a file `hosts/NAME.host` in the home for as long as it
//! lives, and listens on a socket beside it or a named pipe, which only the user can open.

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result};
use interprocess::local_socket::tokio::{self as local, Stream};
use interprocess::local_socket::traits::tokio::Listener as _;
use mimic_store::home::Home;

const FOLDER: &str = "hosts";

pub struct Listener {
    socket: local::Listener,
    marker: PathBuf,
    _lock: File,
}

impl Listener {
    pub fn open(home: &Home) -> Result<Self> {
        let open = || -> Result<Self> {
            let folder = home.folder(FOLDER)?;
            live_markers(&folder);
            let name = &uuid::Uuid::new_v4().simple().to_string()[20..];
            let marker = folder.join(name).with_extension("host");
            let socket = system::listen(&marker)?;
            // Locked before it gets its name, so that it is never taken for a dead host's.
            let draft = tempfile::NamedTempFile::new_in(&folder)?;
            draft.as_file().lock()?;
            Ok(Self { socket, _lock: draft.persist(&marker)?, marker })
        };
        open().context("The command line won't be able to reach this browser")
    }

    /// Safe to cancel.
    pub async fn accept(&self) -> Stream {
        loop {
            match self.socket.accept().await {
                Ok(stream) => return stream,
                Err(error) => tracing::warn!("Can't accept a command: {error}"),
            }
            tokio::time::sleep(Duration::from_millis(200)).await;
        }
    }
}

impl Drop for Listener {
    fn drop(&mut self) {
        remove(&self.marker);
    }
}

/// Connects to every live host of this home.
pub async fn connect_all(home: &Home) -> Result<Vec<Stream>> {
    let mut streams = Vec::new();
    for marker in live_markers(&home.folder(FOLDER)?) {
        // A host may be just leaving.
        streams.extend(system::connect(&marker).await.ok());
    }
    Ok(streams)
}

/// Also clears away what killed hosts left behind.
fn live_markers(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    let is_live = |marker: &PathBuf| match File::open(marker).map(|file| file.try_lock_shared()) {
        Ok(Ok(())) => {
            remove(marker);
            false
        }
        Ok(Err(TryLockError::WouldBlock | TryLockError::Error(_))) => true,
        Err(_) => false,
    };
    paths
        .filter(|path| path.extension().is_some_and(|extension| extension == "host"))
        .filter(is_live)
        .collect()
}

fn remove(marker: &Path) {
    let _ = fs::remove_file(marker.with_extension("sock"));
    let _ = fs::remove_file(marker);
}

#[cfg(unix)]
mod system {
    use std::fs::{self, Permissions};
    use std::io;
    use std::os::unix::fs::{PermissionsExt, symlink};
    use std::path::{Path, PathBuf};

    use interprocess::local_socket::tokio::{Listener, Stream};
    use interprocess::local_socket::traits::tokio::Stream as _;
    use interprocess::local_socket::{GenericFilePath, ListenerOptions, ToFsName};
    use tempfile::TempDir;

    /// A socket's address holds 104 bytes on macOS and 108 on Linux.
    const LONGEST_PATH: usize = 100;

    pub fn listen(marker: &Path) -> io::Result<Listener> {
        // The folder guards the socket until it has a mode of its own.
        fs::set_permissions(marker.with_file_name(""), Permissions::from_mode(0o700))?;
        let (path, _detour) = short_path(marker)?;
        let name = path.as_path().to_fs_name::<GenericFilePath>()?;
        let listener = ListenerOptions::new().name(name).reclaim_name(false).create_tokio()?;
        fs::set_permissions(&path, Permissions::from_mode(0o600))?;
        Ok(listener)
    }

    pub async fn connect(marker: &Path) -> io::Result<Stream> {
        let (path, _detour) = short_path(marker)?;
        Stream::connect(path.to_fs_name::<GenericFilePath>()?).await
    }

    /// The socket's path, through a link in a private temporary folder if the home's path is too long.
    fn short_path(marker: &Path) -> io::Result<(PathBuf, Option<TempDir>)> {
        let socket = marker.with_extension("sock");
        if socket.as_os_str().len() <= LONGEST_PATH {
            return Ok((socket, None));
        }
        // Not `TMPDIR`, which may be long too.
        let detour = tempfile::Builder::new()
            .prefix("mimic")
            .permissions(Permissions::from_mode(0o700))
            .tempdir_in("/tmp")?;
        let link = detour.path().join("hosts");
        symlink(marker.with_file_name(""), &link)?;
        Ok((link.join(socket.file_name().unwrap_or_default()), Some(detour)))
    }
}

#[cfg(windows)]
mod system {
    use std::io;
    use std::path::Path;

    use interprocess::local_socket::tokio::{Listener, Stream};
    use interprocess::local_socket::traits::tokio::Stream as _;
    use interprocess::local_socket::{GenericNamespaced, ListenerOptions, Name, ToNsName};
    use interprocess::os::windows::local_socket::ListenerOptionsExt;
    use interprocess::os::windows::security_descriptor::SecurityDescriptor;

    pub fn listen(marker: &Path) -> io::Result<Listener> {
        let owner_only = SecurityDescriptor::deserialize(widestring::u16cstr!("D:P(A;;GA;;;OW)"))?;
        ListenerOptions::new().name(pipe(marker)?).security_descriptor(owner_only).create_tokio()
    }

    pub async fn connect(marker: &Path) -> io::Result<Stream> {
        Stream::connect(pipe(marker)?).await
    }

    fn pipe(marker: &Path) -> io::Result<Name<'static>> {
        format!("mimic-{}", marker.file_stem().unwrap_or_default().display())
            .to_ns_name::<GenericNamespaced>()
    }
}
