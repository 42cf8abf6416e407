//! No link of the manual is dead, in the repository or in the reference.

#[path = "../../build/links.rs"]
mod links;

use std::fs;
use std::path::{Path, PathBuf};

fn pages(folder: &Path) -> Vec<PathBuf> {
    let files = fs::read_dir(folder).unwrap().map(|e| e.unwrap().path());
    let is_page = |file: &PathBuf| file.extension().is_some_and(|end| end == "md");
    files.filter(is_page).collect()
}

/// Whether a heading of the page has this `#fragment`, by the rule that GitHub and rustdoc share.
fn has_heading(page: &Path, fragment: &str) -> bool {
    let text = fs::read_to_string(page).unwrap();
    let prose = text.split("```").step_by(2).flat_map(str::lines);
    prose.filter(|line| line.starts_with('#')).any(|line| {
        let title = line.trim_start_matches('#').trim().to_lowercase();
        let kept = title.replace(|c: char| !c.is_alphanumeric() && !" -_".contains(c), "");
        kept.replace(' ', "-") == fragment[1..]
    })
}

/// The links of these pages that lead nowhere, where `find(page, name)` is the file that one names.
fn dead_links(pages: &[PathBuf], find: impl Fn(&Path, &str) -> Option<PathBuf>) -> Vec<String> {
    let (mut dead, mut seen) = (Vec::new(), 0);
    for page in pages {
        let text = links::rewrite(&fs::read_to_string(page).unwrap(), |link| {
            let (name, fragment) = link.parts();
            let file = if name.is_empty() {
                Some(page.clone())
            } else {
                find(page, name)
            };
            let leads = |file: PathBuf| {
                file.exists() && (fragment.is_empty() || has_heading(&file, fragment))
            };
            if !(link.is_external() || name.starts_with("data:") || file.is_some_and(leads)) {
                dead.push(format!(
                    "{}: {} -> {}",
                    page.display(),
                    link.label,
                    link.target
                ));
            }
            seen += 1;
            String::new()
        });
        // An odd backtick would hide the links after it.
        assert_eq!(text.matches('`').count() % 2, 0, "{}", page.display());
    }
    assert!(seen >= pages.len(), "only {seen} links were found");
    dead
}

#[test]
fn no_link_is_dead_in_the_repository() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let pages = [pages(&root), pages(&root.join("docs"))].concat();
    let dead = dead_links(&pages, |page, name| Some(page.with_file_name(name)));
    assert!(dead.is_empty(), "{dead:#?}");
}

#[test]
fn no_link_is_dead_in_the_reference() {
    let dead = dead_links(&pages(Path::new(env!("OUT_DIR"))), |page, name| {
        let module = name.strip_prefix("crate::manual::")?;
        Some(page.with_file_name(format!("{module}.md")))
    });
    assert!(dead.is_empty(), "{dead:#?}");
}

#[test]
fn brackets_in_code_are_no_links() {
    let page = "`f[0](x)`, [0, 1] and [`a`](b.md#c)\n```\ng[1](y)\n```\n![d](e.png).";
    assert_eq!(
        links::rewrite(page, |link| format!("<{} {}>", link.label, link.parts().0)),
        "`f[0](x)`, [0, 1] and <`a` b.md>\n```\ng[1](y)\n```\n!<d e.png>."
    );
}
