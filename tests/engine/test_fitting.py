import joblib
import numpy as np
from dask.distributed import Client
from sklearn.ensemble import RandomForestRegressor

import diagkit as dk


def test_a_local_dask_cluster_does_the_fits_and_gives_the_same_curve():
    def curve(**how):
        return dk.learning_curve(RandomForestRegressor(3), dk.sample("wave"), [20, 60], **how).cv

    cluster = {"n_workers": 2, "threads_per_worker": 1, "host": "127.0.0.1"}
    with Client(**cluster, dashboard_address=None) as client, joblib.parallel_config("dask"):
        spread = curve(n_jobs=-1)
        done = client.run(lambda dask_worker: dask_worker.state.executed_count)
    assert sum(done.values()) > 0
    # Under this backend a forest adds up its trees in whatever order they finish.
    np.testing.assert_allclose(spread, curve(), rtol=1e-12)
