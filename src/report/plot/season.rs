//! The pictures of a season. Their titles are in the page.

use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::course::{GREY, draw, z_chart};
use super::{FONT, GRID, INK, MODEL, Svg, shortened};
use crate::report::text::optional;
use crate::scoring::NOTABLE_Z;
use crate::season::{PlayerSeason, RegisteredEvent};

const WIDTH: i32 = 900;
const NAMES: i32 = 200;
const ROW: i32 = 24;
/// The width of the column for the z over all events, and the most of any other.
const WIDEST: i32 = 52;
/// A narrower cell has no room for its figure.
const NARROWEST_WITH_TEXT: i32 = 26;

/// Grey for an ordinary z, and ever more orange from 1.5 to 3.5.
fn shade(z: f64) -> RGBColor {
    let (share, RGBColor(red, green, blue)) = (((z - 1.5) / 2.0).clamp(0.0, 1.0), RGBColor(240, 140, 40));
    let mix = |from: u8, to: u8| (f64::from(from) + share.sqrt() * (f64::from(to) - f64::from(from))) as u8;
    RGBColor(mix(214, red), mix(221, green), mix(228, blue))
}

/// Players by events. It has a column for each of the `events` that any of the `players` has a z in.
pub(crate) fn season(events: &[RegisteredEvent], players: &[&PlayerSeason]) -> Svg {
    let z = |player: &PlayerSeason, name: &str| player.by_event.iter().find(|own| own.event == name)?.z;
    let mut columns = Vec::from_iter(events.iter().map(|event| &*event.name).zip(1..));
    columns.retain(|(name, _)| players.iter().any(|player| z(player, name).is_some()));
    let width = ((WIDTH - NAMES - WIDEST - 24) / columns.len().max(1) as i32).clamp(2, WIDEST);
    let right = NAMES + WIDEST + 10 + width * columns.len() as i32;
    draw(((right + 14).max(480) as u32, (ROW * (players.len() as i32 + 2)) as u32), |canvas| {
        let write = |text: &str, x: i32, row: i32, side: HPos| {
            canvas.draw_text(
                text,
                &TextStyle::from((FONT, 15)).pos(Pos::new(side, VPos::Center)),
                (x, ROW * row + ROW / 2),
            )
        };
        let cell = |left: i32, width: i32, row: i32, z: f64| {
            canvas.draw(&Rectangle::new(
                [(left + 1, ROW * row + 1), (left + width - 1, ROW * (row + 1) - 1)],
                shade(z).filled(),
            ))?;
            let text = if width >= NARROWEST_WITH_TEXT { optional(Some(z), 1) } else { String::new() };
            write(&text, left + width / 2, row, HPos::Center)
        };
        let left = |column: usize| NAMES + WIDEST + 10 + width * column as i32;
        write("all", NAMES + WIDEST / 2, 1, HPos::Center)?;
        write("events, by their numbers below", left(0), 0, HPos::Left)?;
        for (column, (_, number)) in
            columns.iter().enumerate().step_by((NARROWEST_WITH_TEXT as u32).div_ceil(width as u32) as usize)
        {
            write(&usize::to_string(number), left(column) + width / 2, 1, HPos::Center)?;
        }
        for (player, row) in players.iter().zip(2..) {
            canvas.draw(&PathElement::new(
                [(left(0), ROW * row + ROW / 2), (right, ROW * row + ROW / 2)],
                GRID,
            ))?;
            write(&shortened(&player.player, 24), NAMES - 8, row, HPos::Right)?;
            player.z.map(|z| cell(NAMES, WIDEST, row, z)).transpose()?;
            for (column, (name, _)) in columns.iter().enumerate() {
                z(player, name).map(|z| cell(left(column), width, row, z)).transpose()?;
            }
        }
        Ok(())
    })
}

/// One player's z in each of their events, and that of all their games up to its end.
pub(crate) fn events(player: &PlayerSeason) -> Svg {
    let numbered = || player.by_event.iter().zip((1..).map(f64::from));
    let each = Vec::from_iter(numbered().filter_map(|(event, number)| Some((number, event.z?))));
    let so_far = numbered().filter_map(|(event, number)| {
        Some((number, player.by_round.iter().rfind(|round| round.event == event.event)?.z?))
    });
    let so_far = Vec::from_iter(so_far);
    let [first, last] = [0.5, player.by_event.len() as f64 + 0.5];
    draw((720, 230), |canvas| {
        let mut chart =
            z_chart(canvas, [first, last], 3.5, each.iter().chain(&so_far).copied(), ["event", "z"])?;
        chart.draw_series(DashedLineSeries::new(
            [(first, NOTABLE_Z), (last, NOTABLE_Z)],
            8,
            5,
            MODEL.stroke_width(2),
        ))?;
        chart.draw_series(each.iter().map(|&point| Circle::new(point, 7, GREY.filled())))?;
        chart.draw_series(
            LineSeries::new(so_far.iter().copied(), INK.filled().stroke_width(2)).point_size(3),
        )?;
        Ok(())
    })
}
