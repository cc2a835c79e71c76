title: Neighborhood granularity and attribute reduction from a local perspective
citation: >-
  Xu, Song, Chen and Xu. Journal of Jiangsu University of Science and Technology 38(5), 92-99, 2024.
  doi:10.20061/j.issn.1673-4807.2024.05.014
config: granularity.yaml
n_datasets: 12
percent: false
terms:
  - >-
    Local is the paper's search, which adds attributes in the order of their granularity within a class. Global
    orders them by their granularity on all rows (Ba et al., 2023), and greedy is the usual forward search. Each
    runs with two measures: the neighbourhood discrimination index (NDI) and self-information (SI). Stability
    is how far the classifiers of different folds agree.
  - Our copy names three of the paper's twelve sets, so the means are mostly over sets of our choice.
methods:
  local_ndi: {title: local with NDI}
compared: [greedy_ndi, global_ndi, local_ndi, greedy_si, global_si, local_si]
leak_free: [local_ndi]
substitutes: {drivface: drivface_rebuilt}
sweep: {algorithm: neighborhood, parameters: [radius]}
caveats:
  - dataset: mean_of_12_sets
    judgement: not comparable
    note: Our copy names three of the paper's twelve sets; the other nine are our choice.
  - dataset: heart
    quantity: accuracy
    classifier: knn
    judgement: not independent
    note: The text names KNN but cites the table of the SVM, under which this figure is counted.
  - dataset: heart
    quantity: accuracy
    algorithm: local_si
    judgement: not independent
    note: Both measures give the same reducts, so the figure is counted once.
  - quantity: ndi
    note: The printed value does not follow from the paper's own formula.
  - quantity: [accuracy, stability]
    note: The paper's folds are unknown.
  - dataset: heart
    quantity: stability
    note: Stability is one figure for all folds, so the spread is its sd over the radii.
