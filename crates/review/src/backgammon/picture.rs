use oihan_backgammon::{BAR, Board, Format, OFF, Play, Player, Position};

use crate::svg::{PLAYED, Point, Svg};

const POINT: f64 = 30.0;
const CHECKER: f64 = 26.0;
const LEFT: f64 = 44.0;
const TOP: f64 = 40.0;
const HEIGHT: f64 = 300.0;
const TRAY: f64 = LEFT + 13.0 * POINT + 24.0;
const MIDDLE: f64 = TOP + HEIGHT / 2.0;
/// Each player's checkers, and the ink that shows on them.
const COLOURS: [(&str, &str); 2] = [("#fdf6e3", "#222"), ("#2b2b33", "#fff")];

fn column(point: u8) -> f64 {
    let from_left = if point > 12 { point - 13 } else { 12 - point };
    LEFT + POINT * (f64::from(from_left + u8::from(from_left >= 6)) + 0.5)
}

/// The centre of the checker at `level` (from 0) of a place, numbered for the player on roll.
fn spot(place: u8, level: u8, on_roll: bool) -> Point {
    let rise = CHECKER * (f64::from(level.min(4)) + 0.5);
    match place {
        BAR => (
            LEFT + 6.5 * POINT,
            if on_roll {
                MIDDLE - 14.0 - rise
            } else {
                MIDDLE + 14.0 + rise
            },
        ),
        OFF => (TRAY, TOP + HEIGHT - 4.0 - 8.0 * f64::from(level)),
        13.. => (column(place), TOP + rise),
        _ => (column(place), TOP + HEIGHT - rise),
    }
}

fn draw_table(svg: &mut Svg) {
    svg.rect(
        (0.0, 0.0),
        (TRAY + 22.0, HEIGHT + 2.0 * TOP),
        6.0,
        "#5c3d25",
    );
    for (x, width) in [
        (LEFT, 6.0 * POINT),
        (LEFT + 7.0 * POINT, 6.0 * POINT),
        (TRAY - 15.0, 30.0),
    ] {
        svg.rect((x, TOP), (width, HEIGHT), 0.0, "#c9b48a");
    }
    for point in 1..=24 {
        let (x, (base, direction)) = (
            column(point),
            if point > 12 {
                (TOP, 1.0)
            } else {
                (TOP + HEIGHT, -1.0)
            },
        );
        svg.polygon(
            &[
                (x - POINT / 2.0, base),
                (x + POINT / 2.0, base),
                (x, base + direction * 125.0),
            ],
            ["#47694a", "#93743f"][usize::from(point % 2)],
        );
        svg.text(
            (x, base - direction * 9.0),
            11.0,
            "#e9dcc0",
            &point.to_string(),
        );
    }
}

fn draw_checkers(svg: &mut Svg, board: &Board, turn: Player) {
    for (side, player) in [(board.mover(), turn), (board.opponent(), turn.other())] {
        let ((fill, ink), on_roll) = (COLOURS[player.index()], player == turn);
        for own in 1..=BAR {
            let (place, count) = (
                if on_roll || own == BAR {
                    own
                } else {
                    BAR - own
                },
                side.on(own),
            );
            (0..count.min(5)).for_each(|level| {
                svg.circle(
                    spot(place, level, on_roll),
                    CHECKER / 2.0 - 0.5,
                    fill,
                    "#777",
                )
            });
            if count > 5 {
                svg.text(spot(place, 4, on_roll), 13.0, ink, &count.to_string());
            }
        }
        for level in 0..side.off() {
            let y = spot(OFF, level, true).1;
            svg.rect(
                (
                    TRAY - 13.0,
                    if on_roll { y } else { 2.0 * MIDDLE - y } - 3.5,
                ),
                (26.0, 7.0),
                2.0,
                fill,
            );
        }
    }
}

fn draw_die(svg: &mut Svg, (x, y): Point, die: u8, (fill, ink): (&str, &str)) {
    svg.rect((x - 13.0, y - 13.0), (26.0, 26.0), 5.0, fill);
    let pairs = [
        (die >= 2, 7.0, -7.0),
        (die >= 4, 7.0, 7.0),
        (die == 6, 7.0, 0.0),
    ]
    .into_iter()
    .filter(|pair| pair.0);
    for (dx, dy) in pairs
        .flat_map(|(_, dx, dy)| [(dx, dy), (-dx, -dy)])
        .chain((die % 2 == 1).then_some((0.0, 0.0)))
    {
        svg.circle((x + dx, y + dy), 2.4, ink, "none");
    }
}

fn draw_stakes(svg: &mut Svg, position: &Position) {
    let (stakes, turn, pips) = (position.stakes(), position.turn(), position.board().pips());
    let (centre, value) = match (position.offer(), stakes.cube().owner()) {
        (Some(_), _) => ((LEFT + 3.0 * POINT, MIDDLE), 2 * stakes.cube().value()),
        (None, owner) => (
            (
                22.0,
                owner.map_or(MIDDLE, |owner| {
                    if owner == turn {
                        TOP + HEIGHT - 15.0
                    } else {
                        TOP + 15.0
                    }
                }),
            ),
            stakes.cube().value(),
        ),
    };
    if stakes.cube_limit() > 1 && !stakes.is_crawford() {
        svg.rect(
            (centre.0 - 15.0, centre.1 - 15.0),
            (30.0, 30.0),
            4.0,
            "#f1f3f5",
        );
        svg.text(
            centre,
            if value < 100 { 16.0 } else { 9.0 },
            "#222",
            &value.to_string(),
        );
    }
    let format = match stakes.format() {
        Format::Money { jacoby, .. } => format!(", money{}", if jacoby { ", Jacoby" } else { "" }),
        Format::Match { length, crawford } => {
            format!(" of {length}{}", if crawford { ", Crawford" } else { "" })
        }
    };
    for (player, pips, y, role) in [
        (turn.other(), pips.1, 13.0, "Opponent"),
        (turn, pips.0, 2.0 * MIDDLE - 13.0, "On roll"),
    ] {
        svg.circle((LEFT + 8.0, y), 7.0, COLOURS[player.index()].0, "#aaa");
        svg.text(
            (LEFT + 6.5 * POINT, y),
            13.0,
            "#fff",
            &format!(
                "{role}: {pips} pips, score {}{format}",
                stakes.score()[player.index()]
            ),
        );
    }
}

fn draw_play(svg: &mut Svg, board: &Board, play: &Play, colour: &str, shift: f64) {
    let mut counts = *board.mover().counts();
    // A checker that only touches down on its way gets one arrow.
    let mut hops: Vec<oihan_backgammon::Step> = Vec::new();
    for step in play.steps() {
        match hops.iter_mut().find(|hop| hop.to == step.from && !hop.hit) {
            Some(hop) => (hop.to, hop.hit) = (step.to, step.hit),
            None => hops.push(*step),
        }
    }
    for step in hops {
        let (from, to) = (usize::from(step.from), usize::from(step.to));
        counts[from] = counts[from].saturating_sub(1);
        let (start, end) = (
            spot(step.from, counts[from], true),
            spot(step.to, counts[to], true),
        );
        svg.arrow(
            (start.0 + shift, start.1 + shift),
            (end.0 + shift, end.1 + shift),
            colour,
        );
        counts[to] += 1;
    }
}

pub(super) fn draw(position: &Position, plays: &[(&Play, &str)]) -> String {
    let mut svg = Svg::new(TRAY + 22.0, HEIGHT + 2.0 * TOP, &position.xgid());
    draw_table(&mut svg);
    draw_checkers(&mut svg, position.board(), position.turn());
    draw_stakes(&mut svg, position);
    if let Some(dice) = position
        .dice()
        .or(plays.first().map(|(play, _)| play.dice()))
    {
        for (die, offset) in [(dice.high(), -17.0), (dice.low(), 17.0)] {
            draw_die(
                &mut svg,
                (LEFT + 10.0 * POINT + offset, MIDDLE),
                die,
                COLOURS[position.turn().index()],
            );
        }
    }
    for (&(play, colour), index) in plays.iter().zip(0..) {
        draw_play(
            &mut svg,
            position.board(),
            play,
            colour,
            if plays.len() > 1 {
                8.0 * f64::from(index) - 4.0
            } else {
                0.0
            },
        );
    }
    svg.finish()
}

/// The position as SVG, with the dice, the cube, the score and arrows for `play`. The player on roll is at the bottom,
/// and the points are numbered from that side.
pub fn svg(position: &Position, play: Option<&Play>) -> String {
    draw(position, play.map(|play| (play, PLAYED)).as_slice())
}
