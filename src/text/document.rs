//! Bytes to text and back, so that a file keeps the encoding that it was saved in.

use std::borrow::Cow;
use std::fmt;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{UTF_8, UTF_16BE, UTF_16LE};

/// How a file spells its text in bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Encoding {
    #[default]
    Utf8,
    Utf8Bom,
    Utf16Le,
    Utf16Be,
    /// The detector's guess for bytes that are not UTF-8 and have no byte-order mark.
    Legacy(&'static encoding_rs::Encoding),
}

/// The text of a file, with what is needed to save it the same way again.
#[derive(Clone, Debug, Default)]
pub(crate) struct Document {
    pub text: String,
    pub encoding: Encoding,
    /// Some legacy encodings spell one character in two ways, and write only one of them.
    changes_when_saved: bool,
}

/// Why bytes were not read as text.
#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Undecodable {
    HoldsNul,
    Malformed(Encoding),
}

/// Why a text can't be saved in the encoding of its file.
#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Unencodable {
    Lacks(Encoding, char),
    WouldChange(Encoding),
}

impl Document {
    pub(crate) fn utf8(text: impl Into<String>) -> Self {
        Self {
            text: text.into(),
            ..Self::default()
        }
    }

    /// Reads UTF-8, else what a byte-order mark names, else the likeliest legacy encoding.
    pub(crate) fn decode(bytes: Vec<u8>) -> Result<Self, Undecodable> {
        let document = match String::from_utf8(bytes) {
            Ok(text) if !text.starts_with('\u{feff}') => Self::utf8(text),
            Ok(text) => Self::decode_other(text.as_bytes())?,
            Err(error) => Self::decode_other(error.as_bytes())?,
        };

        if memchr::memchr(0, document.text.as_bytes()).is_some() {
            return Err(Undecodable::HoldsNul);
        }
        Ok(document)
    }

    /// The bytes of this file once it holds `text`. Whatever `text` keeps has the same bytes.
    pub(crate) fn encode(&self, text: &str) -> Result<Vec<u8>, Unencodable> {
        if self.changes_when_saved {
            return Err(Unencodable::WouldChange(self.encoding));
        }
        self.encoding.encode(text)
    }

    fn decode_other(bytes: &[u8]) -> Result<Self, Undecodable> {
        let (encoding, body) = match encoding_rs::Encoding::for_bom(bytes) {
            Some((codec, length)) if codec == UTF_8 => (Encoding::Utf8Bom, &bytes[length..]),
            Some((codec, length)) if codec == UTF_16LE => (Encoding::Utf16Le, &bytes[length..]),
            Some((_, length)) => (Encoding::Utf16Be, &bytes[length..]),
            None => (Encoding::guess(bytes), bytes),
        };

        let text = encoding
            .codec()
            .decode_without_bom_handling_and_without_replacement(body)
            .ok_or(Undecodable::Malformed(encoding))?
            .into_owned();
        let changes_when_saved = encoding.encode(&text).as_deref() != Ok(bytes);

        Ok(Self {
            text,
            encoding,
            changes_when_saved,
        })
    }
}

impl Encoding {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Utf8Bom => "UTF-8 with a byte-order mark",
            Self::Utf16Le | Self::Utf16Be => "UTF-16",
            Self::Utf8 | Self::Legacy(_) => self.codec().name(),
        }
    }

    fn guess(bytes: &[u8]) -> Self {
        let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
        detector.feed(bytes, true);
        Self::Legacy(detector.guess(None, Utf8Detection::Deny))
    }

    fn codec(self) -> &'static encoding_rs::Encoding {
        match self {
            Self::Utf8 | Self::Utf8Bom => UTF_8,
            Self::Utf16Le => UTF_16LE,
            Self::Utf16Be => UTF_16BE,
            Self::Legacy(codec) => codec,
        }
    }

    fn encode(self, text: &str) -> Result<Vec<u8>, Unencodable> {
        // encoding_rs reads UTF-16 but doesn't write it.
        let units = "\u{feff}".encode_utf16().chain(text.encode_utf16());

        match self {
            Self::Utf8 => Ok(text.into()),
            Self::Utf8Bom => Ok(format!("\u{feff}{text}").into()),
            Self::Utf16Le => Ok(units.flat_map(u16::to_le_bytes).collect()),
            Self::Utf16Be => Ok(units.flat_map(u16::to_be_bytes).collect()),
            Self::Legacy(codec) => encode_exactly(codec, text)
                .map(Cow::into_owned)
                .ok_or_else(|| Unencodable::Lacks(self, first_lacking(codec, text))),
        }
    }
}

/// `None` if the codec lacks a character, for which it would write `&#N;`.
fn encode_exactly<'t>(
    codec: &'static encoding_rs::Encoding,
    text: &'t str,
) -> Option<Cow<'t, [u8]>> {
    let (bytes, _, has_replacements) = codec.encode(text);
    (!has_replacements).then_some(bytes)
}

fn first_lacking(codec: &'static encoding_rs::Encoding, text: &str) -> char {
    text.chars()
        .find(|character| encode_exactly(codec, character.encode_utf8(&mut [0; 4])).is_none())
        .unwrap_or(char::REPLACEMENT_CHARACTER)
}

impl fmt::Display for Undecodable {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::HoldsNul => write!(
                out,
                "it holds NUL bytes, as binary data and UTF-16 without a byte-order mark do; \
                 save it as UTF-8 text"
            ),
            Self::Malformed(encoding) => {
                write!(
                    out,
                    "it seems to be {}, but is damaged; save it as UTF-8",
                    encoding.name()
                )
            }
        }
    }
}

impl fmt::Display for Unencodable {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (Self::Lacks(encoding, _) | Self::WouldChange(encoding)) = self;
        let name = encoding.name();

        write!(out, "it seems to be saved as {name}, ")?;
        match self {
            Self::Lacks(_, character) => write!(out, "which has no `{character}`")?,
            Self::WouldChange(_) => write!(out, "and would not come back byte for byte")?,
        }
        write!(
            out,
            "; convert it to UTF-8 in your editor, or with `iconv -f {name} -t UTF-8` \
             if none of it is UTF-8 already"
        )
    }
}

impl std::error::Error for Undecodable {}

impl std::error::Error for Unencodable {}

#[cfg(test)]
mod tests {
    use encoding_rs::{GBK, WINDOWS_1252};

    use super::*;

    const CHINESE: &str = "# 发布\r\n\r\n先打标签，然后等待流水线完成。\r\n";

    #[test]
    fn what_editors_save_is_read_and_comes_back() {
        for encoding in [
            Encoding::Utf8,
            Encoding::Utf8Bom,
            Encoding::Utf16Le,
            Encoding::Utf16Be,
            Encoding::Legacy(GBK),
        ] {
            let bytes = encoding.encode(CHINESE).unwrap();
            let document = Document::decode(bytes.clone()).unwrap();

            assert_eq!(document.text, CHINESE);
            assert_eq!(document.encoding, encoding);
            assert_eq!(document.encode(CHINESE), Ok(bytes));
        }
    }

    #[test]
    fn a_character_that_the_encoding_lacks_is_refused() {
        let document = Document::decode(b"Gr\xF6\xDFe \xE4ndern".into()).unwrap();

        assert_eq!(
            document.encode("Größe: 金额"),
            Err(Unencodable::Lacks(Encoding::Legacy(WINDOWS_1252), '金'))
        );
    }

    #[test]
    fn a_file_that_would_not_come_back_is_read_but_not_saved() {
        // GB 18030 has the euro sign at A2 E3, and the encoder for GBK writes 80.
        let bytes = [&GBK.encode(CHINESE).0[..], b"\xA2\xE3"].concat();
        let document = Document::decode(bytes).unwrap();

        assert_eq!(document.text, format!("{CHINESE}€"));
        assert_eq!(
            document.encode(CHINESE),
            Err(Unencodable::WouldChange(Encoding::Legacy(GBK)))
        );
    }

    #[test]
    fn nul_bytes_are_no_text() {
        for bytes in [&b"\x89PNG\0\0"[..], b"a\0b\0", b"\xFF\xFE\0\0a\0\0\0"] {
            assert_eq!(
                Document::decode(bytes.into()).unwrap_err(),
                Undecodable::HoldsNul
            );
        }
    }
}
