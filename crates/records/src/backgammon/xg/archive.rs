//! The container. The archive has its members, then an index of them, and last a trailer. Every
//! size in it is checked against the file or a limit before it is used.

use miniz_oxide::inflate::decompress_to_vec_zlib_with_limit;

use super::Fields;
use crate::MAX_BYTES;

const MAGIC: &[u8] = b"RGMH";

const HEADER_BYTES: usize = 8232;
const THUMBNAIL_SIZE_AT: usize = 20;

const TRAILER_BYTES: usize = 36;
const MEMBER_COUNT_AT: usize = 4;
const INDEX_START_AT: usize = 16;
const IS_INDEX_COMPRESSED_AT: usize = 20;

const INDEX_ENTRY_BYTES: usize = 532;
const NAME_CAPACITY: usize = 255;
const FULL_SIZE_AT: usize = 512;
const START_AT: usize = 520;
const CHECKSUM_AT: usize = 524;
const IS_STORED_AT: usize = 528;

/// XG writes four at most: the match, a summary, the rollouts and the comments.
const MAX_MEMBERS: usize = 64;

const CUT_SHORT: &str = "it is cut short, or its end is damaged";

/// Whether the bytes start as eXtreme Gammon's own files do.
pub fn is_binary(bytes: &[u8]) -> bool {
    bytes.starts_with(MAGIC)
}

pub struct Archive<'a> {
    members: &'a [u8],
    index: Vec<u8>,
}

impl<'a> Archive<'a> {
    pub fn open(file: &'a [u8]) -> Result<Archive<'a>, String> {
        let (header, rest) = file.split_at_checked(HEADER_BYTES).ok_or(CUT_SHORT)?;
        let thumbnail = Fields(header).size(THUMBNAIL_SIZE_AT);
        let archive = rest.get(thumbnail..).ok_or(CUT_SHORT)?;

        let (body, trailer) = archive
            .split_last_chunk::<TRAILER_BYTES>()
            .ok_or(CUT_SHORT)?;
        let trailer = Fields(trailer);
        let count = trailer.size(MEMBER_COUNT_AT);
        if !(1..=MAX_MEMBERS).contains(&count) {
            return Err(CUT_SHORT.into());
        }

        let (members, index) = body
            .split_at_checked(trailer.size(INDEX_START_AT))
            .ok_or(CUT_SHORT)?;
        let is_compressed = trailer.flag(IS_INDEX_COMPRESSED_AT);
        let index = unpack(index, count * INDEX_ENTRY_BYTES, is_compressed)
            .ok_or("the index of its contents is damaged")?;
        Ok(Archive { members, index })
    }

    /// The member whose name ends in `extension`, if there is one. `what` names it in errors.
    pub fn member(&self, extension: &str, what: &str) -> Result<Option<Vec<u8>>, String> {
        let is_wanted = |entry: &Fields| {
            let name = entry.short_string(0, NAME_CAPACITY).to_ascii_lowercase();
            name.ends_with(extension.as_bytes())
        };
        let mut entries = self.index.chunks_exact(INDEX_ENTRY_BYTES).map(Fields);
        let Some(entry) = entries.find(is_wanted) else {
            return Ok(None);
        };

        let size = entry.size(FULL_SIZE_AT);
        if size as u64 > MAX_BYTES {
            let megabytes = MAX_BYTES >> 20;
            return Err(format!(
                "{what} would unpack to more than the limit of {megabytes} MB"
            ));
        }

        let packed = self.members.get(entry.size(START_AT)..);
        match packed.and_then(|packed| unpack(packed, size, !entry.flag(IS_STORED_AT))) {
            Some(bytes) if crc32fast::hash(&bytes) == entry.unsigned(CHECKSUM_AT) => {
                Ok(Some(bytes))
            }
            _ => Err(format!("the part that holds {what} is damaged")),
        }
    }
}

/// Exactly `size` bytes from the start of `packed`. Unpacking stops as soon as it passes that size.
fn unpack(packed: &[u8], size: usize, is_compressed: bool) -> Option<Vec<u8>> {
    if !is_compressed || size == 0 {
        return packed.get(..size).map(Vec::from);
    }
    let bytes = decompress_to_vec_zlib_with_limit(packed, size).ok()?;
    (bytes.len() == size).then_some(bytes)
}
