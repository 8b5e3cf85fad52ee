"""Each optimiser's equations and source, for the lab's "How it works"."""

_PSO = r"$$v \leftarrow w v + c_1 r_1 (p - x) + c_2 r_2 (g - x), \qquad x \leftarrow x + v$$"

NOTES = {
    "abc": (
        r"""A bee changes one coordinate against a random partner $k$, and keeps the better point.
Onlookers choose sources in proportion to $1 / (1 + f)$.

$$v_j = x_j + \phi (x_j - x_{kj}), \qquad \phi \sim U(-1, 1)$$""",
        "Karaboga (2005)",
    ),
    "iabc": (
        r"""The fittest $N (0.8 - 0.6\,t/T)$ bees are employed, and half of those are guided.
Onlookers search around the best employed bee $x_b$. The worst tenth try their mirror image in the
colony's extent $[a, b]$. On masks, a move copies some of its guide's bits.

$$v_\text{guided} = x + \phi (x - x_k) + \psi (x_\text{best} - x) \qquad
v_\text{onlooker} = x_b + \phi (x - x_k) \qquad v_\text{opposite} = a + b - x$$""",
        "Di et al., *Short-term load forecasting with improved ABC and IDPC-MKELM* (Paper A)",
    ),
    "igwo": (
        r"""A wolf keeps the best of its place, a hunt with the three leaders $L$, and a step learnt
from a neighbour $n$ and any wolf $q$. $A$ shrinks to zero as the search goes on.

$$g = \tfrac13 \sum_L \left(x_L - A\,|C x_L - x|\right) \qquad h_d = x_d + r (x_{nd} - x_{qd})$$""",
        "Nadimi-Shahraki, Taghian and Mirjalili (2021)",
    ),
    "bat": (
        r"""A bat flies at a random frequency $q$ or, with chance $1 - r$, walks around the best
point. It takes a better point with chance $A$, then grows quieter and pulses faster.

$$v \leftarrow v + (x - x_\text{best})\,q \qquad A \leftarrow a A \qquad
r = r_0 (1 - e^{-\lambda t})$$""",
        "Yang (2010), as used by Liu, Gao and Cao (Paper C)",
    ),
    "glowworm": (
        r"""Each worm steps towards the brightest worm within its radius $r$, which shrinks in a
crowd. This is what Paper B calls its firefly algorithm.

$$\ell \leftarrow (1 - \rho) \ell + \frac{\gamma}{1 + f(x)} \qquad
x \leftarrow x + s \frac{x_j - x}{\|x_j - x\|} \qquad
r \leftarrow \min(r_s, \max(0, r + \beta (n_t - |N|)))$$""",
        "Krishnanand and Ghose (2009), as used by Zhu, He and Tao (Paper B)",
    ),
    "firefly": (
        r"""A firefly moves towards every brighter one $j$, less strongly the farther off it is.

$$x \leftarrow x + e^{-g d_j^2} (x_j - x) + a (U - \tfrac12)$$""",
        "Yang (2008)",
    ),
    "pso": (
        f"A particle is drawn to its own best $p$ and to the swarm's best $g$.\n\n{_PSO}",
        "Kennedy and Eberhart (1995)",
    ),
    "acpso": (
        r"""The logistic map $z \leftarrow 4z(1 - z)$ places the first particles, and tries ten
points around the best $g$ in each iteration. Good particles get less inertia $w$, poor ones more.

"""
        + _PSO,
        "Sun and Chang, *Short-term load forecasting with improved chaos theory and ACPSO-LSSVR* "
        "(Paper D)",
    ),
    "grid": (r"A budget of $n$ allows about $n^{1/d}$ values on each of $d$ axes.", ""),
    "random": (r"$n$ draws miss the best share $p$ of the space with chance $(1 - p)^n$.", ""),
}
