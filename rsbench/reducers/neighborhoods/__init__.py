"""Reducers on the distances between rows."""

MEMBERS: dict[str, str] = {
    "neighborhood": "neighborhood:Neighborhood",
    "kernel_entropy_optimistic": "kernel_entropy:OptimisticKernelEntropy",
    "kernel_entropy_pessimistic": "kernel_entropy:PessimisticKernelEntropy",
    "neighborhood_dependency": "rivals:NeighborhoodDependency",
    "neighborhood_entropy": "rivals:NeighborhoodEntropy",
    "ensemble_selector": "rivals:EnsembleSelector",
    "relieff": "relieff:ReliefF",
}
