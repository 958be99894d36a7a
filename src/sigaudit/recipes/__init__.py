"""Ways to build a signature (docs/recipes.md)."""

from sigaudit.recipes.best_of import BestOf
from sigaudit.recipes.coxboost import CoxBoost
from sigaudit.recipes.lasso import Lasso
from sigaudit.recipes.own_command import Command
from sigaudit.recipes.pls import PLS
from sigaudit.recipes.recipe import Recipe
from sigaudit.recipes.ridge import Ridge
from sigaudit.recipes.scikit_learn import RecipeEstimator
from sigaudit.recipes.screen_lasso import ScreenLasso
from sigaudit.recipes.supergenes import Supergenes
from sigaudit.recipes.superpc import SuperPC
from sigaudit.recipes.table import RECIPES, as_recipe
from sigaudit.recipes.tgd import TGD
from sigaudit.recipes.top_genes import TopGenes

__all__ = [
    "PLS",
    "RECIPES",
    "TGD",
    "BestOf",
    "Command",
    "CoxBoost",
    "Lasso",
    "Recipe",
    "RecipeEstimator",
    "Ridge",
    "ScreenLasso",
    "SuperPC",
    "Supergenes",
    "TopGenes",
    "as_recipe",
]
