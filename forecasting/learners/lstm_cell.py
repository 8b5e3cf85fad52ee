"""One step of an LSTM and its derivative, compiled: each is a single pass over memory.

`gates` has a row for each of i, f, g and o. The other arrays are flat, and as long as a row.
"""

import numpy as np

from forecasting.core.arrays import Array
from forecasting.core.compiled import compiled

_compiled = compiled(error_model="numpy", fastmath={"contract"})

# Typed, or Numba would work in double precision.
HALF, ONE, SATURATED = np.array([0.5, 1, 5], np.float32)
P0, P1, P2 = np.array([135135, 17325, 378], np.float32)
Q1, Q2, Q3 = np.array([62370, 3150, 28], np.float32)


@_compiled
def _tanh(x: float) -> float:
    """Within 3e-7, and unlike the library's it lets a loop use vector instructions.

    p/q is the [7/6] Padé approximant of tanh(x/2), and the angle is then doubled.
    """
    x = HALF * x
    x = SATURATED if x > SATURATED else -SATURATED if x < -SATURATED else x
    square = x * x
    p = x * (P0 + square * (P1 + square * (P2 + square)))
    q = P0 + square * (Q1 + square * (Q2 + square * Q3))
    return (p + p) * q / (p * p + q * q)


@_compiled
def step_forward(gates: Array, constant: Array, before: Array, cell: Array, state: Array) -> None:
    """c = σ(f) c₋₁ + σ(i) tanh g, and h = σ(o) tanh c. `gates` is left holding σ(i) and so on."""
    for gate in range(4):
        sums, fixed = gates[gate], constant[gate]
        scale = ONE if gate == 2 else HALF  # σ(x) = ½ + ½ tanh(x/2)
        for n in range(len(sums)):
            sums[n] = ONE - scale + scale * _tanh(scale * (sums[n] + fixed[n]))
    let_in, forget, candidate, let_out = gates[0], gates[1], gates[2], gates[3]
    for n in range(len(cell)):
        cell[n] = forget[n] * before[n] + let_in[n] * candidate[n]
    for n in range(len(cell)):
        state[n] = let_out[n] * _tanh(cell[n])


@_compiled
def step_back(
    gates: Array, before: Array, cell: Array, d_state: Array, d_cell: Array, d_gates: Array
) -> None:
    """Fill `d_gates`, the gradient of the gates' sums, and take `d_cell` one step back."""
    let_in, forget, candidate, let_out = gates[0], gates[1], gates[2], gates[3]
    d_in, d_forget, d_candidate, d_out = d_gates[0], d_gates[1], d_gates[2], d_gates[3]
    for n in range(len(cell)):
        squashed, through = _tanh(cell[n]), d_state[n] * let_out[n]
        d_out[n] = through * squashed * (ONE - let_out[n])
        d_cell[n] += through * (ONE - squashed * squashed)
    for n in range(len(cell)):
        through, new = d_cell[n] * let_in[n], candidate[n]
        d_in[n] = through * new * (ONE - let_in[n])
        d_candidate[n] = through * (ONE - new * new)
    for n in range(len(cell)):
        d_cell[n] *= forget[n]
        d_forget[n] = d_cell[n] * before[n] * (ONE - forget[n])
