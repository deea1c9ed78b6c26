"""River's and MOA's clusterers, behind the same calls as ours.

MOA is under the GPL, and is only ever run from a jar that the user has, through JPype.
"""

import pickle
import sys
from importlib.util import find_spec

import numpy as np

PATIENT_DENSTREAM = {"decaying_factor": 0.01, "mu": 8, "beta": 0.6, "n_samples_init": 100}


def installed(moa_jar):
    """Each peer's maker, which takes a setting and the true number of clusters, and the settings to try.

    The first setting is the default.
    """
    peers = {}
    if find_spec("river"):
        from river import cluster

        peers["DenStream"] = (
            lambda options, _: River(cluster.DenStream(**options)),
            [{}, *({"epsilon": epsilon, **PATIENT_DENSTREAM} for epsilon in (0.03, 0.07, 0.15))],
        )
        peers["DBSTREAM"] = (
            lambda options, _: River(cluster.DBSTREAM(**options)),
            [{}, *({"clustering_threshold": radius, "fading_factor": 0.001} for radius in (0.05, 0.1, 0.3))],
        )
        peers["CluStream"] = (lambda _, k: River(cluster.CluStream(n_macro_clusters=k, seed=1)), [None])
    else:
        print("River is not installed", file=sys.stderr)
    if moa_jar:
        import jpype

        if not jpype.isJVMStarted():
            jpype.startJVM(classpath=[str(moa_jar)])
        peers["D-Stream"] = (lambda cells, _: DStream(jpype.JPackage, cells), [1, 10, 20, 40])
        peers["ClusTree"] = (lambda _, k: ClusTree(jpype.JPackage, k), [None])
    return peers


class River:
    def __init__(self, model):
        self.model = model

    def learn_many(self, points):
        for point in points.tolist():
            self.model.learn_one(dict(enumerate(point)))

    def predict_many(self, points):
        return [self.model.predict_one(dict(enumerate(point))) for point in points.tolist()]

    def save(self):
        return pickle.dumps(self.model)


class Moa:
    def __init__(self, package, model, stretch=1):
        self.java, self.samoa = package("java"), package("com").yahoo.labs.samoa.instances
        self.model, self.stretch, self.header = model, stretch, None
        model.prepareForUse()

    def instances(self, points):
        if self.header is None:
            axes = [self.samoa.Attribute(f"x{axis}") for axis in range(points.shape[1])]
            self.header = self.samoa.Instances("points", self.java.util.ArrayList(axes), 0)
        for point in points * self.stretch:
            instance = self.samoa.DenseInstance(1.0, point)
            instance.setDataset(self.header)
            yield instance

    def learn_many(self, points):
        for instance in self.instances(points):
            self.model.trainOnInstance(instance)
        self.clusters = None

    def save(self):
        """D-Stream cannot be serialised, so MOA's memory is not measured."""
        return b""


class DStream(Moa):
    """Its cells are 1 wide, so the points are stretched to give each axis several."""

    def __init__(self, package, cells):
        super().__init__(package, package("moa").clusterers.dstream.Dstream(), cells)

    def predict_many(self, points):
        self.clusters = self.clusters or list(self.model.getClusteringResult().getClustering())
        return [
            next((at for at, one in enumerate(self.clusters) if one.getInclusionProbability(point) > 0), -1)
            for point in self.instances(points)
        ]


class ClusTree(Moa):
    """It has only micro-clusters, which k-means groups."""

    def __init__(self, package, k):
        super().__init__(package, package("moa").clusterers.clustree.ClusTree())
        self.k, self.k_means = k, package("moa").clusterers.clustream.Clustream.kMeans

    def predict_many(self, points):
        if self.clusters is None:
            micro = self.model.getMicroClusteringResult().getClustering()
            macro = self.k_means(min(self.k, len(micro)), micro).getClustering()
            self.clusters = np.array([np.array(one.getCenter()) for one in macro if one is not None])
        return np.nanargmin(((points[:, None] - self.clusters) ** 2).sum(axis=2), axis=1)
