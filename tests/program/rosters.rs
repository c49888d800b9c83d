//! Rosters, which correct the players of the games.

pub mod sources;

use std::io::Write;

use serde_json::{Value, json};

use crate::support::{Desk, ONE_POOL, assert_has, changed_sample, game, reference};

#[test]
fn a_roster_corrects_games_however_a_spreadsheet_saved_it() {
    let desk = Desk::new();
    desk.write(
        "g.pgn",
        game("Muller,J", "B", "[WhiteElo \"1000\"]", "1. e4")
            + &game("J. Mueller", "?", "[BlackFideId \"7\"]", "1. d4"),
    );
    let players = |roster: &[u8]| {
        desk.write("r.csv", roster);
        desk.json(&["games", "g.pgn", "--roster", "r.csv", "--ratings-from", "roster"])["players"].clone()
    };
    let plain =
        "name,fide id,rating,born,spellings\n\"Müller, Jo\",5,1950,2004,\"Muller,J|J. Mueller\"\nC,7,,,\n";
    let expected = json!([
        {"name": "Müller, Jo", "fide_id": 5, "games": 2, "rating": 1950},
        {"name": "B", "fide_id": null, "games": 1, "rating": null},
        {"name": "C", "fide_id": 7, "games": 1, "rating": null},
    ]);
    let german = "sep=;\r\nStart list;;;;\r\n\r\nNo.;Name;FideID;Rtg;Date of birth;Also 1;Also 2\r\n1;Müller, Jo;5.0; 1950 ;03.02.2004;Muller,J;J. Mueller\r\n;;;;\r\n2;C;7;-;;;\r\nAll details are on our site\r\n";
    let typed = "fide id, name, rating, born, spellings\n5, \"Müller, Jo\", 1950, 0, \"Muller,J | J. Mueller |\"\n7, C, , , |\n";
    let forms: [Vec<u8>; 4] = [
        plain.into(),
        typed.into(),
        german.chars().map(|c| c as u8).collect(),
        format!("\u{feff}{}", german.replace(';', "\t")).encode_utf16().flat_map(u16::to_le_bytes).collect(),
    ];
    forms.iter().for_each(|form| assert_eq!(players(form), expected));

    let faults = [
        ("PK\0\0", "save the file as CSV"),
        ("name,rating\nMuller,J,1950", "put quotes"),
        ("name,rating\nB,1900\nb,2000", "lines 2 and 3 name the same player"),
        ("name,elo,rating\nB,1900,2000", "remove one of the columns"),
        ("B,1900", "row of headings"),
    ];
    for (roster, cause) in faults {
        desk.write("r.csv", roster);
        assert_has(&desk.stderr(&["games", "g.pgn", "--roster", "r.csv"], 1), cause);
    }
    for (roster, cause) in [
        ("name,rating\nB,1.95", "\"1.95\" on line 2 is not used; write a rating"),
        ("name;rating\r\n\r\n\r\nB;x", "on line 4 "),
        ("name,born\nB,04", "four digits"),
    ] {
        desk.write("r.csv", roster);
        assert_has(&desk.text(&["games", "g.pgn", "--roster", "r.csv"]), cause);
    }
    desk.write("r.csv", "name,born\nAbsent,1990\nSimulated 2200,2005");
    desk.write("a.jsonl", changed_sample(|_, game| game["tags"]["Date"] = json!("2020.??.??")));
    let arguments = ["assess", "a.jsonl", "--player", "Simulated 2200", "--roster", "r.csv"];
    assert_has(&desk.stderr(&arguments, 0), "no game has the list's Absent (line 2)");
    assert_has(&desk.text(&arguments), "+29 for the player's age");
    assert_has(&desk.text(&[&arguments, ONE_POOL].concat()), "was about 15");
    desk.write("a.jsonl", changed_sample(|_, game| game["tags"]["Date"] = json!("????.??.??")));
    assert_eq!(desk.json(&arguments)["warnings"][0]["code"], "no-age");
}

#[test]
fn a_roster_whose_ids_have_slipped_gives_nobody_the_games_of_another() {
    let desk = Desk::new();
    desk.write(
        "a.jsonl",
        changed_sample(|_, game| {
            for side in ["White", "Black"] {
                if game["tags"][side] == "Simulated 2200" {
                    game["tags"][format!("{side}FideId")] = json!("22");
                }
            }
        }),
    );
    let assess = |roster: &str| {
        desk.write("r.csv", format!("name,fide id,rating,spellings\n{roster}"));
        desk.json(&["assess", "a.jsonl", "--player", "22", "--roster", "r.csv", "--ratings-from", "roster"])
    };
    for (roster, cause) in [
        ("Other,22,1500", "give its FIDE id to Simulated 2200"),
        ("Simulated 2200,23,1500", "the FIDE id 22"),
    ] {
        let found = assess(roster);
        assert_eq!((&found["player"], &found["rating"]), (&json!("Simulated 2200"), &json!(2200)));
        assert_has(&found["warnings"].to_string(), cause);
    }
    let renamed = assess("Other,22,2100,Simulated 2200");
    assert_eq!((&renamed["player"], &renamed["rating"]), (&json!("Other"), &json!(2100)));
}

/// One player, spelled as a relay would, in a game of this time control.
fn desk_with(time_control: &str, tags: &str) -> Desk {
    let desk = Desk::new();
    let tags = format!("[Date \"2025.03.10\"]\n[TimeControl \"{time_control}\"]\n{tags}");
    desk.write("g.pgn", game("FM Jörg Grünholt", "Belmar, Iago", &tags, "1. e4"));
    desk
}

/// That player's id and rating, under a roster.
fn looked_up(desk: &Desk, file: &str, roster: impl AsRef<[u8]>) -> Value {
    desk.write(file, roster);
    let found = desk.json(&["games", "g.pgn", "--roster", file]);
    let mut players = found["players"].as_array().unwrap().iter();
    let player = players.find(|player| player["name"] != "Belmar, Iago").unwrap();
    json!([player["fide_id"], player["rating"]])
}

fn zipped(members: &[(&str, impl AsRef<[u8]>)]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for (name, content) in members {
        zip.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(content.as_ref()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

/// A workbook of sheets whose rows are lines with `;` between their cells.
fn workbook_of(sheets: &[&str]) -> Vec<u8> {
    let row = |(line, number): (&str, usize)| {
        let cell = |(text, column): (&str, char)| match text.parse::<u32>() {
            Ok(value) => format!("<c r=\"{column}{number}\"><v>{value}</v></c>"),
            Err(_) => format!("<c r=\"{column}{number}\" t=\"inlineStr\"><is><t>{text}</t></is></c>"),
        };
        format!("<row r=\"{number}\">{}</row>", line.split(';').zip('A'..).map(cell).collect::<String>())
    };
    let link = |id: usize, kind: &str, target: &str| {
        let kind = format!("http://schemas.openxmlformats.org/officeDocument/2006/relationships/{kind}");
        format!("<Relationship Id=\"a{id}\" Type=\"{kind}\" Target=\"{target}\"/>")
    };
    let (mut names, mut links, mut files) = (String::new(), String::new(), Vec::new());
    for (rows, id) in sheets.iter().zip(1..) {
        names += &format!("<sheet name=\"List {id}\" sheetId=\"{id}\" r:id=\"a{id}\"/>");
        links += &link(id, "worksheet", &format!("worksheets/sheet{id}.xml"));
        let rows = rows.lines().zip(1..).map(row).collect::<String>();
        files.push((
            format!("xl/worksheets/sheet{id}.xml"),
            format!("<worksheet><sheetData>{rows}</sheetData></worksheet>"),
        ));
    }
    let all = [
        (
            "_rels/.rels",
            format!("<Relationships>{}</Relationships>", link(0, "officeDocument", "xl/workbook.xml")),
        ),
        ("xl/workbook.xml", format!("<workbook xmlns:r=\"r\"><sheets>{names}</sheets></workbook>")),
        ("xl/_rels/workbook.xml.rels", format!("<Relationships>{links}</Relationships>")),
    ];
    zipped(&Vec::from_iter(
        all.into_iter().chain(files.iter().map(|(name, sheet)| (&name[..], sheet.clone()))),
    ))
}

#[test]
fn an_events_roster_is_read_in_every_format_and_language() {
    let (desk, expected) = (desk_with("90+30", ""), json!([77, 1950]));
    for table in [
        "Startrangliste\nNr.;Name;FideID;Land;Elo;EloI;EloN\n1;Gruenholt Joerg;77;GER;1800;1.950;1800",
        "No.;Nombre;FIDE-ID;FED;Elo\n1;Grünholt,\u{a0}Jörg;77;GER;1950",
        "Nom;Prénom;Code FIDE;Elo\nGrünholt;Jörg;77;1 950",
        "Nachname;Vorname;FideID;RtgI;Geburtsjahr\nGrunholt;Jorg;77;1,950;2,011",
        "Ном.;Имя;код FIDE;Рейт.\n1;Grünholt Jörg;77;1950",
    ] {
        assert_eq!(looked_up(&desk, "r.csv", table), expected, "{table}");
        assert_eq!(looked_up(&desk, "r.xlsx", workbook_of(&[table])), expected, "{table}");
    }
    // Programs pad a name with accents to 33 letters, or to 33 bytes.
    for padding in [19, 17] {
        let player =
            format!("001    1 m  f Grünholt, Jörg{:padding$} 1950 GER          77 2011/00/00  0.0    1", "");
        for player in [player.replace(' ', "\u{a0}"), player] {
            assert_eq!(looked_up(&desk, "r.trf", format!("012 Quay Open\r\n{player}\r\n")), expected);
        }
    }
    let desk = desk_with("90+30", "[WhiteElo \"1700\"]");
    assert_eq!(looked_up(&desk, "r.csv", "name,fide id,rating\nJörg Grünholt,N/A,n/a"), json!([null, 1700]));
    assert_eq!(looked_up(&desk, "r.csv", "name,rating\nJörg Grünholt,0"), json!([null, 1700]));
    for (file, content, cause) in [
        ("r.xlsx", "name,rating", "not an Excel workbook"),
        ("r.xls", "", "save it as .xlsx"),
        (
            "r.trf",
            "001    1 m  f Aa, Bo                           1950 GER",
            "line 1: its columns have slipped",
        ),
        ("r.xml", "<playerslist><player><name>A</name></player>", "cut short"),
    ] {
        desk.write(file, content);
        assert_has(&desk.stderr(&["games", "g.pgn", "--roster", file], 1), cause);
    }
}

const TEXT_LIST: &str = "\
ID Number      Name                Fed Sex Tit  SRtng SGm SK RRtng RGm Rk BRtng BGm BK B-day Flag
77             Gruenholt, Joerg    GER M   FM   1950  0   40 1850  0   40 1750  0   40 2011
78             Belmar, Iago        ESP M        2000  0   20                           0000  i
79             Belmar, Iago        ARG M        1500  0   20                           1960
";

#[test]
fn a_rating_list_gives_the_rating_for_the_speed_by_id_or_by_a_unique_name() {
    let xml = "<?xml version=\"1.0\"?>\n<playerslist>\n<player><fideid>77</fideid><name>Gr&#252;nholt, J&#246;rg</name>\
        <rating>1950</rating><rapid_rating>1850</rapid_rating><blitz_rating>1750</blitz_rating><birthday/></player></playerslist>";
    let csv = "fide id,name,born,standard,rapid,blitz\n77,\"Grunholt, Jorg\",2011,1950,1850,1750";
    for (control, rating) in [("90+30", 1950), ("15+10", 1850), ("3+2", 1750)] {
        let desk = desk_with(control, "");
        assert_eq!(looked_up(&desk, "list.txt", TEXT_LIST), json!([77, rating]));
        assert_eq!(looked_up(&desk, "list.zip", zipped(&[("list.xml", xml)])), json!([77, rating]));
        assert_eq!(
            looked_up(&desk, "list.csv.zst", zstd::encode_all(csv.as_bytes(), 1).unwrap()),
            json!([77, rating])
        );
        let rapid = "ID Number      Name                Mar25 Gms B-day\n77             Gruenholt, Joerg    1850  0   2011";
        assert_eq!(
            looked_up(&desk, "rapid_mar25frl.txt", rapid),
            json!([77, (rating == 1850).then_some(1850)])
        );
    }
    let cases = [
        ("[WhiteElo \"1900\"]", json!([77, 1900])),
        ("[WhiteElo \"2600\"]", json!([null, 2600])),
        ("[WhiteFideId \"5\"]", json!([5, null])),
        ("[Site \"https://lichess.org/abcdefgh\"]", json!([null, null])),
    ];
    for (tags, expected) in cases {
        assert_eq!(looked_up(&desk_with("5400+30", tags), "list.txt", TEXT_LIST), expected, "{tags}");
    }
}

#[test]
fn a_rating_list_warns_of_namesakes_and_of_being_from_another_time() {
    let warnings = |tags: &str, file: &str| {
        let desk = desk_with("90+30", tags);
        desk.write(file, TEXT_LIST);
        desk.json(&["games", "g.pgn", "--roster", file])["warnings"].to_string()
    };
    assert_has(&warnings("", "2025-03.txt"), "several players in the list are called Belmar, Iago");
    let id = "[BlackFideId \"79\"]";
    assert_eq!(warnings(id, "2025-03.txt"), "[]");
    assert_has(&warnings(id, "2020-03.txt"), "a list dated 2020.03, more than six months from the game");
    assert_has(&warnings(id, "list.txt"), "whose date cannot be compared with the game's");
}

#[test]
fn a_roster_gives_nobody_the_rating_of_a_relative_or_of_a_reversed_name() {
    let desk = Desk::new();
    let rating = |white: &str, tags: &str, roster: &str| {
        desk.write("g.pgn", game(white, "Belmar, Iago", tags, "1. e4"));
        looked_up(&desk, "r.csv", roster)[1].clone()
    };
    let list = "fide id;name;standard;rapid;blitz\n1;Arvik, Nils;1500\n2;Arvik, Tove;2300\n3;Li, Wang;1600";
    assert_eq!(
        [rating("Arvik, Tove", "[WhiteFideId \"1\"]", list), rating("Wang, Li", "", list)],
        [Value::Null, Value::Null]
    );
    assert_eq!(rating("Wang, Li", "", "name;rating\nLi, Wang;1600"), Value::Null);
    assert_eq!(rating("Wang, Li", "", "Ranking;Name;FideID;Standard\n1;Wang, Li;3;2200"), 2200);
}

#[test]
#[ignore = "needs the reference games"]
fn with_reference_games_fides_list_gives_the_players_of_an_open_their_own_ids() {
    let (games, list) =
        (reference("games/recent/qatar-2024.pgn.zst"), reference("players/fide-2025-02.csv.zst"));
    let (desk, pgn) = (Desk::new(), zstd::decode_all(std::fs::File::open(&games).unwrap()).unwrap());
    desk.write(
        "g.pgn",
        String::from_utf8(pgn).unwrap().replace("Elo \"", "Unused \"").replace("FideId \"", "Other \""),
    );
    let [listed, found] = [vec!["games", &games], vec!["games", "g.pgn", "--roster", &list]]
        .map(|call| desk.json(&call)["players"].clone());
    let pairs = listed.as_array().unwrap().iter().zip(found.as_array().unwrap());
    let rated: Vec<_> =
        pairs.filter(|(listed, found)| listed["fide_id"].is_u64() && found["rating"].is_u64()).collect();
    // The list lacks eight large federations.
    assert!(rated.len() > 60 && rated.iter().all(|(listed, found)| listed["fide_id"] == found["fide_id"]));
}
