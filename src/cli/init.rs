//! `dimgen init`.

use std::path::PathBuf;

use super::{Outcome, console, new_files};

const STARTER: &[(&str, &str)] = &[
    ("dimgen.yml", include_str!("starter/dimgen.yml")),
    ("dim_customer.yml", include_str!("starter/dim_customer.yml")),
    ("fact_orders.yml", include_str!("starter/fact_orders.yml")),
];

#[derive(clap::Args)]
pub(super) struct Args {
    /// The project's folder, which is made if need be [default: the working folder]
    #[arg(value_name = "DIR")]
    folder: Option<PathBuf>,
}

impl Args {
    pub fn run(self) -> Outcome {
        let folder = self.folder.clone().unwrap_or_default();
        new_files::start_project(&folder, STARTER, "`dimgen init DIR` starts a project in another folder")?;
        let argument = self.folder.map(|folder| format!(" {}", folder.display())).unwrap_or_default();
        console::status(&format!("Next: dimgen generate{argument}"));
        Ok(())
    }
}
