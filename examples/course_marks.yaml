# Given scales and a price for each, on a synthetic table.
datasets:
  - {path: course_marks.csv, costs: course_marks_prices.csv}
algorithms:
  - {name: msds, delta: -2:0:0.5}
  - {name: msds, label: msds_on_a_budget, budget: 25:100:25}
  - min_cost
  - {name: min_cost, redundancy: 2}
  - all_attributes
classifiers: [naive_bayes]
