//! A problem is shown to those whom it concerns, with its remedy in the words of each front.

use serde_json::{Value, json};

use crate::app::App;
use crate::support::{Desk, assert_has, changed_sample};

const ODD_RESULT: &str = "it has two results";

/// The sample, in whose first game something is odd, and that game's players.
fn with_an_odd_game() -> (String, [String; 2]) {
    let games = changed_sample(|index, game| {
        if index == 0 {
            game["doubts"] = json!([ODD_RESULT]);
        }
    });
    let first: Value = serde_json::from_str(games.lines().nth(1).unwrap()).unwrap();
    (games, ["White", "Black"].map(|side| first["tags"][side].as_str().unwrap().to_owned()))
}

#[test]
fn a_problem_with_one_game_or_one_player_is_shown_to_those_concerned_and_to_nobody_else() {
    let (desk, (games, seated)) = (Desk::new(), with_an_odd_game());
    let everyone = ["Simulated 1800", "Assisted 2000", "Simulated 2200", "Simulated 2600"];
    let listed = everyone.into_iter().find(|name| !seated.contains(&name.to_string())).unwrap();
    let roster = format!("name,rating\n{listed},1500");
    desk.write("a.jsonl", &games);
    desk.write("list.csv", &roster);
    let app = desk.serve(&["--engine", "absent"]);
    let event = App::event_of(&app.upload("", "a.jsonl", &games));
    assert!(app.upload(&event["events/".len()..], "list.csv", &roster)["error"].is_null());
    let screened = app.settled(&event);
    let of_list = format!("The rating of {listed} is");
    [ODD_RESULT, &of_list].iter().for_each(|part| assert_has(&screened["warnings"].to_string(), part));
    assert_has(&app.page(&format!("{event}/check")).to_lowercase(), ODD_RESULT);

    for name in everyone {
        let base = format!("{event}/players/{}", app.player(&event, name));
        let assessed = desk.json(&["assess", "a.jsonl", "--roster", "list.csv", "--player", name]);
        let (page, dossier) = (app.page(&base), app.page(&format!("{base}/dossier.html")));
        for shown in [&page, &dossier, &assessed["warnings"].to_string()] {
            assert_eq!(shown.contains(ODD_RESULT), seated.contains(&name.to_owned()), "{name}: {shown}");
            assert_eq!(shown.contains(&of_list), name == listed, "{name}: {shown}");
        }
        // One remedy, in each front's words.
        assert_eq!(page.contains("/check\">Choose which to use</a>"), name == listed);
        assert_eq!(assessed["warnings"].to_string().contains("give --ratings-from"), name == listed);
        assert!(!page.contains("--ratings-from") && !dossier.contains("Choose which to use"));
    }
    assert!(!screened["players"].to_string().contains(ODD_RESULT));
}

#[test]
fn odd_games_are_listed_together_only_if_they_differ_in_no_more_than_a_detail() {
    let (desk, doubts) = (Desk::new(), ["it is odd (early)", "it is strange", "it is odd (late)"]);
    desk.write(
        "a.jsonl",
        changed_sample(|index, game| game["doubts"] = json!(Vec::from_iter(doubts.get(index)))),
    );
    let found = desk.json(&["games", "a.jsonl"])["warnings"].take();
    assert_eq!(found.as_array().unwrap().len(), 2, "{found}");
    assert_has(&found[0].to_string(), "and likewise in 1 more: it is odd (early).");
    assert_has(&found[1].to_string(), "round 2: it is strange.");
}

#[test]
fn only_the_command_line_names_flags_and_commands() {
    let root = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    // The second prints the commands that reproduce a dossier.
    let is_exempt =
        |path: &std::path::Path| path.starts_with("cli") || path.ends_with("serve/pages/origin.rs");
    let names_one = |line: &str| {
        let is_flag = |(at, _): (usize, _)| line[at + 2..].starts_with(|c: char| c.is_ascii_lowercase());
        let commands = ["`touchstone ", "`screen ", "`assess ", "`analyze ", "`compare "];
        !line.trim_start().starts_with("//")
            && (line.match_indices("--").any(is_flag)
                || commands.iter().any(|command| line.contains(command)))
    };
    let (mut of_fronts, mut of_library) = (0, Vec::new());
    for entry in walkdir::WalkDir::new(&root) {
        let path = entry.unwrap().into_path();
        if path.extension().is_some_and(|ending| ending == "rs" || ending == "html") {
            let text = std::fs::read_to_string(&path).unwrap();
            let found = text.lines().filter(|line| names_one(line));
            match is_exempt(path.strip_prefix(&root).unwrap()) {
                true => of_fronts += found.count(),
                false => of_library.extend(found.map(|line| format!("{}: {line}", path.display()))),
            }
        }
    }
    assert!(of_fronts > 50 && of_library.is_empty(), "{of_library:#?}");
}
