//! Names the files that people give in place of games or a list of players, and says what to do.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use crate::problem::{Problem, Remedy};
use infer::MatcherType;

/// How much of a file's start it takes to tell its format.
pub(crate) const HEAD_BYTES: u64 = 8 << 10;

/// What a file was given as.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Wanted {
    Games,
    Players,
    Either,
}

#[derive(Clone, Copy, PartialEq)]
enum Format {
    Photo,
    Pdf,
    Word,
    WebPage,
    Recording,
    ChessBase,
    OtherDatabase,
    Pairings,
    Spreadsheet,
    Archive,
}

const ENDINGS: [(Format, &str); 9] = [
    (Format::Photo, "jpg jpeg png heic heif webp gif tif tiff bmp"),
    (Format::Pdf, "pdf"),
    (Format::Word, "doc docx odt rtf pages"),
    (Format::Recording, "mp4 mov"),
    (Format::ChessBase, "cbh cbv cbz cbf cbg cba cbp cbt cbc cbs cbe cbj cbone 2cbh 2cbv 2cbz 2cbg 2cba ctg"),
    (Format::OtherDatabase, "si3 si4 si5 sg4 sg5 sn4 sn5 cdp"),
    (Format::Pairings, "tunx turx tumx tutx papi"),
    (Format::Spreadsheet, "xls xlsx xlsm ods numbers"),
    (Format::Archive, "rar 7z xz"),
];

impl Format {
    /// By the content first, since a file can be renamed. Text is taken at its word whatever its name, and
    /// whatever short signature it may happen to start with.
    fn of(name: &str, head: &[u8]) -> Option<Format> {
        let opens_with = |start: &str| {
            head.trim_ascii_start()
                .get(..start.len())
                .is_some_and(|own| own.eq_ignore_ascii_case(start.as_bytes()))
        };
        let written = [
            ("%PDF-", Format::Pdf),
            ("{\\rtf", Format::Word),
            ("<!doctype html", Format::WebPage),
            ("<html", Format::WebPage),
        ];
        if let Some((_, format)) = written.into_iter().find(|(start, _)| opens_with(start)) {
            return Some(format);
        }
        // A program that is still writing a text can have filled its end with zeros.
        let is_text = head
            .iter()
            .rposition(|&byte| byte != 0)
            .is_some_and(|last| head[..=last].iter().all(|&byte| byte >= b'\t'));
        if is_text {
            return None;
        }
        let by_ending = |ending: &str| {
            ENDINGS
                .iter()
                .find(|(_, own)| own.split(' ').any(|own| own.eq_ignore_ascii_case(ending)))
                .map(|(format, _)| *format)
        };
        let by_content = infer::get(head).and_then(|kind| match kind.matcher_type() {
            // An icon's signature is two zeros and a one, as a database's may be.
            MatcherType::Image if kind.extension() != "ico" => Some(Format::Photo),
            MatcherType::Audio | MatcherType::Video
                if kind.extension().starts_with(['m', 'w']) && kind.extension() != "mp3" =>
            {
                Some(Format::Recording)
            }
            // All of Office's older formats start alike.
            _ if kind.extension() == "doc" => None,
            _ => by_ending(kind.extension()),
        });
        by_content.or_else(|| by_ending(name.rsplit_once('.')?.1))
    }

    fn name(self) -> &'static str {
        match self {
            Format::Photo => "a photo or picture",
            Format::Pdf => "a PDF",
            Format::Word => "a Word file or the like",
            Format::WebPage => "a web page",
            Format::Recording => "a video or sound recording",
            Format::ChessBase => "a ChessBase database, or a part of one",
            Format::OtherDatabase => "a chess program's own database",
            Format::Pairings => "a pairing program's own file",
            Format::Spreadsheet => "a spreadsheet",
            Format::Archive => "an archive of a kind that Touchstone cannot open",
        }
    }

    fn way_to_games(self) -> &'static str {
        match self {
            Format::Photo | Format::Pdf | Format::Recording => {
                "ask the organiser for the games as PGN, or enter the moves in a chess program and save them as PGN"
            }
            Format::Word => "paste the moves into a chess program, and save them as PGN",
            Format::WebPage => "use the page's link that downloads the games as PGN",
            Format::ChessBase => {
                "open it in ChessBase or the free ChessBase Reader, and save the games as PGN"
            }
            Format::OtherDatabase | Format::Pairings => "export the games from that program as PGN",
            Format::Spreadsheet => "games must be PGN",
            Format::Archive => "unpack it, or pack the files as .zip",
        }
    }

    fn way_to_players(self) -> &'static str {
        match self {
            Format::Word | Format::WebPage => {
                "copy its table of players into a spreadsheet, and save that as .xlsx"
            }
            Format::Archive => self.way_to_games(),
            _ => "export the list of players from the pairing program or the results site, as .xlsx or TRF",
        }
    }
}

/// Why a file cannot be what is `wanted`, and what to do, if it is of a known kind that cannot: `it is a PDF; …`.
/// `head` is its start. Where that is empty, the name decides.
pub(crate) fn refusal(name: &str, head: &[u8], wanted: Wanted) -> Option<Problem> {
    let format =
        Format::of(name, head).filter(|&format| format != Format::Spreadsheet || wanted == Wanted::Games)?;
    let advice = match (wanted, format) {
        (Wanted::Games, _)
        | (Wanted::Either, Format::ChessBase | Format::OtherDatabase | Format::Archive) => {
            format.way_to_games().to_owned()
        }
        (Wanted::Players, _) | (Wanted::Either, Format::Pairings) => format.way_to_players().to_owned(),
        (Wanted::Either, _) => {
            format!("for games, {}. For a start list, {}", format.way_to_games(), format.way_to_players())
        }
    };
    let remedy = (format == Format::Spreadsheet).then_some(Remedy::AddRoster);
    Some(Problem::failure(format!("it is {}; {advice}", format.name()), remedy))
}

/// [`refusal`] of the file at this path. A pipe is left unread, and whoever reads a file reports any error in that.
pub(crate) fn refusal_of_file(path: &Path, wanted: Wanted) -> Option<String> {
    let mut head = Vec::new();
    File::open(Some(path).filter(|path| path.is_file())?)
        .ok()?
        .take(HEAD_BYTES)
        .read_to_end(&mut head)
        .ok()?;
    refusal(&path.to_string_lossy(), &head, wanted).map(|refusal| refusal.to_string())
}
