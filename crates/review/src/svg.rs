//! A small SVG writer. It uses no IDs or styles, so that any number of pictures can share a page.

pub type Point = (f64, f64);

/// Text made safe for HTML and SVG, in elements and in quoted attributes.
pub fn escape(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    for c in text.chars() {
        match c {
            '&' | '<' | '>' | '"' | '\'' => safe += &format!("&#{};", u32::from(c)),
            _ if c.is_control() && !c.is_ascii_whitespace() => safe.push('\u{fffd}'),
            _ => safe.push(c),
        }
    }
    safe
}

/// The colour of the play that was made, or of the only one shown.
pub const PLAYED: &str = "#d9480f";
/// The colour of the better play.
pub const BETTER: &str = "#1c7ed6";

pub struct Svg(String);

impl Svg {
    pub fn new(width: f64, height: f64, title: &str) -> Svg {
        let size = format!(r#"viewBox="0 0 {width} {height}" width="{width}" height="{height}""#);
        Svg(format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" {size} role="img" font-family="sans-serif"><title>{}</title>"#,
            escape(title)
        ))
    }

    pub fn rect(&mut self, (x, y): Point, (width, height): Point, radius: f64, fill: &str) {
        self.0 += &format!(
            r#"<rect x="{x}" y="{y}" width="{width}" height="{height}" rx="{radius}" fill="{fill}"/>"#
        );
    }

    pub fn circle(&mut self, (x, y): Point, radius: f64, fill: &str, stroke: &str) {
        self.0 += &format!(
            r#"<circle cx="{x:.1}" cy="{y:.1}" r="{radius}" fill="{fill}" stroke="{stroke}"/>"#
        );
    }

    fn list(points: &[Point]) -> String {
        points
            .iter()
            .map(|(x, y)| format!("{x:.1},{y:.1}"))
            .collect::<Vec<_>>()
            .join(" ")
    }

    pub fn polygon(&mut self, points: &[Point], fill: &str) {
        self.0 += &format!(r#"<polygon points="{}" fill="{fill}"/>"#, Svg::list(points));
    }

    pub fn line(&mut self, points: &[Point], width: f64, stroke: &str) {
        self.0 += &format!(
            r#"<polyline points="{}" fill="none" stroke="{stroke}" stroke-width="{width}"/>"#,
            Svg::list(points)
        );
    }

    /// Text centred on a point.
    pub fn text(&mut self, (x, y): Point, size: f64, fill: &str, text: &str) {
        let y = y + 0.36 * size;
        self.0 += &format!(
            r#"<text x="{x:.1}" y="{y:.1}" font-size="{size}" text-anchor="middle" fill="{fill}">{}</text>"#,
            escape(text)
        );
    }

    pub fn arrow(&mut self, from: Point, to: Point, fill: &str) {
        let length = (to.0 - from.0).hypot(to.1 - from.1).max(1.0);
        let (dx, dy, neck) = (
            (to.0 - from.0) / length,
            (to.1 - from.1) / length,
            (length - 14.0).max(0.0),
        );
        let at = |along: f64, across: f64| {
            (
                from.0 + along * dx - across * dy,
                from.1 + along * dy + across * dx,
            )
        };
        let outline = Svg::list(&[
            at(0.0, 2.5),
            at(neck, 2.5),
            at(neck, 8.0),
            to,
            at(neck, -8.0),
            at(neck, -2.5),
            at(0.0, -2.5),
        ]);
        self.0 += &format!(
            r#"<polygon class="arrow" points="{outline}" fill="{fill}" stroke="white" opacity="0.88"/>"#
        );
    }

    pub fn finish(self) -> String {
        self.0 + "</svg>"
    }
}
