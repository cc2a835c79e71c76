"""Reducers that split the rows into blocks of equal bins."""

MEMBERS: dict[str, str] = {
    "msds": "msds:MSDS",
    "common_scale": "msds:CommonScale",
    "stepwise_scale": "stepwise_scale:StepwiseScale",
    "coarse_cover": "coarse_cover:CoarseCover",
    "quickreduct": "discrete:QuickReduct",
    "entropy_reduct": "discrete:EntropyReduct",
    "johnson": "discrete:Johnson",
    "approximate_reduct": "approximate:ApproximateReduct",
    "daar": "daar:DAAR",
    "vprs": "vprs:VPRS",
    "lambda_weighted": "lambda_weighted:LambdaWeighted",
    "mrmr": "mrmr:MRMR",
}
