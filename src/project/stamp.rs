//! What each system tells of a file's identity and of its last change.

#[cfg(unix)]
pub(crate) use self::unix::{has_other_name, mode_of, stamp_of};
#[cfg(windows)]
pub(crate) use self::windows::{has_other_name, mode_of, stamp_of};

#[cfg(unix)]
mod unix {
    use std::fs::{self, Metadata};
    use std::os::unix::fs::MetadataExt;
    use std::path::{Path, PathBuf};

    use crate::project::tree::FileStamp;

    pub(crate) fn mode_of(metadata: &Metadata) -> u32 {
        metadata.mode() & 0o7777
    }

    pub(crate) fn stamp_of(
        metadata: &Metadata,
        _path: impl FnOnce() -> PathBuf,
    ) -> Option<FileStamp> {
        Some(FileStamp {
            size: metadata.len(),
            inode: metadata.ino(),
            modified: nanoseconds(metadata.mtime(), metadata.mtime_nsec()),
            changed: nanoseconds(metadata.ctime(), metadata.ctime_nsec()),
        })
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
    use std::fs::{File, Metadata};
    use std::os::windows::fs::OpenOptionsExt;
    use std::os::windows::io::AsRawHandle;
    use std::path::{Path, PathBuf};

    use winapi_util::file::information;
    use windows_sys::Win32::Storage::FileSystem::{
        FILE_BASIC_INFO, FILE_FLAG_BACKUP_SEMANTICS, FILE_READ_ATTRIBUTES, FileBasicInfo,
        GetFileInformationByHandleEx,
    };

    use crate::project::tree::FileStamp;

    /// Windows counts ticks of 100 ns since 1601.
    const TICKS_AT_1970: i64 = 116_444_736_000_000_000;

    pub(crate) fn mode_of(_metadata: &Metadata) -> u32 {
        0o644
    }

    /// `None`, which no cache trusts, if the file can't be asked.
    pub(crate) fn stamp_of(
        _metadata: &Metadata,
        path: impl FnOnce() -> PathBuf,
    ) -> Option<FileStamp> {
        let file = open_to_ask(&path())?;
        let identity = information(&file).ok()?;
        let times = times_of(&file)?;

        Some(FileStamp {
            size: identity.file_size(),
            inode: identity.file_index(),
            modified: nanoseconds(times.LastWriteTime),
            // FAT keeps no change time, and gives 0.
            changed: nanoseconds(times.ChangeTime.max(times.LastWriteTime)),
        })
    }

    pub(crate) fn has_other_name(file: &Path) -> bool {
        open_to_ask(file)
            .and_then(|file| information(&file).ok())
            .is_some_and(|identity| identity.number_of_links() > 1)
    }

    /// This opens folders too, and is in no other program's way.
    fn open_to_ask(path: &Path) -> Option<File> {
        File::options()
            .access_mode(FILE_READ_ATTRIBUTES)
            .custom_flags(FILE_FLAG_BACKUP_SEMANTICS)
            .open(path)
            .ok()
    }

    #[expect(
        unsafe_code,
        reason = "the standard library's `change_time` is not stable"
    )]
    fn times_of(file: &File) -> Option<FILE_BASIC_INFO> {
        let mut times = FILE_BASIC_INFO::default();
        let size = size_of::<FILE_BASIC_INFO>() as u32;

        // SAFETY: the handle is open, and the buffer has the type and size that this class fills.
        let succeeded = unsafe {
            GetFileInformationByHandleEx(
                file.as_raw_handle(),
                FileBasicInfo,
                (&raw mut times).cast(),
                size,
            )
        };
        (succeeded != 0).then_some(times)
    }

    fn nanoseconds(ticks: i64) -> i64 {
        ticks.saturating_sub(TICKS_AT_1970).saturating_mul(100)
    }
}
