"""Yardsticks from outside rough sets, which score each attribute."""

MEMBERS: dict[str, str] = {
    "variance": "variance:Variance",
    "fisher_score": "fisher:FisherScore",
    "mutual_information": "information:MutualInformation",
    "laplacian_score": "laplacian:LaplacianScore",
}
