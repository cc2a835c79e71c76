# The paper's experiment. This one is two sets of the paper in paper.yaml: put yours in its place.
# `rsbench datasets` and `rsbench algorithms` list the names. For the authors' code, add --plugin FILE.
datasets: [heart, autos] # or files beside this one, such as data/table.csv
algorithms:
  - {name: fruar, lambda: 0.1:3:0.1} # a list, or start:stop:step, is a grid
  - all_attributes
classifiers:
  - cart
  - {name: knn, n_neighbors: 1}
# The algorithm that the paper proposes.
control: fruar
validation:
  # whole_table if the paper finds one reduct on all rows, or reports its best grid point; else nested.
  protocol: whole_table
  folds: 10
  repeats: 1 # the paper has 10, which takes ten times as long
  # Most papers let copies of a row fall in different folds, and scale by the plain minimum and maximum.
  duplicates: split
outliers: keep
