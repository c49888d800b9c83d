//! Ratings along years or games: several lines on one chart, each with its band.

use plotters::element::DashedPathElement;
use plotters::prelude::*;

use super::{FONT, GRID, Svg, draw_figure, padded, short, shortened};
use crate::rating::RatingEstimate;

/// After Okabe and Ito, whose colours stay apart for the colour-blind.
const COLOURS: [RGBColor; MOST_LINES] = [
    RGBColor(0, 90, 160),
    RGBColor(213, 94, 0),
    RGBColor(0, 138, 100),
    RGBColor(184, 91, 147),
    RGBColor(60, 60, 60),
    RGBColor(176, 140, 0),
];
pub(super) const MOST_LINES: usize = 6;
const SIZE: (u32, u32) = (720, 480);

#[derive(Default)]
pub(super) struct Line {
    pub name: String,
    /// Its runs of points, which are not joined to each other.
    pub runs: Vec<Vec<(f64, RatingEstimate)>>,
    /// Listed ratings.
    pub crosses: Vec<(f64, f64)>,
    /// The ends of a peak, and its rating.
    pub peak: Option<([f64; 2], f64)>,
}

/// `words` are the title, the subtitle and the source. If `has_zero`, the lines are differences.
pub(super) fn draw_lines(words: [&str; 3], [across, up]: [&str; 2], lines: &[Line], has_zero: bool) -> Svg {
    let points = || lines.iter().flat_map(|line| line.runs.iter().flatten());
    let marks =
        lines.iter().flat_map(|line| line.crosses.iter().map(|own| own.1).chain(line.peak.map(|own| own.1)));
    let heights = points().flat_map(|(_, own)| own.interval).chain(marks).chain(has_zero.then_some(0.0));
    let (places, mut heights) = (padded(points().map(|(place, _)| *place), 0.5), padded(heights, 30.0));
    // Room for the legend, which has a row for each line.
    let named = lines.iter().filter(|line| !line.name.is_empty()).count();
    heights.start -= (heights.end - heights.start) * 0.075 * named as f64;
    draw_figure(SIZE, words, |canvas| {
        let mut chart = ChartBuilder::on(canvas)
            .margin_top(8)
            .x_label_area_size(48)
            .y_label_area_size(72)
            .build_cartesian_2d(places.clone(), heights)?;
        let whole =
            |place: &f64| if (place - place.round()).abs() < 1e-6 { short(*place) } else { String::new() };
        let mut mesh = chart.configure_mesh();
        mesh.x_desc(across).y_desc(up).label_style((FONT, 16)).max_light_lines(0).bold_line_style(GRID);
        mesh.x_label_formatter(&whole).y_label_formatter(&|value| short(*value)).draw()?;
        chart.draw_series(
            has_zero.then(|| PathElement::new([(places.start, 0.0), (places.end, 0.0)], BLACK)),
        )?;
        for (index, (Line { name, runs, crosses, peak }, colour)) in lines.iter().zip(COLOURS).enumerate() {
            // So that two players' bars for one match do not hide each other.
            let aside = 0.004 * (places.end - places.start) * (index as f64 - (lines.len() - 1) as f64 / 2.0);
            for run in runs {
                let edge = |end: usize| run.iter().map(move |(place, own)| (*place, own.interval[end]));
                chart.draw_series([Polygon::new(
                    Vec::from_iter(edge(0).chain(edge(1).rev())),
                    colour.mix(0.15),
                )])?;
                // A run that is too short for a band to show gets a bar.
                let (middle, own) = run[run.len() / 2];
                let is_short = run[run.len() - 1].0 - run[0].0 < 0.015 * (places.end - places.start);
                let bar = ErrorBar::new_vertical(
                    middle + aside,
                    own.interval[0],
                    own.rating,
                    own.interval[1],
                    colour.filled(),
                    7,
                );
                chart.draw_series(is_short.then_some(bar))?;
                let course = Vec::from_iter(run.iter().map(|(place, own)| (*place, own.rating)));
                chart.draw_series((!is_short).then(|| PathElement::new(course, colour.stroke_width(2))))?;
            }
            chart.draw_series(crosses.iter().map(|&point| Cross::new(point, 4, colour.stroke_width(2))))?;
            let ends = peak.map(|(years, rating)| years.map(|year| (year + aside, rating)));
            chart.draw_series(ends.map(|ends| DashedPathElement::new(ends, 3, 5, colour)))?;
            let series = chart.draw_series(
                ends.into_iter().flatten().map(|end| TriangleMarker::new(end, 6, colour.filled())),
            )?;
            if !name.is_empty() {
                series
                    .label(shortened(name, 50))
                    .legend(move |(x, y)| PathElement::new([(x, y), (x + 18, y)], colour.stroke_width(3)));
            }
        }
        if named > 0 {
            legend!(chart, LowerRight);
        }
        Ok(())
    })
}
