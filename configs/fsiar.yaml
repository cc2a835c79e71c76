# The experiment of the fsiar paper. `rsbench reproduce fsiar` runs it and adds the paper's own tables.
# docs/reproduction.md says how each setting was read from the paper.
# The paper reads codes as numbers, and keeps Wpbc's time, which leaks the class.
datasets:
  - ionosphere
  - divorce
  - {name: wpbc, keep: [time]}
  - {name: lymphography, codes: numeric}
  - wine
  - sonar
  - {name: scadi, codes: numeric}
  - {name: dermatology, codes: numeric}
  - wbc
  - maternal
algorithms:
  - all_attributes
  - fixed_threshold_mg
  - {name: kernel_entropy_optimistic, width: [0.02, 0.1, 0.3], epsilon: [0.001, 0.01]}
  - {name: kernel_entropy_pessimistic, width: [0.02, 0.1, 0.3], epsilon: [0.001, 0.01]}
  # Its own paper's 30 values. Tuning them within each fold would take ten times as long.
  - {name: fruar, label: fruar, lambda: 0.1:3:0.1, protocols: whole_table}
  - {name: fruar, label: fruar, lambda: 1, protocols: nested}
  - &fsiar {name: fsiar, label: fsiar, k: 0.1:0.9:0.1, epsilon: 0:0.05:0.005}
  # Table 2: the same grid at each position m.
  - &position {<<: *fsiar, label: fsiar_m_0, m: 0, datasets: [ionosphere, divorce], protocols: whole_table}
  - {<<: *position, label: fsiar_m_0.1, m: 0.1}
  - {<<: *position, label: fsiar_m_0.2, m: 0.2}
  - {<<: *position, label: fsiar_m_0.3, m: 0.3}
  - {<<: *position, label: fsiar_m_0.4, m: 0.4}
  - {<<: *position, label: fsiar_m_0.5, m: 0.5}
  - {<<: *position, label: fsiar_m_0.6, m: 0.6}
  - {<<: *position, label: fsiar_m_0.7, m: 0.7}
  - {<<: *position, label: fsiar_m_0.8, m: 0.8}
  - {<<: *position, label: fsiar_m_0.9, m: 0.9}
  - {<<: *position, label: fsiar_m_1, m: 1}
classifiers:
  - cart
  - {name: knn, n_neighbors: 3}
outliers: keep
validation: {protocol: [whole_table, nested], folds: 10, duplicates: split}
control: fsiar
