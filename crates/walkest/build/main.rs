//! With the feature `manual`, makes a module of each page of `docs/` and of the changelog.
//!
//! The pages link to files, as a repository needs. Rustdoc needs paths to items, and serves no image.

mod links;

use std::path::{Path, PathBuf};
use std::{env, fs, io};

use links::Link;

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=build");
    if !cfg!(feature = "manual") {
        return Ok(());
    }
    // A package holds copies of what a checkout links to. Not every checkout has symbolic links.
    let is_here = Path::new("docs").is_dir();
    let root = Path::new(if is_here { "." } else { "../.." });
    let (docs, changelog) = (root.join("docs"), root.join("CHANGELOG.md"));
    println!("cargo::rerun-if-changed={}", docs.display());
    println!("cargo::rerun-if-changed={}", changelog.display());

    let mut pages = vec![changelog];
    for entry in fs::read_dir(docs)? {
        pages.push(entry?.path());
    }
    pages.sort();

    let out = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets it"));
    let mut modules = String::new();
    for page in &pages {
        let Some(name) = module(page) else { continue };
        let text = links::rewrite(&fs::read_to_string(page)?, |link| render(page, &link));
        fs::write(out.join(format!("{name}.md")), text)?;
        modules += &format!("#[doc = include_str!(\"{name}.md\")]\npub mod {name} {{}}\n");
    }
    fs::write(out.join("manual.rs"), modules)
}

/// The name of a file's module, if it is a page.
fn module(file: &Path) -> Option<String> {
    let name = file.file_name()?.to_str()?.strip_suffix(".md")?;
    (name != "README").then(|| name.to_lowercase().replace('-', "_"))
}

/// A link of `page` as rustdoc needs it. Of a link to any other file, only the label stays.
fn render(page: &Path, link: &Link<'_>) -> String {
    let (name, fragment) = link.parts();
    let file = page.with_file_name(name);
    let target = if name.is_empty() || link.is_external() {
        Some(link.target.to_owned())
    } else if let Some(module) = module(&file).filter(|_| file.exists()) {
        Some(format!("crate::manual::{module}{fragment}"))
    } else {
        data_url(&file)
    };
    match target {
        Some(target) => format!("[{}]({target})", link.label),
        None => link.label.to_owned(),
    }
}

/// An image as a percent-encoded URL (RFC 2397).
fn data_url(file: &Path) -> Option<String> {
    let subtype = match file.extension()?.to_str()? {
        "png" => "png",
        "svg" => "svg+xml",
        _ => return None,
    };
    let bytes = fs::read(file).ok()?;
    let escaped: String = bytes.iter().map(|byte| format!("%{byte:02x}")).collect();
    Some(format!("data:image/{subtype},{escaped}"))
}
