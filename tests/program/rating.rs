//! Intrinsic ratings.

use serde_json::{Value, json};

use crate::support::{Desk, ONE_POOL, SAMPLE, assert_has, assert_near, changed_sample, number};

fn rows(found: &Value) -> &[Value] {
    found["ratings"].as_array().unwrap()
}

fn labels(found: &Value) -> Vec<&str> {
    rows(found).iter().map(|row| row["label"].as_str().unwrap()).collect()
}

#[test]
fn simulated_players_are_rated_near_their_true_ratings_whatever_is_listed() {
    let desk = Desk::new();
    let found = desk.json(&["rate", SAMPLE]);
    assert_eq!(labels(&found), ["Assisted 2000", "Simulated 2600", "Simulated 2200", "Simulated 1800"]);
    for row in &rows(&found)[1..] {
        assert_near(&row["rating"], number(&row["listed"]), 3.0 * number(&row["se"]));
        assert_near(&row["above_listed"]["rating"], number(&row["rating"]) - number(&row["listed"]), 0.5);
        assert!(number(&row["above_listed"]["se"]) > number(&row["se"]));
    }
    let logarithmic = desk.json(&[&["rate", SAMPLE], ONE_POOL].concat());
    for row in rows(&logarithmic)[1..].iter().chain(&rows(&found)[1..]) {
        let [low, high] = [0, 1].map(|end| number(&row["regan"]["interval"][end]));
        assert!((low..high).contains(&number(&row["listed"])) && high - low < 2000.0, "{row}");
    }
    assert_has(&rows(&found)[0]["notes"].to_string(), "extrapolated");
    assert!(number(&rows(&found)[1]["regan"]["rating"]) > number(&rows(&found)[3]["regan"]["rating"]));

    let unrate =
        |_, game: &mut Value| ["WhiteElo", "BlackElo"].iter().for_each(|tag| game["tags"][tag] = json!(""));
    desk.write("unrated.jsonl", changed_sample(unrate));
    let (unrated, rated) =
        (desk.json(&["rate", "unrated.jsonl", "--player", "Simulated 2200"]), &rows(&found)[2]);
    assert_eq!(
        (&rows(&unrated)[0]["interval"], &rows(&unrated)[0]["listed"]),
        (&rated["interval"], &Value::Null)
    );
    let assessed = desk.json(&["assess", "unrated.jsonl", "--player", "Simulated 2200"]);
    assert_eq!((&assessed["intrinsic"]["interval"], &assessed["z"]), (&rated["interval"], &Value::Null));
}

#[test]
fn facets_divide_the_turns_and_filters_combine() {
    let desk = Desk::new();
    let rate = |flags: &[&str]| desk.json(&[&["rate", SAMPLE], flags].concat());
    let turns = |found: &Value| rows(found).iter().map(|row| number(&row["turns"])).sum::<f64>();
    let all = turns(&rate(&["--by", "event"]));
    for facet in ["colour", "phase", "standing", "attack", "time-control", "year"] {
        assert_eq!(turns(&rate(&["--by", facet])), all, "{facet}");
    }
    let crossed = rate(&[
        "--by",
        "standing,color",
        "--only",
        "player=simulated 1800",
        "--only",
        "player=Simulated 2200",
    ]);
    assert_eq!(labels(&crossed)[..4], ["ahead / white", "ahead / black", "even / white", "even / black"]);
    let filtered = rate(&[
        "--by",
        "color",
        "--only",
        "standing=Even",
        "--only",
        "player=Simulated 1800",
        "--only",
        "player=Simulated 2200",
    ]);
    assert_eq!(
        (&rows(&filtered)[1]["rating"], &rows(&filtered)[1]["player"]),
        (&rows(&crossed)[3]["rating"], &Value::Null)
    );
    assert_has(&desk.stderr(&["rate", SAMPLE, "--only", "phase=late"], 2), "opening, middlegame, endgame");
    assert_has(&desk.stderr(&["rate", SAMPLE, "--only", "year=1999"], 1), "there are: undated");
}

#[test]
fn a_difference_has_the_error_of_both() {
    let desk = Desk::new();
    let found = desk.json(&["rate", SAMPLE, "--difference", "2600", "simulated 1800"]);
    let (strong, weak, difference) = (&rows(&found)[1], &rows(&found)[3], &found["differences"][0]);
    assert_near(&difference["difference"], number(&strong["rating"]) - number(&weak["rating"]), 1e-6);
    let reach = 1.96 * number(&strong["se"]).hypot(number(&weak["se"]));
    assert_near(&difference["interval"][1], number(&difference["difference"]) + reach, 0.1);
    assert_has(&desk.stderr(&["rate", SAMPLE, "--difference", "Simulated", "2000"], 1), "names 3 groups");
}

#[test]
fn old_collections_are_flagged_and_plotted() {
    let desk = Desk::new();
    let name = "<script>alert(1)</script>";
    let games = changed_sample(|index, game| {
        game["tags"]["Date"] = json!(["1858.??.??", "1861.03.??", "1874"][index % 3]);
        game["tags"]["Event"] =
            json!(["Paris blindfold", "Match TB", "Knight odds"].get(index).unwrap_or(&"London"));
    });
    desk.write("a.jsonl", games.replace("Simulated 2200", name));
    let found = desk.json(&["rate", "a.jsonl", "--by", "decade", "--csv", "r.csv"]);
    assert_eq!(labels(&found), ["1850s", "1860s", "1870s"]);
    let flagged: Vec<_> = rows(&found).iter().map(|row| &row["flagged"]).collect();
    assert_eq!([&flagged[0]["exhibition"], &flagged[1]["tiebreak"], &flagged[2]["odds"]], [1; 3]);
    assert!(desk.read("r.csv").starts_with("decade,rating,rating_low,rating_high,"));
    let without = desk.json(&["rate", "a.jsonl", "--by", "event", "--without", "odds,exhibitions,tiebreak"]);
    assert_eq!(without["left_out"], json!({ "odds": 1, "exhibition": 1, "tiebreak": 1 }));
    assert!(labels(&without).iter().all(|label| label.starts_with("London 18")));

    desk.json(&["rate", "a.jsonl", "--by", "player,year", "--report", "r.html", "--plots", "plots"]);
    let page = desk.read("r.html");
    assert!(page.matches("<svg").count() > 1 && !page.contains("<script>alert"));
    assert_has(&desk.read("plots/ranking.svg"), "&lt;script&gt;");
}

#[test]
fn one_players_events_bear_their_name_and_are_plotted_by_date() {
    let desk = Desk::new();
    let games = crate::support::changed_sample(|index, game| {
        game["tags"]["Event"] = ["Later 2024", "Earlier 2023"][index / 6].into();
        game["tags"]["Date"] = ["2024.01.01", "2023.01.01"][index / 6].into();
    });
    desk.write("two.jsonl", games);
    let call = ["rate", "two.jsonl", "--player", "Simulated 2200", "--by", "event", "--report", "r.html"];
    assert!(desk.text(&call).starts_with("Intrinsic ratings of Simulated 2200 "));
    let page = desk.read("r.html");
    let plot = page.split_once("Intrinsic ratings of Simulated 2200, by date").unwrap().1;
    assert!(plot.find("Earlier 2023").unwrap() < plot.find("Later 2024").unwrap());
    assert_has(&page, "<h1>Intrinsic ratings of Simulated 2200 by event");
}
