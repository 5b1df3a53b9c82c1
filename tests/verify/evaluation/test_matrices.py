"""Matrix arithmetic against NumPy."""

import numpy as np
import pytest
from bayesproof.verify.evaluation.failures import Misshapen, Undefined
from bayesproof.verify.evaluation.matrices import Matrix
from hypothesis import assume, given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from mpmath import mp, mpf


def grids(rows, columns):
    return arrays(int, (rows, columns), elements=st.integers(-6, 6), fill=st.nothing())


squares = st.integers(2, 5).flatmap(lambda size: grids(size, size))


@pytest.fixture(autouse=True, scope="module")
def _precision():
    with mp.workdps(30):
        yield


def ours(array):
    return Matrix([mpf(int(entry)) for entry in row] for row in array)


def assert_close(matrix, array):
    np.testing.assert_allclose(np.array(matrix.rows, dtype=float), array, rtol=1e-8, atol=1e-9)


@given(squares)
def test_determinant_and_trace(array):
    assert float(ours(array).determinant()) == pytest.approx(np.linalg.det(array), abs=1e-8)
    assert ours(array).trace() == int(np.trace(array))


@given(squares, st.sampled_from([-2, 1, 3]))
def test_inverse_and_powers(array, exponent):
    assume(abs(np.linalg.det(array)) > 0.5)
    assert_close(ours(array).inverse(), np.linalg.inv(array))
    assert_close(ours(array).power(exponent), np.linalg.matrix_power(array, exponent))


@given(grids(2, 3), grids(3, 4), grids(4, 2))
def test_products_differences_and_transposes(a, b, c):
    assert_close(ours(a) * ours(b) - ours(c).transpose(), a @ b - c.T)


@given(grids(3, 3))
def test_roots_of_a_positive_definite_matrix(array):
    definite = array @ array.T + np.eye(3, dtype=int)
    assert_close(ours(definite).cholesky(), np.linalg.cholesky(definite))
    root = ours(definite).power(mpf(0.5))
    assert_close(root * root, definite)


def test_a_row_times_a_column_is_a_number():
    assert ours([[1, 2]]) * ours([[3], [4]]) == 11


def test_a_singular_matrix_has_no_inverse():
    with pytest.raises(Undefined):
        ours([[1, 2, 3], [4, 5, 6], [7, 8, 9]]).inverse()


@pytest.mark.parametrize(
    "operation",
    [lambda m: m * m, lambda m: m + m.transpose(), lambda m: m + 1, Matrix.inverse, Matrix.trace],
)
def test_sizes_must_fit(operation):
    with pytest.raises(Misshapen):
        operation(ours([[1, 2, 3], [4, 5, 6]]))
