"""The list of built-in recipes, apart from `BestOf`, which chooses among them."""

from sigaudit.recipes.coxboost import CoxBoost
from sigaudit.recipes.lasso import Lasso
from sigaudit.recipes.pls import PLS
from sigaudit.recipes.recipe import Recipe
from sigaudit.recipes.ridge import Ridge
from sigaudit.recipes.screen_lasso import ScreenLasso
from sigaudit.recipes.supergenes import Supergenes
from sigaudit.recipes.superpc import SuperPC
from sigaudit.recipes.tgd import TGD
from sigaudit.recipes.top_genes import TopGenes

SINGLE_RECIPES: dict[str, type[Recipe]] = {
    recipe.name: recipe
    for recipe in (
        ScreenLasso,
        TopGenes,
        TGD,
        Lasso,
        Ridge,
        CoxBoost,
        SuperPC,
        Supergenes,
        PLS,
    )
}
