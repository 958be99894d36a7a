"""Simulated survival times, and what a study of unlimited size would make of them."""

import math
from dataclasses import dataclass, replace

import numpy as np
from scipy.special import gammainc, gammaln

from sigaudit.kernels.arrays import Flags, Floats
from sigaudit.messages import InputError

_TIME_POINTS = 400


@dataclass(frozen=True, eq=False)
class Mixture:
    """A population as kinds of patient, each with a log hazard and a share of the whole."""

    log_hazard: Floats
    share: Floats


@dataclass(frozen=True)
class Lifetimes:
    """A Weibull baseline, censored uniformly up to `follow_up`. Times round up to `step`."""

    shape: float
    scale: float
    follow_up: float
    step: float | None = None

    def draw(self, log_hazard: Floats, rng: np.random.Generator) -> tuple[Floats, Flags]:
        clock = np.log(rng.exponential(size=len(log_hazard))) - log_hazard
        death = self.scale * np.exp(clock / self.shape)
        lost = self.follow_up * (1.0 - rng.random(len(death)))
        time = np.minimum(death, lost)
        if self.step is not None:
            time = (np.ceil(time / self.step) * self.step).round(12)
        return time, death <= lost

    def censored_share(self, mixture: Mixture) -> float:
        if math.isinf(self.follow_up):
            return 0.0
        # Survival averaged over the follow-up is an incomplete gamma function.
        power = 1.0 / self.shape
        log_reach = self.shape * math.log(self.follow_up / self.scale) + mixture.log_hazard
        log_reach = np.clip(log_reach, -30.0, 600.0)
        mean = np.exp(gammaln(1 + power) - power * log_reach) * gammainc(power, np.exp(log_reach))
        return float(mixture.share @ mean)

    def censoring(self, share: float, mixture: Mixture) -> "Lifetimes":
        """The same, with the follow-up that censors this share of the population."""
        from scipy.optimize import brentq  # Slow to import.

        if share == 0:
            return replace(self, follow_up=math.inf)

        def lasting(log_length: float) -> "Lifetimes":
            return replace(self, follow_up=self.scale * math.exp(log_length))

        try:
            return lasting(brentq(lambda x: lasting(x).censored_share(mixture) - share, -300, 300))
        except ValueError:
            raise InputError(f"No follow-up censors {share:.0%} of this population.") from None

    def marginal_coefficients(self, mixture: Mixture, means: Floats, variances: Floats) -> Floats:
        """The limit of each gene's own Cox coefficient, with times that are not rounded.

        Within each kind of patient a gene is normal: `means` is kinds × genes. The limit is the
        root of the expected score, which is integrated over the log of the cumulative hazard.
        """
        log_hazard = mixture.log_hazard[mixture.share > 1e-9]
        end = self.shape * math.log(self.follow_up / self.scale)
        last = min(3.0 - log_hazard.min(), end)
        edges = np.linspace(min(-log_hazard.max(), last) - 9.0, last, _TIME_POINTS + 1)
        moments = (edges[1:] + edges[:-1]) / 2
        cumulative = np.exp(np.minimum(moments[:, None] + mixture.log_hazard, 6.0))
        followed = -np.expm1((moments - end) / self.shape)
        at_risk = mixture.share * np.exp(-cumulative)
        dying = at_risk * cumulative * followed[:, None]
        observed, deaths = dying.sum(axis=0) @ means, dying.sum(axis=1)

        coef = np.zeros(means.shape[1])
        for _ in range(100):
            weight = np.exp(means * coef)
            total = at_risk @ weight
            mean, square = at_risk @ (weight * means) / total, at_risk @ (weight * means**2) / total
            score = observed - deaths @ (mean + coef * variances)
            step = score / (deaths @ (square - mean**2 + variances))
            coef += np.clip(step, -0.5, 0.5)
            if np.abs(step).max(initial=0.0) < 1e-9:
                break
        return np.where(np.abs(coef) < 1e-9, 0.0, coef)
