//! The crate's source files, and which of them each one takes a name from.

use std::collections::{BTreeMap, BTreeSet};
use std::iter::Peekable;
use std::path::Path;

use proc_macro2::{Delimiter, TokenStream, TokenTree, token_stream::IntoIter};

/// A path such as `crate::games::Game`, or a module's from the crate's root.
pub type Segments = Vec<String>;
type Tokens = Peekable<IntoIter>;

/// A file without its comments, strings and inner modules, which hold its tests.
#[derive(Default)]
pub struct Source {
    /// What each name that it imports stands for.
    imports: BTreeMap<String, Segments>,
    /// The paths that it imports for itself, or writes out. Passing a name on with `pub use` is no use of it.
    pub paths: BTreeSet<Segments>,
}

fn is_punct(token: &TokenTree, mark: char) -> bool {
    matches!(token, TokenTree::Punct(punct) if punct.as_char() == mark)
}

/// Takes the next token, if it is the `::` of a path.
fn take_separator(tokens: &mut Tokens) -> bool {
    let is_joined = matches!(tokens.peek(), Some(TokenTree::Punct(mark)) if mark.spacing() == proc_macro2::Spacing::Joint);
    is_joined && tokens.next_if(|token| is_punct(token, ':')).and_then(|_| tokens.next()).is_some()
}

fn take_word(tokens: &mut Tokens) -> Option<String> {
    tokens.next_if(|token| matches!(token, TokenTree::Ident(_))).map(|word| word.to_string())
}

impl Source {
    pub fn of(text: &str) -> Source {
        let mut source = Source::default();
        source.read(text.parse().unwrap());
        source
    }

    fn read(&mut self, code: TokenStream) {
        let (mut tokens, mut is_public, mut is_member) = (code.into_iter().peekable(), false, false);
        while let Some(token) = tokens.next() {
            let word = if let TokenTree::Ident(word) = &token { word.to_string() } else { String::new() };
            match (&token, word.as_str()) {
                (TokenTree::Group(group), _) => self.read(group.stream()),
                (_, "mod") => drop(tokens.nth(1)),
                (_, "use") => self.import(Vec::new(), &mut tokens, is_public),
                (TokenTree::Ident(_), _) if !is_member => {
                    let mut path = vec![word.clone()];
                    while take_separator(&mut tokens) {
                        path.extend(take_word(&mut tokens));
                    }
                    // A lone word in small letters is a variable, unless it is called.
                    let is_called = tokens.peek().is_some_and(|next| is_punct(next, '!') || matches!(next, TokenTree::Group(group) if group.delimiter() == Delimiter::Parenthesis));
                    if path.len() > 1 || is_called || word.starts_with(char::is_uppercase) {
                        self.paths.insert(path);
                    }
                }
                _ => {}
            }
            is_public = word == "pub" || is_public && matches!(token, TokenTree::Group(_));
            is_member = is_punct(&token, '.') || word == "fn";
        }
    }

    fn import(&mut self, mut path: Segments, tokens: &mut Tokens, is_public: bool) {
        while let Some(word) = take_word(tokens) {
            path.extend((word != "self").then_some(word));
            if !take_separator(tokens) {
                let name = take_word(tokens).and_then(|_as| take_word(tokens)).or(path.last().cloned());
                self.imports
                    .extend(name.filter(|name| path != [name.as_str()]).map(|name| (name, path.clone())));
                return self.paths.extend((!is_public).then_some(path));
            }
        }
        if let Some(TokenTree::Group(group)) = tokens.next() {
            let mut members = group.stream().into_iter().peekable();
            while members.peek().is_some() {
                self.import(path.clone(), &mut members, is_public);
                members.next();
            }
        }
    }
}

pub struct Sources(pub BTreeMap<Segments, Source>);

impl Sources {
    /// Those of the product, without its tests and fuzzing.
    pub fn read() -> Sources {
        let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
        let files = walkdir::WalkDir::new(&root).into_iter().map(|entry| entry.unwrap().into_path());
        let source = |path: &Path| {
            let name = path.strip_prefix(&root).unwrap().to_str()?.strip_suffix(".rs")?;
            let module =
                Vec::from_iter(name.split(['/', '\\']).filter(|&part| part != "mod").map(str::to_owned));
            let is_product =
                !["lib", "main", "fuzz"].contains(&module[0].as_str()) && !name.ends_with("tests");
            is_product.then(|| (module, Source::of(&std::fs::read_to_string(path).unwrap())))
        };
        Sources(files.filter_map(|path| source(&path)).collect())
    }

    /// The file that defines the item at `path`, as it is written in `module`. Re-exports are followed.
    fn home(&self, module: &[String], path: &[String]) -> Option<Segments> {
        let (first, rest) = path.split_first()?;
        let (child, source) = ([module, &path[..1]].concat(), self.0.get(module));
        let imported = source.and_then(|source| source.imports.get(first));
        match first.as_str() {
            "crate" => self.home(&[], rest),
            "super" => self.home(module.split_last()?.1, rest),
            // A module can pass on a function that has its own name.
            _ if self.0.contains_key(&child) && (!rest.is_empty() || imported.is_none()) => {
                self.home(&child, rest)
            }
            _ => match imported.filter(|imported| imported[0] != *first || self.0.contains_key(&child)) {
                Some(imported) => self.home(module, &[imported, rest].concat()),
                None => source.map(|_| module.to_vec()),
            },
        }
    }

    /// For each file, the others that it takes a name from.
    pub fn uses(&self) -> BTreeMap<&Segments, BTreeSet<Segments>> {
        let used = |module: &Segments, source: &Source| {
            source
                .paths
                .iter()
                .filter_map(|path| self.home(module, path))
                .filter(|home| home != module)
                .collect()
        };
        self.0.iter().map(|(module, source)| (module, used(module, source))).collect()
    }

    /// The files that use each other in a circle, with any that lie between two circles.
    pub fn circles(&self) -> Vec<String> {
        let mut left = self.uses();
        loop {
            let used: BTreeSet<Segments> = left.values().flatten().cloned().collect();
            let (before, present) = (left.len(), BTreeSet::from_iter(left.keys().copied()));
            left.values_mut().for_each(|others| others.retain(|other| present.contains(other)));
            left.retain(|file, others| used.contains(*file) && !others.is_empty());
            if left.len() == before {
                let names = |others: &BTreeSet<Segments>| {
                    Vec::from_iter(others.iter().map(|other| other.join("/"))).join(", ")
                };
                return left
                    .iter()
                    .map(|(file, others)| format!("{} uses {}", file.join("/"), names(others)))
                    .collect();
            }
        }
    }
}
