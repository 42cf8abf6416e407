//! Estimates the accounts of GitHub: `github SERVER LOGIN`.

use walkest_examples::{GitHub, crawl};

#[tokio::main(flavor = "current_thread")]
async fn main() -> anyhow::Result<std::process::ExitCode> {
    crawl::<GitHub>().await
}
