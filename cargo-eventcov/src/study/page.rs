//! A study's results as one HTML page that needs no other file.

use super::plots::plots;
use super::results::Results;
use super::tables::{Table, tables};
use crate::render::xml;

const STYLE: &str = "body{font:15px/1.5 system-ui,sans-serif;max-width:860px;margin:2rem auto;padding:0 1rem;color:#111;background:#fff}\
svg{max-width:100%;height:auto;margin-top:1.5rem}table{border-collapse:collapse;width:100%;margin:2rem 0;font-variant-numeric:tabular-nums}\
caption{text-align:left;font-weight:600}td,th{padding:.2rem .6rem;border-bottom:1px solid #ddd;text-align:right}\
tr>:first-child{text-align:left}li{overflow-wrap:anywhere}";

pub(crate) fn html(results: &Results) -> String {
    let title = xml::text(&format!(
        "Adequacy criteria compared on {}",
        results.application
    ));
    let mut parts = vec![format!(
        "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n\
         <meta name=\"viewport\" content=\"width=device-width\">\n\
         <title>{title}</title>\n<style>{STYLE}</style>\n<h1>{title}</h1>\n\
         <p>{} Levels are shares of what the whole pool covers. \
         A box spans the quartiles, with a bar at the median and whiskers to the extremes.</p>",
        results.summary()
    )];
    parts.push(list(&results.notes));
    parts.extend(plots(results).into_iter().map(|(_, svg)| svg));
    parts.extend(tables(results).iter().map(table));
    let details = |label: &str, names: &[String]| {
        format!(
            "<details><summary>{} {}</summary>{}</details>",
            names.len(),
            xml::text(label),
            list(names)
        )
    };
    parts.push("<h2>Faults</h2>".into());
    parts.push(details("found", &results.faults.found));
    for criterion in &results.criteria {
        let unique: Vec<_> = results.unique_to(criterion).cloned().collect();
        if !unique.is_empty() {
            parts.push(details(
                &format!("usually found only by {}", criterion.name),
                &unique,
            ));
        }
    }
    parts.extend(
        results
            .faults
            .set_apart()
            .map(|(label, names)| details(label, names)),
    );
    parts.join("\n") + "\n</html>\n"
}

fn list(items: &[String]) -> String {
    let items: String = items
        .iter()
        .map(|item| format!("<li>{}</li>", xml::text(item)))
        .collect();
    format!("<ul>{items}</ul>")
}

fn table(table: &Table) -> String {
    let rows = table.rows.iter().enumerate().map(|(index, row)| {
        let tag = if index == 0 { "th" } else { "td" };
        let cells: String = row
            .iter()
            .map(|cell| format!("<{tag}>{}</{tag}>", xml::text(cell)))
            .collect();
        format!("<tr>{cells}</tr>\n")
    });
    format!(
        "<table><caption>{}</caption>\n{}</table>",
        table.title,
        rows.collect::<String>()
    )
}
