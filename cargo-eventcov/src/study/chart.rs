//! A small SVG chart: two axes, and marks in the data's own units.

use crate::render::xml;

const WIDTH: f64 = 860.0;
const HEIGHT: f64 = 360.0;
const LEFT: f64 = 64.0;
const RIGHT: f64 = WIDTH - 16.0;
const TOP: f64 = 56.0;
const BOTTOM: f64 = HEIGHT - 48.0;

/// From 0, or from 1 if it is logarithmic, to a round number.
#[derive(Clone, Debug)]
pub(super) struct Axis {
    title: String,
    end: f64,
    logarithmic: bool,
    ticks: Vec<(f64, String)>,
}

impl Axis {
    pub(super) fn linear(title: &str, greatest: f64) -> Self {
        let greatest = if greatest > 0.0 { greatest } else { 1.0 };
        let step = round_numbers(0.001)
            .find(|step| step * 6.0 >= greatest)
            .unwrap_or(greatest);
        let ticks = (0..=(greatest / step).ceil() as u32).map(|tick| f64::from(tick) * step);
        Self::with_ticks(title, false, ticks.collect())
    }

    pub(super) fn logarithmic(title: &str, greatest: f64) -> Self {
        let below = round_numbers(1.0)
            .take_while(|&tick| tick < greatest)
            .count();
        Self::with_ticks(
            title,
            true,
            round_numbers(1.0).take(below.max(1) + 1).collect(),
        )
    }

    /// A slot of width 1 for each label, centred on 0.5, 1.5 and so on.
    pub(super) fn slots(title: &str, labels: Vec<String>) -> Self {
        let ticks = labels
            .into_iter()
            .enumerate()
            .map(|(slot, label)| (slot as f64 + 0.5, label));
        let ticks: Vec<_> = ticks.collect();
        Self {
            title: title.into(),
            end: ticks.len().max(1) as f64,
            logarithmic: false,
            ticks,
        }
    }

    fn with_ticks(title: &str, logarithmic: bool, ticks: Vec<f64>) -> Self {
        let end = ticks.last().copied().unwrap_or(1.0);
        let ticks = ticks
            .into_iter()
            .map(|tick| (tick, ((tick * 1e3).round() / 1e3).to_string()));
        Self {
            title: title.into(),
            end,
            logarithmic,
            ticks: ticks.collect(),
        }
    }

    fn share(&self, value: f64) -> f64 {
        if self.logarithmic {
            value.max(1.0).ln() / self.end.ln()
        } else {
            value / self.end
        }
    }
}

/// 1, 2, 5, 10, 20 and so on, times `first`.
fn round_numbers(first: f64) -> impl Iterator<Item = f64> {
    (0..18).flat_map(move |power| [1.0, 2.0, 5.0].map(|digit| first * digit * 10f64.powi(power)))
}

#[derive(Debug)]
pub(super) struct Chart {
    title: String,
    x: Axis,
    y: Axis,
    marks: Vec<String>,
    legend_end: f64,
}

impl Chart {
    pub(super) fn new(title: &str, x: Axis, y: Axis) -> Self {
        let mut chart = Self {
            title: title.into(),
            x: x.clone(),
            y: y.clone(),
            marks: Vec::new(),
            legend_end: LEFT,
        };
        for (value, label) in &y.ticks {
            let (_, at) = chart.place((0.0, *value));
            chart.marks.push(format!(
                r##"<path d="M{LEFT} {at:.1}H{RIGHT}" stroke="#e2e2e2"/>"##
            ));
            chart.text((LEFT - 8.0, at + 4.0), r#"text-anchor="end""#, label);
        }
        for (value, label) in &x.ticks {
            let (at, _) = chart.place((*value, 0.0));
            chart.text((at, BOTTOM + 18.0), r#"text-anchor="middle""#, label);
        }
        chart.text((LEFT, 20.0), r#"font-size="15" font-weight="600""#, title);
        chart.text(
            ((LEFT + RIGHT) / 2.0, HEIGHT - 8.0),
            r#"text-anchor="middle""#,
            &x.title,
        );
        let upright = r#"text-anchor="middle" transform="rotate(-90)""#;
        chart.text((-(TOP + BOTTOM) / 2.0, 18.0), upright, &y.title);
        chart
    }

    pub(super) fn legend(&mut self, colour: &str, label: &str) {
        let x = self.legend_end;
        self.marks.push(format!(
            r#"<rect x="{x}" y="32" width="10" height="10" fill="{colour}"/>"#
        ));
        self.text((x + 14.0, 41.0), "", label);
        self.legend_end += 32.0 + 6.5 * label.chars().count() as f64;
    }

    pub(super) fn line(&mut self, colour: &str, points: &[(f64, f64)]) {
        let points = points.iter().map(|&point| self.place(point));
        let points: Vec<_> = points.map(|(x, y)| format!("{x:.1},{y:.1}")).collect();
        let points = points.join(" ");
        self.marks.push(format!(
            r#"<polyline points="{points}" fill="none" stroke="{colour}" stroke-width="1.6"/>"#
        ));
    }

    pub(super) fn dot(&mut self, colour: &str, point: (f64, f64), tooltip: &str) {
        let ((x, y), tooltip) = (self.place(point), xml::text(tooltip));
        self.marks.push(format!(r#"<circle cx="{x:.1}" cy="{y:.1}" r="3.5" fill="{colour}"><title>{tooltip}</title></circle>"#));
    }

    pub(super) fn rectangle(
        &mut self,
        colour: &str,
        top_left: (f64, f64),
        bottom_right: (f64, f64),
        tooltip: &str,
    ) {
        let ((x, y), (right, bottom)) = (self.place(top_left), self.place(bottom_right));
        let (width, height, tooltip) = (right - x, bottom - y, xml::text(tooltip));
        self.marks.push(format!(
            r#"<rect x="{x:.1}" y="{y:.1}" width="{width:.1}" height="{height:.1}" fill="{colour}" fill-opacity=".4" stroke="{colour}"><title>{tooltip}</title></rect>"#
        ));
    }

    pub(super) fn finish(self) -> String {
        format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" role="img" viewBox="0 0 {WIDTH} {HEIGHT}" width="{WIDTH}" font-family="system-ui, sans-serif" font-size="12">
<title>{}</title>
<rect width="100%" height="100%" fill="white"/>
{}
</svg>
"#,
            xml::text(&self.title),
            self.marks.join("\n")
        )
    }

    fn place(&self, (x, y): (f64, f64)) -> (f64, f64) {
        (
            LEFT + (RIGHT - LEFT) * self.x.share(x),
            BOTTOM - (BOTTOM - TOP) * self.y.share(y),
        )
    }

    fn text(&mut self, (x, y): (f64, f64), attributes: &str, text: &str) {
        self.marks.push(format!(
            r#"<text x="{x:.1}" y="{y:.1}" {attributes}>{}</text>"#,
            xml::text(text)
        ));
    }
}
