"""Reducers on the distances between rows."""

MEMBERS: dict[str, str] = {
    "neighborhood": "neighborhood:Neighborhood",
    "kernel_entropy_optimistic": "kernel_entropy:OptimisticKernelEntropy",
    "kernel_entropy_pessimistic": "kernel_entropy:PessimisticKernelEntropy",
    "neighborhood_dependency": "rivals:NeighborhoodDependency",
    "neighborhood_entropy": "rivals:NeighborhoodEntropy",
    "ensemble_selector": "rivals:EnsembleSelector",
    "vrnr": "vrnr:VRNR",
    "wnrs": "wnrs:WNRS",
    "knn_rough": "knn_rough:KNNRough",
    "gbrs": "gbrs:GBRS",
    "gb_backward": "gb_backward:GBBackward",
    "relieff": "relieff:ReliefF",
}
