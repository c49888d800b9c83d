//! Screening a field, and the reports.

use crate::support::{Desk, HOSTILE, MOVES, SAMPLE, assert_has, assert_near, changed_sample, game, number};
use serde_json::{Value, json};

/// Eight copies of the sample under other names, each an event of its own: 32 players, of whom 8 are assisted.
pub fn field(change: impl Fn(&mut Value)) -> String {
    copies(8, change)
}

fn copies(count: usize, change: impl Fn(&mut Value)) -> String {
    let copy = |copy: usize| {
        changed_sample(|_, game| {
            for side in ["White", "Black"] {
                game["tags"][side] = json!(format!("{} c{copy}", game["tags"][side].as_str().unwrap()));
            }
            game["tags"]["Event"] = json!(format!("Group {copy}"));
            change(&mut game["tags"]);
        })
    };
    (0..count).map(copy).collect()
}

fn player<'a>(screening: &'a Value, name: &str) -> &'a Value {
    screening["players"].as_array().unwrap().iter().find(|player| player["player"] == name).unwrap()
}

#[test]
fn a_screen_ranks_what_assess_finds() {
    let desk = Desk::new();
    let mut found = desk.json(&["screen", SAMPLE]);
    assert_eq!(
        (&found["field"], &found["flags"], &found["players"][0]["player"]),
        (&json!(4), &json!(1), &json!("Assisted 2000"))
    );
    assert_near(&found["flags_by_chance"], 4.0 * 0.006_209_7, 1e-6);
    let players = found["players"].as_array_mut().unwrap();
    assert!(players.is_sorted_by_key(|player| -number(&player["z"])));
    for player in players {
        let adjusted = player.as_object_mut().unwrap().remove("adjusted_z").unwrap();
        assert!(number(&adjusted) < number(&player["z"]).max(1e-9));
        assert_eq!(*player, desk.json(&["assess", SAMPLE, "--player", player["player"].as_str().unwrap()]));
    }
}

#[test]
fn each_section_is_the_field_that_it_is_alone() {
    let desk = Desk::new();
    desk.write("a.jsonl", copies(2, |_| ()).replace("Group 0", "Open A").replace("Group 1", "Open B"));
    let both = desk.json(&["screen", "a.jsonl", "--fit", "sf15.1-screen-basic", "--report", "event.html"]);
    assert_eq!((&both["field"], &both["sections"][1]["field"]), (&json!(8), &json!(4)));
    for alone in
        desk.json(&["screen", "a.jsonl", "--event", "Open B", "--fit", "sf15.1-screen-basic"])["players"]
            .as_array()
            .unwrap()
    {
        let found = player(&both, alone["player"].as_str().unwrap());
        assert_eq!((&found["section"], &found["adjusted_z"]), (&json!("Open B"), &alone["adjusted_z"]));
    }
    let page = desk.read("event.html");
    for part in [
        "Screening of Open A; Open B",
        "Among 8 players in 2 sections",
        "<h2>Open B</h2>",
        "highest of the 4 scores",
    ] {
        assert_has(&page, part);
    }
    let tagged = copies(2, |tags| tags["Section"] = std::mem::replace(&mut tags["Event"], json!("Open")));
    desk.write("b.jsonl", tagged);
    let found = desk.json(&["screen", "b.jsonl", "--fit", "sf15.1-screen-basic", "--report", "event.html"]);
    assert_eq!(found["sections"][1]["name"], "Open | Group 1");
    assert_has(&desk.read("event.html"), "Screening of Open</h1>");
    assert_has(
        &desk.text(&["screen", "a.jsonl", "--fit", "sf15.1-screen-basic"]),
        "Open B: 4 players with a z",
    );
}

#[test]
fn a_paper_made_in_mid_round_is_provisional_and_never_speaks_of_a_question_mark() {
    let desk = Desk::new();
    for (result, is_provisional) in [(None, false), (Some("*"), true)] {
        let games = changed_sample(|index, game| {
            game["tags"]["Event"] = json!("?");
            result
                .filter(|_| index == 11)
                .into_iter()
                .for_each(|result| game["tags"]["Result"] = json!(result));
        });
        desk.write("a.jsonl", games);
        for flags in [&[][..], &["--dossier", "Assisted 2000"]] {
            desk.json(
                &[&["screen", "a.jsonl", "--report", "paper.html", "--fit", "sf15.1-screen-basic"], flags]
                    .concat(),
            );
            let page = desk.read("paper.html");
            assert_eq!(page.contains("Provisional:"), is_provisional, "{flags:?}");
            assert!(!page.contains("of ?") && !page.contains(">?"), "{flags:?}");
        }
    }
}

#[test]
fn a_dossier_says_where_clocks_were_rejected() {
    let desk = Desk::fake();
    let stopped = MOVES.split_whitespace().map(|word| match word.ends_with('.') {
        true => word.to_owned(),
        false => format!("{word} {{[%clk 1:30:00]}}"),
    });
    desk.write("g.pgn", game("A", "B", "", &Vec::from_iter(stopped).join(" ")));
    desk.json(&["assess", "g.pgn", "--player", "A", "--report", "dossier.html"]);
    let page = desk.read("dossier.html");
    assert_has(&page, "so their readings are not used");
    assert!(!page.contains("no clock readings"));
}

#[test]
fn the_workbook_has_plain_headings_and_says_who_is_named() {
    use calamine::Reader;
    let desk = Desk::new();
    desk.json(&["screen", SAMPLE, "--xlsx", "field.xlsx"]);
    let sheet = calamine::open_workbook_auto(desk.path("field.xlsx"))
        .unwrap()
        .worksheet_range_at(0)
        .unwrap()
        .unwrap();
    let rows = Vec::from_iter(sheet.rows().map(|row| Vec::from_iter(row.iter().map(ToString::to_string))));
    assert_eq!(rows[0][..4], ["player", "named for a closer look", "score (z)", "alert"]);
    assert!(rows[0].iter().all(|heading| !heading.contains('_')), "{:?}", rows[0]);
    assert!(rows[0].contains(&"the engine's move: found".to_owned()));
    assert_eq!(Vec::from_iter(rows[1..].iter().map(|row| &row[1])), ["yes", "no", "no", "no"]);
}

#[test]
#[ignore = "needs Chromium"]
fn with_chromium_the_table_keeps_its_headings_its_search_and_its_order() {
    let (desk, browser) = (Desk::new(), crate::browser::Browser::start());
    let names = [
        ("Simulated 1800 c0", "Đorđe Wałęsø"),
        ("Simulated 2200 c0", "\u{202e}Lee"),
        ("Simulated 2600 c0", "אב, גד"),
    ];
    desk.write("a.jsonl", names.iter().fold(field(|_| ()), |games, (old, new)| games.replace(old, new)));
    desk.json(&["screen", "a.jsonl", "--report", "event.html", "--fit", "sf15.1-screen-basic"]);
    desk.write("other.html", "<p>Elsewhere</p>");
    let open = |page: &str| browser.open(&format!("file://{}", desk.path(page).display()));
    open("event.html");
    browser.run(
        "scrollBy(0, document.querySelector('#field tbody tr:last-child').getBoundingClientRect().top - 70)",
    );
    browser.until("Math.abs(document.querySelector('#field th').getBoundingClientRect().top) < 1");

    // In a heading such as "NAME, rated 2200", the figure is drawn to the right of the whole name.
    let is_in_order = "return [...document.querySelectorAll('section[id] h2')].every((heading) => {
        heading.parentElement.className = '';
        const [text, range] = [heading.firstChild, new Range()];
        const left = (at) => (range.setStart(text, at), range.setEnd(text, at + 1), range.getBoundingClientRect().left);
        const rating = text.data.indexOf('rated ') + 6;
        return left(0) < left(rating) && left(rating) < left(rating + 3);
    })";
    assert_eq!(browser.run(is_in_order), true);

    browser.click("#by-rating");
    browser.fill("#field-search", "dorde waleso");
    open("other.html");
    browser.call("/back", json!({}));
    browser.call("/refresh", json!({}));
    browser.until(
        "document.querySelector('#field-search').value === 'dorde waleso' && document.querySelector('#field [aria-sort]')
            && [...document.querySelectorAll('.field tbody tr')].filter((row) => row.offsetHeight).length === 1",
    );
    browser.audit();
}

#[test]
fn the_summary_names_what_the_screen_cannot_say() {
    let desk = Desk::new();
    desk.write("r.csv", "name,rating\nSimulated 2600,3400\nAssisted 2000,1600");
    let text =
        desk.text(&["screen", SAMPLE, "--roster", "r.csv", "--ratings-from", "roster"]).replace('\n', " ");
    assert_has(&text, "There is no z for 1 player");
    assert_has(&text, "Any rarer figure would be extrapolated");
}

#[test]
fn without_a_fit_a_large_field_calibrates_itself() {
    let desk = Desk::new();
    desk.write("other.jsonl", field(|_| ()).replace("Stockfish 15.1", "Stockfish 99"));
    desk.write("level.jsonl", field(|_| ()));
    desk.write("blitz.jsonl", field(|tags| tags["TimeControl"] = json!("180+2")));
    let screen = |input, more: &[&str]| {
        desk.json(&[&["screen", input, "--fit", "sf15.1-screen-basic"], more].concat())
    };
    let other = screen("other.jsonl", &[]);
    assert_eq!((&other["calibrated_on_field"], &other["field"]), (&json!(true), &json!(32)));
    assert_eq!(other["players"][0]["z"], screen("level.jsonl", &["--calibrate-on-field"])["players"][0]["z"]);
    assert_eq!(screen("blitz.jsonl", &[])["calibrated_on_field"], false);
    assert_has(other["players"][0]["player"].as_str().unwrap(), "Assisted");

    desk.write("small.jsonl", changed_sample(|_, _| ()).replace("Stockfish 15.1", "Stockfish 99"));
    let text = desk.text(&["screen", "small.jsonl"]);
    assert!(
        text.contains("None of the 4 players")
            && text.contains("takes 30 rated players")
            && text.contains("no-fit"),
        "{text}"
    );
}

#[test]
fn an_unrated_player_is_marked_and_doubt_narrows_z() {
    let desk = Desk::new();
    desk.write(
        "a.jsonl",
        field(|tags| {
            // Half of each group meet in one further event, which makes the groups one field.
            if [("White", "2200"), ("Black", "1800")]
                .iter()
                .all(|(side, elo)| tags[format!("{side}Elo")] == *elo)
            {
                tags["Event"] = json!("Final");
            }
            for side in ["White", "Black"]
                .into_iter()
                .filter(|side| tags[side] == "Assisted 2000 c0")
                .collect::<Vec<_>>()
            {
                tags[format!("{side}Elo")] = json!("0");
            }
        }),
    );
    let found = desk.json(&["screen", "a.jsonl", "--fit", "sf15.1-screen-basic"]);
    let (unrated, twin) = (player(&found, "Assisted 2000 c0"), player(&found, "Assisted 2000 c1"));
    assert_eq!((&unrated["rating"], &unrated["warnings"][0]["code"]), (&Value::Null, &json!("unrated")));
    assert!(0.0 < number(&unrated["z"]) && number(&unrated["z"]) < number(&twin["z"]));

    // A section of four gives no rating to stand in, however large the others are.
    desk.write(
        "b.jsonl",
        desk.read("a.jsonl")
            + &copies(1, |tags| {
                for side in ["White", "Black"] {
                    tags[side] = json!(tags[side].as_str().unwrap().replace("c0", "apart"));
                    if tags[side] == "Assisted 2000 apart" {
                        tags[format!("{side}Elo")] = json!("0");
                    }
                }
                tags["Event"] = json!("Masters");
            }),
    );
    let found = desk.json(&["screen", "b.jsonl", "--fit", "sf15.1-screen-basic"]);
    assert_eq!(player(&found, "Assisted 2000 apart")["z"], Value::Null);

    let [exact, range] = ["2000", "1600-2400"]
        .map(|rating| desk.json(&["assess", SAMPLE, "--player", "Assisted 2000", "--rating", rating]));
    assert_near(
        &exact["tests"]["move_match"]["expected"],
        number(&range["tests"]["move_match"]["expected"]),
        0.05,
    );
    assert!(number(&range["z"]) < 0.9 * number(&exact["z"]));
}

#[test]
fn an_output_never_replaces_a_file_of_another_kind() {
    let desk = Desk::new();
    let fit = include_str!("../../fits/sf15.1-screen-basic.json");
    let calls: [(&[&str], &str); 7] = [
        (&["screen", SAMPLE, "--report"], "r1.pgn"),
        (&["rate", SAMPLE, "--csv"], "r1.JSONL.zst"),
        (&["screen", SAMPLE, "--csv"], "list.xlsx"),
        (&["calibrate", SAMPLE, "-o"], "r1.pgn"),
        (&["analyze", SAMPLE, "-o"], "r1.pgn.gz"),
        (&["simulate", "--ratings", "2000,2000", "-o"], "r1.jsonl"),
        (&["export", SAMPLE, "--fit", "mine.json", "-o"], "mine.json"),
    ];
    for (call, file) in calls {
        desk.write(file, fit);
        assert_has(&desk.stderr(&[call, &[file]].concat(), 2), file);
        assert_eq!(desk.read(file), fit);
    }
}

#[test]
fn a_spreadsheet_gets_accents_and_the_mark_of_an_extrapolated_rating() {
    let desk = Desk::new();
    desk.write("r.csv", "name,spellings\nMüller,Simulated 2200");
    desk.json(&["screen", SAMPLE, "--csv", "plain.csv"]);
    let found = desk.json(&["screen", SAMPLE, "--roster", "r.csv", "--csv", "accents.csv"]);
    assert!(
        desk.read("plain.csv").starts_with("player,")
            && desk.read("accents.csv").starts_with("\u{feff}player,")
    );
    let beyond = found["players"]
        .as_array()
        .unwrap()
        .iter()
        .filter(|player| player["intrinsic_is_extrapolated"] == true)
        .count();
    assert!(beyond > 0);
    assert_eq!(desk.read("plain.csv").matches("intrinsic-extrapolated").count(), beyond);
}

#[test]
fn the_closer_look_agrees_with_separate_assessments() {
    let desk = Desk::new();
    let alone = desk.alone(SAMPLE, "Assisted 2000");
    let assess =
        |flags: &[&str]| desk.json(&[&["assess", alone, "--player", "Assisted 2000"], flags].concat());
    let found = assess(&["--report", "r.html", "--csv", "r.csv"]);
    let scrutiny = &found["scrutiny"];
    assert_eq!(scrutiny["z_plus_200"], assess(&["--rating", "2200"])["z"]);
    let rounds: Vec<&str> =
        found["by_game"].as_array().unwrap().iter().map(|game| game["round"].as_str().unwrap()).collect();
    let without = |index: usize| {
        number(&assess(&["--round", &[&rounds[..index], &rounds[index + 1..]].concat().join(",")])["z"])
    };
    assert_near(
        &scrutiny["z_without_best_game"],
        (0..rounds.len()).map(without).fold(f64::INFINITY, f64::min),
        1e-9,
    );
    assert!((0.1..0.8).contains(&number(&scrutiny["least_visible_share"])));

    let page = desk.read("r.html");
    assert_has(&page, &format!("Overall z = {:.2}", number(&found["z"])));
    assert_has(&page, blake3::hash(desk.read(alone).as_bytes()).to_hex().as_str());
    assert_has(&page, "<dd>2000 in 6 games, from the games</dd>");
    assert_eq!(page.matches("class=\"board\"").count(), 6);
    assert!(!page.contains("http://") && !page.contains("https://"));
    let z = (1000.0 * number(&found["z"])).round() / 1000.0;
    assert_has(&desk.read("r.csv"), &format!("Assisted 2000,,2000,6,{},{z},", found["turns"]));
}

#[test]
fn a_report_tells_of_the_games_that_it_lacks() {
    let desk = Desk::new();
    desk.write("more/g.pgn", game("Simulated 2200", "X", "", "1. e5") + &game("Y", "Z", "", "1. e5"));
    let found =
        desk.json(&["assess", SAMPLE, "more", "--player", "Simulated 2200", "--report", "player.html"]);
    assert_eq!(
        (found["warnings"].as_array().unwrap().len(), &found["warnings"][0]["code"]),
        (1, &json!("input"))
    );
    desk.json(&["screen", SAMPLE, "more", "--report", "event.html"]);
    assert_eq!(
        ["player.html", "event.html"].map(|page| desk.read(page).matches("not a legal move").count()),
        [1, 2]
    );
    for command in [
        &["screen"][..],
        &["rate"],
        &["fit"],
        &["validate"],
        &["export", "-o", "t.csv"],
        &["compare", "results"],
    ] {
        let warnings = &desk.json(&[command, &[SAMPLE, "more"]].concat())["warnings"];
        assert_eq!(warnings.to_string().matches(r#""code":"input""#).count(), 2, "{command:?}");
    }
    let of_event = |event: &str, moves: &str| game("Y", "Z", &format!("[Event \"{event}\"]"), moves);
    desk.write("two.pgn", of_event("Here", "1. e4") + &of_event("Here", "1. e5") + &of_event("Far", "1. e6"));
    let found = desk.json(&["screen", "two.pgn", "--event", "here"]);
    assert_eq!(found["warnings"].to_string().matches("not a legal move").count(), 1);
    assert_eq!(found["players"][0]["tests"]["move_match"]["actual"].to_string(), "0.0");
    assert_has(&desk.stderr(&["screen", SAMPLE, "more", "--csv", "more/g.pgn"], 2), "is an input");
}

fn hostile_reports() -> Desk {
    let desk = Desk::new();
    desk.write(
        "a.jsonl",
        changed_sample(|_, game| {
            game["tags"]["Event"] = json!(HOSTILE);
            for side in ["White", "Black"]
                .into_iter()
                .filter(|side| game["tags"][side] == "Simulated 1800")
                .collect::<Vec<_>>()
            {
                game["tags"][side] = json!(HOSTILE);
            }
        }),
    );
    desk.json(&["screen", "a.jsonl", "--report", "event.html", "--csv", "event.csv"]);
    desk.json(&["assess", "a.jsonl", "--player", HOSTILE, "--report", "player.html"]);
    desk
}

#[test]
fn hostile_names_stay_text() {
    let desk = hostile_reports();
    for page in ["event.html", "player.html"].map(|name| desk.read(name)) {
        assert!(page.contains("&lt;img") && !page.contains("<img") && !page.contains("<script>alert"));
    }
    let names: Vec<String> = csv::Reader::from_path(desk.path("event.csv"))
        .unwrap()
        .into_records()
        .map(|row| row.unwrap()[0].to_owned())
        .collect();
    assert!(names.contains(&format!("'{HOSTILE}")));
}

#[test]
#[ignore = "needs Chromium"]
fn with_chromium_the_event_report_sorts_and_links_to_its_players() {
    let (desk, browser) = (hostile_reports(), crate::browser::Browser::start());
    browser.open(&format!("file://{}", desk.path("event.html").display()));
    browser.click("#by-rating");
    browser.click("#by-rating");
    let ratings =
        "[...document.querySelectorAll('#field tbody tr')].map((row) => row.cells[1].textContent).join(' ')";
    browser.until(&format!("{ratings} === '2600 2200 2000 1800' && !document.images.length && document.title.startsWith('=cmd|<img')"));

    // A named player is marked, and always shown. Any other is shown through their link.
    let shown =
        "return [...document.querySelectorAll('section[id]')].filter((one) => one.offsetHeight).length";
    assert_eq!(
        [browser.run("return document.querySelectorAll('tr.named').length"), browser.run(shown)],
        [1, 1]
    );
    browser.click("//a[text()='Simulated 2600']");
    assert_eq!(browser.run(shown), 2);
    browser.audit();
}

#[test]
fn an_unrated_player_is_measured_like_the_others_in_a_pool_without_a_fit() {
    let desk = Desk::new();
    let online = field(|tags| {
        tags["Site"] = json!("lichess.org");
        for side in
            ["White", "Black"].into_iter().filter(|side| tags[side] == "Assisted 2000 c0").collect::<Vec<_>>()
        {
            tags[format!("{side}Elo")] = json!("0");
        }
    });
    desk.write("a.jsonl", online);
    assert_eq!(desk.json(&["screen", "a.jsonl", "--fit", "sf15.1-screen-basic"])["field"], 31);
    let rated = &desk.json(&["rate", "a.jsonl", "--player", "Simulated 2200 c1"])["ratings"][0];
    assert!(rated["above_listed"].is_null() && rated["notes"].to_string().contains("other-pool"));
}
