"""The default forecaster, and the references that share its inputs.

method        `Auto`: its settings, and which members it fits
blend         weights the members by their record; `drift` adds the errors that last
published     a forecast in the data as a member; `record_weather` extrapolates the others
gap_filling   shows the blend its own forecasts in place of lost days
kernel        the day kernel: a `part` for each quarter of the day, each a Gaussian `process`
              with a `covariance`, whose `tuning` starts from a `prior`
additive      a regression with a row for each step, on the `response` to clock and weather
regression    ridge and boosted trees
inputs, days  what the kernel and the regressions know at an origin, as `means` over spans
layout        the scale that load is learnt on; `habits` guards against load that breaks with it
"""
