//! An uploaded picture.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use bytes::Bytes;
use serde::{Deserialize, Serialize};

use super::Asset;

const MAX_KIB: usize = 128;

/// It travels as a `data:` URL. Its type comes from its bytes, whatever that URL says.
#[derive(Clone, Deserialize, Serialize)]
#[serde(try_from = "String", into = "String")]
pub struct Picture {
    content_type: String,
    bytes: Bytes,
}

impl Picture {
    pub fn asset(&self) -> Asset {
        Asset::new(&self.content_type, self.bytes.clone())
    }
}

impl TryFrom<String> for Picture {
    type Error = String;

    fn try_from(url: String) -> Result<Self, String> {
        let encoded = url.trim().strip_prefix("data:").and_then(|rest| rest.split_once(";base64,"));
        // The `base64` command breaks its lines.
        let bytes = encoded.and_then(|(_, text)| BASE64_STANDARD.decode(text.replace(['\r', '\n'], "")).ok());
        let bytes = bytes.ok_or("it must be a data: URL in base64")?;
        if bytes.len() > MAX_KIB * 1024 {
            return Err(format!("a picture may have at most {MAX_KIB} KiB"));
        }
        let content_type = match bytes.as_slice() {
            [0x89, b'P', b'N', b'G', ..] => "image/png",
            [0xff, 0xd8, 0xff, ..] => "image/jpeg",
            [b'G', b'I', b'F', b'8', ..] => "image/gif",
            [b'R', b'I', b'F', b'F', _, _, _, _, b'W', b'E', b'B', b'P', ..] => "image/webp",
            [0, 0, 1, 0, ..] => "image/x-icon",
            text if String::from_utf8_lossy(text).contains("<svg") => "image/svg+xml",
            _ => return Err("it is not a PNG, JPEG, WebP, GIF, ICO or SVG picture".to_owned()),
        };
        Ok(Picture { content_type: content_type.to_owned(), bytes: bytes.into() })
    }
}

impl From<Picture> for String {
    fn from(picture: Picture) -> String {
        format!("data:{};base64,{}", picture.content_type, BASE64_STANDARD.encode(picture.bytes))
    }
}
