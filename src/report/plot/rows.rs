//! Charts with a named row for each item.

use std::ops::Range;

use plotters::coord::types::RangedCoordf64;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::{Canvas, FONT, GRID, SIZE, Svg, draw_figure, short, shortened};

pub(crate) const MOST_ROWS: usize = 60;
const LONGEST_NAME: usize = 70;
const ROW_HEIGHT: u32 = 24;

type Chart<'a, 'b> = ChartContext<'a, SVGBackend<'b>, Cartesian2d<RangedCoordf64, RangedCoordf64>>;

/// Draws text that is right-aligned at the point `end`.
pub(crate) fn write_at(canvas: &Canvas<'_>, text: &str, end: (i32, i32)) -> anyhow::Result<()> {
    Ok(canvas.draw_text(text, &TextStyle::from((FONT, 16)).pos(Pos::new(HPos::Right, VPos::Center)), end)?)
}

/// Draws a chart with a row for each name. Row k, counted from 0, is at y = −k.
pub(crate) fn draw_rows(
    words: [&str; 3],
    span: Range<f64>,
    names: &[&str],
    content: impl FnOnce(&mut Chart<'_, '_>) -> anyhow::Result<()>,
) -> Svg {
    draw_rows_from(words, "", span, names, content)
}

/// The same, with a line that names its `source`.
pub(super) fn draw_rows_from(
    [title, subtitle, axis]: [&str; 3],
    source: &str,
    span: Range<f64>,
    names: &[&str],
    content: impl FnOnce(&mut Chart<'_, '_>) -> anyhow::Result<()>,
) -> Svg {
    let margin =
        24 + 8 * names.iter().map(|name| name.chars().count().min(LONGEST_NAME)).max().unwrap_or(0) as u32;
    draw_figure(
        (SIZE.0.max(margin + 400), 120 + ROW_HEIGHT * names.len() as u32),
        [title, subtitle, source],
        |canvas| {
            let mut chart = ChartBuilder::on(canvas)
                .margin_top(8)
                .margin_left(margin)
                .x_label_area_size(44)
                .build_cartesian_2d(span.clone(), 0.5 - names.len() as f64..0.5)?;
            let mut mesh = chart.configure_mesh();
            mesh.disable_y_mesh()
                .x_labels(6)
                .x_desc(axis)
                .label_style((FONT, 16))
                .max_light_lines(0)
                .bold_line_style(GRID);
            mesh.x_label_formatter(&|value| short(*value)).draw()?;
            for (name, row) in names.iter().zip(0..) {
                let ((x, y), (left, top)) =
                    (chart.backend_coord(&(span.start, -f64::from(row))), canvas.get_base_pixel());
                write_at(canvas, &shortened(name, LONGEST_NAME), (x - left - 8, y - top))?;
            }
            content(&mut chart)
        },
    )
}
