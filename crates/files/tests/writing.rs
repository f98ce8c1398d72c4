//! Output never harms what is already there.
#![cfg(unix)]

use std::fs::{self, File, Permissions};
use std::io::{ErrorKind, Read};
use std::os::fd::AsRawFd;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::{Path, PathBuf};

use oihan_files::{Lock, at, create_new, os_error, refuse_overwriting, write_atomically};
use tempfile::TempDir;

/// A folder that holds one file, `old`, with the text `old`.
fn folder_with_a_file() -> (TempDir, PathBuf) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("old");
    fs::write(&path, "old").unwrap();
    (folder, path)
}

fn text(path: &Path) -> String {
    fs::read_to_string(path).unwrap()
}

fn file_count(folder: &TempDir) -> usize {
    fs::read_dir(folder).unwrap().count()
}

#[test]
fn a_symbolic_link_stays_a_link() {
    let (folder, _) = folder_with_a_file();
    for target in ["old", "missing"] {
        let link = folder.path().join(format!("to {target}"));
        symlink(target, &link).unwrap();

        write_atomically(&link, b"new").unwrap();

        assert!(link.is_symlink());
        assert_eq!(text(&folder.path().join(target)), "new");
    }
}

#[test]
fn a_pipe_is_written_into() {
    let (mut reader, writer) = std::io::pipe().unwrap();
    let path = PathBuf::from(format!("/dev/fd/{}", writer.as_raw_fd()));

    write_atomically(&path, b"new").unwrap();

    let mut received = [0; 3];
    reader.read_exact(&mut received).unwrap();
    assert_eq!(&received, b"new");
}

#[test]
fn a_file_that_the_shell_has_open_is_added_to() {
    let (_folder, path) = folder_with_a_file();
    let redirected = File::options().append(true).open(&path).unwrap();
    let descriptor = PathBuf::from(format!("/dev/fd/{}", redirected.as_raw_fd()));

    write_atomically(&descriptor, b" and new").unwrap();

    assert_eq!(text(&path), "old and new");
}

#[test]
fn a_read_only_file_is_refused() {
    let (folder, path) = folder_with_a_file();
    fs::set_permissions(&path, Permissions::from_mode(0o444)).unwrap();

    let error = write_atomically(&path, b"new").unwrap_err();

    assert_eq!(error.kind(), ErrorKind::PermissionDenied);
    assert_eq!(os_error(&error).unwrap().number, 13);
    assert_eq!(text(&path), "old");
    assert_eq!(file_count(&folder), 1);
}

#[test]
fn a_private_file_stays_private() {
    let (_folder, path) = folder_with_a_file();
    fs::set_permissions(&path, Permissions::from_mode(0o600)).unwrap();

    write_atomically(&path, b"new").unwrap();

    assert_eq!(path.metadata().unwrap().permissions().mode() & 0o777, 0o600);
}

#[test]
fn failures_keep_their_number_and_leave_nothing() {
    let (folder, _) = folder_with_a_file();
    let failures = [
        ("missing/new", ErrorKind::NotFound),
        ("old/new", ErrorKind::NotADirectory),
        (".", ErrorKind::IsADirectory),
        (&"long".repeat(100), ErrorKind::InvalidFilename),
    ];
    for (name, kind) in failures {
        let path = folder.path().join(name);
        let error = at(write_atomically(&path, b"new").unwrap_err(), &path);

        let parts = os_error(&error).unwrap();
        assert_eq!(std::io::Error::from_raw_os_error(parts.number).kind(), kind);
        assert_eq!(parts.path, Some(path));
        assert_eq!(file_count(&folder), 1);
    }
}

#[test]
fn a_new_file_replaces_nothing() {
    let (folder, path) = folder_with_a_file();
    let error = create_new(&path, b"new").unwrap_err();
    assert_eq!(error.kind(), ErrorKind::AlreadyExists);
    assert_eq!(text(&path), "old");

    let fresh = folder.path().join("fresh");
    create_new(&fresh, b"new").unwrap();
    assert_eq!(text(&fresh), "new");
}

#[test]
fn an_input_is_known_under_any_name() {
    let (folder, input) = folder_with_a_file();
    symlink(&input, folder.path().join("soft")).unwrap();
    fs::hard_link(&input, folder.path().join("hard")).unwrap();
    fs::copy(&input, folder.path().join("copy")).unwrap();

    let is_refused = |name| refuse_overwriting(&folder.path().join(name), [&input]).is_err();
    assert!(["./old", "soft", "hard"].into_iter().all(is_refused));
    assert!(!["copy", "missing"].into_iter().any(is_refused));
}

#[test]
fn a_lock_lasts_through_saves_until_it_is_dropped() {
    let (folder, path) = folder_with_a_file();
    let link = folder.path().join("link");
    symlink(&path, &link).unwrap();

    let mut lock = Lock::acquire(&path).unwrap();
    for contents in ["one", "two"] {
        lock.write(contents.as_bytes()).unwrap();
        assert_eq!(lock.read(100).unwrap(), contents.as_bytes());
        assert_eq!(
            Lock::acquire(&link).unwrap_err().kind(),
            ErrorKind::WouldBlock
        );
    }

    drop(lock);
    Lock::acquire(&link).unwrap();
    assert_eq!(file_count(&folder), 2);
}

#[test]
fn locking_a_new_name_leaves_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("new");

    let lock = Lock::acquire(&path).unwrap();
    assert!(Lock::acquire(&path).is_err());

    drop(lock);
    assert_eq!(file_count(&folder), 0);
}
