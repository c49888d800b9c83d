//! A table of sums as a file: three comment lines, then CSV.

use std::io::{self, Write};

use super::Tally;

const FIRST_LINE: &str = "# touchstone-sums 2";
const CLOSED_FIRST_LINE: &str = "# touchstone-sums 1";

impl Tally {
    /// The error says what is wrong with the text.
    pub fn from_csv(text: &str) -> Result<Tally, String> {
        // A spreadsheet pads every line with commas, and may quote it.
        let mut lines = text.lines().map(|line| line.trim_matches([',', '"']));
        let [first, fit, members] = [(); 3].map(|()| lines.next().unwrap_or_default());
        if first != FIRST_LINE && first != CLOSED_FIRST_LINE {
            return Err(format!(
                "its first line is not \"{FIRST_LINE}\", so it is no table of sums, or is from a newer version"
            ));
        }
        let fit = fit
            .strip_prefix("# fit ")
            .and_then(|rest| rest.rsplit_once(' '))
            .ok_or("its second line names no fit")?;
        let members = members
            .strip_prefix("# player-events ")
            .ok_or("its third line does not count its player-events")?;
        let mut reader = csv::ReaderBuilder::new().comment(Some(b'#')).from_reader(text.as_bytes());
        let tally = Tally {
            fit_name: fit.0.to_owned(),
            fit_id: fit.1.to_owned(),
            is_closed: first == CLOSED_FIRST_LINE,
            rows: reader.deserialize().collect::<Result<_, _>>().map_err(|error| error.to_string())?,
        };
        match tally.members().count() {
            found if found.to_string() == members => Ok(tally),
            found => Err(format!("it should have {members} player-events, and has {found}; copy it again")),
        }
    }

    pub fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        let (Tally { fit_name, fit_id, .. }, members) = (self, self.members().count());
        writeln!(out, "{FIRST_LINE}\n# fit {fit_name} {fit_id}\n# player-events {members}")?;
        let mut writer = csv::Writer::from_writer(out);
        self.rows.iter().try_for_each(|row| writer.serialize(row))?;
        writer.flush()
    }
}
