//! Generated texts wait here until all are known to be sound. Past a budget they wait on disk.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::sync::{Arc, Mutex, PoisonError};

use crate::{Diagnostic, Files};

const BYTES_IN_MEMORY: usize = 32 << 20;

/// As [`Files`].
pub(crate) type Texts = BTreeMap<String, Text>;

pub(crate) enum Text {
    Held(String),
    Spooled {
        file: Arc<Mutex<File>>,
        start: u64,
        length: usize,
    },
    /// A file that grows with the project, and so is never put together to be written.
    Joined(Vec<Text>),
}

pub(crate) struct Spool {
    /// How many more bytes it keeps in memory.
    room: usize,
    /// It has no name, so it goes when the program ends, however that happens.
    file: Option<Arc<Mutex<File>>>,
}

/// One that never touches the disk.
impl Default for Spool {
    fn default() -> Self {
        Self { room: usize::MAX, file: None }
    }
}

impl Spool {
    pub fn bounded() -> Self {
        Self { room: BYTES_IN_MEMORY, file: None }
    }

    /// Where no temporary file can be written, memory must do.
    pub fn keep(&mut self, text: String) -> Text {
        if let Some(room) = self.room.checked_sub(text.len()) {
            self.room = room;
            return Text::Held(text);
        }
        self.write(&text).unwrap_or(Text::Held(text))
    }

    pub fn keep_all(&mut self, files: Files) -> Texts {
        files.into_iter().map(|(path, text)| (path, self.keep(text))).collect()
    }

    fn write(&mut self, text: &str) -> io::Result<Text> {
        let file = match &self.file {
            Some(file) => file,
            None => self.file.insert(Arc::new(Mutex::new(tempfile::tempfile()?))),
        };
        let mut open = file.lock().unwrap_or_else(PoisonError::into_inner);
        let start = open.seek(SeekFrom::End(0))?;
        open.write_all(text.as_bytes())?;
        Ok(Text::Spooled { file: file.clone(), start, length: text.len() })
    }
}

impl Text {
    pub fn pieces(&self) -> &[Self] {
        if let Self::Joined(pieces) = self { pieces } else { std::slice::from_ref(self) }
    }

    /// Whether it says the same as `other`, whose lines end in `\n`.
    pub fn is(&self, mut other: &str) -> Result<bool, Diagnostic> {
        for piece in self.pieces() {
            let Some(rest) = other.strip_prefix(&piece.read()?.replace("\r\n", "\n")) else { return Ok(false) };
            other = rest;
        }
        Ok(other.is_empty())
    }

    pub fn read(&self) -> Result<Cow<'_, str>, Diagnostic> {
        let (file, start, length) = match self {
            Self::Held(text) => return Ok(text.into()),
            Self::Joined(pieces) => return pieces.iter().map(Self::read).collect::<Result<String, _>>().map(Cow::from),
            Self::Spooled { file, start, length } => (file, *start, *length),
        };
        let (mut open, mut text) = (file.lock().unwrap_or_else(PoisonError::into_inner), String::with_capacity(length));
        let read =
            open.seek(SeekFrom::Start(start)).and_then(|_| (&*open).take(length as u64).read_to_string(&mut text));
        read.map_err(|cause| Diagnostic::io("read", &std::env::temp_dir(), &cause))?;
        Ok(text.into())
    }
}

pub(crate) fn into_files(texts: Texts) -> Result<Files, Diagnostic> {
    let read = |(path, text)| match text {
        Text::Held(text) => Ok((path, text)),
        spooled => Ok((path, spooled.read()?.into_owned())),
    };
    texts.into_iter().map(read).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn texts_past_the_budget_leave_memory_and_come_back_whole() {
        let files = Files::from(["", "one", "three", "twö\n"].map(|text| (text.into(), text.into())));
        let texts = Spool { room: 3, file: None }.keep_all(files.clone());
        assert_eq!(texts.values().filter(|text| matches!(text, Text::Spooled { .. })).count(), 2);
        assert_eq!(into_files(texts).ok(), Some(files));
    }

    #[test]
    fn a_joined_text_is_its_pieces_and_no_more() {
        let mut spool = Spool { room: 3, file: None };
        let text = Text::Joined(["one", " two\r\n"].map(|piece| spool.keep(piece.into())).into());
        assert_eq!(text.read().unwrap(), "one two\r\n");
        let answers = ["one two\n", "one two\n3", "one two", "one"].map(|other| text.is(other).unwrap());
        assert_eq!(answers, [true, false, false, false]);
    }
}
