//! The jobs, as a library user runs them.

use std::time::Duration;

use serde_json::{Value, json};
use touchstone::assess::Offset;
use touchstone::problem::{Kind, Remedy};
use touchstone::rate::Facet;
use touchstone::workflow::*;

use crate::support::{
    Desk, FAKE_ENGINE, MOVES, SAMPLE, SAMPLE_PGN, assert_has, changed_sample, example, game, wait_until,
};

fn fake_engine(desk: &Desk, settings: &[&str]) -> EngineSettings {
    let mut engine = EngineSettings::default();
    (engine.path, engine.cache) = (Some(FAKE_ENGINE.clone()), Some(desk.path("cache")));
    engine.arguments = settings.iter().map(|&setting| setting.to_owned()).collect();
    engine.arguments.push(format!("FOLDER:{}", desk.path("").display()));
    engine
}

/// The sample with a damaged game, beside a roster that names a stranger, and gives a year of birth for undated games.
fn flawed(desk: &Desk) -> Games {
    desk.write("a.jsonl", changed_sample(|_, _| ()) + "{\"tags\": 1}\n");
    desk.write("r.csv", "name,born\nSimulated 2600,2000\nAbsent,1990");
    let mut games = Games::new([desk.path("a.jsonl")]);
    games.rosters.push(desk.path("r.csv"));
    games
}

/// The results must be equal, but for the remedies that the command line adds to messages.
#[track_caller]
fn assert_same(of_library: &Value, of_command: &Value) {
    match (of_library, of_command) {
        (Value::Array(own), Value::Array(other)) if own.len() == other.len() => {
            own.iter().zip(other).for_each(|(own, other)| assert_same(own, other))
        }
        (Value::Object(own), Value::Object(other)) if own.keys().eq(other.keys()) => {
            for (key, value) in own {
                match value.as_str().filter(|_| key == "message") {
                    Some(message) => assert_has(other[key].as_str().unwrap(), message.trim_end_matches('.')),
                    None => assert_same(value, &other[key]),
                }
            }
        }
        _ => assert_eq!(of_library, of_command),
    }
}

#[test]
fn the_library_and_the_command_line_give_the_same_results() {
    let (desk, cancel) = (Desk::new(), &Cancel::default());
    let (games, input) = (flawed(&desk), desk.path("a.jsonl"));
    let command = |name, flags: &[&str]| {
        desk.json(&[&[name, input.to_str().unwrap(), "--roster", "r.csv"], flags].concat())
    };

    assert_same(&json!(Check::new(games.clone()).run(cancel, drop).unwrap().result), &command("games", &[]));
    assert_same(
        &json!(Screen::new(games.clone()).run(cancel, drop).unwrap().result),
        &command("screen", &[]),
    );
    assert_same(&json!(Rate::new(games.clone()).run(cancel, drop).unwrap().result), &command("rate", &[]));
    let assessed = json!(Assess::new(games.clone(), "Simulated 2600").run(cancel, drop).unwrap().result);
    assert_same(&assessed, &command("assess", &["--player", "Simulated 2600"]));
    assert_eq!([&assessed["warnings"][0]["code"], &assessed["warnings"][1]["code"]], ["no-age", "input"]);

    let mut validated = command("validate", &[]);
    validated.as_object_mut().unwrap().remove("warnings");
    assert_eq!(json!(Validate::new(games.clone()).run(cancel, drop).unwrap().result), validated);
    let mut calibrate = Calibrate::new(games, "f");
    calibrate.model = NamedModel::load("basic").unwrap();
    command("calibrate", &["--model", "basic", "-o", "f.json"]);
    let fits = [calibrate.run(cancel, drop).unwrap().result.fit.to_json(), desk.read("f.json")];
    // Two programs that are built with MinGW can differ in the last digits.
    let comparable = |fit: String| {
        let rounded =
            |word: &str| word.trim().parse().map_or(word.to_owned(), |number: f64| format!("{number:.6e}"));
        if cfg!(all(windows, target_env = "gnu")) {
            fit.split([',', ':', '[', ']', '}']).map(rounded).collect()
        } else {
            fit
        }
    };
    let [of_library, of_command] = fits.map(comparable);
    assert_eq!(of_library, of_command);
}

#[test]
fn the_listener_hears_each_stage_and_every_warning() {
    let (desk, mut events) = (Desk::new(), Vec::new());
    let outcome = Screen::new(flawed(&desk)).run(&Cancel::default(), |event| events.push(event)).unwrap();
    let stages =
        events.iter().filter_map(|event| if let Event::Stage(stage) = event { Some(stage) } else { None });
    assert_eq!(Vec::from_iter(stages), [&Stage::Reading, &Stage::Scoring]);
    assert!(
        events
            .iter()
            .any(|event| matches!(event, Event::Progress { stage: Stage::Scoring, done: 4, total: 4 }))
    );

    let heard = events.iter().filter_map(|event| {
        if let Event::Warning(warning) = event { Some(warning.to_string()) } else { None }
    });
    let heard: Vec<String> = heard.collect();
    assert_eq!(heard, Vec::from_iter(outcome.warnings.iter().map(ToString::to_string)));
    let kinds = Vec::from_iter(outcome.warnings.iter().map(|own| (own.kind, own.limits_result)));
    assert_eq!(
        kinds[..3],
        [(Kind::NotInGames, false), (Kind::Broken, false), (Kind::Broken, true)],
        "{heard:?}"
    );
    assert!(kinds.len() == 5 && kinds[3..].iter().all(|(_, limits_result)| *limits_result), "{heard:?}");
    let no_age = outcome.warnings.iter().find(|own| own.kind == Kind::NoAge).unwrap();
    assert_eq!(no_age.remedy, Some(Remedy::SetRating));
    let of_players =
        outcome.result.players.iter().flat_map(|player| &player.assessment.warnings).map(ToString::to_string);
    for message in outcome.result.warnings.iter().map(ToString::to_string).chain(of_players) {
        assert_has(&heard.concat(), &message);
    }
    let sources = Vec::from_iter(outcome.sources.digests().into_iter().map(|digest| digest.file));
    assert_eq!(sources, ["a.jsonl", "r.csv", "the fit sf15.1-screen"]);
}

#[test]
fn the_example_screens_an_event_in_twenty_lines() {
    assert!(include_str!("../../examples/screen.rs").lines().count() <= 20);
    let desk = Desk::new();
    let output = std::process::Command::new(example("screen")).args(flawed(&desk).inputs).output().unwrap();
    let [printed, said] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    assert_has(&printed, "Assisted 2000: z = 4.92");
    assert_has(&said, "scoring: 4/4");
    assert_has(&said, "warning: skipped");
}

#[test]
fn another_round_is_the_only_one_that_the_engine_searches() {
    let desk = Desk::new();
    let searched = |request: &Screen| {
        let mut searched = 0;
        let outcome = request.run(&Cancel::default(), |event| {
            if let Event::Progress { stage: Stage::Searching, total, .. } = event {
                searched = total;
            }
        });
        (searched, json!(outcome.unwrap().result))
    };
    let mut request = Screen::new(Games::new([SAMPLE_PGN]));
    request.engine = fake_engine(&desk, &[]);
    request.games.selection.rounds = "1-2".parse().ok();
    let (first, _) = searched(&request);
    request.games.selection.rounds = "1-3".parse().ok();
    let (second, stepwise) = searched(&request);
    request.engine.cache = Some(desk.path("empty"));
    let (all, at_once) = searched(&request);
    assert!(first > 0 && second > 0 && first + second == all, "{first} {second} {all}");
    assert_eq!(stepwise, at_once);
}

#[test]
fn cancelling_ends_a_search_that_would_not_and_keeps_what_was_finished() {
    let desk = Desk::new();
    desk.write("g.pgn", game("A", "B", "", MOVES));
    let mut request = Analyse::new(Games::new([desk.path("g.pgn")]));
    request.engine = fake_engine(&desk, &["FAULT:hang 12 once"]);
    (request.engine.jobs, request.engine.timeout) = (Some(1), Duration::from_secs(100_000));

    let (cancel, mut finished) = (Cancel::default(), 0);
    let outcome = std::thread::scope(|scope| {
        scope.spawn(|| {
            wait_until("the engine hangs", || desk.path("faulted").exists());
            cancel.cancel();
        });
        request
            .run(&cancel, |event| finished += usize::from(matches!(event, Event::Progress { done: 1.., .. })))
    });
    assert_eq!(outcome.unwrap_err().kind(), ErrorKind::Cancelled);
    wait_until("the engine is gone", || !desk.has_engine());

    let work = request.run(&Cancel::default(), drop).unwrap().result.work;
    assert!(work.cached >= finished.max(1) && work.searched > 0 && work.failures.is_empty(), "{work:?}");
}

#[test]
fn every_thread_of_rayons_pool_can_run_a_job_at_once() {
    let all_began = std::sync::Barrier::new(rayon::current_num_threads());
    let fields = rayon::broadcast(|_| {
        all_began.wait();
        Screen::new(Games::new([SAMPLE])).run(&Cancel::default(), drop).unwrap().result.field
    });
    assert!(!fields.is_empty() && fields.iter().all(|&field| field == 4));
}

#[test]
fn every_job_can_be_cancelled() {
    fn cancelled<T>(run: impl FnOnce(&Cancel, &mut dyn FnMut(Event)) -> Result<Outcome<T>, Error>) -> bool {
        let cancel = Cancel::default();
        run(&cancel, &mut |_| cancel.cancel()).is_err_and(|error| error.kind() == ErrorKind::Cancelled)
    }
    let games = || Games::new([SAMPLE]);
    assert!(cancelled(|cancel, listener| Check::new(games()).run(cancel, listener)));
    assert!(cancelled(|cancel, listener| Analyse::new(games()).run(cancel, listener)));
    assert!(cancelled(|cancel, listener| Assess::new(games(), "Assisted 2000").run(cancel, listener)));
    assert!(cancelled(|cancel, listener| Screen::new(games()).run(cancel, listener)));
    assert!(cancelled(|cancel, listener| Rate::new(games()).run(cancel, listener)));
    assert!(cancelled(|cancel, listener| Calibrate::new(games(), "f").run(cancel, listener)));
    assert!(cancelled(|cancel, listener| Validate::new(games()).run(cancel, listener)));
}

#[test]
fn an_impossible_request_is_refused_before_any_game_is_read() {
    fn refused<R, T>(
        mut request: R,
        change: impl FnOnce(&mut R),
        run: impl FnOnce(&R) -> Result<Outcome<T>, Error>,
    ) -> bool {
        change(&mut request);
        run(&request).is_err_and(|error| error.kind() == ErrorKind::BadRequest)
    }
    let (games, cancel) = (|| Games::new(["no such file"]), &Cancel::default());
    let assess = |change: fn(&mut Assess)| {
        refused(Assess::new(games(), "A"), change, |request| request.run(cancel, drop))
    };
    assert!(!assess(|_| ()), "a missing file is no fault of the request");
    assert!(assess(|request| request.confidence = 95.0));
    assert!(assess(|request| request.rating = Some([2000, 1800])));
    assert!(assess(|request| request.rules.first_move = Some(1)));
    assert!(assess(|request| request.offset = Some(f64::NAN)));
    assert!(assess(|request| request.games.selection.player = None));
    assert!(assess(|request| request.games.encoding = Some("Klingon".to_owned())));
    assert!(assess(|request| request.expectation = Expectation::ShippedFor("ridge".to_owned())));
    let analyse = |change: fn(&mut Analyse)| {
        refused(Analyse::new(games()), change, |request| request.run(cancel, drop))
    };
    assert!(analyse(|request| request.shard = Some((0, 2))));
    assert!(analyse(|request| request.every = Some(0)));
    assert!(analyse(|request| request.filter.only.push((Facet::Phase, "endgame".to_owned()))));
    let offset = |request: &mut Screen| request.offset = Some(Offset::Stated(f64::INFINITY));
    assert!(refused(Screen::new(games()), offset, |request| request.run(cancel, drop)));
    assert!(refused(
        Validate::new(games()),
        |request| request.folds = Some(0),
        |request| request.run(cancel, drop)
    ));
}
