"""The flow of each optimiser, and the papers' pipelines and networks."""

from forecasting.papers.exhibits import Diagram

AGAIN = "until the budget is spent"

FLOWS = {
    "abc": Diagram(
        "The bee colony",
        (
            "Scatter the food sources",
            "Employed bees move one coordinate",
            "Onlookers pick sources by roulette",
            "Keep each better move",
            "Scouts replace spent sources",
        ),
        {AGAIN: (4, 1)},
    ),
    "iabc": Diagram(
        "The improved bee colony",
        (
            "Scatter the bees",
            "Employ the fittest: 80% falling to 20%",
            ("Half are pulled towards the best", "Half move by a partner alone"),
            "Onlookers search around the best",
            "The worst tenth try their opposite",
            "Scouts replace spent sources",
        ),
        {AGAIN: (5, 1)},
    ),
    "igwo": Diagram(
        "The improved grey wolves",
        (
            "Scatter the wolves",
            "Find the three leaders",
            ("Hunt with the leaders", "Learn from neighbours"),
            "Keep the best of three places",
        ),
        {AGAIN: (3, 1)},
    ),
    "bat": Diagram(
        "The bat algorithm",
        (
            "Scatter the bats",
            "Draw a frequency; update velocity",
            ("Fly", "Or walk around the best"),
            "Take a better point if loud enough",
            "Grow quieter; pulse faster",
        ),
        {AGAIN: (4, 1)},
    ),
    "glowworm": Diagram(
        "The glowworm swarm",
        (
            "Scatter the glowworms",
            "Update luciferin",
            "Find brighter worms within the radius",
            "Step towards the brightest",
            "Adapt the radius",
        ),
        {AGAIN: (4, 1)},
    ),
    "firefly": Diagram(
        "The firefly algorithm",
        (
            "Scatter the fireflies",
            "Rank by brightness",
            "Move towards every brighter one",
            "Add a random step, and cool it",
        ),
        {AGAIN: (3, 1)},
    ),
    "pso": Diagram(
        "The particle swarm",
        (
            "Scatter the particles",
            "Update each best and the swarm's",
            ("Inertia", "Pull to own best", "Pull to swarm's best"),
            "Clamp the velocity and move",
        ),
        {AGAIN: (3, 1)},
    ),
    "acpso": Diagram(
        "The adaptive chaotic swarm",
        (
            "Start from a logistic map",
            "Update each best and the swarm's",
            "Set inertia by standing",
            "Clamp the velocity and move",
            "Search chaotically around the best",
            "The find replaces a particle",
        ),
        {AGAIN: (5, 1)},
    ),
    "grid": Diagram(
        "Grid search",
        ("Lay a regular grid", "Score the next points", "Keep the best"),
        {AGAIN: (2, 1)},
    ),
    "random": Diagram(
        "Random search", ("Draw uniform points", "Score them", "Keep the best"), {AGAIN: (2, 0)}
    ),
}

PIPELINE_A = Diagram(
    "Pipeline",
    (
        ("Past load", "Calendar", "Weather and price"),
        "Density peaks; bees choose the cut-off",
        ("Cluster 1", "…", "Cluster C"),
        "Bees choose its features",
        "Bees tune its three-kernel ELM",
        "A new hour goes to the nearest cluster",
    ),
)

PIPELINE_B = Diagram(
    "Pipeline",
    (
        ("Temperatures", "Humidity", "GDP"),
        "Principal components",
        "Add the previous day's load",
        "Glowworms choose the starting weights",
        "Back-propagation trains them",
        "The day's load",
    ),
)

BP_NETWORK = Diagram(
    "The 5-4-1 network",
    (
        ("Previous load", "Highest temperature", "Lowest temperature", "Humidity", "GDP"),
        ("tanh",) * 4,
        "The day's load",
    ),
)

PIPELINE_C = Diagram(
    "Pipeline",
    (
        "Load",
        "VMD into five modes",
        ("R1: mode 1", "R2: modes 2 and 3", "R3: modes 4 and 5"),
        "Bats tune a forest for each",
        "Forecast each group",
        "Sum",
    ),
)

FOREST = Diagram(
    "The random forest",
    (
        "Training rows",
        ("Bootstrap 1, tree 1", "…", "Bootstrap n, tree n"),
        "The mean of the trees",
    ),
)

PIPELINE_E = Diagram(
    "Pipeline",
    (
        "Load and factors, an hour earlier",
        "Min-max scaling",
        "RFE ranks the factors",
        "Keep the top K",
        "LSTM with attention",
        "The next hour's load",
    ),
    {"for each K": (4, 3)},
)

ATTENTION_NETWORK = Diagram(
    "The network",
    (
        ("Load", "Factor 2", "Factor K"),
        "One shared LSTM",
        ("Query: the load's state", "Keys: each factor's state"),
        "Cosine, then softmax",
        "Weighted sum of the states",
        "Dense layer",
    ),
)

LSTM_CELL = Diagram(
    "The LSTM cell",
    (
        ("Input x", "Last output h"),
        ("Forget gate f", "Input gate i", "Candidate g"),
        "Cell c = f·c + i·g",
        "Output gate o: h = o·tanh(c)",
    ),
    {"next step": (3, 0)},
)

PIPELINE_D = Diagram(
    "Pipeline",
    (
        "Load",
        ("Lyapunov exponent", "Improved C-C"),
        "Delay states",
        "Tracked neighbours",
        "LSSVR tuned by ACPSO",
        "Next step",
    ),
    loops={"append it, until the day is done": (5, 2)},
)
