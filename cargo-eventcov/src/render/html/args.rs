//! The flags of the HTML report.

use crate::project::Context;
use crate::project::settings::Settings;
use crate::support::error::Result;
use crate::support::{browser, files, terminal};

#[derive(Clone, Debug, Default, clap::Args)]
#[command(next_help_heading = "Output")]
pub(crate) struct HtmlArgs {
    /// Also write an HTML report, to eventcov/report.html in the target folder
    #[arg(long)]
    html: bool,
    /// Write the HTML report and open it in a browser
    #[arg(long)]
    open: bool,
    /// Take pictures of the interface even with no HTML report, for one that is made later
    #[arg(long, overrides_with = "no_pictures")]
    pictures: bool,
    /// Take no pictures, and leave them out of the HTML report: they show the tests' data
    #[arg(long)]
    no_pictures: bool,
}

impl HtmlArgs {
    /// The flags that also make sense when no report is written.
    pub(crate) const FOR_RECORDING: [&str; 2] = ["pictures", "no_pictures"];

    pub(crate) fn wants_file(&self) -> bool {
        self.html || self.open
    }

    /// Writes the file that `--html` asks for, and shows it with `--open`.
    pub(crate) fn deliver(&self, page: &str, context: &Context) -> Result<()> {
        let path = context.output_folder().join("report.html");
        files::write_atomic(&path, page)?;
        terminal::status("Wrote", path.display());
        if self.open {
            browser::open(&path);
        }
        Ok(())
    }

    /// Whether to take and show pictures, given whether an HTML report is written.
    pub(crate) fn wants_pictures(&self, settings: &Settings, writes_html: bool) -> bool {
        self.pictures || !self.no_pictures && writes_html && settings.pictures != Some(false)
    }
}
