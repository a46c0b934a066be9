"""A Markov decision process that is given as arrays, as a game for one player."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from ._errors import UnsupportedError
from ._game import Adapter, Game, Transitions
from ._native import Step
from ._probabilities import NOISE, SINGLE_NOISE


def from_arrays(transitions: Any, rewards: Any, *, start: int = 0) -> Game[Any, Any]:
    """A decision process in the arrays of pymdptoolbox. Pass `discount=` or `horizon=` to `solve`.

    States and actions are numbers from 0. Chance moves at `(state, action)`, and its roll is the next state.

    Args:
        transitions: For each action, a square matrix of the probabilities from each state to each. They are one
            array of shape (A, S, S), or a sequence of dense or sparse matrices.
        rewards: Of shape (S, A), or (S,) for each state, or like the transitions. In the first, `-inf` forbids an
            action, whose probabilities are then not read.
        start: The state that `solve` speaks of. It solves all of them.

    Raises:
        UnsupportedError: If the shapes do not fit, or the probabilities of an action do not add up to 1.
    """
    import numpy

    matrices = matrices_of(transitions, "transitions")
    states, actions = matrices[0].shape[0], len(matrices)
    for action, matrix in enumerate(matrices):
        if matrix.shape != (states, states) or not states:
            shapes = f"the transitions of action {action} have the shape {matrix.shape}, and not {(states, states)}"
            raise UnsupportedError(f"{shapes}. The action must be the first of the three axes")
    if start not in range(states):
        raise ValueError(f"start is {start!r}, and must be a state from 0 to {states - 1}")
    try:
        of_actions, of_rolls = rewards_of(rewards, states, actions)
    except UnsupportedError:
        raise
    except (TypeError, ValueError) as error:
        raise UnsupportedError(f"the rewards are no array of numbers: {error}") from None
    is_allowed = of_actions != -numpy.inf
    # Each roll's state and action as one number, its next state, its probability and its reward.
    rolls = [rolls_of(matrices[action], of_rolls and of_rolls[action]) for action in range(actions)]
    pairs = numpy.concatenate([rows * actions + action for action, (rows, *_) in enumerate(rolls)])
    kept = numpy.flatnonzero(is_allowed.ravel()[pairs])
    order = kept[numpy.argsort(pairs[kept], kind="stable")]
    pairs, (targets, odds, gains) = (
        pairs[order],
        (numpy.concatenate(part)[order] for part in [*zip(*rolls, strict=True)][1:]),
    )

    def refuse(bad: Any, problem: str, numbers: Any) -> None:
        """`bad` are places among the pairs of a state and an action, and `numbers` what is wrong with each."""
        for pair, number in zip(bad[:1], numbers, strict=False):
            raise UnsupportedError(f"action {pair % actions} of state {pair // actions} {problem.format(number)}")

    refuse(pairs[bad := ~(odds >= 0)], "has a probability of {}", odds[bad])
    refuse(pairs[bad := ~(abs(gains) <= 1e100)], "has a reward of {}", gains[bad])
    allowed = numpy.flatnonzero(is_allowed)
    own, totals = of_actions.ravel()[allowed], numpy.bincount(pairs, odds, states * actions)[allowed]
    refuse(allowed[bad := ~(abs(own) <= 1e100)], "has a reward of {}", own[bad])
    noise = SINGLE_NOISE if any(matrix.dtype == numpy.float32 for matrix in matrices) else NOISE
    refuse(allowed[bad := abs(totals - 1) > noise], "has probabilities that add up to {}, not to 1", totals[bad])

    degrees = [is_allowed.sum(axis=1), numpy.bincount(pairs, minlength=states * actions)[allowed]]
    acting = [Acting(*divmod(pair, actions)) for pair in allowed.tolist()]
    table = Transitions(
        states=states,
        nodes=[*range(states), *acting],
        ends=numpy.concatenate(degrees).cumsum().astype(numpy.uint32),
        targets=numpy.concatenate([states + numpy.arange(len(allowed)), targets]).astype(numpy.uint32),
        rewards=numpy.concatenate([own, gains]) if of_rolls else own,
        odds=numpy.concatenate([numpy.zeros(len(allowed)), odds]),
        actions=[action for _, action in acting],
    )
    return Process(table, int(start))


def is_sparse(matrix: Any) -> bool:
    return hasattr(matrix, "tocsr")


def matrices_of(arrays: Any, name: str) -> list[Any]:
    import numpy

    if is_sparse(arrays) and arrays.ndim == 2:
        raise UnsupportedError(f"the {name} are one matrix. Give a list, with a matrix for each action")
    try:
        matrices = [matrix.tocsr() if is_sparse(matrix) else numpy.asarray(matrix) for matrix in arrays]
    except (TypeError, ValueError) as error:
        raise UnsupportedError(f"the {name} are not a matrix for each action: {error}") from None
    if not matrices or any(matrix.ndim != 2 or matrix.dtype.kind not in "biuf" for matrix in matrices):
        raise UnsupportedError(f"the {name} must hold a matrix of numbers for each action")
    return matrices


def rewards_of(rewards: Any, states: int, actions: int) -> tuple[Any, list[Any]]:
    """Those of each state and action, and any matrices of those of each roll."""
    import numpy

    rewards = rewards.toarray() if is_sparse(rewards) else rewards
    first = numpy.asarray(rewards).flat[0] if hasattr(rewards, "iloc") else next(iter(rewards), 0)
    if is_sparse(first) or (numpy.ndim(first) == 2 and not isinstance(rewards, numpy.matrix)):
        matrices = matrices_of(rewards, "rewards")
        shapes: object = [matrix.shape for matrix in matrices]
        if shapes == [(states, states)] * actions:
            return numpy.zeros((states, actions)), matrices
    else:
        array = numpy.asarray(rewards, dtype=float)
        if (shapes := array.shape) in [(states,), (states, actions)]:
            return numpy.broadcast_to(array.reshape(states, -1), (states, actions)), []
    fitting = f"{(states, actions)}, {(states,)} or {(actions, states, states)}"
    raise UnsupportedError(f"the rewards have the shape {shapes}, and the transitions need {fitting}")


def rolls_of(matrix: Any, rewards: Any) -> tuple[Any, Any, Any, Any]:
    """The states, next states, probabilities and rewards of one action. `rewards` is a matrix, or else empty."""
    import numpy

    rows, columns = matrix.nonzero()

    def entries(of: Any) -> Any:
        return numpy.asarray(of[rows, columns] if len(rows) else [], dtype=float).ravel()

    if is_sparse(matrix) and not matrix.has_canonical_format:
        rows, columns = numpy.unique([rows, columns], axis=1)
    gains = numpy.zeros(len(rows)) if isinstance(rewards, list) else entries(rewards)
    return rows.astype(numpy.int64), columns, entries(matrix), gains


class Acting(NamedTuple):
    """Chance picks the result of an action."""

    state: int
    action: int


class Process(Adapter):
    """The solver reads the arrays. The methods serve `check`, and whoever plays the game by hand."""

    players, title = 1, "Decision process"

    def __init__(self, table: Transitions, first: int) -> None:
        self.transitions = self.table = table
        self.first = first
        self.numbers = {node: number for number, node in enumerate(table.nodes)}

    def kind(self, unseen: list[Any] | None) -> tuple[bool, bool]:
        return True, True

    def contents(self) -> object:
        table = self.table
        return table.states, table.actions, table.ends, table.targets, table.rewards, table.odds

    def start(self) -> int:
        return self.first

    def payoff(self, state: Any, /) -> None:
        return None

    def is_chance(self, state: Any, /) -> bool:
        return isinstance(state, tuple)

    def places(self, state: Any) -> tuple[int, int]:
        """Where the state's moves begin and end in the arrays."""
        node, ends = self.numbers[state], self.table.ends
        return int(ends[node - 1]) if node else 0, int(ends[node])

    def moves(self, state: Any, /) -> Iterable[int]:
        names = self.table.targets if self.is_chance(state) else self.table.actions
        return [int(move) for move in names[slice(*self.places(state))]]

    def odds(self, state: Any, move: int, /) -> float:
        return float(self.table.odds[self.edge(state, move)])

    def edge(self, state: Any, move: int) -> int:
        table, (first, end) = self.table, self.places(state)
        if not self.is_chance(state):
            return table.actions.index(move, first, end)
        return first + int((table.targets[first:end] == move).argmax())

    def play(self, state: Any, move: int, /) -> Step[Any]:
        at, table = self.edge(state, move), self.table
        return Step(table.nodes[table.targets[at]], float(table.rewards[at]) if at < len(table.rewards) else 0)

    def roots(self) -> Iterable[int]:
        return range(self.table.states)
