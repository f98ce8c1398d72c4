//! What is behind `oihan.search.Node`.

use std::sync::Arc;

use oihan::search::any::{State, Tree};
use pyo3::prelude::*;

use super::any::HostedGame;
use crate::errors::OrRaise;
use crate::values::Object;

/// A copy of a search's tree.
#[pyclass(frozen, from_py_object, module = "oihan._native")]
#[derive(Clone)]
pub struct KeptTree {
    pub tree: Arc<dyn Tree>,
    /// What a proved value of 1 stands for, and what a mean of 1 does.
    pub points: f64,
    pub mean_points: f64,
}

/// A node of one, with the game's state there.
#[pyclass(frozen, module = "oihan._native")]
pub struct TreeNode {
    kept: KeptTree,
    hosted: HostedGame,
    node: usize,
    before: State,
    /// It is made only when the state is needed, since most nodes are never looked into.
    action: Option<usize>,
}

impl TreeNode {
    fn here(&self) -> State {
        let after = |action| self.before.after(action);
        self.action.map_or_else(|| self.before.clone(), after)
    }
}

/// A node, its move or roll and that in words, and its visits, value, proof and prior.
type Child<'py> = (
    TreeNode,
    Bound<'py, PyAny>,
    String,
    u32,
    Option<f64>,
    bool,
    f32,
);

#[pymethods]
impl TreeNode {
    /// The root.
    #[new]
    fn new(kept: KeptTree, hosted: HostedGame, roll: Option<Bound<PyAny>>) -> PyResult<TreeNode> {
        let before = hosted.board.state().clone();
        let action = match roll {
            Some(roll) => Some(hosted.action(&before, &roll)?),
            None => before.is_before_roll().then_some(0),
        };
        Ok(TreeNode {
            kept,
            hosted,
            node: 0,
            before,
            action,
        })
    }

    fn state<'py>(&self, py: Python<'py>) -> Object<'py> {
        self.hosted.state_object(py, &self.here())
    }

    fn children<'py>(&self, py: Python<'py>) -> PyResult<Vec<Child<'py>>> {
        let state = self.here();
        let mut children = Vec::new();

        for branch in self.kept.tree.branches(self.node, &state).or_raise()? {
            let found = branch.statistics;
            let points = if found.proved {
                self.kept.points
            } else {
                self.kept.mean_points
            };
            let child = TreeNode {
                kept: self.kept.clone(),
                hosted: self.hosted.clone(),
                node: branch.node,
                before: state.clone(),
                action: Some(branch.action),
            };
            children.push((
                child,
                self.hosted.action_object(py, &state, branch.action)?,
                state.write(branch.action),
                found.visits,
                found.value.map(|value| value * points),
                found.proved,
                found.prior,
            ));
        }
        state.check().or_raise()?;
        Ok(children)
    }
}
