//! Output never harms what is already there.

use std::fs;
use std::io::ErrorKind;
#[cfg(unix)]
use std::os::fd::AsRawFd;
#[cfg(unix)]
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::{Path, PathBuf};

use oihan_files::{
    Lock, check_writable, create_new, os_error, refuse_overwriting, write_atomically,
};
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

fn make_read_only(path: &Path) {
    let mut permissions = path.metadata().unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(path, permissions).unwrap();
}

fn file_count(folder: &TempDir) -> usize {
    fs::read_dir(folder).unwrap().count()
}

#[test]
#[cfg(unix)]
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
#[cfg(unix)]
fn a_pipe_is_written_into() {
    use std::io::Read;

    let (mut reader, writer) = std::io::pipe().unwrap();
    let path = PathBuf::from(format!("/dev/fd/{}", writer.as_raw_fd()));

    write_atomically(&path, b"new").unwrap();

    let mut received = [0; 3];
    reader.read_exact(&mut received).unwrap();
    assert_eq!(&received, b"new");
}

#[test]
#[cfg(unix)]
fn a_file_that_the_shell_has_open_is_added_to() {
    let (_folder, path) = folder_with_a_file();
    let redirected = fs::File::options().append(true).open(&path).unwrap();
    let descriptor = PathBuf::from(format!("/dev/fd/{}", redirected.as_raw_fd()));

    write_atomically(&descriptor, b" and new").unwrap();

    assert_eq!(text(&path), "old and new");
}

#[test]
fn a_read_only_file_is_refused() {
    let (folder, path) = folder_with_a_file();
    make_read_only(&path);

    let error = write_atomically(&path, b"new").unwrap_err();

    assert_eq!(error.kind(), ErrorKind::PermissionDenied);
    assert_eq!(os_error(&error).unwrap().number, 13);
    assert_eq!(text(&path), "old");
    assert_eq!(file_count(&folder), 1);
}

#[test]
#[cfg(unix)]
fn a_private_file_stays_private() {
    let (_folder, path) = folder_with_a_file();
    fs::set_permissions(&path, fs::Permissions::from_mode(0o600)).unwrap();

    write_atomically(&path, b"new").unwrap();

    assert_eq!(path.metadata().unwrap().permissions().mode() & 0o777, 0o600);
}

#[test]
#[cfg(unix)]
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
        let error = oihan_files::at(write_atomically(&path, b"new").unwrap_err(), &path);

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
    fs::hard_link(&input, folder.path().join("hard")).unwrap();
    fs::copy(&input, folder.path().join("copy")).unwrap();

    let is_refused = |name| refuse_overwriting(&folder.path().join(name), [&input]).is_err();
    assert!(["./old", "hard"].into_iter().all(is_refused));
    assert!(!["copy", "missing"].into_iter().any(is_refused));
}

#[test]
fn a_lock_lasts_through_saves_until_it_is_dropped() {
    let (folder, path) = folder_with_a_file();

    let mut lock = Lock::acquire(&path).unwrap();
    for contents in ["one", "two"] {
        lock.write(contents.as_bytes()).unwrap();
        assert_eq!(lock.read(100).unwrap(), contents.as_bytes());
        assert_eq!(text(&path), contents);
        assert_eq!(
            Lock::acquire(&path).unwrap_err().kind(),
            ErrorKind::WouldBlock
        );
    }

    drop(lock);
    Lock::acquire(&path).unwrap();
    assert_eq!(file_count(&folder), 1);
}

#[test]
fn locking_a_new_name_leaves_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("new");

    let lock = Lock::acquire(&path).unwrap();
    assert!(Lock::acquire(&path).is_err());
    assert_eq!(lock.read(100).unwrap(), b"");

    drop(lock);
    assert_eq!(file_count(&folder), 0);
}

#[test]
#[cfg(unix)]
fn a_file_is_known_through_a_symbolic_link() {
    let (folder, path) = folder_with_a_file();
    let link = folder.path().join("link");
    symlink(&path, &link).unwrap();

    let _lock = Lock::acquire(&path).unwrap();
    assert!(Lock::acquire(&link).is_err());
    assert!(refuse_overwriting(&link, [&path]).is_err());
}

#[test]
fn a_read_only_file_is_only_read_through_a_lock() {
    let (_folder, path) = folder_with_a_file();
    make_read_only(&path);

    let mut lock = Lock::acquire(&path).unwrap();

    assert_eq!(lock.read(100).unwrap(), b"old");
    let error = lock.write(b"new").unwrap_err();
    assert_eq!(error.kind(), ErrorKind::PermissionDenied);
}

#[test]
fn rivals_for_a_lock_lose_no_update() {
    let (_folder, path) = folder_with_a_file();
    let add_mark = || {
        let mut lock = Lock::acquire(&path).ok()?;
        let longer = [&lock.read(1000).ok()?[..], b"."].concat();
        lock.write(&longer).ok()
    };
    let add_marks = || (0..50).filter_map(|_| add_mark()).count();

    let added: usize = std::thread::scope(|scope| {
        let rivals = [(); 3].map(|()| scope.spawn(add_marks));
        rivals.map(|rival| rival.join().unwrap()).iter().sum()
    });
    assert!(added > 0);
    assert_eq!(text(&path).matches('.').count(), added);
}

#[test]
fn a_missing_folder_has_the_same_errno_on_every_system() {
    let (folder, _) = folder_with_a_file();
    let error = check_writable(&folder.path().join("missing/new")).unwrap_err();

    assert_eq!(os_error(&error).unwrap().number, 2);
}

#[test]
fn stored_work_is_replaced_only_by_its_own_kind() {
    let (folder, path) = folder_with_a_file();
    let kinds = ["OIHAN-BV", "OIHAN-RO", r#"{"format":"oihan-results","#];

    for old in kinds {
        for new in kinds.into_iter().chain(["a,table", ""]) {
            fs::write(&path, old).unwrap();
            assert!(check_writable(&path).is_err());

            let written = write_atomically(&path, format!("{new}...").as_bytes());
            assert_eq!(written.is_ok(), new == old);
            assert_eq!(text(&path) == old, new != old);
            assert_eq!(file_count(&folder), 1);
        }
    }
}
