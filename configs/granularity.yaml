# The experiment of the granularity paper. `rsbench reproduce granularity` runs it and adds the paper's own
# tables. Our copy of the paper names only the first three sets; the other nine are our choice.
# As in the other papers, codes are numbers, Wpbc keeps its time, and Musk's molecules are parted among folds.
datasets:
  - cardiotocography
  - drivface
  - {name: heart, codes: numeric}
  - glass
  - image
  - ionosphere
  - {name: musk, drop: [molecule]}
  - sonar
  - wbc
  - wdbc
  - wine
  - {name: wpbc, keep: [time]}
algorithms:
  - &search {name: neighborhood, label: greedy_ndi, search: greedy, measure: discrimination_index, radius: 0.02:0.2:0.02, choose: mean}
  - {<<: *search, label: global_ndi, search: global}
  - {<<: *search, label: local_ndi, search: local}
  - {<<: *search, label: greedy_si, search: greedy, measure: self_information}
  - {<<: *search, label: global_si, search: global, measure: self_information}
  - {<<: *search, label: local_si, search: local, measure: self_information}
classifiers:
  - {name: knn, n_neighbors: 3}
  - {name: svm, kernel: linear}
outliers: keep
validation: {protocol: nested, folds: 10, duplicates: split}
control: local_ndi
