//! An input as numbered lines, whichever of LF, CRLF and CR ends them.

use std::io::{Cursor, Read};

use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::read::MultiGzDecoder;

use super::{MAX_ROW_BYTES, ReadError};

const GZIP_MAGIC: [u8; 2] = [0x1f, 0x8b];
const BLOCK_BYTES: u64 = 256 << 10;

pub(super) struct Lines<'a> {
    /// The number of the line last given out.
    pub(super) number: u64,
    text: Box<dyn Read + 'a>,
    buffer: Vec<u8>,
    used: usize,
    ended: bool,
    /// How many more bytes it may unpack to.
    room: u64,
}

impl<'a> Lines<'a> {
    pub(super) fn new(mut bytes: Box<dyn Read + 'a>, limit: u64) -> Result<Self, ReadError> {
        let mut magic = Vec::new();
        let peeked = bytes.by_ref().take(2).read_to_end(&mut magic);
        peeked.map_err(|error| ReadError::at(None, error))?;
        let gzipped = magic == GZIP_MAGIC;
        let mut bytes: Box<dyn Read> = Box::new(Cursor::new(magic).chain(bytes));
        if gzipped {
            bytes = Box::new(MultiGzDecoder::new(bytes));
        }
        let mut decoder = DecodeReaderBytesBuilder::new();
        let text = decoder.utf8_passthru(true).strip_bom(true).build(bytes);
        let mut lines = Self {
            number: 0,
            text: Box::new(text),
            buffer: Vec::new(),
            used: 0,
            ended: false,
            room: limit,
        };
        lines.refill()?;
        Ok(lines)
    }

    /// Bytes that are read and not yet given out. They may stop in the middle of a line.
    pub(super) fn ahead(&self) -> &[u8] {
        &self.buffer[self.used..]
    }

    /// Passes over whole lines of [`Self::ahead`].
    pub(super) fn skip(&mut self, bytes: usize, lines: u64) {
        self.used += bytes;
        self.number += lines;
    }

    /// The next line, without its end.
    pub(super) fn next(&mut self) -> Result<Option<&[u8]>, ReadError> {
        let mut searched = 0;
        let (length, end_length) = loop {
            let ahead = self.ahead();
            let end = memchr::memchr2(b'\n', b'\r', &ahead[searched..]).map(|at| searched + at);
            match end {
                Some(end) if ahead[end..].starts_with(b"\r\n") => break (end, 2),
                // A CR in the last byte may be half of a CRLF.
                Some(end) if end + 1 < ahead.len() || self.ended => break (end, 1),
                None if self.ended && ahead.is_empty() => return Ok(None),
                None if self.ended => break (ahead.len(), 0),
                _ => searched = end.unwrap_or(ahead.len()),
            }
            if searched > MAX_ROW_BYTES {
                let cause = format!("the line is over the limit of {} MiB", MAX_ROW_BYTES >> 20);
                return Err(ReadError::at(self.number + 1, cause));
            }
            self.refill()?;
        };
        let start = self.used;
        self.skip(length + end_length, 1);
        Ok(Some(&self.buffer[start..start + length]))
    }

    fn refill(&mut self) -> Result<(), ReadError> {
        self.buffer.drain(..self.used);
        self.used = 0;
        let mut block = self.text.by_ref().take(BLOCK_BYTES);
        let read = block.read_to_end(&mut self.buffer);
        let read = read.map_err(|error| ReadError::at(None, error))? as u64;
        self.ended = read < BLOCK_BYTES;
        let too_large = || ReadError::at(None, "it unpacks to more than the limit");
        self.room = self.room.checked_sub(read).ok_or_else(too_large)?;
        Ok(())
    }
}
