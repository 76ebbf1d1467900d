//! Bytes to text and back, so that a file keeps the encoding that it was saved in.

use std::fmt;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};

const UTF8_BOM: &[u8] = b"\xEF\xBB\xBF";
/// With fewer non-ASCII bytes than this, a detector's guess is little better than chance.
const ENOUGH_EVIDENCE: usize = 24;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Encoding {
    #[default]
    Utf8,
    Utf8Bom,
    Utf16 {
        big_endian: bool,
        bom: bool,
    },
    Legacy(&'static encoding_rs::Encoding),
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Document {
    pub text: String,
    pub encoding: Encoding,
}

/// Why bytes were not read as text. We name a doubtful encoding and never garble it.
#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Undecodable {
    Binary,
    Doubtful(&'static str),
}

impl Document {
    pub(crate) fn decode(bytes: Vec<u8>) -> Result<Self, Undecodable> {
        let utf16 = |big_endian, bom| decode_utf16(&bytes, big_endian, bom);
        match bytes[..] {
            [0xFF, 0xFE, 0, 0, ..] | [0, 0, 0xFE, 0xFF, ..] => {
                return Err(Undecodable::Doubtful("UTF-32"));
            }
            [0xFF, 0xFE, ..] => return utf16(false, true),
            [0xFE, 0xFF, ..] => return utf16(true, true),
            [1..=127, 0, 1..=127, 0, ..] => return utf16(false, false),
            [0, 1..=127, 0, 1..=127, ..] => return utf16(true, false),
            _ => {}
        }
        match String::from_utf8(bytes) {
            Ok(mut text) if text.starts_with('\u{feff}') => {
                text.drain(..UTF8_BOM.len());
                Ok(Self { text, encoding: Encoding::Utf8Bom })
            }
            Ok(text) => Ok(Self { text, encoding: Encoding::Utf8 }),
            Err(error) => decode_legacy(error.as_bytes()),
        }
    }
}

impl Encoding {
    /// A character that a legacy encoding lacks becomes `&#N;`, which Markdown reads back.
    pub(crate) fn encode(self, text: &str) -> Vec<u8> {
        match self {
            Self::Utf8 => text.into(),
            Self::Utf8Bom => [UTF8_BOM, text.as_bytes()].concat(),
            Self::Utf16 { big_endian, bom } => {
                let units = bom.then_some(0xFEFF).into_iter().chain(text.encode_utf16());
                let order = if big_endian { u16::to_be_bytes } else { u16::to_le_bytes };
                units.flat_map(order).collect()
            }
            Self::Legacy(encoding) => encoding.encode(text).0.into_owned(),
        }
    }

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Utf8 => "UTF-8",
            Self::Utf8Bom => "UTF-8 with a byte-order mark",
            Self::Utf16 { .. } => "UTF-16",
            Self::Legacy(encoding) => encoding.name(),
        }
    }
}

impl fmt::Display for Undecodable {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Binary => write!(out, "it holds binary data, not text; replace or remove it"),
            Self::Doubtful(guess) => {
                write!(out, "it is not valid UTF-8 (perhaps {guess}); save it as UTF-8")
            }
        }
    }
}

impl std::error::Error for Undecodable {}

fn decode_utf16(bytes: &[u8], big_endian: bool, bom: bool) -> Result<Document, Undecodable> {
    let codec = if big_endian { encoding_rs::UTF_16BE } else { encoding_rs::UTF_16LE };
    let text = codec
        .decode_without_bom_handling_and_without_replacement(&bytes[if bom { 2 } else { 0 }..])
        .ok_or(Undecodable::Doubtful("damaged UTF-16"))?;
    Ok(Document { text: text.into_owned(), encoding: Encoding::Utf16 { big_endian, bom } })
}

fn decode_legacy(bytes: &[u8]) -> Result<Document, Undecodable> {
    if bytes.iter().any(|byte| matches!(byte, 0..=8 | 14..=25 | 28..=31)) {
        return Err(Undecodable::Binary);
    }
    if is_damaged_utf8(bytes) {
        return Err(Undecodable::Doubtful("UTF-8 with damaged characters"));
    }
    let high: Vec<u8> = bytes.iter().copied().filter(|byte| !byte.is_ascii()).collect();
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    let guess = detector.guess(None, Utf8Detection::Deny);
    let confident = high.len() >= ENOUGH_EVIDENCE
        || guess == encoding_rs::GBK && is_common_chinese(&high)
        || guess.name().starts_with("windows-125") && is_typographic_punctuation(&high);
    guess
        .decode_without_bom_handling_and_without_replacement(bytes)
        .filter(|text| confident && *guess.encode(text).0 == *bytes)
        .map(|text| Document { text: text.into_owned(), encoding: Encoding::Legacy(guess) })
        .ok_or(Undecodable::Doubtful(guess.name()))
}

fn is_damaged_utf8(bytes: &[u8]) -> bool {
    let (mut valid, mut invalid) = (0, 0);
    for chunk in bytes.utf8_chunks() {
        valid += chunk.valid().bytes().filter(|byte| !byte.is_ascii()).count();
        invalid += chunk.invalid().len();
    }
    bytes.starts_with(UTF8_BOM) || valid > 3 * invalid
}

/// GB2312's punctuation rows and its first level, which holds the everyday characters.
fn is_common_chinese(high: &[u8]) -> bool {
    let common = |pair: &[u8]| matches!(pair, [0xA1..=0xA3 | 0xB0..=0xD7, 0xA1..=0xFE]);
    high.len() >= 4 && high.chunks(2).all(common)
}

/// Curly quotes, dashes and the ellipsis have the same bytes in every Windows code page.
fn is_typographic_punctuation(high: &[u8]) -> bool {
    high.iter().all(|byte| matches!(byte, 0x85 | 0x91..=0x97))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_encoding_round_trips() {
        let text = "# 发布\r\n\r\n先打标签，然后等待流水线完成。\r\n";
        for encoding in [
            Encoding::Utf8,
            Encoding::Utf8Bom,
            Encoding::Utf16 { big_endian: false, bom: true },
            Encoding::Utf16 { big_endian: true, bom: false },
            Encoding::Legacy(encoding_rs::GBK),
        ] {
            let read = Document::decode(encoding.encode(text)).unwrap();
            assert_eq!((read.text.as_str(), read.encoding), (text, encoding));
        }
    }

    #[test]
    fn doubtful_bytes_are_named_not_guessed() {
        assert!(matches!(Document::decode(b"caf\xE9".into()), Err(Undecodable::Doubtful(_))));
        assert_eq!(Document::decode(b"\x89PNG\0\0".into()).unwrap_err(), Undecodable::Binary);
        let mut cut = "先打标签，然后等待流水线完成。".as_bytes().to_vec();
        cut.pop();
        assert!(Document::decode(cut).unwrap_err().to_string().contains("damaged"));
    }
}
