"""A recipe's settings are declared once, shown by its signature, and frozen."""

import inspect
import pickle
from dataclasses import dataclass

import pytest
from pydantic import Field, ValidationError

from sigaudit.recipes import RECIPES, BestOf, Command, Ridge, TopGenes, as_recipe
from sigaudit.recipes.own_python import Estimator, Function


@pytest.mark.parametrize("kind", [*RECIPES.values(), Command, Function, Estimator])
def test_the_signature_and_the_help_have_every_setting(kind):
    parameters = inspect.signature(kind).parameters
    assert list(parameters) == list(kind.model_fields)
    assert list(inspect.signature(kind.__init__).parameters) == ["self", *parameters]
    help_text = " ".join(kind.__doc__.split())
    for name, field in kind.model_fields.items():
        assert parameters[name].kind is inspect.Parameter.KEYWORD_ONLY
        assert field.description
        assert field.description in help_text


@pytest.mark.parametrize("kind", RECIPES.values())
def test_the_defaults_shown_are_those_used(kind):
    defaults = {name: shown.default for name, shown in inspect.signature(kind).parameters.items()}
    assert kind(**defaults) == kind()


def test_a_subclass_shows_the_same_signature_before_and_after_its_first_use():
    TopGenes()

    class Mine(TopGenes):
        """My recipe."""

        depth: int | None = Field(default=2, description="How deep.")

    before = str(inspect.signature(Mine))
    assert before.endswith("adjust: bool = False, depth: int | None = 2) -> None")
    assert Mine(k=3).depth == 2
    assert str(inspect.signature(Mine)) == before
    assert Mine.__doc__.endswith("depth : int or None, default 2\n    How deep.")


def test_settings_cannot_be_changed_even_through_the_list_that_gave_them():
    contenders = ["ridge", "top-genes"]
    recipe = BestOf(recipes=contenders)
    contenders.append("lasso")
    assert recipe.changed(folds=3).recipes == (Ridge(), TopGenes())
    with pytest.raises(ValidationError, match="frozen"):
        recipe.folds = 3


def test_equal_recipes_have_one_hash():
    recipes = [TopGenes(), TopGenes(k=20), TopGenes(k=5), BestOf(), as_recipe("best-of")]
    assert len(set(recipes)) == len(set(map(hash, recipes))) == 3
    assert set(pickle.loads(pickle.dumps(recipes))) == set(recipes)


def test_a_recipe_has_a_hash_though_the_users_code_has_none():
    @dataclass
    class Build:
        def __call__(self, cohort): ...

    assert len({as_recipe(Build()), as_recipe(Build())}) == 1


def test_a_contender_may_be_a_contest_itself():
    recipe = BestOf(recipes="ridge,best-of:by=apparent")
    assert recipe.recipes[1] == BestOf(by="apparent")
    assert as_recipe(recipe.settings()) == recipe
