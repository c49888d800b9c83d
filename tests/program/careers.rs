//! A match, a career and the parts of a player's play, on the command line and in the application.

use serde_json::{Value, json};

use crate::app::{App, between};
use crate::support::{Desk, HOSTILE, SAMPLE, assert_has, assert_near, changed_sample, number};

/// The sample as one unrated match, in which the colours alternate.
pub fn a_match() -> String {
    changed_sample(|index, game| {
        let [own, other] = if index % 2 == 0 { ["White", "Black"] } else { ["Black", "White"] };
        let tags = &mut game["tags"];
        (tags[own], tags[other]) = (json!("Model, First"), json!("Model, Second"));
        (tags["WhiteElo"], tags["BlackElo"], tags["Round"]) =
            (json!(""), json!(""), json!((index + 1).to_string()));
        (tags["Event"], tags["Date"]) = (json!("Trial match"), json!(format!("1921.03.{:02}", index + 1)));
    })
}

/// The same games over the years, with none between 1925 and 1935.
pub fn two_careers() -> String {
    let mut lines = crate::support::json_lines(&a_match());
    for (game, index) in lines[1..].iter_mut().zip(0..) {
        let year = 1920 + index + 9 * (index / 6);
        (game["tags"]["Event"], game["tags"]["Date"]) =
            (json!(format!("Trial {year}")), json!(format!("{year}.??.??")));
    }
    crate::support::as_json_lines(&lines)
}

fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap()
}

#[test]
fn a_match_is_named_and_followed_game_by_game() {
    let desk = Desk::new();
    desk.write("match.jsonl", a_match());
    let found = desk.json(&["rate", "match.jsonl", "--report", "r.html", "--plots", "figures"]);
    let (games, whole) = (list(&found["match"]["games"]), &found["differences"][0]);
    assert_eq!((games.len(), &found["match"]["players"][0]), (12, &whole["first"]));
    assert_near(&games[11]["difference"]["rating"], number(&whole["difference"]), 0.5);
    assert_near(&games[11]["difference"]["interval"][0], number(&whole["interval"][0]), 0.5);
    assert_eq!(number(&found["match"]["points"][0]) + number(&found["match"]["points"][1]), 12.0);
    let page = desk.read("r.html");
    assert_has(between(&page, "<h1>", '<')[0], ": Trial match 1921");
    assert!(
        !page.contains("Regan&#x27;s</button>") && !desk.text(&["rate", "match.jsonl"]).contains("Regan's")
    );
    assert_has(&desk.text(&["rate", "match.jsonl", "--regan"]), "Regan's interval");
    assert_has(&desk.read("figures/match.svg"), "Games: Trial match 1921");
    let picture = std::fs::read(desk.path("figures/match.png")).unwrap();
    assert!(picture.starts_with(b"\x89PNG") && picture[16..20] == 2160u32.to_be_bytes());
    assert!(desk.json(&["rate", SAMPLE])["match"].is_null());
}

#[test]
fn careers_share_a_chart_and_are_broken_where_there_are_no_games() {
    let desk = Desk::new();
    desk.write("careers.jsonl", two_careers());
    let found = desk.json(&["rate", "careers.jsonl", "--peak", "10 games", "--plots", "figures"]);
    let (portrait, chart) = (&found["portraits"][0], desk.read("figures/careers.svg"));
    let spells = list(&portrait["career"]["spells"]);
    assert_eq!(Vec::from_iter(spells.iter().map(|spell| &spell[0]["year"])), [1920.5, 1935.5]);
    let early = desk.json(&[
        "rate",
        "careers.jsonl",
        "--to",
        "1925",
        "--player",
        portrait["player"].as_str().unwrap(),
    ]);
    assert_near(&spells[0][0]["rating"], number(&early["ratings"][0]["rating"]), 1.0);
    let peak = &portrait["career"]["peak"];
    assert!(peak["games"] == 10 && number(&peak["rating"]) < number(&peak["as_played"]));
    assert!(
        chart.contains("Model, First")
            && chart.contains("Model, Second")
            && chart.matches("<polygon").count() >= 4
    );
    assert_has(&desk.stderr(&["rate", "careers.jsonl", "--peak", "5"], 2), "3 years");
}

#[test]
fn the_parts_of_a_few_games_are_pooled_and_the_mistakes_are_shown() {
    let desk = Desk::new();
    let call = ["rate", SAMPLE, "--player", "Simulated 1800"];
    let found = desk.json(&[&call[..], &["--report", "r.html"]].concat());
    let (portrait, own) = (&found["portraits"][0], number(&found["ratings"][0]["rating"]));
    for facet in ["phase", "opening", "time_left", "game"] {
        let parts = list(&portrait["parts"]).iter().filter(|part| part["facet"] == facet);
        assert_eq!(
            parts.map(|part| number(&part["turns"])).sum::<f64>(),
            number(&found["ratings"][0]["turns"])
        );
    }
    for row in list(&desk.json(&[&call[..], &["--by", "phase"]].concat())["ratings"]) {
        let (pooled, alone) =
            (number(&row["pooled"]["rating"]) - own, row["rating"].as_f64().map(|alone| alone - own));
        assert!(alone.is_none_or(|alone| (0.0..0.5).contains(&(pooled / alone))), "{row}");
    }
    let mistakes = list(&portrait["mistakes"]);
    assert!(
        !mistakes.is_empty()
            && mistakes.iter().all(|own| number(&own["avoided"]) >= 0.7 && own["played"] != own["best"])
    );
    assert_eq!(desk.read("r.html").matches("class=\"board\"").count(), mistakes.len());
}

#[test]
fn a_rating_does_not_change_with_the_label_of_its_speed_or_pool() {
    let desk = Desk::new();
    for (input, player) in [(SAMPLE, "Simulated 2200"), (crate::support::EXAMPLE, "Simulated 2410")] {
        let usual = desk.json(&["rate", input, "--player", player])["ratings"][0]["rating"].clone();
        for label in [["--time-control", "blitz"], ["--time-control", "classical"], ["--pool", "lichess"]] {
            let run = |command| desk.json(&[&[command, input, "--player", player][..], &label].concat());
            assert_eq!(
                [&run("rate")["ratings"][0]["rating"], &run("assess")["intrinsic"]["rating"]],
                [&usual; 2],
                "{label:?}"
            );
        }
    }
}

#[test]
fn listed_ratings_are_set_on_the_scale_of_the_intrinsic_ones() {
    let desk = Desk::new();
    desk.write("old.jsonl", changed_sample(|_, game| game["tags"]["Date"] = json!("1990.01.01")));
    let call = ["rate", "old.jsonl", "--player", "Simulated 2600"];
    let row = &desk.json(&call)["ratings"][0];
    assert!(row["listed"] == 2600.0 && (2480.0..2540.0).contains(&number(&row["listed_on_scale"])));
    assert_near(
        &row["above_listed"]["rating"],
        number(&row["rating"]) - number(&row["listed_on_scale"]),
        0.5,
    );
    assert_has(&desk.text(&call), "on today's scale");
}

#[test]
fn the_application_rates_an_unrated_match_as_its_export_does() {
    let desk = Desk::new();
    let app = desk.serve(&["--engine", "absent"]);
    let games = two_careers().replace("Model, First", &HOSTILE.replace('"', "\\\""));
    let event = App::event_of(&app.upload("", "match.jsonl", games));
    app.settled(&event);
    assert_has(&app.page(&format!("{event}/field")), "see the Ratings page");
    let page = app.page(&format!("{event}/ratings"));
    assert!(page.contains("Game by game") && !page.contains("<script>alert") && !page.contains("<img src=x"));

    let query = "player=Model%2C+Second&peak=10+games";
    desk.write("export.zip", app.bytes(&format!("{event}/export.zip")));
    assert_has(&app.page(&format!("{event}/ratings/report.html?{query}")), "--peak=10 games");
    let again = desk.json(&[
        "rate",
        "export.zip",
        "--only=player=Model, Second",
        "--peak=10 games",
        "--engine",
        "absent",
    ]);
    let shown = app.json(&format!("{event}/ratings/table.json?{query}"));
    assert_eq!([&shown["ratings"], &shown["portraits"]], [&again["ratings"], &again["portraits"]]);
    assert!(app.bytes(&format!("{event}/ratings/careers.png?{query}")).starts_with(b"\x89PNG"));
    for (query, cause) in
        [("peak=soon", "50 games"), ("player=Nobody", "Nobody"), ("event=Elsewhere", "Elsewhere")]
    {
        assert_has(
            between(&app.page(&format!("{event}/ratings?{query}")), "role=\"alert\">", '<').last().unwrap(),
            cause,
        );
    }
}

#[test]
fn namesakes_keep_their_own_ratings_and_are_chosen_by_id() {
    let desk = Desk::new();
    let games = changed_sample(|_, game| {
        for color in ["White", "Black"] {
            let id =
                ["Simulated 1800", "Simulated 2600"].iter().position(|name| game["tags"][color] == *name);
            if let Some(id) = id {
                (game["tags"][color], game["tags"][format!("{color}FideId")]) =
                    (json!("Model, Twin"), json!(["1001", "1002"][id]));
            }
        }
    });
    desk.write("twins.jsonl", games);
    let by_phase =
        |input, only: &[&str]| desk.json(&[&["rate", input, "--by=player,phase"][..], only].concat());
    let (own, all) = (by_phase(SAMPLE, &["--only=player=Simulated 1800"]), by_phase("twins.jsonl", &[]));
    let twin =
        list(&all["ratings"]).iter().find(|row| row["label"] == "Model, Twin (1001) / opening").unwrap();
    assert_eq!(twin["pooled"], own["ratings"][0]["pooled"]);
    let chosen = by_phase("twins.jsonl", &["--only=player=1001"]);
    assert_eq!(list(&chosen["ratings"]).len(), list(&own["ratings"]).len());
    assert_eq!(list(&desk.json(&["fit", "twins.jsonl", "--by=player"])["groups"]).len(), 4);
}

#[test]
fn what_is_left_out_of_a_rating_is_said() {
    let desk = Desk::new();
    desk.write("careers.jsonl", two_careers());
    let text =
        desk.text(&["rate", "careers.jsonl", "--only=phase=middlegame", "--peak=12g", "--plots=figures"]);
    assert!(text.contains("(only phase: middlegame)") && text.contains("has no peak of 12 games"), "{text}");
    assert_has(
        &desk.read("figures/careers.svg"),
        "(only phase: middlegame). Games: 12 events, 1920 to 1940.",
    );
    let absent = ["rate", SAMPLE, "--round=1", "--only=player=Simulated 1800", "--only=color=white"];
    assert_has(&desk.stderr(&absent, 1), "Simulated 1800 has no game");
}
