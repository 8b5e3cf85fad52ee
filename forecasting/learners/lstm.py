"""An LSTM's last state, for inputs that are mostly the same at every step.

`nn.LSTM` would multiply those by their weights again at each step, and trains in twice the time.
Here units run down and rows across, so that each gate is one block of memory.
"""

from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from forecasting.learners.lstm_cell import step_back, step_forward


def last_state(lstm: nn.LSTM, series: Tensor, fixed: Tensor) -> Tensor:
    """The state after reading series (rows, channels, steps), with `fixed` beside every step."""
    reading, recurrent, bias, other_bias = lstm.parameters()
    of_series, of_fixed = reading.split([series.shape[1], fixed.shape[1]], 1)
    constant = torch.addmm((bias + other_bias)[:, None], of_fixed, fixed.T)
    return _Steps.apply(torch.cat([recurrent, of_series], 1), constant, series).T


class _Steps(torch.autograd.Function):
    """The gates' sums are W [h; x] + constant. The series gets no gradient."""

    @staticmethod
    def forward(context: Any, *tensors: Tensor) -> Tensor:
        weights, constant, series = (tensor.detach().numpy() for tensor in tensors)
        (rows, channels, steps), units = series.shape, len(weights) // 4
        read = np.empty((steps + 1, units + channels, rows), np.float32)
        cells = np.empty((steps + 1, units * rows), np.float32)
        gates = np.empty((steps, 4, units * rows), np.float32)
        read[0], cells[0], read[:-1, units:] = 0, 0, series.T
        for t in range(steps):
            np.matmul(weights, read[t], out=gates[t].reshape(-1, rows))
            state = read[t + 1, :units].ravel()
            step_forward(gates[t], constant.reshape(4, -1), cells[t], cells[t + 1], state)
        context.kept = weights, read, cells, gates
        return torch.from_numpy(read[-1, :units])

    @staticmethod
    def backward(context: Any, *gradients: Tensor) -> tuple[Tensor, Tensor, None]:
        weights, read, cells, gates = context.kept
        d_state = gradients[0].contiguous().numpy()
        units, rows = d_state.shape
        d_weights, d_cell = np.zeros_like(weights), np.zeros_like(cells[0])
        d_sums, d_constant = np.zeros((2, 4 * units, rows), np.float32)
        for t in reversed(range(len(gates))):
            step_back(gates[t], *cells[t : t + 2], d_state.ravel(), d_cell, d_sums.reshape(4, -1))
            d_constant += d_sums
            d_weights += d_sums @ read[t].T
            if t:
                d_state = weights[:, :units].T @ d_sums
        return torch.from_numpy(d_weights), torch.from_numpy(d_constant), None
