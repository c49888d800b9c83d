//! The user's token for Lichess. It is kept beside the events' folders, so no export has it.

use std::io::{self, Write};
use std::path::Path;

use crate::web::Token;

const FILE: &str = "lichess-token";

/// A file that cannot be read counts as none: Lichess then asks for a token, and the user gives it again.
pub(in crate::serve) fn load(own_data: &Path) -> Option<Token> {
    Token::parse(&std::fs::read_to_string(own_data.join(FILE)).ok()?).ok()
}

pub(in crate::serve) fn store(own_data: &Path, token: &Token) -> io::Result<()> {
    // A temporary file is private to its user from the start.
    let mut draft = tempfile::NamedTempFile::new_in(own_data)?;
    draft.write_all(token.secret().as_bytes())?;
    draft.persist(own_data.join(FILE))?;
    Ok(())
}

pub(in crate::serve) fn forget(own_data: &Path) -> io::Result<()> {
    match std::fs::remove_file(own_data.join(FILE)) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
        outcome => outcome,
    }
}
