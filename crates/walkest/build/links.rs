//! The inline links and images of a Markdown page.

/// `[label](target)`, or the same after `!` for an image.
pub(crate) struct Link<'a> {
    pub(crate) label: &'a str,
    pub(crate) target: &'a str,
}

impl Link<'_> {
    /// The file that it names, which is empty for this page, and the `#fragment`, which may be empty.
    pub(crate) fn parts(&self) -> (&str, &str) {
        let at = self.target.find('#').unwrap_or(self.target.len());
        self.target.split_at(at)
    }

    pub(crate) fn is_external(&self) -> bool {
        self.target.contains("://")
    }
}

/// Puts `replace(link)` in the place of each link outside code. The `!` of an image stays.
pub(crate) fn rewrite(page: &str, mut replace: impl FnMut(Link<'_>) -> String) -> String {
    let mut out = String::new();
    let (mut copied, mut open, mut in_code) = (0, None, false);
    for (at, mark) in page.match_indices(['`', '[', ']']) {
        match mark {
            // A fence is three backticks, so it toggles too.
            "`" => in_code = !in_code,
            _ if in_code => {}
            "[" => open = Some(at),
            _ => {
                let rest = page[at..].strip_prefix("](");
                let target = rest.and_then(|rest| rest.split_once(')'));
                if let (Some(start), Some((target, _))) = (open.take(), target) {
                    let label = &page[start + 1..at];
                    out += &page[copied..start];
                    out += &replace(Link { label, target });
                    copied = at + "]()".len() + target.len();
                }
            }
        }
    }
    out + &page[copied..]
}
