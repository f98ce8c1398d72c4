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

/// A sweep makes no more moves than this for each position that it may examine.
const MOVES_PER_POSITION: usize = 64;
/// A move is compared with this many before it that lead to the same position.
const MOST_COMPARED: usize = 256;
/// A count of moves shows in nearly any cycle, so a few are enough.
const MOST_CYCLES: usize = 5;

type TurnOf<R> = Turn<<R as Rules>::Roll, <R as Rules>::Move>;
type FlawOf<R> = Flaw<TurnOf<R>>;

/// A position with the way to it.
struct Visit<R: Rules<Position: Clone>> {
    position: R::Position,
    /// The last link of its line, unless it is the start.
    link: Option<usize>,
    plies: usize,
    is_starters_turn: bool,
}

impl<R: Rules<Position: Clone>> Visit<R> {
    fn start(position: &R::Position) -> Self {
        Visit {
            position: position.clone(),
            link: None,
            plies: 0,
            is_starters_turn: true,
        }
    }

    fn duplicate(&self) -> Self {
        Visit {
            position: self.position.clone(),
            ..*self
        }
    }
}

/// One turn of a line. Lines share their beginnings.
struct Link<R: Rules<Position: Clone>> {
    turn: TurnOf<R>,
    previous: Option<usize>,
}

/// One way on from a position.
struct Successor<R: Rules<Position: Clone>> {
    turn: TurnOf<R>,
    position: R::Position,
    key: u64,
    turn_passed: bool,
}

/// All that the rules say about a position.
struct Expansion<R: Rules<Position: Clone>> {
    final_score: Option<i32>,
    rolls: List<(R::Roll, f64)>,
    successors: Vec<Successor<R>>,
}

/// What must be equal between positions with one key. The moves may differ, since a key may treat
/// mirror images as one.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Signature {
    final_score: Option<i32>,
    successors: u64,
}

struct FirstVisit {
    signature: Signature,
    link: Option<usize>,
    plies: usize,
}

pub struct Walk<R: Rules<Position: Clone>, F> {
    rules: R,
    /// The checks that only one kind of game has.
    inspect: F,
    cycles_followed: usize,
    names_players: bool,
    links: Vec<Link<R>>,
    seen: HashMap<u64, FirstVisit>,
    checked: Checked,
}

impl<R: Rules<Position: Clone>, F: Fn(&R::Position) -> Result<(), Finding>> Walk<R, F> {
    pub fn new(rules: R, inspect: F) -> Self {
        Walk {
            rules,
            inspect,
            cycles_followed: 0,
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
        let beginning = || Visit::start(start);
        self.names_players = self.rules.player(start).is_some();
        check_max_score(self.rules.max_score())
            .map_err(|error| self.flaw(finding(FlawKind::Score, &error), None))?;

        // The start's neighbours come first, since their lines are the shortest to read.
        let share = options.nearby / 2;
        self.sweep(beginning(), share)?;

        let mut rng = fastrand::Rng::with_seed(options.seed);
        for _ in 0..options.games {
            let mut game = self.play_game(beginning(), options.plies, &mut rng)?;
            let keys = game
                .iter()
                .map(|visit| self.rules.value_key(&visit.position));
            let keys: Vec<_> = keys.collect();
            self.check_failure(None)?;

            self.follow_cycle(&game, &keys, options.plies)?;
            self.follow_transposition(start, &keys)?;

            let somewhere = game.swap_remove(rng.usize(..game.len()));
            self.sweep(somewhere, share / options.games)?;

            self.check_failure(None)?;
            if !goes_on(&self.checked) {
                break;
            }
        }

        self.check_failure(None)?;
        Ok(self.checked)
    }

    /// Plays one random game, and returns its positions.
    fn play_game(
        &mut self,
        mut visit: Visit<R>,
        most_plies: usize,
        rng: &mut fastrand::Rng,
    ) -> Result<Vec<Visit<R>>, FlawOf<R>> {
        let mut visits = Vec::new();

        loop {
            let mut expansion = self.examine(&visit)?;
            if expansion.final_score.is_some() || visits.len() == most_plies {
                self.count_game(expansion.final_score, &visit, visits.len());
                visits.push(visit);
                return Ok(visits);
            }

            if R::HAS_DICE {
                let roll = draw_roll(&expansion.rolls, rng);
                expansion
                    .successors
                    .retain(|successor| successor.turn.roll == Some(roll));
            }
            let successor = expansion
                .successors
                .swap_remove(rng.usize(..expansion.successors.len()));
            let next = self.take(&visit, successor);
            visits.push(std::mem::replace(&mut visit, next));
        }
    }

    /// If the game came back to a key, goes round that cycle for up to `most_plies`. Nothing may
    /// change.
    fn follow_cycle(
        &mut self,
        game: &[Visit<R>],
        keys: &[u64],
        most_plies: usize,
    ) -> Result<(), FlawOf<R>> {
        let mut plies_by_key = HashMap::new();
        let recurrence = |(ply, key)| Some((plies_by_key.insert(key, ply)?, ply));
        let Some((first, second)) = keys.iter().enumerate().find_map(recurrence) else {
            return Ok(());
        };
        if self.cycles_followed == MOST_CYCLES {
            return Ok(());
        }
        self.cycles_followed += 1;

        let cycle = keys[first + 1..=second].iter().cycle();
        self.follow(game[second].duplicate(), cycle.take(most_plies))
    }

    /// If a line of another length has reached one of the game's keys, plays the rest of the game
    /// after that line too. It must end alike.
    fn follow_transposition(&mut self, start: &R::Position, keys: &[u64]) -> Result<(), FlawOf<R>> {
        let transposes = |&(ply, key): &(usize, &u64)| self.seen[key].plies != ply;
        let Some((ply, key)) = keys.iter().enumerate().rfind(transposes) else {
            return Ok(());
        };

        let link = self.seen[key].link;
        let mut twin = Visit::<R> {
            link,
            ..Visit::start(start)
        };
        for turn in self.line(link) {
            twin.position = self.rules.play(&twin.position, turn.mv);
            twin.plies += 1;
        }
        self.follow(twin, keys[ply + 1..].iter())
    }

    /// Examines the positions with these keys in turn, each one move after the last.
    fn follow<'k>(
        &mut self,
        mut visit: Visit<R>,
        mut keys: impl Iterator<Item = &'k u64>,
    ) -> Result<(), FlawOf<R>> {
        loop {
            let mut successors = self.examine(&visit)?.successors.into_iter();
            let wanted = keys.next().copied();
            match successors.find(|successor| Some(successor.key) == wanted) {
                Some(successor) => visit = self.take(&visit, successor),
                None => return Ok(()),
            }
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
        let mut successors_left = count.saturating_mul(MOVES_PER_POSITION);

        for examined in 0..count {
            let Some(visit) = waiting.pop_front() else {
                break;
            };
            let expansion = self.examine(&visit)?;
            let Some(left) = successors_left.checked_sub(expansion.successors.len()) else {
                break;
            };
            successors_left = left;

            let has_room = examined + waiting.len() < count;
            let identity = (
                self.rules.value_key(&visit.position),
                visit.is_starters_turn,
            );
            if has_room && opened.insert(identity) {
                for successor in expansion.successors {
                    waiting.push_back(self.take(&visit, successor));
                }
            }
        }
        Ok(())
    }

    fn take(&mut self, from: &Visit<R>, successor: Successor<R>) -> Visit<R> {
        self.links.push(Link {
            turn: successor.turn,
            previous: from.link,
        });
        Visit {
            position: successor.position,
            link: Some(self.links.len() - 1),
            plies: from.plies + 1,
            is_starters_turn: from.is_starters_turn != successor.turn_passed,
        }
    }

    /// Runs every check on one position.
    fn examine(&mut self, visit: &Visit<R>) -> Result<Expansion<R>, FlawOf<R>> {
        let expansion = self
            .examine_alone(&visit.position)
            .map_err(|finding| self.flaw(finding, visit.link))?;

        let signature = self.signature(&expansion);
        match self.seen.entry(self.rules.value_key(&visit.position)) {
            Entry::Vacant(vacancy) => {
                vacancy.insert(FirstVisit {
                    signature,
                    link: visit.link,
                    plies: visit.plies,
                });
                self.checked.positions += 1;
            }
            Entry::Occupied(first) if first.get().signature != signature => {
                let first = first.get();
                let other_link = first.link;
                let is_count = first.plies != visit.plies
                    && first.signature.final_score.is_some() != signature.final_score.is_some();
                return Err(self.shared_key(is_count, visit.link, other_link));
            }
            Entry::Occupied(_) => {}
        }

        self.check_failure(visit.link)?;
        Ok(expansion)
    }

    fn check_failure(&self, link: Option<usize>) -> Result<(), FlawOf<R>> {
        match self.rules.failure() {
            Some(error) => Err(self.flaw(finding(FlawKind::Failure, &error), link)),
            None => Ok(()),
        }
    }

    fn examine_alone(&self, position: &R::Position) -> Result<Expansion<R>, Finding> {
        let player = self.rules.player(position);
        require(
            player.is_some() == self.names_players && player.is_none_or(|player| player < 2),
            FlawKind::Player,
            format_args!("player gave {player:?}; it must be 0 or 1 everywhere, or nowhere"),
        )?;

        let key = self.rules.value_key(position);
        let expansion = self.expand(position)?;
        let again = self.expand(position)?;
        require(
            self.signature(&expansion) == self.signature(&again)
                && key == self.rules.value_key(position),
            FlawKind::Unstable,
            "moves, play, outcome or key gave another answer the second time",
        )?;

        let are_distinct = !has_a_turn_twice(&expansion.successors);
        require(are_distinct, FlawKind::Moves, "moves gave one move twice")?;

        (self.inspect)(position)?;
        Ok(expansion)
    }

    fn expand(&self, position: &R::Position) -> Result<Expansion<R>, Finding> {
        let rules = &self.rules;
        let mut expansion = Expansion {
            final_score: rules.ending(position),
            rolls: List::new(),
            successors: Vec::new(),
        };
        if expansion.final_score.is_some() {
            return Ok(expansion);
        }

        rules
            .rolls(position, &mut expansion.rolls)
            .map_err(|error| finding(FlawKind::Rolls, &error))?;
        let mut rolls: Vec<_> = expansion
            .rolls
            .iter()
            .map(|&(roll, _)| Some(roll))
            .collect();
        if !R::HAS_DICE {
            rolls.push(None);
        }

        let mut buffer = R::Buffer::default();
        for roll in rolls {
            let moves = rules.moves(position, roll, &mut buffer);
            if moves.is_empty() {
                let score = rules.stuck(position);
                expansion.final_score =
                    Some(score.map_err(|error| finding(FlawKind::Moves, &error))?);
            }

            for &mv in moves {
                let child = rules.play(position, mv);
                expansion.successors.push(Successor {
                    turn: Turn { roll, mv },
                    key: rules.value_key(&child),
                    turn_passed: players_differ(rules.player(position), rules.player(&child)),
                    position: child,
                });
            }
        }
        Ok(expansion)
    }

    fn signature(&self, expansion: &Expansion<R>) -> Signature {
        let identify = |successor: &Successor<R>| (successor.key, successor.turn_passed);
        let mut successors: Vec<_> = expansion.successors.iter().map(identify).collect();
        successors.sort_unstable();
        successors.dedup();

        Signature {
            final_score: expansion.final_score,
            successors: quick_hash(&successors),
        }
    }

    fn shared_key(
        &self,
        is_count: bool,
        link: Option<usize>,
        other_link: Option<usize>,
    ) -> FlawOf<R> {
        let finding = if is_count {
            Finding {
                kind: FlawKind::MoveCount,
                detail: "key is equal for a finished and an unfinished position (does outcome \
                         count moves? Put the count in the key, or give it as plies_to_limit)"
                    .into(),
            }
        } else {
            Finding {
                kind: FlawKind::SharedKey,
                detail: "key gave one number for two positions with different results or moves \
                         (does it include the side to move?)"
                    .into(),
            }
        };
        Flaw {
            other_line: Some(self.line(other_link)),
            ..self.flaw(finding, link)
        }
    }

    fn flaw(&self, finding: Finding, link: Option<usize>) -> FlawOf<R> {
        // What a game answers after it has failed shows no other flaw.
        let failure = self.rules.failure();
        let finding = match &failure {
            Some(error) => self::finding(FlawKind::Failure, error),
            None => finding,
        };

        Flaw {
            kind: finding.kind,
            detail: finding.detail,
            line: self.line(link),
            other_line: None,
            failure,
        }
    }

    fn line(&self, last: Option<usize>) -> Vec<TurnOf<R>> {
        let indices = std::iter::successors(last, |&index| self.links[index].previous);
        let mut line: Vec<_> = indices.map(|index| self.links[index].turn).collect();
        line.reverse();
        line
    }
}

/// Moves need not be hashable, but equal ones lead to equal keys.
fn has_a_turn_twice<R: Rules<Position: Clone>>(successors: &[Successor<R>]) -> bool {
    let mut by_key: Vec<_> = successors.iter().collect();
    by_key.sort_by_cached_key(|successor| successor.key);

    by_key.iter().enumerate().any(|(index, successor)| {
        let earlier = by_key[..index].iter().rev().take(MOST_COMPARED);
        earlier
            .take_while(|other| other.key == successor.key)
            .any(|other| other.turn == successor.turn)
    })
}

fn finding(kind: FlawKind, error: &Error) -> Finding {
    let detail = match error {
        Error::BrokenGame(detail) | Error::InvalidOption(detail) => detail.clone(),
        other => other.to_string(),
    };
    Finding { kind, detail }
}
