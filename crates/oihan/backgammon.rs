//! Backgammon: the rules, the engine, records and review.

pub use oihan_backgammon::{
    Action, BAR, Board, CHECKERS, Changes, Cube, Dice, DiceStream, Ending, Error, Format, Game,
    GameResult, IllegalPlay, OFF, Offer, Phase, Play, Player, Position, Redouble, Side, Stakes,
    Step, Win,
};
pub use oihan_backgammon_engine::{
    CubeAction, CubeDecision, CubeResponse, Engine, EngineOptions, Error as EngineError, Estimate,
    Evaluation, Evaluator, EvaluatorError, Level, MAX_PLIES, MatchEquityTable, Probabilities,
    RankedPlay, Rollout, RolloutRun, RolloutSettings, Settings, Skill, Subject, Weights,
    checker_counts, cubeless, mean_rolls,
};
pub use oihan_records::backgammon::{self as record, Match};
pub use oihan_review::backgammon::{
    Candidate, CardOptions, CubeAtScore, CubeByScore, CubeError, CubeLevel, CubeTable, Decision,
    EffectivePips, Failure, Figures, GamePhase, Index, Judgement, Kind, MarketLoser, MarketLosers,
    MatchResult, Mistake, Performance, PipCount, PlayedRoll, PlayerSeason, PositionKind, Review,
    ReviewSettings, RollMap, Season, SeasonError, TakePoint, TakePoints, Tally, svg,
};
