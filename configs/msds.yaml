# The experiment of the msds paper. `rsbench reproduce msds` runs it and adds the paper's own tables.
# docs/reproduction.md says how each setting was read from the paper.
# As in the paper, codes are numbers, Wpbc keeps its leaking time, and Musk's molecules are parted among folds.
datasets:
  - {name: musk, drop: [molecule], scales: {bins: 14}}
  - person
  - {name: image, scales: {bins: 24}}
  - ionosphere
  - {name: wpbc, keep: [time]}
  - wdbc
  - wine
  - {name: glass, scales: {bins: 20}}
  - {name: abalone, codes: numeric, scales: {bins: 2}}
  - {name: qsar, codes: numeric}
  - hill
scales: {method: nested_width, bins: 4, count: 3, classifier_input: bins}
costs: {low: 1, high: 200, lambda: 1.5}
algorithms:
  - {name: msds, delta: [-1.5, -1, -0.5]}
  - {name: common_scale, delta: [-1.5, -1, -0.5]}
  - coarse_cover
  - stepwise_scale
  - min_cost
  - all_attributes
  # Figures 1 and 2. They show no accuracy, so the draws of costs give their lines for the whole table.
  - {name: msds, label: msds_grid, delta: -4:0:0.5, protocols: nested}
  # The selections that the paper prints, which belong to no fold.
  - &printed {name: imported, label: printed_proposed, file: msds_printed.csv, index_base: 1, protocols: whole_table}
  - {<<: *printed, label: printed_ref22}
  - {<<: *printed, label: printed_ref18}
  - {<<: *printed, label: printed_ref16}
classifiers:
  - {name: knn, n_neighbors: 2}
  - fast_forest # rsbench's own random forest
  - {name: svm, kernel: linear}
outliers: keep
validation: {protocol: [whole_table, nested], folds: 10, duplicates: split}
control: msds
cost_draws: {count: 20, algorithms: [msds, common_scale, coarse_cover, stepwise_scale, msds_grid]}
