import tracemalloc

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from scipy.spatial.distance import cdist, directed_hausdorff, pdist

import pymulan as pm
from tests.miml.bags import random_bags

# Bags of 300 and 600 instances span blocks.
SIZES = st.lists(st.sampled_from([1, 2, 5, 40, 255, 300, 600]), min_size=1, max_size=4)


def pairwise(function, bags, others):
    return np.array([[function(a, b) for b in others] for a in bags])


def plain_kernel(normalization, gamma):
    def total(a, b):
        return np.exp(-gamma * cdist(a, b, "sqeuclidean")).sum()

    return {
        "sum": total,
        "mean": lambda a, b: total(a, b) / (len(a) * len(b)),
        "cosine": lambda a, b: total(a, b) / np.sqrt(total(a, a) * total(b, b)),
    }[normalization]


PLAIN_DISTANCES = {
    "maximal": lambda a, b: max(directed_hausdorff(a, b)[0], directed_hausdorff(b, a)[0]),
    "average": lambda a, b: np.concatenate([cdist(a, b).min(0), cdist(a, b).min(1)]).mean(),
}


@given(SIZES, SIZES, st.sampled_from(["sum", "mean", "cosine"]))
def test_kernel_follows_its_definition(sizes, other_sizes, normalization):
    bags, others = random_bags(sizes), random_bags(other_sizes, seed=1)
    plain, options = (
        plain_kernel(normalization, 0.3),
        {"gamma": 0.3, "normalization": normalization},
    )
    np.testing.assert_allclose(pm.bag_kernel(bags, **options), pairwise(plain, bags, bags))
    np.testing.assert_allclose(
        pm.bag_kernel(bags, others, **options), pairwise(plain, bags, others)
    )


@given(SIZES, SIZES, st.sampled_from(["maximal", "average"]))
def test_distances_follow_their_definition(sizes, other_sizes, distance):
    bags, others = random_bags(sizes), random_bags(other_sizes, seed=1)
    plain = PLAIN_DISTANCES[distance]
    among = pm.hausdorff_distances(bags, distance=distance)
    np.testing.assert_allclose(among, pairwise(plain, bags, bags))
    between = pm.hausdorff_distances(bags, others, distance=distance)
    np.testing.assert_allclose(between, pairwise(plain, bags, others))


@pytest.mark.parametrize("columns", [["row"], [0], [-3]])
def test_spatial_columns_have_their_own_gamma_and_the_power_applies_to_both(columns):
    def plain(a, b):
        spatial = cdist(a[:, :1], b[:, :1], "sqeuclidean")
        return (np.exp(-0.2 * cdist(a[:, 1:], b[:, 1:], "sqeuclidean") - 3 * spatial) ** 2).mean()

    bags = random_bags([2, 3, 4])
    frames = [pd.DataFrame(bag, columns=["row", "red", "blue"]) for bag in bags]
    kernel = pm.bag_kernel(
        frames, gamma=0.2, normalization="mean", power=2, spatial_features=columns, spatial_gamma=3
    )
    np.testing.assert_allclose(kernel, pairwise(plain, bags, bags))


def test_median_gamma_ignores_copies_of_an_instance():
    bags = [*random_bags([3, 4]), np.full((30, 3), 0.7)]
    distances = pdist(np.vstack(bags), "sqeuclidean")
    gamma = 1 / np.median(distances[distances > 0])
    np.testing.assert_allclose(pm.bag_kernel(bags), pm.bag_kernel(bags, gamma=gamma))


def test_a_large_offset_and_an_outlier_cost_no_precision():
    bags = [bag + 1e7 for bag in random_bags([3, 4, 5])]
    distances = pm.hausdorff_distances([*bags, np.full((1, 3), 1e12)])[:3, :3]
    np.testing.assert_allclose(distances, pairwise(PLAIN_DISTANCES["maximal"], bags, bags))


def test_wide_sparse_bags_follow_the_definitions():
    bags = [sparse.random_array((n, 400), density=0.01, rng=n, format="csr") for n in (2, 3, 300)]
    dense = [bag.toarray() for bag in bags]
    kernel = pairwise(plain_kernel("cosine", 0.5), dense, dense)
    np.testing.assert_allclose(pm.bag_kernel(bags, gamma=0.5), kernel)
    distances = pairwise(PLAIN_DISTANCES["maximal"], dense, dense)
    np.testing.assert_allclose(pm.hausdorff_distances(bags, dense), distances)


def test_an_empty_bag_and_a_missing_value_stand_for_the_mean():
    bags = [np.array([[0.0, 2.0], [4.0, np.nan]]), np.empty((0, 2)), np.array([[2.0, 6.0]])]
    filled = [np.array([[0.0, 2.0], [4.0, 4.0]]), np.array([[2.0, 4.0]]), bags[2]]
    np.testing.assert_allclose(pm.hausdorff_distances(bags), pm.hausdorff_distances(filled))


@pytest.mark.parametrize("function", [pm.bag_kernel, pm.hausdorff_distances])
def test_memory_does_not_follow_the_instances_squared(function):
    bags = random_bags([3000, 3000])
    tracemalloc.start()
    function(bags)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 3000 * 3000 * 8 / 2


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda bags: pm.bag_kernel(np.ones((3, 2))), "takes bags"),
        (lambda bags: pm.bag_kernel(bags, random_bags([2], width=4)), "3 features"),
        (lambda bags: pm.bag_kernel(bags, gamma=0), "gamma must be"),
        (lambda bags: pm.bag_kernel(bags, spatial_features=[3]), "no column 3"),
        (lambda bags: pm.bag_kernel(bags, spatial_features=["y"]), "unknown column 'y'"),
        (lambda bags: pm.hausdorff_distances(bags, distance="avrage"), "did you mean 'average'"),
    ],
)
def test_mistakes_are_named(call, message):
    with pytest.raises(ValueError, match=message):
        call(random_bags([2, 3]))
