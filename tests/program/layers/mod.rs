//! The source keeps to the layers of `docs/contributing/architecture.md`, and has no circles.

mod sources;

use sources::{Source, Sources};

/// The modules in the order of the docs' table, each with whether it is pure.
fn layers() -> Vec<(&'static str, bool)> {
    let page = include_str!("../../../docs/contributing/architecture.md");
    let rows = page
        .lines()
        .skip_while(|line| !line.starts_with("| module |"))
        .map_while(|row| row.split('|').nth(1));
    rows.flat_map(|cell| {
        cell.split('`').skip(1).step_by(2).map(move |module| (module, cell.contains("(pure)")))
    })
    .collect()
}

/// A module's place in the table, and whether it is pure.
fn layer(file: &[String]) -> (usize, bool) {
    let found = layers().into_iter().enumerate().find(|(_, (module, _))| *module == file[0]);
    found.map(|(place, (_, is_pure))| (place, is_pure)).unwrap_or_else(|| panic!("{file:?} is in no layer"))
}

#[test]
fn each_module_uses_only_those_before_it() {
    let sources = Sources::read();
    for (module, _) in layers() {
        assert!(sources.0.contains_key(&[module.to_owned()][..]), "there is no module {module}");
    }
    for (file, others) in sources.uses() {
        let (place, is_pure) = layer(file);
        let is_leaf =
            file[0] == "serve" && file.get(1).is_some_and(|part| part == "ledger" || part == "feeds");
        for other in others {
            assert!(layer(&other).0 <= place, "{file:?} uses {other:?}");
            assert!(!is_pure || layer(&other).1, "{file:?} is pure, and uses {other:?}");
            assert!(
                !is_leaf || other[0] != "serve" || other.get(1) == file.get(1),
                "{file:?} uses {other:?}"
            );
        }
    }
}

#[test]
fn files_threads_arguments_and_printing_stay_in_their_layers() {
    for (file, source) in Sources::read().0 {
        let (mut banned, is_pure) = (Vec::new(), layer(&file).1);
        if file[0] != "cli" {
            banned.extend(["clap", "env::args", "println", "io::stderr", "io::stdout"]);
        }
        if file[0] == "report" || is_pure {
            banned.extend(["std::fs", "std::env", "std::process"]);
        }
        if is_pure {
            banned.extend(["std::io", "std::thread", "rayon"]);
        }
        for path in source.paths.iter().map(|path| path.join("::")) {
            assert!(banned.iter().all(|word| !path.contains(word)), "{file:?} has {path}");
        }
    }
}

#[test]
fn no_files_use_each_other_in_a_circle() {
    assert_eq!(Sources::read().circles(), [""; 0]);
}

#[test]
fn a_circle_is_found_through_re_exports_but_not_in_tests_or_comments() {
    let circles = |last: &str| {
        let files = [
            ("a", "mod b; mod c; pub use b::{self as d, B}; pub(crate) use c::c;"),
            ("a/b", "use super::{c as e}; pub struct B;"),
            ("a/c", last),
        ];
        let source =
            |(name, text): (&str, &str)| (name.split('/').map(str::to_owned).collect(), Source::of(text));
        Sources(files.into_iter().map(source).collect()).circles()
    };
    for last in ["use crate::a::B;", "fn c() -> super::d::B {}", "use super::b; fn c() { vec![b::B] }"] {
        assert_eq!(circles(last), ["a/b uses a/c", "a/c uses a/b"], "{last}");
    }
    assert_eq!(circles("/// [`super::B`]\nfn c() {} mod tests { use crate::a::B; }"), [""; 0]);
}
