"""The first step of the recipes that rank genes one at a time."""

from typing import Any, ClassVar

from pydantic import Field, model_validator

from sigaudit.kernels.arrays import Ints
from sigaudit.recipes.recipe import Count, Nearby, Probability, SignatureRecipe
from sigaudit.recipes.training import Training, strongest
from sigaudit.stats.cox import two_sided_p
from sigaudit.stats.genes import false_discovery_rates


class ScreeningRecipe(SignatureRecipe):
    """Keeps the genes with the best Cox score tests, by their number or by a threshold."""

    default_k: ClassVar[int]
    k: Count | None = Field(
        default=None,
        description=(
            "The number of genes that pass the screen. Without it, top-genes keeps 20 and "
            "screen-lasso 200. With `p` or `fdr` it is only an optional upper limit."
        ),
    )
    p: Probability | None = Field(
        default=None, description="Keep the genes whose p-value is at most this."
    )
    fdr: Probability | None = Field(
        default=None,
        description="Keep the genes up to this Benjamini–Hochberg false discovery rate.",
    )
    adjust: bool = Field(
        default=False, description="Test each gene given the covariates, and not alone."
    )

    @model_validator(mode="before")
    @classmethod
    def _with_default_k(cls, settings: dict[str, Any]) -> dict[str, Any]:
        given = {name for name in ("k", "p", "fdr") if settings.get(name) is not None}
        if {"p", "fdr"} <= given:
            raise ValueError("give p or fdr, not both")
        return settings if given else {**settings, "k": cls.default_k}

    def _arguments(self) -> dict[str, Any]:
        # A `k` that was only the default must not become a limit when a threshold is added.
        return {**super()._arguments(), "k": self._given.get("k")}

    def _screen(self, training: Training) -> Ints:
        z = training.screen(adjusted=self.adjust).z()
        passing = None
        if self.p is not None:
            passing = two_sided_p(z) <= self.p
        elif self.fdr is not None:
            passing = false_discovery_rates(two_sided_p(z)) <= self.fdr
        genes = strongest(z, self.k, passing)
        training.details["genes_screened_in"] = len(genes)
        return genes

    def _nearby_screens(self) -> Nearby:
        if self.p is None and self.fdr is None:
            k = self.k or self.default_k
            return {"k": [max(k // 2, 1), max(3 * k // 4, 1), 3 * k // 2, 2 * k]}
        setting, level = ("p", self.p) if self.fdr is None else ("fdr", self.fdr)
        return {setting: [min(factor * (level or 1.0), 1.0) for factor in (0.5, 2.0)]}

    def _screening_step(self) -> str:
        tests = "Cox score tests" + (" adjusted for any covariates" if self.adjust else "")
        if self.p is None and self.fdr is None:
            kept = f"the best {self.k:,}"
        else:
            rule = f"p ≤ {self.p:g}" if self.p else f"a false discovery rate ≤ {self.fdr:g}"
            kept = f"those with {rule}" + (f" (at most {self.k:,})" if self.k else "")
        return f"Genes were ranked one at a time by {tests}, keeping {kept}."
