//! What each system tells of a file: its kind, its identity and its last change.

use std::fs::FileType;

#[cfg(unix)]
pub(crate) use self::unix::{has_other_name, of_entry, of_path};
#[cfg(windows)]
pub(crate) use self::windows::{has_other_name, of_entry, of_path};
use super::tree::FileKind;

pub(super) fn kind_of(file_type: FileType) -> FileKind {
    if file_type.is_file() {
        FileKind::File
    } else if file_type.is_dir() {
        FileKind::Folder
    } else if file_type.is_symlink() {
        FileKind::Link
    } else {
        FileKind::Special
    }
}

#[cfg(unix)]
mod unix {
    use std::fs::{self, DirEntry, Metadata};
    use std::io;
    use std::os::unix::fs::MetadataExt;
    use std::path::Path;

    use crate::project::tree::{FileStamp, Meta};

    /// Follows symbolic links.
    pub(crate) fn of_path(path: &Path) -> io::Result<Meta> {
        Ok(meta_of(&fs::metadata(path)?))
    }

    /// Asking through the open folder spares the system the walk along each path.
    pub(crate) fn of_entry(entry: &DirEntry) -> io::Result<Meta> {
        match entry.metadata()? {
            link if link.is_symlink() => of_path(&entry.path()),
            metadata => Ok(meta_of(&metadata)),
        }
    }

    fn meta_of(metadata: &Metadata) -> Meta {
        let stamp = FileStamp {
            size: metadata.len(),
            inode: metadata.ino(),
            modified: nanoseconds(metadata.mtime(), metadata.mtime_nsec()),
            changed: nanoseconds(metadata.ctime(), metadata.ctime_nsec()),
        };

        Meta {
            kind: super::kind_of(metadata.file_type()),
            size: metadata.len(),
            mode: metadata.mode() & 0o7777,
            stamp: Some(stamp),
        }
    }

    pub(crate) fn has_other_name(file: &Path) -> bool {
        fs::metadata(file).is_ok_and(|metadata| metadata.nlink() > 1)
    }

    fn nanoseconds(seconds: i64, fraction: i64) -> i64 {
        seconds.wrapping_mul(1_000_000_000).wrapping_add(fraction)
    }
}

/// Here the identity and the change time are known only to an open handle.
#[cfg(windows)]
mod windows {
    use std::fs::{DirEntry, File};
    use std::io;
    use std::os::windows::fs::OpenOptionsExt;
    use std::os::windows::io::AsRawHandle;
    use std::path::Path;

    use winapi_util::file::information;
    use windows_sys::Win32::Storage::FileSystem::{
        FILE_ATTRIBUTE_DIRECTORY, FILE_BASIC_INFO, FILE_FLAG_BACKUP_SEMANTICS,
        FILE_READ_ATTRIBUTES, FileBasicInfo, GetFileInformationByHandleEx,
    };

    use crate::project::tree::{FileKind, FileStamp, Meta};

    /// Windows counts ticks of 100 ns since 1601.
    const TICKS_AT_1970: i64 = 116_444_736_000_000_000;

    /// Follows symbolic links and junctions.
    pub(crate) fn of_path(path: &Path) -> io::Result<Meta> {
        let file = open_to_ask(path)?;
        let identity = information(&file)?;
        let basics = basics_of(&file)?;

        let stamp = FileStamp {
            size: identity.file_size(),
            inode: identity.file_index(),
            modified: nanoseconds(basics.LastWriteTime),
            // FAT keeps no change time, and gives 0.
            changed: nanoseconds(basics.ChangeTime.max(basics.LastWriteTime)),
        };
        let is_folder = basics.FileAttributes & FILE_ATTRIBUTE_DIRECTORY != 0;

        Ok(Meta {
            kind: if is_folder {
                FileKind::Folder
            } else {
                FileKind::File
            },
            size: stamp.size,
            mode: 0o644,
            stamp: Some(stamp),
        })
    }

    pub(crate) fn of_entry(entry: &DirEntry) -> io::Result<Meta> {
        of_path(&entry.path())
    }

    pub(crate) fn has_other_name(file: &Path) -> bool {
        open_to_ask(file)
            .and_then(information)
            .is_ok_and(|identity| identity.number_of_links() > 1)
    }

    /// This opens folders too, and is in no other program's way.
    fn open_to_ask(path: &Path) -> io::Result<File> {
        File::options()
            .access_mode(FILE_READ_ATTRIBUTES)
            .custom_flags(FILE_FLAG_BACKUP_SEMANTICS)
            .open(path)
    }

    #[expect(
        unsafe_code,
        reason = "the standard library's `change_time` is not stable"
    )]
    fn basics_of(file: &File) -> io::Result<FILE_BASIC_INFO> {
        let mut basics = FILE_BASIC_INFO::default();
        let size = size_of::<FILE_BASIC_INFO>() as u32;

        // SAFETY: the handle is open, and the buffer has the type and size that this class fills.
        let succeeded = unsafe {
            GetFileInformationByHandleEx(
                file.as_raw_handle(),
                FileBasicInfo,
                (&raw mut basics).cast(),
                size,
            )
        };

        if succeeded == 0 {
            return Err(io::Error::last_os_error());
        }
        Ok(basics)
    }

    fn nanoseconds(ticks: i64) -> i64 {
        ticks.saturating_sub(TICKS_AT_1970).saturating_mul(100)
    }
}
