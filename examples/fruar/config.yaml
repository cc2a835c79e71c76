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
  - {name: fruar, lambda: 0.1:3:0.1}
  - all_attributes
classifiers:
  - cart
  - {name: knn, n_neighbors: 1}
clusterers: [kmeans]
outliers: keep
# The paper repeats its ten folds ten times. One repeat takes a tenth of the time.
validation: {protocol: whole_table, folds: 10, repeats: 1, duplicates: split}
control: fruar
