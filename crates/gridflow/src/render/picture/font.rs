//! The one typeface of pictures.

#[cfg(feature = "png")]
pub(super) static FONT: std::sync::LazyLock<Option<ab_glyph::FontRef<'static>>> =
    std::sync::LazyLock::new(|| ab_glyph::FontRef::try_from_slice(dejavu::sans::regular()).ok());

/// The width of a text whose height is 1.
#[cfg(feature = "png")]
pub(super) fn text_width(text: &str) -> f32 {
    use ab_glyph::Font;
    let Some(font) = &*FONT else { return 0.0 };
    let advance = |character| font.h_advance_unscaled(font.glyph_id(character));
    text.chars().map(advance).sum::<f32>() / font.units_per_em().unwrap_or(1.0)
}

/// Without the font at hand, each column is taken to be as wide as a digit.
#[cfg(not(feature = "png"))]
pub(super) fn text_width(text: &str) -> f32 {
    0.64 * unicode_width::UnicodeWidthStr::width(text) as f32
}
