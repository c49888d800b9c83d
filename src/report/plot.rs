//! Plots of a model against what people played, as SVG.

use std::path::{Path, PathBuf};

use anyhow::Context;
use plotters::coord::Shift;
use plotters::prelude::*;
use statrs::distribution::{Beta, ContinuousCDF, Normal};

use super::file;
use crate::assess::diagnostics::{Diagnostics, Tally};
use crate::fit::{Estimate, surface::Surface};

const SIZE: (u32, u32) = (720, 520);
const FONT: &str = "sans-serif";
const INK: RGBColor = RGBColor(0, 90, 160);
const MODEL: RGBColor = RGBColor(213, 94, 0);
const GRID: RGBColor = RGBColor(228, 228, 228);

type Svg = anyhow::Result<String>;
type Canvas<'a> = DrawingArea<SVGBackend<'a>, Shift>;

/// A folder that takes plots.
pub(crate) struct Folder(PathBuf);

impl Folder {
    pub fn create(path: &Path) -> anyhow::Result<Folder> {
        std::fs::create_dir_all(path)
            .with_context(|| format!("cannot make the folder {}", path.display()))?;
        Ok(Folder(path.to_owned()))
    }

    pub fn save(&self, name: &str, svg: Svg) -> anyhow::Result<()> {
        Ok(file::write_text(&self.0.join(name), &svg.with_context(|| format!("cannot draw {name}"))?)?)
    }

    pub fn save_diagnostics(&self, diagnostics: &Diagnostics, model: &str) -> anyhow::Result<()> {
        self.save("curve.svg", curve(diagnostics, model))?;
        self.save("reliability.svg", reliability(diagnostics, model))
    }
}

fn draw(title: &str, subtitle: &str, content: impl FnOnce(&Canvas<'_>) -> anyhow::Result<()>) -> Svg {
    let mut svg = String::new();
    {
        let page = SVGBackend::with_string(&mut svg, SIZE).into_drawing_area();
        page.fill(&WHITE)?;
        content(&page.margin(10, 6, 6, 20).titled(title, (FONT, 22))?.titled(subtitle, (FONT, 15))?)?;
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

/// Four significant digits, without trailing zeros.
fn short(value: f64) -> String {
    let rounded: f64 = format!("{value:.3e}").parse().unwrap_or(value);
    if value.abs() < 1e-12 { "0".to_owned() } else { rounded.to_string() }
}

/// Wilson's 95% interval for an observed share.
fn wilson(tally: &Tally) -> [f64; 2] {
    let (count, z) = (tally.count as f64, 1.96f64);
    let reach = z * (tally.actual * (count - tally.actual) / count + z * z / 4.0).sqrt();
    [-reach, reach].map(|reach| (tally.actual + z * z / 2.0 + reach) / (count + z * z))
}

fn curve(diagnostics: &Diagnostics, model: &str) -> Svg {
    let bins: Vec<(f64, &Tally, (f64, f64))> = diagnostics
        .by_loss
        .iter()
        .filter_map(|(loss, tally)| Some((loss / tally.count as f64, tally, tally.means()?)))
        .collect();
    let widest = bins.iter().map(|bin| bin.0).fold(1e-3, f64::max);
    draw("How often a move is played, by its loss", model, |canvas| {
        // On a square-root axis the small losses, where most choices fall, get their room.
        let mut chart = ChartBuilder::on(canvas)
            .margin_top(8)
            .x_label_area_size(48)
            .y_label_area_size(72)
            .build_cartesian_2d(-0.02 * widest.sqrt()..1.03 * widest.sqrt(), (1e-5..1.0).log_scale())?;
        let mut mesh = chart.configure_mesh();
        mesh.x_desc("loss δ on the model's scale (square-root axis)")
            .y_desc("share of such moves that were played");
        mesh.label_style((FONT, 16)).max_light_lines(0).bold_line_style(GRID);
        mesh.x_label_formatter(&|root| short(root * root))
            .y_label_formatter(&|value| short(*value))
            .draw()?;
        let fitted = LineSeries::new(
            bins.iter().map(|(loss, _, (expected, _))| (loss.sqrt(), expected.max(1e-5))),
            MODEL.stroke_width(2),
        );
        chart
            .draw_series(fitted)?
            .label("fitted")
            .legend(|(x, y)| PathElement::new([(x, y), (x + 18, y)], MODEL.stroke_width(2)));
        let observed = bins.iter().map(|(loss, tally, (_, actual))| {
            let [low, high] = wilson(tally);
            ErrorBar::new_vertical(loss.sqrt(), low.max(1e-5), actual.max(1e-5), high, INK.filled(), 6)
        });
        chart
            .draw_series(observed)?
            .label("observed, with 95% interval")
            .legend(|(x, y)| Circle::new((x + 9, y), 3, INK.filled()));
        Ok(chart
            .configure_series_labels()
            .position(SeriesLabelPosition::UpperRight)
            .label_font((FONT, 16))
            .background_style(WHITE)
            .draw()?)
    })
}

fn reliability(diagnostics: &Diagnostics, model: &str) -> Svg {
    draw("Predicted against actual probability", &format!("{model}; bars are 95% intervals"), |canvas| {
        let mut chart = chart!(
            canvas,
            0.0..1.0,
            "predicted probability of a move",
            0.0..1.0,
            "share of such moves that were played"
        );
        chart.draw_series(LineSeries::new([(0.0, 0.0), (1.0, 1.0)], MODEL.stroke_width(2)))?;
        chart.draw_series(diagnostics.by_probability.iter().filter_map(|tally| {
            let ((expected, actual), [low, high]) = (tally.means()?, wilson(tally));
            Some(ErrorBar::new_vertical(expected, low, actual, high, INK.filled(), 6))
        }))?;
        Ok(())
    })
}

/// A normal Q-Q plot of z-scores.
pub(crate) fn null(z_scores: &[f64], model: &str) -> Svg {
    let mut sorted = z_scores.to_vec();
    sorted.sort_by(f64::total_cmp);
    let reach = sorted.iter().map(|z| z.abs()).fold(3.5, f64::max) + 0.3;
    draw(
        "Players' z against the normal distribution",
        &format!("{model}; {} players", sorted.len()),
        |canvas| {
            let mut chart = chart!(
                canvas,
                -reach..reach,
                "z that a standard normal would give",
                -reach..reach,
                "z found"
            );
            chart.draw_series(LineSeries::new([(-reach, -reach), (reach, reach)], MODEL.stroke_width(2)))?;
            let quantile =
                |index: usize| Normal::standard().inverse_cdf((index as f64 + 0.5) / sorted.len() as f64);
            chart.draw_series(
                sorted
                    .iter()
                    .enumerate()
                    .map(|(index, &z)| Circle::new((quantile(index), z), 2, INK.filled())),
            )?;
            Ok(())
        },
    )
}

pub(crate) fn surface(surface: &Surface, estimate: &Estimate, model: &str) -> Svg {
    /// Shades change at these losses of log-likelihood. The first bounds the textbook 95% region.
    const LEVELS: [f64; 6] = [3.0, 10.0, 30.0, 100.0, 300.0, 1000.0];
    /// Each cell of the grid is drawn as this many, each way, by interpolation.
    const FINE: usize = 20;
    let shade = |level: usize| ViridisRGB::get_color(1.0 - level as f64 / LEVELS.len() as f64);
    let cells = (surface.sigmas.len() - 1) * FINE;
    let along = |axis: &[f64], cell: f64| axis[0] * (axis[1] / axis[0]).powf(cell / FINE as f64);
    let height = |x: usize, y: usize| {
        let rows: Vec<f64> =
            surface.log_loss.iter().map(|row| interpolate(row, (x as f64 + 0.5) / FINE as f64)).collect();
        interpolate(&rows, (y as f64 + 0.5) / FINE as f64) * estimate.turns as f64
    };
    let heights: Vec<Vec<f64>> = (0..cells).map(|y| (0..cells).map(|x| height(x, y)).collect()).collect();
    let least = heights.iter().flatten().copied().fold(f64::INFINITY, f64::min);
    draw("The likelihood surface", &format!("{model}; the cross is the fit"), |canvas| {
        let (canvas, key) = canvas.split_horizontally(SIZE.0 - 165);
        let span = |axis: &[f64]| axis[0]..axis[axis.len() - 1];
        let mut chart = chart!(&canvas, span(&surface.sigmas), "σ", span(&surface.cs), "c");
        for (y, row) in heights.iter().enumerate() {
            let levels: Vec<usize> = row
                .iter()
                .map(|height| LEVELS.iter().filter(|&&level| height - least > level).count())
                .collect();
            let mut x = 0;
            for run in levels.chunk_by(|a, b| a == b) {
                let corners = [(x, y), (x + run.len(), y + 1)]
                    .map(|(x, y)| (along(&surface.sigmas, x as f64), along(&surface.cs, y as f64)));
                chart.draw_series([Rectangle::new(corners, shade(run[0]).filled())])?;
                x += run.len();
            }
        }
        chart.draw_series([Cross::new((estimate.sigma, estimate.c), 5, BLACK.stroke_width(2))])?;
        key.draw(&Text::new("log-likelihood lost", (14, 12), (FONT, 16)))?;
        for (level, top) in (0..=LEVELS.len()).zip((40..).step_by(24)) {
            let label = LEVELS.get(level).map_or_else(|| "more".to_owned(), |level| format!("up to {level}"));
            key.draw(&Rectangle::new([(14, top), (32, top + 18)], shade(level).filled()))?;
            key.draw(&Text::new(label, (40, top + 3), (FONT, 16)))?;
        }
        Ok(())
    })
}

/// The parabola through the three values nearest to `at`, which suits a surface near its minimum.
fn interpolate(values: &[f64], at: f64) -> f64 {
    let middle = (at.round() as usize).clamp(1, values.len() - 2);
    let (offset, [left, centre, right]) =
        (at - middle as f64, [values[middle - 1], values[middle], values[middle + 1]]);
    centre + offset * (right - left) / 2.0 + offset * offset * (left - 2.0 * centre + right) / 2.0
}

/// A field's z-scores, highest first, against what ordinary players would give at each rank.
pub(super) fn field(z_scores: &[f64]) -> Svg {
    let size = z_scores.len() as f64;
    // The share of a normal population below the k-th highest of n has a Beta(n + 1 − k, k) distribution.
    let at = |rank: usize, quantile: f64| -> anyhow::Result<(f64, f64)> {
        let share = Beta::new(size + 1.0 - rank as f64, rank as f64)?.inverse_cdf(quantile);
        Ok((rank as f64, Normal::standard().inverse_cdf(share.clamp(1e-9, 1.0 - 1e-9))))
    };
    let [low, middle, high] = [0.025, 0.5, 0.975]
        .map(|quantile| (1..=z_scores.len()).map(|rank| at(rank, quantile)).collect::<Result<Vec<_>, _>>());
    let (band, middle): (Vec<_>, _) = (low?.into_iter().chain(high?.into_iter().rev()).collect(), middle?);
    let reach = z_scores.iter().map(|z| z.abs()).fold(3.7, f64::max) + 0.3;
    draw(
        "The field against what chance gives",
        "the band holds 95% of ordinary fields at each rank",
        |canvas| {
            let mut chart = chart!(canvas, 0.0..size + 1.0, "rank", -reach..reach, "z");
            chart.draw_series([Polygon::new(band, MODEL.mix(0.18))])?;
            chart.draw_series(LineSeries::new(middle, MODEL.stroke_width(2)))?;
            chart.draw_series(
                z_scores.iter().zip(1..).map(|(&z, rank)| Circle::new((f64::from(rank), z), 3, INK.filled())),
            )?;
            Ok(())
        },
    )
}
