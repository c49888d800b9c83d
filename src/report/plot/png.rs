//! A plot as a picture for print.

use std::sync::LazyLock;

use anyhow::Context;
use resvg::tiny_skia::{Pixmap, Transform};
use resvg::usvg::{FontdbResolver, Options, Resolvers, Tree, fontdb::Database};

/// Pixels for each unit of the SVG. A plot is then 18 cm wide at 300 dots an inch.
const SCALE: u32 = 3;

pub(crate) fn png(svg: &str) -> anyhow::Result<Vec<u8>> {
    // The font comes with the program, since a server may have none. The system's serve for other scripts.
    static FONTS: LazyLock<FontdbResolver> = LazyLock::new(|| {
        FontdbResolver::new(|| {
            let mut fonts = Database::new();
            fonts.load_font_data(dejavu::sans::regular().to_vec());
            fonts.load_system_fonts();
            fonts.set_sans_serif_family("DejaVu Sans");
            fonts
        })
    });
    let tree =
        Tree::from_str(svg, &Options::default(), &Resolvers { font: &*FONTS, ..Resolvers::default() })?;
    let size = tree.size().to_int_size();
    let mut picture =
        Pixmap::new(SCALE * size.width(), SCALE * size.height()).context("the plot has no size")?;
    resvg::render(&tree, Transform::from_scale(SCALE as f32, SCALE as f32), &mut picture.as_mut());
    Ok(picture.encode_png()?)
}

#[cfg(test)]
mod tests {
    use crate::report::plot::draw;

    #[test]
    fn text_is_drawn() {
        let [first, second] =
            ["Šešelj", "Таль"].map(|title| super::png(&draw(title, "", |_| Ok(())).unwrap()).unwrap());
        assert_ne!(first, second);
    }
}
