//! Where the output goes: to standard output, to `-o`, or into `-report-dir`.

use std::fs::{self, File};
use std::io::Write;
use std::path::PathBuf;

use gepard_harness::Error;
use gepard_harness::text::printable;

use super::AliveArgs;
use crate::output::Output;

pub struct Report<'a> {
    output: &'a Output,
    file: Option<(File, PathBuf)>,
}

impl<'a> Report<'a> {
    pub fn open(args: &AliveArgs, output: &'a Output) -> Result<Self, Error> {
        let mut path = args.output.clone().filter(|path| path.as_os_str() != "-");
        if let Some(folder) = &args.report_dir {
            fs::create_dir_all(folder).map_err(Error::at(folder))?;
            let stem = args.source.file_stem().unwrap_or_default().display();
            let mut names =
                [format!("{stem}.txt")].into_iter().chain((2..).map(|number| format!("{stem}_{number}.txt")));
            path =
                names.find(|name| args.overwrite_reports || !folder.join(name).exists()).map(|name| folder.join(name));
        }
        let inputs: Vec<PathBuf> =
            [&args.source].into_iter().chain(&args.target).filter_map(|it| it.canonicalize().ok()).collect();
        if let Some(path) = path.as_ref().filter(|path| path.canonicalize().is_ok_and(|path| inputs.contains(&path))) {
            return Err(Error::Usage(format!("{} is an input, which is never overwritten", path.display())));
        }
        let file =
            path.map(|path| File::create(&path).map_err(Error::at(&path)).map(|file| (file, path))).transpose()?;
        Ok(Self { output, file })
    }

    pub fn write(&mut self, text: &str) -> Result<(), Error> {
        match &mut self.file {
            Some((file, path)) => file.write_all(printable(text).as_bytes()).map_err(Error::at(path)),
            None => {
                self.output.text(text);
                Ok(())
            }
        }
    }

    /// Beside the report, under a name that is free.
    pub fn save_ir(&self, text: &str) -> Result<(), Error> {
        let free = self.file.as_ref().map(|(_, path)| path.with_extension("ll")).filter(|path| !path.exists());
        free.map_or(Ok(()), |path| fs::write(&path, text).map_err(Error::at(&path)))
    }
}
