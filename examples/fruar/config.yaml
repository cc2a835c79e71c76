# The experiment of the fruar paper, on 14 of its 21 sets. Run it with: rsbench reproduce examples/fruar
datasets:
  - anneal
  - autos
  - crx
  - german
  - heart
  - dermatology
  - ionosphere
  - libras
  - sonar
  - wdbc
  - yeast
  - chess
  - lymphography
  - mushroom
algorithms:
  # It reports the best of these values on the test folds.
  - {name: fruar, label: fruar, lambda: 0.1:3:0.1, protocols: whole_table}
  # Nested validation needs a reduct for each of 100 folds, so it gets one λ and leaves out the two large sets.
  - name: fruar
    label: fruar
    lambda: 1
    protocols: nested
    datasets: [anneal, autos, crx, german, heart, dermatology, ionosphere, libras, sonar, wdbc, yeast, lymphography]
  - all_attributes
classifiers:
  - cart
  - {name: knn, n_neighbors: 1}
clusterers: [kmeans]
outliers: keep
validation: {protocol: whole_table, folds: 10, repeats: 10, duplicates: split}
control: fruar
