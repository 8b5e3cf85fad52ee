"""The five papers by letter."""

from forecasting.papers import paper_a, paper_b, paper_c, paper_d, paper_e

PAPERS = {
    module.PAPER.letter: module.PAPER for module in (paper_a, paper_b, paper_c, paper_d, paper_e)
}
