import itertools

import networkx as nx
import numpy as np
import pytest

from kugiri.learning.communities import find_communities, modularity
from kugiri.learning.graph_layout import lay_out

GRAPHS = [
    nx.karate_club_graph(),
    nx.les_miserables_graph(),
    nx.ring_of_cliques(8, 4),
    *(nx.gnm_random_graph(60, 70, seed) for seed in range(4)),
]


@pytest.mark.parametrize("graph", GRAPHS)
def test_modularity_is_that_of_networkx_and_as_high_as_its_louvain(graph):
    graph = nx.convert_node_labels_to_integers(graph)
    matrix = nx.to_numpy_array(graph)
    found = find_communities(matrix, seed=1)
    members = [np.flatnonzero(found == number).tolist() for number in range(found.max() + 1)]
    assert modularity(matrix, found) == pytest.approx(nx.community.modularity(graph, members))
    theirs = [nx.community.modularity(graph, nx.community.louvain_communities(graph, seed=seed)) for seed in range(5)]
    assert modularity(matrix, found) >= np.mean(theirs) - 1e-9
    assert list(map(len, members)) == sorted(map(len, members), reverse=True)


def test_a_layout_is_seeded_and_keeps_communities_and_components_apart():
    graph = nx.disjoint_union_all([nx.ring_of_cliques(4, 5), nx.star_graph(6), *[nx.path_graph(2)] * 5])
    matrix = nx.to_numpy_array(graph)
    communities = find_communities(matrix, seed=1)
    points = lay_out(matrix, communities, 1, 1.6)
    assert np.array_equal(points, lay_out(matrix, communities, 1, 1.6))
    assert not np.allclose(points, lay_out(matrix, communities, 2, 1.6))
    apart = np.linalg.norm(points[:, None] - points, axis=2)
    assert (communities[(apart + 99 * np.eye(len(points))).argmin(axis=1)] == communities)[:20].all()
    for one, other in itertools.combinations(map(list, nx.connected_components(graph)), 2):
        assert apart[np.ix_(one, other)].min() > 0.75
