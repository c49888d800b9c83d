//! Files that are no PGN are refused as what they are.

use std::io::Write;

use crate::support::{Desk, assert_has, game};

fn zipped(names: &[&str]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for name in names {
        zip.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(b"<xml/>").unwrap();
    }
    zip.finish().unwrap().into_inner()
}

#[test]
fn a_refusal_says_what_the_file_is_and_what_to_do() {
    let photo = b"\xff\xd8\xff\xe0\0\x10JFIF\0\x01".to_vec();
    let word =
        zipped(&["[Content_Types].xml", "_rels/.rels", "word/_rels/document.xml.rels", "word/document.xml"]);
    let old_office = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1\0\0\0\0\x3e\0\x03".to_vec();
    let desk = Desk::new();
    for (name, content, said) in [
        ("sheet.jpg", photo.clone(), "it is a photo or picture; ask the organiser for the games as PGN"),
        ("renamed.pgn", photo, "it is a photo"),
        ("screen.png", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR".to_vec(), "it is a photo"),
        ("bulletin.pgn", b"%PDF-1.7\n1 0 obj\n".to_vec(), "it is a PDF"),
        ("games.docx", word.clone(), "it is a Word file"),
        ("word.pgn", word, "it is a Word file"),
        ("games.doc", old_office.clone(), "it is a Word file"),
        ("games.rtf", b"{\\rtf1\\ansi 1. e4}".to_vec(), "it is a Word file"),
        (
            "list.xls",
            old_office,
            "it is a spreadsheet; games must be PGN, and a list of players goes in --roster",
        ),
        (
            "base.CBV",
            b"\x08\0\x0b\0\xad\0\x03\0".to_vec(),
            "it is a ChessBase database, or a part of one; open it in ChessBase",
        ),
        ("base.cbh", b"\0\0\x2c\0\x2e\x01".to_vec(), "it is a ChessBase database"),
        ("saved.pgn", b"\n<!DOCTYPE html><html></html>".to_vec(), "it is a web page"),
        ("games.rar", b"Rar!\x1a\x07\x01\0\x33".to_vec(), "unpack it"),
    ] {
        desk.write(name, content);
        assert_has(&desk.stderr(&["games", name], 1), said);
    }
    desk.write("text.pdf", game("A", "B", "", "1. e4"));
    assert_eq!(desk.json(&["games", "text.pdf"])["games"], 1);
}
