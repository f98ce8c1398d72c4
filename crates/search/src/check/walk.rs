//! Visiting positions, and comparing those that have one key.

use std::collections::hash_map::Entry;
use std::collections::{HashMap, HashSet, VecDeque};

use super::flaw::{Finding, Flaw, FlawKind, Turn, require};
use super::{CheckOptions, Checked};
use crate::dice::draw_roll;
use crate::game::{check_max_score, players_differ};
use crate::hashing::quick_hash;
use crate::rules::Rules;
use crate::{Error, List};

type TurnOf<R> = Turn<<R as Rules>::Roll, <R as Rules>::Move>;
type FlawOf<R> = Flaw<TurnOf<R>>;

/// A position with the way to it.
struct Visit<R: Rules> {
    position: R::Position,
    /// The last link of its line, unless it is the start.
    link: Option<usize>,
    is_starters_turn: bool,
}

/// One turn of a line. Lines share their beginnings.
struct Link<R: Rules> {
    turn: TurnOf<R>,
    previous: Option<usize>,
}

/// One way on from a position.
struct Exit<R: Rules> {
    turn: TurnOf<R>,
    position: R::Position,
    turn_passed: bool,
}

/// All that the rules say about a position.
struct Survey<R: Rules> {
    final_score: Option<i32>,
    rolls: List<(R::Roll, f64)>,
    exits: Vec<Exit<R>>,
}

/// What must be equal between positions with one key. The moves may differ, since a key may treat
/// mirror images as one.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Signature {
    final_score: Option<i32>,
    exits: u64,
}

struct Sighting {
    signature: Signature,
    link: Option<usize>,
}

pub struct Walk<R: Rules, F> {
    rules: R,
    /// The checks that only one kind of game has.
    inspect: F,
    /// Such a game often draws by a count of moves too, which its key rightly leaves out.
    draws_by_history: bool,
    names_players: bool,
    links: Vec<Link<R>>,
    seen: HashMap<u64, Sighting>,
    checked: Checked,
}

impl<R: Rules, F: Fn(&R::Position) -> Result<(), Finding>> Walk<R, F> {
    pub fn new(rules: R, inspect: F, draws_by_history: bool) -> Self {
        Walk {
            rules,
            inspect,
            draws_by_history,
            names_players: false,
            links: Vec::new(),
            seen: HashMap::new(),
            checked: Checked::default(),
        }
    }

    pub fn run(
        mut self,
        start: &R::Position,
        options: &CheckOptions,
        mut goes_on: impl FnMut(&Checked) -> bool,
    ) -> Result<Checked, FlawOf<R>> {
        let beginning = || Visit {
            position: start.clone(),
            link: None,
            is_starters_turn: true,
        };
        self.names_players = self.rules.player(start).is_some();
        check_max_score(self.rules.max_score())
            .map_err(|error| self.flaw(finding(FlawKind::Score, &error), None))?;

        // The start's neighbours come first, since their lines are the shortest to read.
        let share = options.nearby / 2;
        self.sweep(beginning(), share)?;

        let mut rng = fastrand::Rng::with_seed(options.seed);
        for _ in 0..options.games {
            let somewhere = self.play_game(beginning(), options.plies, &mut rng)?;
            self.sweep(somewhere, share / options.games)?;

            if !goes_on(&self.checked) {
                break;
            }
        }
        Ok(self.checked)
    }

    /// Plays one random game, and returns one of its positions.
    fn play_game(
        &mut self,
        mut visit: Visit<R>,
        most_plies: usize,
        rng: &mut fastrand::Rng,
    ) -> Result<Visit<R>, FlawOf<R>> {
        let mut visits = Vec::new();

        loop {
            let mut survey = self.examine(&visit)?;
            if survey.final_score.is_some() || visits.len() == most_plies {
                self.count_game(survey.final_score, &visit, visits.len());
                visits.push(visit);
                return Ok(visits.swap_remove(rng.usize(..visits.len())));
            }

            if R::HAS_DICE {
                let roll = draw_roll(&survey.rolls, rng);
                survey.exits.retain(|exit| exit.turn.roll == Some(roll));
            }
            let exit = survey.exits.swap_remove(rng.usize(..survey.exits.len()));
            let next = self.take(&visit, exit);
            visits.push(std::mem::replace(&mut visit, next));
        }
    }

    fn count_game(&mut self, final_score: Option<i32>, last: &Visit<R>, plies: usize) {
        let checked = &mut self.checked;
        checked.plies += plies;

        match final_score {
            None => checked.unfinished += 1,
            Some(0) => checked.draws += 1,
            Some(score) if (score > 0) == last.is_starters_turn => checked.wins += 1,
            Some(_) => checked.losses += 1,
        }
    }

    /// Examines up to `count` positions breadth first, each key once with each side to move.
    fn sweep(&mut self, from: Visit<R>, count: usize) -> Result<(), FlawOf<R>> {
        let mut waiting = VecDeque::from([from]);
        let mut opened = HashSet::new();

        for examined in 0..count {
            let Some(visit) = waiting.pop_front() else {
                break;
            };
            let survey = self.examine(&visit)?;

            let has_room = examined + waiting.len() < count;
            let identity = (self.rules.key(&visit.position), visit.is_starters_turn);
            if has_room && opened.insert(identity) {
                for exit in survey.exits {
                    waiting.push_back(self.take(&visit, exit));
                }
            }
        }
        Ok(())
    }

    fn take(&mut self, from: &Visit<R>, exit: Exit<R>) -> Visit<R> {
        self.links.push(Link {
            turn: exit.turn,
            previous: from.link,
        });
        Visit {
            position: exit.position,
            link: Some(self.links.len() - 1),
            is_starters_turn: from.is_starters_turn != exit.turn_passed,
        }
    }

    /// Runs every check on one position.
    fn examine(&mut self, visit: &Visit<R>) -> Result<Survey<R>, FlawOf<R>> {
        let survey = self
            .examine_alone(&visit.position)
            .map_err(|finding| self.flaw(finding, visit.link))?;

        let signature = self.signature(&survey);
        if self.draws_by_history && signature.final_score == Some(0) {
            return Ok(survey);
        }

        match self.seen.entry(self.rules.key(&visit.position)) {
            Entry::Vacant(vacancy) => {
                let link = visit.link;
                vacancy.insert(Sighting { signature, link });
                self.checked.positions += 1;
            }
            Entry::Occupied(first) if first.get().signature != signature => {
                let other_link = first.get().link;
                return Err(self.shared_key(visit.link, other_link));
            }
            Entry::Occupied(_) => {}
        }
        Ok(survey)
    }

    fn examine_alone(&self, position: &R::Position) -> Result<Survey<R>, Finding> {
        let player = self.rules.player(position);
        require(
            player.is_some() == self.names_players && player.is_none_or(|player| player < 2),
            FlawKind::Player,
            format_args!("player gave {player:?}; it must be 0 or 1 everywhere, or nowhere"),
        )?;

        let key = self.rules.key(position);
        let survey = self.survey(position)?;
        let again = self.survey(position)?;
        require(
            self.signature(&survey) == self.signature(&again) && key == self.rules.key(position),
            FlawKind::Unstable,
            "moves, play, outcome or key gave another answer the second time",
        )?;

        (self.inspect)(position)?;
        Ok(survey)
    }

    fn survey(&self, position: &R::Position) -> Result<Survey<R>, Finding> {
        let rules = &self.rules;
        let mut survey = Survey {
            final_score: rules.ending(position),
            rolls: List::new(),
            exits: Vec::new(),
        };
        if survey.final_score.is_some() {
            return Ok(survey);
        }

        rules
            .rolls(position, &mut survey.rolls)
            .map_err(|error| finding(FlawKind::Rolls, &error))?;
        let mut rolls: Vec<_> = survey.rolls.iter().map(|&(roll, _)| Some(roll)).collect();
        if !R::HAS_DICE {
            rolls.push(None);
        }

        let mut buffer = R::Buffer::default();
        for roll in rolls {
            let moves = rules.moves(position, roll, &mut buffer);
            if moves.is_empty() {
                let score = rules.stuck(position);
                survey.final_score = Some(score.map_err(|error| finding(FlawKind::Moves, &error))?);
            }

            for (index, &mv) in moves.iter().enumerate() {
                let is_new = !moves[..index].contains(&mv);
                require(is_new, FlawKind::Moves, "moves gave one move twice")?;

                let child = rules.play(position, mv);
                survey.exits.push(Exit {
                    turn: Turn { roll, mv },
                    turn_passed: players_differ(rules.player(position), rules.player(&child)),
                    position: child,
                });
            }
        }
        Ok(survey)
    }

    fn signature(&self, survey: &Survey<R>) -> Signature {
        let identify = |exit: &Exit<R>| (self.rules.key(&exit.position), exit.turn_passed);
        let mut exits: Vec<_> = survey.exits.iter().map(identify).collect();
        exits.sort_unstable();
        exits.dedup();

        Signature {
            final_score: survey.final_score,
            exits: quick_hash(&exits),
        }
    }

    fn shared_key(&self, link: Option<usize>, other_link: Option<usize>) -> FlawOf<R> {
        let finding = Finding {
            kind: FlawKind::SharedKey,
            detail: "key gave one number for two positions with different results or moves \
                     (does it include the side to move?)"
                .into(),
        };
        Flaw {
            other_line: Some(self.line(other_link)),
            ..self.flaw(finding, link)
        }
    }

    fn flaw(&self, finding: Finding, link: Option<usize>) -> FlawOf<R> {
        Flaw {
            kind: finding.kind,
            detail: finding.detail,
            line: self.line(link),
            other_line: None,
        }
    }

    fn line(&self, last: Option<usize>) -> Vec<TurnOf<R>> {
        let indices = std::iter::successors(last, |&index| self.links[index].previous);
        let mut line: Vec<_> = indices.map(|index| self.links[index].turn).collect();
        line.reverse();
        line
    }
}

fn finding(kind: FlawKind, error: &Error) -> Finding {
    let detail = match error {
        Error::BrokenGame(detail) | Error::InvalidOption(detail) => detail.clone(),
        other => other.to_string(),
    };
    Finding { kind, detail }
}
