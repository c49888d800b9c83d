//! What a roster's headings mean, in the main languages of Swiss-Manager.

use crate::games::name;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Column {
    Name,
    Surname,
    GivenName,
    FideId,
    Rating,
    /// A rating marked as FIDE's. It supersedes a plain `Rating` column, which may hold national ratings.
    FideRating,
    /// A rating for one speed: 0 is standard, 1 rapid and 2 blitz.
    RatingAt(usize),
    Born,
    Spellings,
}

/// The headings of each column, separated by `|`. Case, accents, spaces and punctuation do not matter.
/// National ratings are on other scales, so `RtgN` and its like are not here.
const HEADINGS: [(Column, &str); 11] = [
    (
        Column::Name,
        "name|player|player name|full name|spieler|teilnehmer|nombre|jugador|nom|joueur|nom prénom|nome|giocatore|jogador|\
         naam|speler|navn|namn|nimi|jméno|meno|név|ime|nume|nazwisko imię|zawodnik|isim|adı soyadı|имя|фио|игрок|ім'я|όνομα",
    ),
    (
        Column::Surname,
        "surname|last name|family name|nachname|apellido|apellidos|cognome|sobrenome|achternaam|nazwisko|příjmení|фамилия",
    ),
    (Column::GivenName, "first name|given name|vorname|prénom|voornaam|imię"),
    (
        Column::FideId,
        "fide id|id fide|id number|fide no|fide nr|fide number|fide code|código fide|code fide|kod fide|код fide|ид фиде",
    ),
    (Column::Rating, "rating|elo|rtg|rat|рейт|рейтинг"),
    (
        Column::FideRating,
        "rtgi|irtg|eloi|rtg int|elo int|fide rating|fide elo|elo fide|rtg fide|рейт межд|мрейт",
    ),
    (Column::RatingAt(0), "standard|std|srtng|classical|standard rating"),
    (Column::RatingAt(1), "rapid|rpd|rrtng|rapid rating"),
    (Column::RatingAt(2), "blitz|blz|brtng|blitz rating"),
    (
        Column::Born,
        "born|birth|birth year|year of birth|b-year|b-day|birthday|birth date|date of birth|dob|geburtsjahr|geburtsdatum|geb|\
         geb datum|jahrgang|nacimiento|fecha de nacimiento|año de nacimiento|fecha nac|né le|naissance|date de naissance|\
         nascita|data di nascita|nascimento|data de nascimento|geboortejaar|geboortedatum|rok urodzenia|data urodzenia|\
         rok narození|год рождения|дата рождения|г.р.",
    ),
    (Column::Spellings, "also|alias|aliases|spelling|spellings"),
];

impl Column {
    pub fn of(heading: &str) -> Option<Column> {
        static KEYS: std::sync::LazyLock<foldhash::HashMap<String, Column>> =
            std::sync::LazyLock::new(|| {
                let keys = |&(column, all): &(Column, &'static str)| {
                    all.split('|').map(move |heading| (key(heading), column))
                };
                HEADINGS.iter().flat_map(keys).collect()
            });
        // `rtg+/-` is a change of rating, and `Elo %` a share.
        KEYS.get(&key(heading)).copied().filter(|_| !heading.contains(['+', '±', '%', '∆', '⌀']))
    }

    /// The column that each cell names, or `None` if the row is not a row of headings.
    pub fn of_row(row: &[String]) -> Option<Vec<Option<Column>>> {
        let mut columns: Vec<Option<Column>> = row.iter().map(|heading| Column::of(heading)).collect();
        let has = |columns: &[_], column| columns.contains(&Some(column));
        // `Nom` beside `Prénom` is the surname, and `Nombre` beside `Apellidos` the given name.
        let changes = [
            (Column::FideRating, Column::Rating, None),
            (
                Column::GivenName,
                Column::Name,
                Some(Column::Surname).filter(|_| !has(&columns, Column::Surname)),
            ),
            (Column::Surname, Column::Name, Some(Column::GivenName)),
        ];
        for (beside, old, new) in changes {
            if has(&columns, beside) {
                columns.iter_mut().filter(|column| **column == Some(old)).for_each(|column| *column = new);
            }
        }
        let is_named = has(&columns, Column::Name) || has(&columns, Column::Surname);
        (is_named && columns.iter().flatten().count() > 1).then_some(columns)
    }
}

fn key(heading: &str) -> String {
    // Only Latin letters are folded: transliterated, the Russian for "number" would be the French for "name".
    let is_latin = |c: char| c < '\u{370}';
    let letters = heading
        .to_lowercase()
        .chars()
        .filter(|c| c.is_alphanumeric())
        .map(|c| if is_latin(c) { name::key(&c.to_string()) } else { c.to_string() })
        .collect::<String>();
    letters.trim_end_matches(|c: char| c.is_ascii_digit()).to_owned()
}
