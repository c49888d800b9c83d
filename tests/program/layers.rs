//! The source keeps to the layers of `docs/architecture.md`.

use std::path::Path;

/// Each module may use only those before it.
const ORDER: [&str; 22] = [
    "plural", "cancel", "file", "web", "stats", "rating", "turn", "games", "engine", "analysis", "model",
    "scoring", "fit", "assess", "rate", "validate", "simulate", "compare", "workflow", "report", "serve",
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
