//! Bytes in JSON: a string when they are UTF-8, and `{"base64": "..."}` when not.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use bytes::Bytes;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Blob(pub Bytes);

#[derive(Serialize, Deserialize)]
#[serde(
    untagged,
    expecting = "expected a string, or an object with a base64 string"
)]
enum Written<T> {
    Text(T),
    Encoded { base64: String },
}

impl std::ops::Deref for Blob {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.0
    }
}

impl From<Vec<u8>> for Blob {
    fn from(bytes: Vec<u8>) -> Self {
        Self(bytes.into())
    }
}

impl Serialize for Blob {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let written = match std::str::from_utf8(self) {
            Ok(text) => Written::Text(text),
            Err(_) => Written::Encoded {
                base64: STANDARD.encode(&self.0),
            },
        };
        written.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Blob {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match Written::<String>::deserialize(deserializer)? {
            Written::Text(text) => Ok(text.into_bytes().into()),
            Written::Encoded { base64 } => STANDARD
                .decode(base64)
                .map(Self::from)
                .map_err(de::Error::custom),
        }
    }
}
