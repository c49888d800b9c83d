//! The helpers that all SVG plots share.

use std::ops::Range;

use plotters::coord::Shift;
use plotters::prelude::*;

use super::text::printable;

pub(crate) const SIZE: (u32, u32) = (720, 520);
pub(crate) const FONT: &str = "sans-serif";
pub(crate) const INK: RGBColor = RGBColor(0, 90, 160);
pub(crate) const MODEL: RGBColor = RGBColor(213, 94, 0);
const QUIET: RGBColor = RGBColor(79, 88, 97);
pub(crate) const GRID: RGBColor = RGBColor(228, 228, 228);

pub(crate) type Svg = anyhow::Result<String>;
pub(crate) type Canvas<'a> = DrawingArea<SVGBackend<'a>, Shift>;

pub(crate) fn draw(
    title: &str,
    subtitle: &str,
    content: impl FnOnce(&Canvas<'_>) -> anyhow::Result<()>,
) -> Svg {
    draw_sized(SIZE, title, subtitle, content)
}

pub(crate) fn draw_sized(
    size: (u32, u32),
    title: &str,
    subtitle: &str,
    content: impl FnOnce(&Canvas<'_>) -> anyhow::Result<()>,
) -> Svg {
    draw_figure(size, [title, subtitle, ""], content)
}

/// With a line at its foot that says where it is from, unless the `source` is empty.
pub(crate) fn draw_figure(
    (width, height): (u32, u32),
    [title, subtitle, source]: [&str; 3],
    content: impl FnOnce(&Canvas<'_>) -> anyhow::Result<()>,
) -> Svg {
    let (mut svg, foot) = (String::new(), if source.is_empty() { 0 } else { 18 });
    {
        let page = SVGBackend::with_string(&mut svg, (width, height + foot)).into_drawing_area();
        page.fill(&WHITE)?;
        content(&page.margin(10, 6 + foot, 6, 20).titled(title, (FONT, 22))?.titled(subtitle, (FONT, 15))?)?;
        if foot > 0 {
            let style = TextStyle::from((FONT, 13)).color(&QUIET);
            page.draw_text(&shortened(source, width as usize / 6), &style, (8, height as i32 + 2))?;
        }
        page.present()?;
    }
    Ok(svg)
}

/// A chart with labelled axes. A macro, because linear and logarithmic axes differ in type.
macro_rules! chart {
    ($canvas:expr, $x:expr, $x_label:expr, $y:expr, $y_label:expr) => {{
        let mut chart = ChartBuilder::on($canvas)
            .margin_top(8)
            .x_label_area_size(48)
            .y_label_area_size(72)
            .build_cartesian_2d($x, $y)?;
        let mut mesh = chart.configure_mesh();
        mesh.x_desc($x_label)
            .y_desc($y_label)
            .label_style((FONT, 16))
            .max_light_lines(0)
            .bold_line_style(GRID);
        mesh.x_label_formatter(&|value| short(*value)).y_label_formatter(&|value| short(*value)).draw()?;
        chart
    }};
}

pub(crate) use chart;

/// Gives a chart's labelled series their legend.
macro_rules! legend {
    ($chart:expr, $corner:ident) => {
        $chart
            .configure_series_labels()
            .position(SeriesLabelPosition::$corner)
            .label_font((FONT, 15))
            .background_style(WHITE)
            .draw()?
    };
}
pub(crate) use legend;

/// Four significant digits, without trailing zeros.
pub(crate) fn short(value: f64) -> String {
    let rounded: f64 = format!("{value:.3e}").parse().unwrap_or(value);
    if value.abs() < 1e-12 { "0".to_owned() } else { rounded.to_string() }
}

/// A user's text, cut to fit and without the control characters that SVG cannot hold.
pub(crate) fn shortened(text: &str, most: usize) -> String {
    let kept: String = printable(text).chars().take(most).collect();
    if text.chars().count() > most { kept + "…" } else { kept }
}

/// The range of some values, with a margin. With no values it is centred on 0.
pub(crate) fn padded(values: impl Iterator<Item = f64>, margin: f64) -> Range<f64> {
    let (low, high) =
        values.map(|value| (value, value)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).unwrap_or_default();
    low - margin..high + margin
}

mod course;
mod lines;
mod model;
mod png;
mod ratings;
pub(crate) mod rows;
mod scores;
mod season;

pub(crate) use course::{GAME_AXIS, course, place, times, values};
pub(crate) use model::{curve, reliability, surface};
pub(crate) use png::png;
pub(crate) use ratings::{Figure, ratings};
pub(crate) use scores::{detection, field, null};
pub(crate) use season::{events, season};
