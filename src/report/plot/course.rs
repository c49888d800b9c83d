//! The small plots of a player's page and of a game. Their titles are in the page.

use plotters::coord::types::RangedCoordf64;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::{Canvas, FONT, GRID, INK, MODEL, Svg, short};
use crate::assess::{RoundResult, review::Review};
use crate::report::text::Shown;
use crate::scoring::NOTABLE_Z;

pub(super) const GREY: RGBColor = RGBColor(140, 140, 140);
const GAME_SIZE: (u32, u32) = (640, 190);
/// Where a game's first and last position lie in its plots, as shares of their width.
pub(crate) const GAME_AXIS: [f64; 2] = [72.0 / GAME_SIZE.0 as f64, 1.0 - 12.0 / GAME_SIZE.0 as f64];
/// Values are drawn up to so many pawns either way.
const MOST_PAWNS: f64 = 4.0;

pub(super) fn draw(size: (u32, u32), content: impl FnOnce(&Canvas<'_>) -> anyhow::Result<()>) -> Svg {
    let mut svg = String::new();
    content(&SVGBackend::with_string(&mut svg, size).into_drawing_area().margin(0, 0, 0, 12))?;
    Ok(svg)
}

type ZChart<'a, 'b> = ChartContext<'a, SVGBackend<'b>, Cartesian2d<RangedCoordf64, RangedCoordf64>>;

/// Axes for z over whole numbers, with the band of ordinary players. They take in all the `points`, and reach `top` at least.
pub(super) fn z_chart<'a, 'b>(
    canvas: &'a Canvas<'b>,
    [first, last]: [f64; 2],
    top: f64,
    points: impl IntoIterator<Item = (f64, f64)>,
    [across, up]: [&str; 2],
) -> anyhow::Result<ZChart<'a, 'b>> {
    let (low, high) =
        points.into_iter().fold((-2.5, top), |(low, high), (_, z)| ((z - 0.5).min(low), (z + 0.5).max(high)));
    let mut chart = ChartBuilder::on(canvas)
        .margin_top(8)
        .x_label_area_size(44)
        .y_label_area_size(56)
        .build_cartesian_2d(first..last, low..high)?;
    let whole = |value: &f64| if value.fract() == 0.0 { short(*value) } else { String::new() };
    let mut mesh = chart.configure_mesh();
    mesh.x_desc(across).y_desc(up).label_style((FONT, 16)).x_labels(13).y_labels(8);
    mesh.x_label_formatter(&whole).y_label_formatter(&whole).disable_mesh().draw()?;
    chart.draw_series([Rectangle::new([(first, -2.0), (last, 2.0)], INK.mix(0.08).filled())])?;
    Ok(chart)
}

/// The z after each round, under the boundary that raises an alert.
pub(crate) fn course(rounds: &[RoundResult]) -> Svg {
    let is_numbered = rounds.is_sorted_by(|a, b| a.round < b.round);
    let at = |index: usize| if is_numbered { f64::from(rounds[index].round) } else { index as f64 + 1.0 };
    let scores = Vec::from_iter((0..rounds.len()).filter_map(|index| Some((at(index), rounds[index].z?))));
    let [first, last] = [at(0) - 0.4, at(rounds.len() - 1) + 0.4];
    draw((720, 250), |canvas| {
        let across = if is_numbered { "after round" } else { "after so many rounds" };
        let mut chart = z_chart(canvas, [first, last], 4.0, scores.iter().copied(), [across, "z so far"])?;
        chart.draw_series(LineSeries::new([(first, 0.0), (last, 0.0)], GREY))?;
        let boundary = (0..rounds.len()).map(|index| (at(index), rounds[index].boundary));
        chart.draw_series(DashedLineSeries::new(boundary, 8, 5, MODEL.stroke_width(2)))?;
        chart.draw_series(
            LineSeries::new(scores.iter().copied(), INK.filled().stroke_width(2)).point_size(4),
        )?;
        Ok(())
    })
}

/// One z on the curve of ordinary players, with the `others` of its field as stacks of dots.
pub(crate) fn place(others: &[f64], own: f64) -> Svg {
    const BIN: f64 = 0.2;
    let reach = |sign: f64| sign * (others.iter().chain([&own]).map(|z| sign * z).fold(3.4, f64::max) + 0.6);
    let mut stacks = std::collections::BTreeMap::new();
    others.iter().for_each(|z| *stacks.entry((z / BIN).round() as i32).or_insert(0.0) += 1.0);
    let peak = (0.4 * BIN * others.len() as f64).max(4.0);
    let top = 1.3 * stacks.values().fold(peak, |most: f64, &height| most.max(height));
    draw((720, 150), |canvas| {
        let mut chart = ChartBuilder::on(canvas)
            .margin_left(12)
            .x_label_area_size(26)
            .build_cartesian_2d(reach(-1.0)..reach(1.0), 0.0..top)?;
        chart
            .configure_mesh()
            .label_style((FONT, 16))
            .x_label_formatter(&|value| short(*value))
            .disable_mesh()
            .draw()?;
        let curve = (-80..=80).map(|step| f64::from(step) / 20.0).map(|z| (z, peak * (-z * z / 2.0).exp()));
        chart.draw_series(AreaSeries::new(curve, 0.0, GREY.mix(0.2)).border_style(GREY))?;
        // In a large register, a dot stands for several players.
        let (step, radius) = ((top / 40.0).max(1.0), (45.0 / top).clamp(2.0, 5.0) as i32);
        let dots = stacks.iter().flat_map(|(&bin, &height)| {
            (0..(height / step).ceil() as u32)
                .map(move |dot| (f64::from(bin) * BIN, step * (f64::from(dot) + 0.6)))
        });
        chart.draw_series(dots.map(|dot| Circle::new(dot, radius, GREY.filled())))?;
        chart.draw_series(DashedLineSeries::new(
            [(NOTABLE_Z, 0.0), (NOTABLE_Z, 0.7 * top)],
            6,
            4,
            MODEL.stroke_width(2),
        ))?;
        chart.draw_series(LineSeries::new([(own, 0.0), (own, 0.78 * top)], INK.stroke_width(3)))?;
        let style = TextStyle::from((FONT, 17)).color(&INK).pos(Pos::new(HPos::Center, VPos::Bottom));
        let pin = Circle::new((0, 0), 6, INK.filled());
        chart.draw_series([EmptyElement::at((own, 0.78 * top))
            + pin
            + Text::new(format!("{:.2}", Shown(own)), (0, -9), style)])?;
        Ok(())
    })
}

/// The position after so many plies, in moves.
fn after(review: &Review, plies: f64) -> f64 {
    use shakmaty::Position;
    let start = &review.game.start;
    f64::from(start.fullmoves().get() - 1) + (plies + start.turn().fold_wb(0.0, 1.0)) / 2.0
}

/// A chart along a game's moves. A macro, since the type of a chart is hard to name.
macro_rules! game_chart {
    ($canvas:expr, $review:expr, $y:expr, $label:expr, $format:expr) => {{
        let moves = after($review, 0.0)..after($review, $review.moves.len().max(1) as f64);
        let mut chart = ChartBuilder::on($canvas)
            .margin_top(8)
            .x_label_area_size(42)
            .y_label_area_size(72)
            .build_cartesian_2d(moves, $y)?;
        let mut mesh = chart.configure_mesh();
        mesh.x_desc("move")
            .y_desc($label)
            .label_style((FONT, 17))
            .y_labels(5)
            .max_light_lines(0)
            .bold_line_style(GRID);
        mesh.x_label_formatter(&|value| short(*value)).y_label_formatter($format).draw()?;
        chart
    }};
}

/// The engine's value of each position, for White.
pub(crate) fn values(review: &Review) -> Svg {
    let point = |ply: usize| {
        let pawns = f64::from(review.value_after(ply)?) / 100.0;
        Some((after(review, ply as f64 + 1.0), pawns.clamp(-MOST_PAWNS, MOST_PAWNS)))
    };
    draw(GAME_SIZE, |canvas| {
        let mut chart =
            game_chart!(canvas, review, -MOST_PAWNS - 0.2..MOST_PAWNS + 0.2, "pawns", &|value| short(*value));
        let points = (0..review.moves.len()).filter_map(point);
        chart.draw_series(AreaSeries::new(points, 0.0, INK.mix(0.15)).border_style(INK.stroke_width(2)))?;
        Ok(())
    })
}

/// The time spent on each move: White's upwards, and Black's downwards. `None` without clocks.
pub(crate) fn times(review: &Review) -> Option<Svg> {
    let spent = Vec::from_iter(
        (0..review.moves.len()).filter_map(|ply| Some((ply, f64::from(review.game.clocks.spent(ply)?)))),
    );
    let longest = spent.iter().map(|(_, seconds)| *seconds).reduce(f64::max)?.max(1.0);
    let (unit, label) = if longest > 180.0 { (60.0, "minutes") } else { (1.0, "seconds") };
    let bar = |&(ply, seconds): &(usize, f64)| {
        let mover = review.game.mover(ply);
        let corners = [
            (after(review, ply as f64 + 0.3), 0.0),
            (after(review, ply as f64 + 1.7), mover.pick(1.0, -1.0) * seconds / unit),
        ];
        Rectangle::new(corners, if mover == review.color { INK } else { GREY }.filled())
    };
    Some(draw(GAME_SIZE, |canvas| {
        let reach = 1.05 * longest / unit;
        game_chart!(canvas, review, -reach..reach, label, &|value| short(value.abs()))
            .draw_series(spent.iter().map(bar))?;
        Ok(())
    }))
}
