"""Chooses the cells: each peer on the inputs that the champions get in the matrix `full`."""

from collections import Counter
from dataclasses import dataclass, field, replace
from fnmatch import fnmatchcase

from peers.runner.catalogue import PeerFile, load_problem, peer_files_of, problem_names
from peers.runner.errors import InputError
from peers.runner.program import Recipe, Tally

SMALLEST = 1 << 20
STANDARD_SIZE = 16 << 20
LONG_BUDGET = 10.0  # seconds, for the CPU at the standard size, where an interpreter must fit
SHORT_BUDGET = 1.5


@dataclass(frozen=True)
class Selection:
    problems: list[str] = field(default_factory=list)
    variants: list[str] = field(default_factory=list)
    backends: list[str] = field(default_factory=list)
    datasets: list[str] = field(default_factory=list)
    params: list[str] = field(default_factory=list)
    sizes: list[str] = field(default_factory=list)
    budget: float | None = None

    @property
    def matrix(self) -> str:
        return "full" if self == Selection(self.problems) else "custom"


@dataclass(frozen=True)
class Cell:
    peer_file: PeerFile
    recipe: Recipe
    budget: float
    trial: bool = False  # not recorded: it only tells how long a larger input would take

    @property
    def series(self) -> tuple[PeerFile, str]:
        return self.peer_file, self.recipe.shape

    def name(self, all_threads: int | str) -> str:
        peer_file, recipe = self.peer_file, self.recipe
        threads = all_threads if peer_file.peer.threaded else 1
        shape = f"{recipe.shape}/{recipe.size}"
        return f"{recipe.problem}/{peer_file.name}/{shape}/{peer_file.feed}/threads:{threads}"


def make_plan(tally: Tally, selection: Selection) -> list[Cell]:
    """In the order to run them: by problem, then by size, with each input's cells together."""
    known = sorted({variant["problem"] for variant in tally.variants()} & set(problem_names()))
    _check_names("problem", selection.problems, known)
    problems = [name for name in known if not selection.problems or name in selection.problems]
    cells = [cell for problem in problems for cell in _cells_of(tally, problem, selection)]
    _check_names("peer", selection.variants, [cell.peer_file.name for cell in cells])
    _check_names("dataset", selection.datasets, [cell.recipe.dataset for cell in cells])
    _check_names("param", selection.params, [word for cell in cells for word in _settings(cell.recipe)])
    cells = [cell for cell in cells if _is_chosen(cell, selection)]
    if not cells:
        raise InputError("no cell matches all of the flags; --dry-run with fewer lists the cells")
    cells += _trials(cells)
    return sorted(cells, key=lambda cell: (cell.recipe.problem, cell.recipe.size, cell.recipe.shape))


def _cells_of(tally: Tally, problem: str, selection: Selection) -> list[Cell]:
    recipes = [recipe for recipe in tally.resident_inputs(problem, []) if recipe.size >= SMALLEST]
    headline = Counter(recipe.shape for recipe in recipes).most_common(1)[0][0]
    if selection.sizes:
        recipes = _resized(recipes, tally.resident_inputs(problem, selection.sizes))
    cited = load_problem(problem).cited_size
    cells = []
    for recipe in recipes:
        standard = recipe.size <= STANDARD_SIZE or recipe.size == cited
        on_cpu = recipe.size == STANDARD_SIZE or (recipe.size > STANDARD_SIZE and recipe.shape == headline)
        for peer_file in peer_files_of(problem):
            if peer_file.backend == "cuda" or on_cpu or selection.sizes:
                budget = LONG_BUDGET if peer_file.backend == "cpu" and standard else SHORT_BUDGET
                cells.append(Cell(peer_file, recipe, selection.budget or budget))
    return cells


def _resized(usual: list[Recipe], resized: list[Recipe]) -> list[Recipe]:
    """A dataset that the matrix keeps small stays so, since its answer can outgrow the memory."""
    if any(recipe.size == 0 for recipe in resized):
        raise InputError("--size must be above 0")
    largest = {recipe.dataset: recipe.size for recipe in sorted(usual, key=lambda recipe: recipe.size)}
    limits = {dataset: size for dataset, size in largest.items() if size < max(largest.values())}
    return [recipe for recipe in resized if recipe.size <= limits.get(recipe.dataset, recipe.size)]


def _trials(cells: list[Cell]) -> list[Cell]:
    """One at the standard size for each series that starts above it."""
    smallest = {cell.series: cell for cell in sorted(cells, key=lambda cell: -cell.recipe.size)}
    return [
        replace(cell, recipe=replace(cell.recipe, size=STANDARD_SIZE), trial=True)
        for cell in smallest.values()
        if cell.recipe.size > STANDARD_SIZE
    ]


def _settings(recipe: Recipe) -> list[str]:
    return [f"{key}={value}" for key, value in recipe.params]


def _is_chosen(cell: Cell, selection: Selection) -> bool:
    def matches(names: list[str], globs: list[str]) -> bool:
        return not globs or any(fnmatchcase(name, glob) for name in names for glob in globs)

    return (
        matches([cell.peer_file.name], selection.variants)
        and matches([cell.peer_file.backend], selection.backends)
        and matches([cell.recipe.dataset], selection.datasets)
        and (not cell.recipe.params or matches(_settings(cell.recipe), selection.params))
    )


def _check_names(kind: str, globs: list[str], known: list[str]) -> None:
    for glob in globs:
        if not any(name == glob if kind == "problem" else fnmatchcase(name, glob) for name in known):
            raise InputError(f"unknown {kind} '{glob}'; known: {', '.join(sorted(set(known))) or 'none'}")
