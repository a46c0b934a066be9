//! CSV whose cells no spreadsheet runs as formulas.

use std::io::{self, Write};

use crate::error::Error;
use crate::escape::csv_cell;

/// [`csv_cell`] does the quoting, since it also quotes outer blanks and a leading `#`.
pub(crate) struct Csv<'a>(csv::Writer<&'a mut dyn Write>);

impl<'a> Csv<'a> {
    pub fn new(out: &'a mut dyn Write, header: &[&str]) -> Result<Self, Error> {
        let mut csv =
            Self(csv::WriterBuilder::new().quote_style(csv::QuoteStyle::Never).from_writer(out));
        csv.write(header.iter().map(|&name| Some(name.to_owned())))?;
        Ok(csv)
    }

    pub fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }

    pub fn write(&mut self, cells: impl IntoIterator<Item = Option<String>>) -> Result<(), Error> {
        let mut cells = cells.into_iter().map(Option::unwrap_or_default);
        let written = cells.try_for_each(|cell| self.0.write_field(&*csv_cell(&cell)));
        let written = written.and_then(|()| self.0.write_record(None::<&[u8]>));
        written.map_err(|error| match error.into_kind() {
            csv::ErrorKind::Io(error) => Error::Io(error),
            other => io::Error::other(format!("{other:?}")).into(),
        })
    }
}
