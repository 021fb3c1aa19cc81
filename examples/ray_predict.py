"""Batch prediction on a Ray cluster, or on this computer if there is none.

    python examples/ray_predict.py MODEL INPUT.parquet OUTPUT_FOLDER

The input is a Parquet file or a folder of them, with the columns that the model was trained on. Every column
is kept, and `prediction` and `confidence` are added. Ray does not keep the order of the rows.
"""

import sys

import pyarrow as pa
import ray

import adagate
from adagate.rows import Columns
from adagate.tables import Table, with_columns


class Predictor:
    """Ray makes one in each worker, and sends it the loaded model."""

    def __init__(self, model: adagate.Model) -> None:
        self.model = model
        self.columns = Columns(**model.manifest.columns)

    def __call__(self, batch: pa.Table) -> pa.Table:
        rows = self.columns.read(Table.numbered("the input", batch), labels=False)
        result = self.model.classify(*rows.inputs)
        added = {"prediction": pa.array(result.labels), "confidence": pa.array(result.confidence)}
        return with_columns(batch, added)


def predict(model: adagate.Model, data: ray.data.Dataset) -> ray.data.Dataset:
    workers = ray.data.ActorPoolStrategy(min_size=1, max_size=int(ray.cluster_resources()["CPU"]))
    return data.map_batches(
        Predictor, fn_constructor_args=[model], batch_format="pyarrow", batch_size=16_384, compute=workers
    )


if __name__ == "__main__":
    model_path, source, output = sys.argv[1:]
    ray.init(include_dashboard=False)
    predict(adagate.load(model_path, threads=1), ray.data.read_parquet(source)).write_parquet(output)
