"""The ten real posteriors in NumPyro. Each takes the data of its Stan program."""

from collections.abc import Callable
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
import numpyro.distributions as dist
from numpyro import deterministic, factor, sample
from numpyro.distributions import constraints

Data = dict[str, Any]


def flat(name: str, constraint: Any = constraints.real, shape: tuple[int, ...] = ()) -> Any:
    return sample(name, dist.ImproperUniform(constraint, (), shape))


def positive(name: str, prior: Any, shape: tuple[int, ...] = ()) -> Any:
    """With no correction for truncation, as in the Stan programs."""
    value = flat(name, constraints.positive, shape)
    factor(f"{name}_prior", prior.log_prob(value).sum())
    return value


def normals(name: str, sd: float, size: int) -> Any:
    return sample(name, dist.Normal(0, sd).expand([size]).to_event())


def eight_schools(d: Data) -> None:
    eta = normals("eta", 1, 8)
    theta = sample("mu", dist.Normal(0, 5)) + positive("tau", dist.Cauchy(0, 5)) * eta
    sample("y", dist.Normal(deterministic("theta", theta), d["sigma"]), obs=d["y"])


def kidiq(d: Data) -> None:
    school, iq = d["mom_hs"], d["mom_iq"]
    mean = np.column_stack([np.ones(len(iq)), school, iq, school * iq]) @ flat("beta", shape=(4,))
    sample("y", dist.Normal(mean, positive("sigma", dist.Cauchy(0, 2.5))), obs=d["kid_score"])


def earnings(d: Data) -> None:
    beta = flat("beta", shape=(2,))
    sigma = flat("sigma", constraints.positive)
    sample("y", dist.Normal(beta[0] + beta[1] * d["height"], sigma), obs=d["earn"])


def kilpisjarvi(d: Data) -> None:
    alpha = sample("alpha", dist.Normal(d["pmualpha"], d["psalpha"]))
    beta = sample("beta", dist.Normal(d["pmubeta"], d["psbeta"]))
    sample("y", dist.Normal(alpha + beta * d["x"], flat("sigma", constraints.positive)), obs=d["y"])


def autoregression(d: Data) -> None:
    order, y = int(d["K"]), d["y"]
    lagged = np.column_stack([y[order - k : -k] for k in range(1, order + 1)])
    mean = sample("alpha", dist.Normal(0, 10)) + lagged @ normals("beta", 10, order)
    sample("y", dist.Normal(mean, positive("sigma", dist.Cauchy(0, 2.5))), obs=y[order:])


def garch(d: Data) -> None:
    mu = flat("mu")
    alpha0 = flat("alpha0", constraints.positive)
    alpha1 = flat("alpha1", constraints.unit_interval)
    beta1 = deterministic("beta1", flat("share", constraints.unit_interval) * (1 - alpha1))
    factor("jacobian", jnp.log1p(-alpha1))

    def step(variance: Any, y: Any) -> tuple[Any, Any]:
        return alpha0 + alpha1 * (y - mu) ** 2 + beta1 * variance, variance

    _, variances = jax.lax.scan(step, d["sigma1"] ** 2, d["y"])
    sample("y", dist.Normal(mu, jnp.sqrt(variances)), obs=d["y"])


def gauss_mix(d: Data) -> None:
    mu = flat("mu", constraints.ordered_vector, (2,))
    factor("mu_prior", dist.Normal(0, 2).log_prob(mu).sum())
    sigma = positive("sigma", dist.Normal(0, 2), (2,))
    theta = sample("theta", dist.Beta(5, 5))
    terms = dist.Normal(mu, sigma).log_prob(d["y"][:, None])
    factor("y", jnp.logaddexp(jnp.log(theta) + terms[:, 0], jnp.log1p(-theta) + terms[:, 1]).sum())


def diamonds(d: Data) -> None:
    centred = d["X"][:, 1:] - d["X"][:, 1:].mean(axis=0)
    mean = sample("Intercept", dist.StudentT(3, 8, 10)) + centred @ normals("b", 1, 24)
    factor("half", np.log(2))
    sample("y", dist.Normal(mean, positive("sigma", dist.StudentT(3, 0, 10))), obs=d["Y"])


def radon(d: Data) -> None:
    spread = positive("sigma_alpha", dist.Normal(0, 1))
    alpha = sample("mu_alpha", dist.Normal(0, 10)) + spread * normals("alpha_raw", 1, int(d["J"]))
    mean = alpha[d["county_idx"] - 1] + sample("beta", dist.Normal(0, 10)) * d["floor_measure"]
    sample("y", dist.Normal(mean, positive("sigma_y", dist.Normal(0, 1))), obs=d["log_radon"])


def wells(d: Data) -> None:
    predictors = np.column_stack([d["dist"] / 100, d["arsenic"], d["educ"] / 4])
    logits = flat("alpha") + predictors @ flat("beta", shape=(3,))
    sample("y", dist.Bernoulli(logits=logits), obs=d["switched"])


MODELS: dict[str, Callable[[Data], None]] = {
    model.__name__: model
    for model in (
        eight_schools,
        kidiq,
        earnings,
        kilpisjarvi,
        garch,
        gauss_mix,
        diamonds,
        radon,
        wells,
    )
} | {"arK": autoregression}
