//! `report` and `study` on large inputs, against their targets: `cargo bench --bench scale`.

mod inputs;

use std::fs::{self, File};
use std::hint::black_box;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};

use eventcov_model::{ApplicationReport, ModelFile, Report};

const ROUNDS: usize = 3;

fn main() -> ExitCode {
    let folder = tempfile::tempdir().unwrap();
    let mut bench = Bench {
        folder: folder.path().to_owned(),
        missed: false,
    };
    for (name, model) in [
        ("an application", inputs::application()),
        ("one flat component", inputs::flat()),
        ("1,000 menus", inputs::menus()),
        ("200 nested dialogs", inputs::nested_dialogs()),
    ] {
        bench.totals(name, &model);
    }
    for (name, model) in [
        ("an application", inputs::application()),
        ("one flat component", inputs::flat()),
    ] {
        bench.recordings(name, &model);
    }
    bench.study();
    if let Some(bytes) = usage::peak_memory_of_children() {
        bench.judge("peak memory of all runs, in MB", bytes / 1e6, 1000.0);
    }
    if bench.missed {
        ExitCode::FAILURE
    } else {
        ExitCode::SUCCESS
    }
}

struct Bench {
    folder: PathBuf,
    missed: bool,
}

impl Bench {
    fn totals(&mut self, name: &str, model: &ModelFile) {
        let none = self.folder.join("none.jsonl");
        fs::write(&none, "").unwrap();
        let (mut seconds, mut report) = (f64::INFINITY, ApplicationReport::default());
        for _ in 0..ROUNDS {
            seconds = seconds.min(self.report(model, &none, 12, &mut report));
        }
        println!(
            "{name}: {} events, {} sequences of length 12",
            model.events.len(),
            report.length(12).unwrap().total
        );
        self.judge("  the whole report to length 12, in seconds", seconds, 1.0);
    }

    fn recordings(&mut self, name: &str, model: &ModelFile) {
        let [small, large] = ["small.jsonl", "large.jsonl"].map(|file| self.folder.join(file));
        inputs::write_walks(&small, model, 1_000_000);
        inputs::write_walks(&large, model, 10_000_000);
        let mut report = ApplicationReport::default();
        let [mut parsing, mut tenth, mut whole] = [f64::INFINITY; 3];
        for _ in 0..ROUNDS {
            parsing = parsing.min(usage::seconds(|| parse(&large)));
            tenth = tenth.min(self.report(model, &small, 6, &mut report));
            whole = whole.min(self.report(model, &large, 6, &mut report));
        }
        assert_eq!(
            report.events.iter().map(|event| event.count).sum::<u64>(),
            10_000_000
        );
        println!(
            "{name}: 10 million recorded events in {} MB cover {} sequences of length 6",
            fs::metadata(&large).unwrap().len() / 1_000_000,
            report.length(6).unwrap().covered
        );
        self.judge(
            &format!("  {whole:.2} s against {parsing:.2} s for serde_json alone"),
            whole / parsing,
            4.0,
        );
        self.judge(
            &format!("  {whole:.2} s against {tenth:.2} s for a tenth of the input"),
            whole / tenth,
            12.0,
        );
    }

    fn study(&mut self) {
        inputs::write_study(&self.folder);
        let seconds = self.run(&[
            "study",
            "--sequences=tests.jsonl",
            "--matrix=faults.csv",
            "--line-matrix=lines.csv",
        ]);
        self.judge(
            "a study of 5,106 tests and 234 faults, in seconds",
            seconds,
            30.0,
        );
    }

    /// Runs the command on `model.json`, and gives the seconds that it took.
    fn run(&self, args: &[&str]) -> f64 {
        let mut command = Command::new(env!("CARGO_BIN_EXE_cargo-eventcov"));
        command
            .current_dir(&self.folder)
            .args(args)
            .arg("--model=model.json");
        usage::seconds(|| {
            let output = command.output().unwrap();
            assert!(
                output.status.success(),
                "{}",
                String::from_utf8_lossy(&output.stderr)
            );
        })
    }

    fn report(
        &self,
        model: &ModelFile,
        sequences: &Path,
        length: usize,
        report: &mut ApplicationReport,
    ) -> f64 {
        fs::write(
            self.folder.join("model.json"),
            serde_json::to_string(model).unwrap(),
        )
        .unwrap();
        let seconds = self.run(&[
            "report",
            "--format=json",
            "--output-path=report.json",
            &format!("--length={length}"),
            &format!("--sequences={}", sequences.display()),
        ]);
        *report =
            serde_json::from_slice::<Report>(&fs::read(self.folder.join("report.json")).unwrap())
                .unwrap()
                .applications
                .remove(0);
        seconds
    }

    fn judge(&mut self, what: &str, figure: f64, target: f64) {
        self.missed |= figure > target;
        println!(
            "{what}: {figure:.2} (target: at most {target}){}",
            if figure > target { "  MISSED" } else { "" }
        );
    }
}

/// The least that a reader of the file would do: each line into a struct, and nothing kept.
fn parse(path: &Path) {
    #[derive(serde::Deserialize)]
    struct Line {
        test: String,
        events: Vec<String>,
    }
    for line in BufReader::new(File::open(path).unwrap()).lines() {
        let Line { test, events } = serde_json::from_str(&line.unwrap()).unwrap();
        black_box((test, events));
    }
}

#[cfg(unix)]
mod usage {
    use nix::sys::resource::{UsageWho, getrusage};
    use nix::sys::time::TimeValLike;

    /// The processor time of this process and its children, which other work disturbs least.
    pub(crate) fn seconds(work: impl FnOnce()) -> f64 {
        let used = || {
            let usages = [UsageWho::RUSAGE_SELF, UsageWho::RUSAGE_CHILDREN]
                .map(|who| getrusage(who).unwrap());
            usages
                .iter()
                .map(|usage| (usage.user_time() + usage.system_time()).num_microseconds())
                .sum::<i64>()
        };
        let before = used();
        work();
        (used() - before) as f64 / 1e6
    }

    /// In bytes.
    pub(crate) fn peak_memory_of_children() -> Option<f64> {
        let unit = if cfg!(target_os = "macos") {
            1.0
        } else {
            1024.0
        };
        Some(getrusage(UsageWho::RUSAGE_CHILDREN).ok()?.max_rss() as f64 * unit)
    }
}

#[cfg(not(unix))]
mod usage {
    pub(crate) fn seconds(work: impl FnOnce()) -> f64 {
        let start = std::time::Instant::now();
        work();
        start.elapsed().as_secs_f64()
    }

    pub(crate) fn peak_memory_of_children() -> Option<f64> {
        None
    }
}
