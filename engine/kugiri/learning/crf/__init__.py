"""A linear-chain conditional random field (Lafferty, McCallum and Pereira 2001) over sparse features.

`features` has a row for each token, and `firsts` the first token of each sequence and then the number of tokens.
"""

from kugiri.learning.crf.chain import UNKNOWN, Chain, ChainSettings
from kugiri.learning.crf.decoding import Decoded, best_tags, decode, marginals
from kugiri.learning.crf.fitting import fit_chain

__all__ = ["UNKNOWN", "Chain", "ChainSettings", "Decoded", "best_tags", "decode", "fit_chain", "marginals"]
