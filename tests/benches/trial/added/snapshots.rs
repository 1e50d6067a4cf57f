// Appended to egui_kittest. Its snapshots need a GPU, and images that the demo's package leaves
// out, so these print a hash of what was painted instead.

#[derive(Default)]
pub struct SnapshotOptions;

impl SnapshotOptions {
    pub fn threshold(self, _: OsThreshold) -> Self {
        self
    }
}

pub struct OsThreshold;

impl OsThreshold {
    pub fn new(_: f32) -> Self {
        Self
    }

    pub fn linux(self, _: f32) -> Self {
        self
    }
}

pub struct SnapshotResults;

impl SnapshotResults {
    pub fn new() -> Self {
        Self
    }

    pub fn add(&mut self, (): ()) {}

    pub fn extend_harness<State>(&mut self, _: &mut Harness<'_, State>) {}
}

impl<State> Harness<'_, State> {
    pub fn snapshot(&mut self, name: impl Into<String>) {
        use std::hash::{DefaultHasher, Hasher};
        let mut hasher = DefaultHasher::new();
        for clipped in &self.output().shapes {
            hasher.write(format!("{:?}", clipped.shape.visual_bounding_rect()).as_bytes());
        }
        println!("\nsnapshot {} {:x}", name.into(), hasher.finish());
    }

    pub fn try_snapshot(&mut self, name: impl Into<String>) {
        self.snapshot(name);
    }

    pub fn try_snapshot_options(&mut self, name: impl Into<String>, _: &SnapshotOptions) {
        self.snapshot(name);
    }
}
