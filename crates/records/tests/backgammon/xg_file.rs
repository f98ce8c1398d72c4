//! Builds eXtreme Gammon files from their published layout. The fuzzer uses this too.

pub const HEADER_BYTES: usize = 8232;
pub const ENTRY_BYTES: usize = 2560;
const NO_COMMENT: i32 = -1;

/// The players' numbers.
pub const FIRST: i32 = 1;
pub const SECOND: i32 = -1;

pub const START: [i8; 26] = [
    0, -2, 0, 0, 0, 0, 5, 0, 3, 0, 0, 0, -5, 5, 0, 0, 0, -3, 0, -5, 0, 0, 0, 0, 2, 0,
];

/// After the first player's 8/5 6/5.
pub const POINT_MADE: [i8; 26] = [
    0, -2, 0, 0, 0, 2, 4, 0, 2, 0, 0, 0, -5, 5, 0, 0, 0, -3, 0, -5, 0, 0, 0, 0, 2, 0,
];

/// The members of an archive. Each method adds an entry, or a field to the last entry.
#[derive(Default)]
pub struct XgFile {
    pub entries: Vec<u8>,
    pub comments: Vec<u8>,
}

impl XgFile {
    pub fn new(length: i32) -> XgFile {
        let name: Vec<u8> = "望月".encode_utf16().flat_map(u16::to_le_bytes).collect();
        XgFile::default()
            .entry(0)
            .bytes(9, b"\x02??")
            .bytes(880, &name)
            .bytes(50, b"\x04Jos\xe9")
            .integers(92, &[length])
            .bytes(100, &[1, 0, 1])
            .bytes(128, &35065.541667f64.to_le_bytes())
            .integers(552, &[30])
            .integers(576, &[NO_COMMENT; 2])
            .integers(612, &[10])
    }

    fn entry(mut self, kind: u8) -> XgFile {
        self.entries.extend([0; ENTRY_BYTES]);
        self.bytes(8, &[kind])
    }

    pub fn bytes(mut self, at: usize, bytes: &[u8]) -> XgFile {
        let start = self.entries.len() - ENTRY_BYTES + at;
        self.entries[start..start + bytes.len()].copy_from_slice(bytes);
        self
    }

    pub fn integers(self, at: usize, values: &[i32]) -> XgFile {
        let bytes: Vec<u8> = values
            .iter()
            .flat_map(|value| value.to_le_bytes())
            .collect();
        self.bytes(at, &bytes)
    }

    pub fn board(self, at: usize, counts: [i8; 26]) -> XgFile {
        self.bytes(at, &counts.map(i8::cast_unsigned))
    }

    pub fn game(self, score: [i32; 2]) -> XgFile {
        self.entry(1)
            .integers(12, &score)
            .integers(56, &[NO_COMMENT; 2])
    }

    /// `choices` are whether the player doubles, and the three answers.
    pub fn cube(self, player: i32, board: [i8; 26], cube: i32, choices: [i32; 4]) -> XgFile {
        self.entry(2)
            .integers(12, &[player])
            .integers(16, &choices)
            .integers(32, &[cube])
            .board(36, board)
            .integers(292, &[NO_COMMENT])
    }

    pub fn roll(self, player: i32, board: [i8; 26], cube: i32, dice: [i32; 2]) -> XgFile {
        self.entry(3)
            .board(9, board)
            .integers(64, &[player])
            .integers(100, &[dice[0], dice[1], cube])
            .integers(2524, &[NO_COMMENT])
    }

    /// Plays the last roll to a board that is seen by its player.
    pub fn played(self, result: [i8; 26]) -> XgFile {
        self.board(35, result).bytes(2308, &[1])
    }

    /// Adds a comment to the last roll.
    pub fn comment(mut self, rtf: &str) -> XgFile {
        let index = self.comments.iter().filter(|&&byte| byte == b'\n').count();
        self.comments.extend(rtf.bytes().chain(*b"\r\n"));
        self.integers(2524, &[index as i32])
    }

    pub fn result(self, winner: i32, points: i32) -> XgFile {
        self.entry(4).integers(24, &[winner, points])
    }

    /// The whole file, with a thumbnail of three bytes.
    pub fn pack(&self) -> Vec<u8> {
        self.pack_claiming(self.entries.len() as u32)
    }

    /// The whole file, with an index that says the entries have `claimed_size` bytes.
    pub fn pack_claiming(&self, claimed_size: u32) -> Vec<u8> {
        let compress = |bytes: &[u8]| miniz_oxide::deflate::compress_to_vec_zlib(bytes, 1);
        let words = |values: &[u32]| -> Vec<u8> {
            values
                .iter()
                .flat_map(|value| value.to_le_bytes())
                .collect()
        };

        let mut archive = Vec::new();
        let mut index = Vec::new();
        for (name, contents, size) in [
            ("temp.xg", &self.entries, claimed_size),
            ("temp.xgc", &self.comments, self.comments.len() as u32),
        ] {
            let packed = compress(contents);
            let start = archive.len() as u32;

            let mut entry = [&[name.len() as u8], name.as_bytes()].concat();
            entry.resize(512, 0);
            entry.extend(words(&[
                size,
                packed.len() as u32,
                start,
                crc32fast::hash(contents),
                0,
            ]));
            index.extend(entry);
            archive.extend(packed);
        }

        let index_start = archive.len() as u32;
        archive.extend(compress(&index));
        let index_size = archive.len() as u32 - index_start;
        let checksum = crc32fast::hash(&archive);
        archive.extend(words(&[
            checksum,
            2,
            1,
            index_size,
            index_start,
            1,
            0,
            0,
            0,
        ]));

        let mut header = [
            b"RGMH".as_slice(),
            &words(&[1, HEADER_BYTES as u32, 0, 0, 3]),
        ]
        .concat();
        header.resize(HEADER_BYTES, 0);
        [header, b"JPG".into(), archive].concat()
    }
}

/// A match to 5: a double that is passed, and then a take and a resignation.
pub fn sample() -> XgFile {
    XgFile::new(5)
        .game([0, 0])
        .cube(FIRST, START, 0, [-2, -1, -1, -1])
        .roll(FIRST, START, 0, [3, 1])
        .played(POINT_MADE)
        .cube(SECOND, POINT_MADE, 0, [1, 0, -1, -1])
        .result(SECOND, 1)
        .game([0, 1])
        .roll(FIRST, START, 0, [1, 3])
        .played(POINT_MADE)
        .cube(SECOND, POINT_MADE, 0, [1, 1, -1, -1])
        .roll(SECOND, POINT_MADE, 1, [6, 5])
        .result(FIRST, 4)
}
