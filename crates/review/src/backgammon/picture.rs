//! A position as SVG. Points are numbered for the player on roll.

use maud::{Markup, html};
use oihan_backgammon::{BAR, Format, OFF, Play, Player, Position, Step};

use crate::svg::{self, LIVERIES, Livery, PLAYED, Point, Size, Spot, point, size};

const POINT_WIDTH: f64 = 30.0;
const POINT_LENGTH: f64 = 125.0;
const CHECKER: f64 = 26.0;
/// A checker that has been borne off is seen edge on.
const CHECKER_EDGE: Size = size(CHECKER, 7.0);
/// A taller stack shows its count instead.
const TALLEST_STACK: u8 = 5;

/// The playing field: twelve columns of points, with one more for the bar.
const LEFT: f64 = 44.0;
const TOP: f64 = 40.0;
const FIELD_HEIGHT: f64 = 300.0;
const BOTTOM: f64 = TOP + FIELD_HEIGHT;
const MIDDLE: f64 = TOP + FIELD_HEIGHT / 2.0;

/// The middles of what stands side by side.
const CUBE_X: f64 = LEFT / 2.0;
const LEFT_HALF_X: f64 = LEFT + 3.0 * POINT_WIDTH;
const BAR_X: f64 = LEFT + 6.5 * POINT_WIDTH;
const RIGHT_HALF_X: f64 = LEFT + 10.0 * POINT_WIDTH;
const TRAY_X: f64 = LEFT + 13.0 * POINT_WIDTH + 24.0;

const SIZE: Size = size(TRAY_X + 22.0, BOTTOM + TOP);
const CUBE: Size = size(30.0, 30.0);
const DIE: Size = size(26.0, 26.0);

const FRAME_COLOUR: &str = "#5c3d25";
const FIELD_COLOUR: &str = "#c9b48a";
const POINT_COLOURS: [&str; 2] = ["#47694a", "#93743f"];
const NUMBER_COLOUR: &str = "#e9dcc0";
const CUBE_COLOUR: &str = "#f1f3f5";
const OUTLINE_COLOUR: &str = "#777";

/// The letters of a name that fit beside its score.
const LONGEST_NAME: usize = 16;

/// The position as SVG, with the dice, the cube, the score and arrows for `play`. The player on
/// roll is at the bottom, and the points are numbered from that side.
///
/// ```
/// use oihan_backgammon::Position;
///
/// let position = Position::default();
/// let play = position.board().parse_play("8/5 6/5", None)?;
/// assert!(oihan_review::backgammon::svg(&position, Some(&play)).starts_with("<svg"));
/// # Ok::<(), oihan_backgammon::Error>(())
/// ```
pub fn svg(position: &Position, play: Option<&Play>) -> String {
    let arrow = play.map(|&play| Arrow {
        play,
        colour: PLAYED,
    });
    Picture::new(position, arrow.as_slice())
        .alone()
        .into_string()
}

/// What a page must hold for [`Picture::on_page`].
pub(super) fn definitions() -> Markup {
    html! {
        @for seat in [Seat::Bottom, Seat::Top] {
            (svg::definition(seat.table_id(), table(seat)))
        }
    }
}

/// A play to point out.
pub struct Arrow {
    /// The play.
    pub play: Play,
    /// The colour of its arrows.
    pub colour: &'static str,
}

/// The edge of the board at which a player's home is. Each is the other's mirror image.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Seat {
    Bottom,
    Top,
}

impl Seat {
    /// Where something lies for this player that lies at (`x`, `y`) for the one at the bottom.
    fn at(self, x: f64, y: f64) -> Point {
        match self {
            Seat::Bottom => point(x, y),
            Seat::Top => point(x, SIZE.height - y),
        }
    }

    /// The centre of this player's checker at `level`, from 0, of a point, the bar or the tray.
    fn spot(self, place: u8, level: u8) -> Point {
        let rise = CHECKER * (f64::from(level.min(TALLEST_STACK - 1)) + 0.5);
        match place {
            OFF => self.at(
                TRAY_X,
                BOTTOM - (CHECKER_EDGE.height + 1.0) * (f64::from(level) + 0.5),
            ),
            // A hit checker waits on the side where it must enter.
            BAR => self.at(BAR_X, MIDDLE - CHECKER / 2.0 - rise),
            _ => self.along(place, rise),
        }
    }

    /// The place on one of this player's points that is `distance` from its base.
    fn along(self, number: u8, distance: f64) -> Point {
        let (from_left, y) = match number {
            ..=12 => (12 - number, BOTTOM - distance),
            _ => (number - 13, TOP + distance),
        };
        let column = from_left + u8::from(from_left >= 6);
        self.at(LEFT + POINT_WIDTH * (f64::from(column) + 0.5), y)
    }

    fn table_id(self) -> &'static str {
        match self {
            Seat::Bottom => "table-from-bottom",
            Seat::Top => "table-from-top",
        }
    }
}

/// A position with what is to be pointed out in it.
pub struct Picture<'a> {
    position: &'a Position,
    arrows: &'a [Arrow],
    bottom: Player,
    names: Option<&'a [String; 2]>,
    score: [u32; 2],
}

impl<'a> Picture<'a> {
    /// A picture with the player on roll at the bottom.
    pub fn new(position: &'a Position, arrows: &'a [Arrow]) -> Picture<'a> {
        Picture {
            position,
            arrows,
            bottom: position.turn(),
            names: None,
            score: position.stakes().score().map(u32::from),
        }
    }

    /// The same with the players named and seated.
    pub fn between(self, names: &'a [String; 2], bottom: Player) -> Picture<'a> {
        Picture {
            names: Some(names),
            bottom,
            ..self
        }
    }

    /// The same with another score, such as the one after the game.
    pub fn with_score(self, score: [u32; 2]) -> Picture<'a> {
        Picture { score, ..self }
    }

    /// The name among the [`Picture::spots`] of one of a player's points, bar or tray.
    pub fn spot_name(&self, player: Player, place: u8) -> String {
        match (place, self.seat(player)) {
            (BAR, _) => format!("bar-{}", player.index()),
            (OFF, _) => format!("off-{}", player.index()),
            (_, Seat::Bottom) => place.to_string(),
            (_, Seat::Top) => (BAR - place).to_string(),
        }
    }

    /// The points, the bars and the trays as places to click, to be laid over the picture.
    pub fn spots(&self) -> Markup {
        let points = (1..BAR).map(|number| (self.bottom, number));
        let others = Player::BOTH.map(|player| [(player, BAR), (player, OFF)]);
        let places = points.chain(others.into_iter().flatten());
        svg::spots(SIZE, places.map(|(player, place)| self.spot(player, place)))
    }

    fn spot(&self, player: Player, place: u8) -> Spot {
        let seat = self.seat(player);
        let board = self.position.board_seen_by(player);
        let own = board.mover().on(place);
        let quarter = FIELD_HEIGHT / 4.0;

        let name = |player| self.name(player);
        let (centre, label) = match place {
            BAR => (
                seat.at(BAR_X, TOP + quarter),
                format!("Bar: {own} of {}", name(player)),
            ),
            OFF => {
                let label = format!("Off: {} of {}", board.mover().off(), name(player));
                (seat.at(TRAY_X, BOTTOM - quarter), label)
            }
            _ => {
                let checkers = match (own, board.opponent().on(BAR - place)) {
                    (0, 0) => "empty".into(),
                    (0, others) => format!("{others} of {}", name(player.other())),
                    _ => format!("{own} of {}", name(player)),
                };
                (
                    seat.along(place, quarter),
                    format!("Point {place}: {checkers}"),
                )
            }
        };
        Spot {
            name: self.spot_name(player, place),
            label,
            centre,
            size: size(POINT_WIDTH, FIELD_HEIGHT / 2.0),
        }
    }

    /// A picture that stands by itself.
    pub fn alone(&self) -> Markup {
        self.draw(table(self.seat(self.position.turn())))
    }

    /// A smaller one, for a page that has many.
    pub fn on_page(&self) -> Markup {
        self.draw(svg::reuse(self.seat(self.position.turn()).table_id()))
    }

    fn seat(&self, player: Player) -> Seat {
        if player == self.bottom {
            Seat::Bottom
        } else {
            Seat::Top
        }
    }

    fn draw(&self, background: Markup) -> Markup {
        let turn = self.position.turn();
        let shapes = html! {
            (background)
            @for player in [turn, turn.other()] {
                (self.checkers(player))
                (self.caption(player))
            }
            (self.cube())
            (self.dice())
            (self.plays())
        };
        svg::picture(SIZE, &self.position.xgid(), shapes)
    }

    fn checkers(&self, player: Player) -> Markup {
        let board = self.position.board_seen_by(player);
        let side = board.mover();
        let seat = self.seat(player);
        let Livery { fill, ink } = LIVERIES[player.index()];

        let mut discs = Vec::new();
        for place in 1..=BAR {
            for level in 0..side.on(place).min(TALLEST_STACK) {
                discs.push(svg::circle(seat.spot(place, level), CHECKER / 2.0 - 0.5));
            }
        }

        html! {
            (svg::group(fill, OUTLINE_COLOUR, discs))
            @for place in (1..=BAR).filter(|&place| side.on(place) > TALLEST_STACK) {
                @let count = side.on(place);
                (svg::label(seat.spot(place, count), 13.0, ink, &count.to_string()))
            }
            @for level in 0..side.off() {
                (svg::rect(seat.spot(OFF, level), CHECKER_EDGE, 2.0, fill))
            }
        }
    }

    fn name(&self, player: Player) -> String {
        match self.names {
            Some(names) => names[player.index()].chars().take(LONGEST_NAME).collect(),
            None if player == self.position.turn() => String::from("On roll"),
            None => String::from("Opponent"),
        }
    }

    /// The line on a player's edge, with a checker to show the colour.
    fn caption(&self, player: Player) -> Markup {
        let stakes = self.position.stakes();
        let name = self.name(player);
        let pips = self.position.board_seen_by(player).mover().pips();
        let score = self.score[player.index()];
        let text = format!(
            "{name}: {pips} pips, score {score}{}",
            terms(stakes.format())
        );

        let centre = self.seat(player).at(BAR_X, SIZE.height - 13.0);
        let checker = svg::circle(point(CUBE_X, centre.y), 7.0);
        html! {
            (svg::group(LIVERIES[player.index()].fill, "#aaa", [checker]))
            (svg::label(centre, 13.0, "#fff", &text))
        }
    }

    fn cube(&self) -> Markup {
        let stakes = self.position.stakes();
        if stakes.cube_limit() == 1 || stakes.is_crawford() {
            return Markup::default();
        }

        let cube = stakes.cube();
        let is_offered = self.position.offer().is_some();
        let centre = match cube.owner() {
            _ if is_offered => point(LEFT_HALF_X, MIDDLE),
            Some(owner) => self.seat(owner).at(CUBE_X, BOTTOM - CUBE.height / 2.0),
            None => point(CUBE_X, MIDDLE),
        };
        let value = cube.value() * if is_offered { 2 } else { 1 };
        let font_size = if value < 100 { 16.0 } else { 9.0 };

        html! {
            (svg::rect(centre, CUBE, 4.0, CUBE_COLOUR))
            (svg::label(centre, font_size, "#222", &value.to_string()))
        }
    }

    fn dice(&self) -> Markup {
        let of_the_play = self.arrows.first().map(|arrow| arrow.play.dice());
        let livery = LIVERIES[self.position.turn().index()];
        let centre = point(RIGHT_HALF_X, MIDDLE);
        let offset = DIE.width / 2.0 + 4.0;

        html! {
            @if let Some(dice) = self.position.dice().or(of_the_play) {
                (die(centre.moved(-offset, 0.0), dice.high(), livery))
                (die(centre.moved(offset, 0.0), dice.low(), livery))
            }
        }
    }

    fn plays(&self) -> Markup {
        html! {
            @for (index, arrow) in self.arrows.iter().enumerate() {
                (self.play(arrow, svg::arrow_shift(index, self.arrows.len())))
            }
        }
    }

    /// An arrow for each checker moved, from the top of one stack to the top of another.
    fn play(&self, arrow: &Arrow, shift: f64) -> Markup {
        let seat = self.seat(self.position.turn());
        let mut counts = *self.position.board().mover().counts();

        let mut shapes = Vec::new();
        for Step { from, to, .. } in journeys(&arrow.play) {
            let left = &mut counts[usize::from(from)];
            *left = left.saturating_sub(1);
            let start = seat.spot(from, *left);

            let arrived = &mut counts[usize::from(to)];
            let end = seat.spot(to, *arrived);
            *arrived += 1;

            shapes.push(svg::arrow(start, end, shift, arrow.colour));
        }
        html! { @for shape in shapes { (shape) } }
    }
}

/// A play's steps, joined where a checker only touches down on its way.
fn journeys(play: &Play) -> Vec<Step> {
    let mut journeys: Vec<Step> = Vec::new();
    for step in play.steps() {
        let goes_on = |journey: &&mut Step| journey.to == step.from && !journey.hit;
        match journeys.iter_mut().find(goes_on) {
            Some(journey) => {
                journey.to = step.to;
                journey.hit = step.hit;
            }
            None => journeys.push(*step),
        }
    }
    journeys
}

/// What follows a score.
fn terms(format: Format) -> String {
    match format {
        Format::Money { jacoby: true, .. } => ", money, Jacoby".into(),
        Format::Money { .. } => ", money".into(),
        Format::Match { length, crawford } => {
            format!(" of {length}{}", if crawford { ", Crawford" } else { "" })
        }
    }
}

/// The empty board, numbered for the player at `seat`.
fn table(seat: Seat) -> Markup {
    let half = size(6.0 * POINT_WIDTH, FIELD_HEIGHT);
    let tray = size(POINT_WIDTH, FIELD_HEIGHT);
    html! {
        (svg::rect(point(SIZE.width / 2.0, MIDDLE), SIZE, 6.0, FRAME_COLOUR))
        (svg::rect(point(LEFT_HALF_X, MIDDLE), half, 0.0, FIELD_COLOUR))
        (svg::rect(point(RIGHT_HALF_X, MIDDLE), half, 0.0, FIELD_COLOUR))
        (svg::rect(point(TRAY_X, MIDDLE), tray, 0.0, FIELD_COLOUR))
        @for number in 1..BAR {
            (triangle(number))
            (svg::label(seat.along(number, -9.0), 11.0, NUMBER_COLOUR, &number.to_string()))
        }
    }
}

fn triangle(number: u8) -> Markup {
    let base = Seat::Bottom.along(number, 0.0);
    let corners = [
        base.moved(-POINT_WIDTH / 2.0, 0.0),
        base.moved(POINT_WIDTH / 2.0, 0.0),
        Seat::Bottom.along(number, POINT_LENGTH),
    ];
    svg::polygon(&corners, POINT_COLOURS[usize::from(number % 2)])
}

fn die(centre: Point, value: u8, livery: Livery) -> Markup {
    // Pips come in opposite pairs, with one in the middle for an odd number.
    const PAIRS: [Point; 3] = [point(7.0, -7.0), point(7.0, 7.0), point(7.0, 0.0)];

    let mut pips = Vec::new();
    for offset in &PAIRS[..usize::from(value / 2)] {
        pips.push(centre.moved(offset.x, offset.y));
        pips.push(centre.moved(-offset.x, -offset.y));
    }
    if value % 2 == 1 {
        pips.push(centre);
    }

    html! {
        (svg::rect(centre, DIE, 5.0, livery.fill))
        (svg::group(livery.ink, "none", pips.into_iter().map(|pip| svg::circle(pip, 2.4))))
    }
}
