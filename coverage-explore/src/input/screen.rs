//! The controls that a user is offered.

use eventcov_model::EventId;
use eventcov_model::annotations::{Gesture, SiteKind};
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use super::{Control, Shape, Snapshot};
use crate::application::Application;

/// A control that is on screen, and behind no dialog.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct SeenControl {
    pub(crate) control: Control,
    /// The event that it is annotated with.
    pub(crate) event: Option<EventId>,
    /// The gesture that the annotation reads.
    pub(crate) on: Option<Gesture>,
    pub(crate) shape: Shape,
    pub(crate) layer: u64,
    pub(crate) enabled: bool,
}

#[derive(Default)]
pub(crate) struct Screen {
    pub(crate) controls: Vec<SeenControl>,
    /// The id of each control's widget.
    widgets: Vec<u64>,
}

impl Screen {
    pub(crate) fn new(snapshot: &Snapshot, app: &Application) -> Self {
        let (mut screen, table) = (Self::default(), &app.table);
        let mut counts: FxHashMap<Control, usize> = FxHashMap::default();
        for widget in snapshot.widgets.iter().filter(|widget| widget.visible) {
            if widget.sites.is_empty() && !widget.takes_input() {
                continue;
            }
            let mut add = |mut control: Control, event, on| {
                let count = counts.entry(control.clone()).or_default();
                let (Control::Event { nth, .. } | Control::Node { nth, .. }) = &mut control;
                (*nth, *count) = (*count, *count + 1);
                screen.widgets.push(widget.id());
                screen.controls.push(SeenControl {
                    control,
                    event,
                    on,
                    shape: widget.shape(),
                    layer: widget.layer.id,
                    enabled: widget.is_enabled(),
                });
            };
            let (mut met, mut is_annotated) = (FxHashSet::default(), false);
            for drawn in widget.sites.iter().filter(|drawn| met.insert(drawn.site)) {
                if let Some(SiteKind::Event(on)) = table.kind(drawn.site)
                    && let Some(event) =
                        table.event(drawn.site, widget.label.as_deref(), &drawn.uses)
                {
                    let id = app.id(event).to_owned();
                    add(Control::Event { id, nth: 0 }, Some(event), on);
                    is_annotated = true;
                }
            }
            if !is_annotated && !widget.is_skipped && widget.may_fire_events() {
                let (role, label) = (widget.role().to_owned(), widget.label.clone());
                let (label, nth) = (label.unwrap_or_default(), 0);
                add(Control::Node { role, label, nth }, None, None);
            }
        }
        screen
    }

    /// The id of a control's widget.
    pub(super) fn find(&self, control: &Control) -> Option<u64> {
        let mut controls = self.controls.iter();
        Some(self.widgets[controls.position(|seen| seen.control == *control)?])
    }
}
