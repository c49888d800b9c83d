//! The source keeps to the layers of `docs/architecture.md`.

use std::collections::BTreeMap;
use std::path::Path;

/// Each module may use only those before it.
const ORDER: [&str; 22] = [
    "plural", "cancel", "file", "web", "stats", "rating", "turn", "problem", "games", "engine", "analysis",
    "model", "scoring", "fit", "assess", "rate", "validate", "simulate", "workflow", "report", "serve",
    "cli",
];
const PURE: [&str; 5] = ["stats", "rating", "turn", "model", "scoring"];

/// Each source file's path, its module, and its code without comments and tests.
fn sources() -> Vec<(String, String, String)> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let files = walkdir::WalkDir::new(&root).into_iter().map(|entry| entry.unwrap().into_path());
    let source = |path: &Path| {
        let name = path.strip_prefix(&root).unwrap().to_str()?.strip_suffix(".rs")?.replace('\\', "/");
        let text = std::fs::read_to_string(path).unwrap();
        let lines =
            text.split("#[cfg(test)]").next()?.lines().filter(|line| !line.trim_start().starts_with("//"));
        let module = name.split('/').next()?.to_owned();
        let is_product = !["lib", "main", "fuzz"].contains(&module.as_str()) && !name.ends_with("tests");
        is_product.then(|| (name, module, lines.collect()))
    };
    let sources: Vec<_> = files.filter_map(|path| source(&path)).collect();
    assert!(sources.len() > 100);
    sources
}

#[test]
fn each_module_uses_only_those_before_it() {
    let place = |module: &str| {
        ORDER.iter().position(|known| *known == module).unwrap_or_else(|| panic!("{module:?} is in no layer"))
    };
    for (file, module, code) in sources() {
        for path in code.split("crate::").skip(1) {
            let used = path.split(|c: char| !c.is_alphabetic()).next().unwrap();
            assert!(place(used) <= place(&module), "{file} uses {used}");
            assert!(
                !PURE.contains(&module.as_str()) || PURE.contains(&used),
                "{file} is pure, and uses {used}"
            );
        }
    }
}

#[test]
fn files_threads_arguments_and_printing_stay_in_their_layers() {
    for (file, module, code) in sources() {
        let mut banned = Vec::new();
        if module != "cli" {
            banned.extend(["clap", "env::args", "println!", "io::stderr", "io::stdout"]);
        }
        if module == "report" || PURE.contains(&module.as_str()) {
            banned.extend(["std::fs", "std::env", "std::process"]);
        }
        if PURE.contains(&module.as_str()) {
            banned.extend(["std::io", "std::thread", "rayon"]);
        }
        assert!(banned.iter().all(|word| !code.contains(word)), "{file} has one of {banned:?}");
    }
}

/// The files of `serve` that one of them imports: for each path from `super` or `crate::serve`, the longest start of
/// it that is a file.
fn imports(file: &str, code: &str, files: &[&str]) -> Vec<String> {
    let parent = file.rsplit_once('/').map_or("", |(parent, _)| parent);
    let mut found = Vec::new();
    for (start, from) in [("super::", parent), ("crate::serve::", "serve")] {
        for rest in code.split(start).skip(1) {
            let (mut from, mut rest) = (from, rest);
            while let Some(above) = rest.strip_prefix("^::") {
                (from, rest) = (from.rsplit_once('/').unwrap().0, above);
            }
            let is_of_path = |c: char| c.is_alphanumeric() || "_:".contains(c);
            let (stem, group) = rest.split_at(rest.find(|c| !is_of_path(c)).unwrap_or(rest.len()));
            let group = group.strip_prefix('{').map_or("", |group| group.split(';').next().unwrap());
            for item in group.split(',') {
                let item = item.trim().split(|c| !is_of_path(c)).next().unwrap();
                let path = format!("{from}/{stem}{item}/").replace("::", "/");
                let within = files.iter().filter(|known| path.starts_with(&format!("{known}/")));
                found.extend(within.max_by_key(|known| known.len()).map(ToString::to_string));
            }
        }
    }
    // A module that has children is built from them.
    let children =
        files.iter().filter(|known| known.rsplit_once('/').is_some_and(|(parent, _)| parent == file));
    found.extend(children.map(ToString::to_string));
    found
}

#[test]
fn no_files_of_the_application_import_each_other_in_a_circle() {
    let sources = Vec::from_iter(sources().into_iter().filter(|(_, module, _)| module == "serve"));
    let files = Vec::from_iter(sources.iter().map(|(file, ..)| file.trim_end_matches("/mod")));
    let mut left = BTreeMap::new();
    for (file, (.., code)) in files.iter().zip(&sources) {
        let code = code.replace("::super::", "::^::");
        left.insert(file.to_string(), imports(file, &code, &files));
    }
    assert!(left["serve/routes"].contains(&"serve/pages/check".to_owned()), "{left:#?}");
    for (file, used) in &left {
        for leaf in ["serve/store", "serve/feeds"].into_iter().filter(|leaf| file.starts_with(leaf)) {
            assert!(used.iter().all(|other| other.starts_with(leaf)), "{file} uses {used:?}");
        }
    }
    // Files that import nothing that is left are taken away, until none is left or all stand on a circle.
    while let Some(file) = left.keys().find(|file| left[*file].iter().all(|used| !left.contains_key(used))) {
        left.remove(&file.clone());
    }
    assert!(left.is_empty(), "{left:#?}");
}
